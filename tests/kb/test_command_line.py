import json

import pytest
from sqlite_utils import Database

from support.samples import LANTERNS


def test_add_ends_with_a_summary_and_the_next_command(run, write):
    result = run("add", write("core.md", LANTERNS), "--game", "Lanterns", "--db", "my rules.db")
    assert result.exit_code == 0
    assert "my rules.db holds 1 game, 7 entries and 6 links" in result.stdout
    assert result.stdout.splitlines()[-1] == "Next: rulebinder serve --open --db 'my rules.db'"


def test_add_prints_the_game_it_chose(run, write):
    result = run("add", write("x.md", "# Basics\n\nWick RPG is a roleplaying game of lamps.\n"))
    assert "Game: Wick RPG, from the text" in result.stdout


def test_list_and_remove(run, binder_path):
    assert "tides:sea" in run("list").stdout
    assert run("remove", "sea").exit_code == 0
    (game,) = json.loads(run("list", "--json").stdout)["games"]
    assert (game["id"], game["entries"]) == ("lanterns", 7)


def test_the_environment_names_the_binder(run, binder_path):
    binder_path.rename("elsewhere.db")
    assert "Squall" in run("search", "sail", env={"RULEBINDER_DB": "elsewhere.db"}).stdout


def test_show_prints_the_whole_rule_and_its_source(run, binder_path):
    lines = run("show", "mishaps").stdout.splitlines()
    assert "Stumble. Lose your next move." in lines
    assert any("core.md, line 1" in line for line in lines)
    assert ["Brass", "2"] in map(str.split, run("show", "lantern").stdout.splitlines())


def test_show_names_the_other_entries_of_that_name(run, binder_path):
    result = run("show", "move")
    assert "Cross one room" in result.stdout
    assert "tides/move" in result.stderr
    assert "Row the boat" in run("show", "tides/move").stdout
    assert "Row the boat" in run("show", "move", "--game", "Tides").stdout


@pytest.mark.parametrize(
    ("args", "status", "message"),
    [
        (["search", "xylophone"], 1, "Nothing found"),
        (["show", "stumbel"], 1, "Did you mean: Stumble"),
        (["search", "move", "--game", "chess"], 1, "The binder has: lanterns, tides"),
        (["export", "--game", "chess"], 1, "no game 'chess'"),
        (["remove", "atlas"], 1, "lanterns:core, tides:sea"),
        (["add", "absent.md"], 1, "absent.md"),
        (["add", "core.md", "--game", "?!"], 1, "needs a letter or a digit"),
        (["add", "core.md", "sea.md", "--book", "both"], 1, "one at a time"),
        (["add", "core.md", "--db", "no/such/folder.db"], 1, "folder.db cannot be opened"),
        (["search", "move", "--db", "typo.db"], 1, "no binder at typo.db"),
        (["serve", "--db", "core.md", "--port", "0"], 1, "core.md is not a binder"),
        (["serve", "--db", "no/such/folder.db", "--port", "0"], 1, "no binder at no"),
        (["export", "-o", "no/such/folder.json"], 1, "folder.json cannot be written"),
        (["export", "-o", "binder.db"], 1, "the binder itself"),
        (["add"], 2, "--starter"),
        (["search"], 2, "QUERY"),
    ],
)
def test_a_refusal_says_why(run, binder_path, args, status, message):
    result = run(*args)
    assert (result.exit_code, result.stdout) == (status, "")
    assert message in result.stderr


def test_the_export_has_the_documented_shape(run, binder_path):
    export = json.loads(run("export", "--format", "json", "--game", "lanterns").stdout)
    assert export["format"] == 1
    assert export["games"] == [{"id": "lanterns", "name": "Lanterns"}]
    assert [(book["id"], book["as"]) for book in export["books"]] == [("lanterns:core", "rules")]
    assert export["entries"][1] == {
        "id": "lanterns/stumble",
        "game": "lanterns",
        "game_name": "Lanterns",
        "title": "Stumble",
        "qualifier": "",
        "layer": "rules",
        "aliases": [],
        "defines": [],
        "summary": "Lose your next move.",
        "text": "Lose your next move.",
        "parent": "lanterns/mishaps",
        "children": [],
        "fields": [],
        "tags": [],
        "catalogue": None,
        "doubts": [],
        "books": export["books"],
        "passages": [
            {
                "id": "lanterns:core:2",
                "parent": "lanterns:core:1",
                "position": 2,
                "anchor": 1,
                "in_force": True,
                "effect": None,
                "book": "lanterns:core",
                "title": "Stumble",
                "kind": "run-in",
                "path": ["Mishaps"],
                "file": "core.md",
                "line": 5,
                "page": None,
                "printed_page": None,
                "markdown": "Lose your next move.",
                "text": "Lose your next move.",
                "boxes": [],
                "links": [{"to": "lanterns/move", "text": "move"}],
            }
        ],
    }


def test_an_export_to_a_file_has_the_same_bytes(run, binder_path, tmp_path):
    run("export", "-o", "out.json")
    assert (tmp_path / "out.json").read_bytes() == run("export").stdout_bytes


@pytest.mark.parametrize("args", [["search", "squall"], ["show", "squall"], ["list"]])
def test_a_binder_cannot_steer_the_terminal(run, binder_path, args):
    with Database(binder_path) as db:
        for table, column in (("entries", "title"), ("games", "name")):
            db.execute(f"update {table} set {column} = ? || {column}", ["\x1b]0;x\x07\x9b2J"])
    for flags in ([], ["--json"]):
        output = run(*args, *flags, color=True).output
        assert "2J" in output
        assert not any(code in output for code in ("\x1b]", "\x07", "\x9b"))
