import json

import pytest

from kb import Binder


@pytest.fixture(scope="module")
def starter(tmp_path_factory):
    with Binder(tmp_path_factory.mktemp("starter") / "starter.db") as binder:
        binder.add_starter()
        yield binder


def test_it_is_marked_as_an_unofficial_summary(starter):
    games = starter.games()
    assert [game["id"] for game in games] == ["cool-name-rpg", "cosmere-rpg", "storypath"]
    for game in games:
        (book,) = game["books"]
        assert book["as"] == "summary"
        assert "unofficial summary" in book["credit"]


def test_a_rule_includes_its_options(starter):
    assert "Final Act." in starter.entry("storypath/dying")["text"]


def test_two_rules_of_one_name_stay_two(starter):
    found = starter.lookup("Influence the Narrative")["entries"]
    assert {entry["qualifier"] for entry in found} == {"Opportunity", "Complication"}


@pytest.mark.parametrize("starter_first", [True, False])
def test_a_real_book_displaces_the_summary_until_it_is_removed(binder, write, starter_first):
    book = write("mine.md", "# Graze\n\nA nick, and no more.\n")
    steps = [binder.add_starter, lambda: binder.add(book, game="Cosmere RPG")]
    for step in steps if starter_first else steps[::-1]:
        step()
    entry = binder.entry("cosmere-rpg/graze")
    assert entry["text"] == "A nick, and no more."
    assert [passage["in_force"] for passage in entry["passages"]] == [True, False]
    binder.remove("mine")
    assert "focus" in binder.entry("cosmere-rpg/graze")["text"]


@pytest.mark.parametrize("args", [["search", "plot die"], ["show", "plot die"], ["export"]])
def test_it_stands_in_when_there_is_no_binder(run, tmp_path, args):
    result = run(*args)
    assert "Plot Die" in result.stdout
    assert "starter library" in result.stderr
    assert list(tmp_path.iterdir()) == []


def test_it_does_not_stand_in_for_a_binder_that_exists(run, binder_path):
    assert run("show", "plot die").exit_code == 1


def test_it_has_every_rule_of_the_first_games(starter, corpus):
    for game in starter.games():
        rules = json.loads((corpus / game["id"] / "facts.json").read_text(encoding="utf-8"))
        assert [r for r in rules if not starter.lookup(r, game=game["id"])["entries"]] == []
