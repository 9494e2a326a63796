"""Dice in a book's text, and the pages for dice and checks."""

import json
import re
import threading

import pytest

from datasette_rulebinder.http import caching
from datasette_rulebinder.views import dice as dice_views
from support.site import Site, ask, build_dice_binder, hrefs, text_of

DICE = "/-/rules/-/dice"
CHECK = f"{DICE}/cosmere-rpg"


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return build_dice_binder(tmp_path_factory.mktemp("dice"))


@pytest.fixture(scope="module")
def site(path):
    return Site([path], settings={"sql_time_limit_ms": 60_000})


@pytest.mark.parametrize(
    "page", ["/cliffs/rockfall", "/-/card?id=cliffs/rockfall", "/-/read/cliffs/cliffs/1"]
)
def test_dice_in_prose_are_marked_and_read_as_before(site, page):
    html = site.get(f"/-/rules{page}").text
    assert re.findall(r'<span class="dice" ([^>]*)>', html) == [
        'data-dice="d6,2,1,6,1" data-modifier="3" data-range="5 15"',
        'data-dice="dF,4,-1,1,1" data-range="-4 4"',
    ]
    assert "Take 2d6 + 3 harm, or 4dF on a ledge." in text_of(html)


def test_foundry_gets_no_dice_markup(site):
    exported = site.get("/-/rules/-/download/cliffs/foundry").text
    assert "4dF" in exported
    assert "data-dice" not in exported


@pytest.mark.parametrize(
    ("page", "leads"),
    [
        ("cosmere-rpg", True),
        ("cosmere-rpg/plot-die", True),
        ("cosmere-rpg/skill-tests", True),
        ("cosmere-rpg/ledge", False),
        ("cliffs/plot-die", False),
    ],
)
def test_a_check_is_reached_from_its_game_and_its_rules(site, page, leads):
    assert (CHECK in hrefs(site.get(f"/-/rules/{page}").text)) == leads


def test_the_json_is_that_of_the_command_line(site, run):
    options = ["1d20+3", "--against", 15, "--game", "cosmere-rpg", "--plot-die", "--json"]
    odds, roll = run("odds", *options), run("roll", *options, "--seed", 0)
    reply = site.get(f"{CHECK}.json?dice=1d20%2B3&against=15&plot_die=1&seed=0").json()
    assert reply == json.loads(odds.stdout) | {"roll": json.loads(roll.stdout), "seed": 0}


def test_a_roll_links_to_the_rules_that_the_binder_has(site):
    html = site.get(f"{CHECK}?plot_die=1&advantage=1&seed=1").text
    thrown = re.search(r'<ul class="thrown">.*?</ul>', html, re.DOTALL)[0]
    assert hrefs(thrown) == {"/-/rules/cosmere-rpg/plot-die"}
    assert "Advantage · not kept" in text_of(thrown)


def test_the_chart_marks_the_totals_that_succeed(site):
    html = site.get(f"{DICE}?dice=2d6&against=10").text
    marked = re.findall(r'<rect class="meets".*?<title>(.*?)<', html)
    assert marked == ["10: 8.3%", "11: 5.6%", "12: 2.8%"]
    assert html.count("<rect") == 11


def test_a_roll_is_never_cached_and_its_seed_repeats_it(site, monkeypatch):
    monkeypatch.setattr(caching, "page_tag", lambda *_: 'W/"held"')
    assert ask(site, f"{DICE}.json", if_none_match='W/"held"').status_code == 304
    reply = ask(site, f"{DICE}.json?dice=30d6&roll=1", if_none_match='W/"held"')
    assert (reply.status_code, reply.headers["cache-control"]) == (200, "no-store")
    assert "etag" not in reply.headers
    assert site.get(f"{DICE}.json?dice=30d6&seed={reply.json()['seed']}").json() == reply.json()


def test_odds_are_worked_out_off_the_event_loop_and_the_database_threads(site, monkeypatch):
    threads, chances = [], dice_views.chances

    def watched(*arguments):
        threads.append(threading.current_thread().name)
        return chances(*arguments)

    monkeypatch.setattr(dice_views, "chances", watched)
    site.get(DICE)
    assert [name.partition("_")[0] for name in threads] == ["asyncio"]


@pytest.mark.parametrize(
    ("query", "said", "kept"),
    [
        ("?dice=9999d9999", "too many dice", "9999d9999"),
        ("?dice=%22%3E%3Cb%3E", "is not dice", "&#34;&gt;&lt;b&gt;"),
        ("?dice=" + "1" * 5000, "too long", "1" * 250),
        ("?dice=3d4&against=many", "whole number", "3d4"),
        ("?dice=3d4&seed=x", "seed must be", "3d4"),
        ("?dice=3d4&plot_die=1", "no plot die", "3d4"),
        ("/storypath?dice=3d4", "one d20", "3d4"),
        ("/storypath?advantage=99", "out of range", "99"),
    ],
    ids=lambda each: each[:24],
)
def test_bad_input_is_refused_and_the_form_kept(site, query, said, kept):
    reply = site.get(DICE + query)
    assert reply.status_code == 400
    assert said in reply.text
    assert f'value="{kept}"' in reply.text


@pytest.mark.parametrize(
    ("game", "check"), [("deeps", "Action Checks"), ("cosmere", "Skill Test"), ("caves", None)]
)
def test_a_game_has_the_check_that_its_settings_or_its_name_give(site, game, check):
    assert (f"{DICE}/{game}" in hrefs(site.get(f"/-/rules/{game}").text)) == bool(check)
    page = site.get(f"{DICE}/{game}")
    assert f"<h1>{check} " in page.text if check else page.status_code == 404


def test_the_chart_of_multiplied_dice_has_no_empty_places(site):
    html = site.get(f"{DICE}?dice=1d4x10&against=25").text
    assert re.findall(r'<text x="(.*?)%"', html) == ["12.5", "37.5", "62.5", "87.5"]
    assert 'class="threshold" x1="50.0%"' in html
