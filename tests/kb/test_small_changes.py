"""A small change is written alone, and gives the binder that a whole build would."""

import json
import random
import shutil
import sqlite3
import textwrap
from contextlib import closing

import pytest

from kb import Binder, RulebinderError
from kb._books import draft, fixes
from kb._model.fixes import EntryFix
from kb._storage.load_game import load_game
from kb._storage.search_index import read_postings
from support.bestiary import BEASTS, bestiary
from support.samples import CLIFFS, LANTERNS

STEPS = 12
WEATHER = """
# Weather

The sky changes at dawn, and a Squall may follow.

**Fog.** Lanterns reach one yard.

**Squall.** Everyone outdoors is Drenched. See "Sea Legs".

## Tide Table

A Drenched sailor reads it at a penalty. It warns of [bad days](#white-out).

## Deck

Wolves of the sea wear Sealskin Armour here, and parry with a Bâton. A Drenched deck is slick.
"""
# The book has each of these, though mostly in another form.
ALIASES = ["Drenched", "sailors", "Sea Legs", "White Out", "sealskin armor", "Wolf", "The Baton"]
_ENTRY = "(select ref from entries where id = {})"
_PASSAGE = "(select book || position from passages where id = {})"
# What stands for each row id, since those differ.
_KEYS = {
    "entry": _ENTRY,
    "target": _ENTRY,
    "passage": _PASSAGE,
    "finding": "(select ref from findings where id = {})",
}
_LEFT_OUT = {"id", "digest", "replaced"}


def dump(path):
    tables = {}
    with closing(sqlite3.connect(path)) as conn:
        conn.execute("insert into entries_fts (entries_fts, rank) values ('integrity-check', 1)")
        assert conn.execute("pragma foreign_key_check").fetchall() == []
        names = "select name from sqlite_master where type = 'table' and name not like '%fts%'"
        for (table,) in conn.execute(names).fetchall():
            keys = _KEYS | {"parent": _ENTRY if table == "entries" else _PASSAGE}
            columns = [row[1] for row in conn.execute(f"pragma table_info({table})")]
            shown = (keys.get(c, "{}").format(f"t.{c}") for c in columns if c not in _LEFT_OUT)
            rows = conn.execute(f"select {', '.join(shown)} from {table} t")
            tables[table] = sorted(rows, key=repr)
        del tables["snapshots"]
        tables["lexicons"] = [json.loads(stems) for _, stems in tables["lexicons"]]
        tables["postings"] = {
            (game, stem, ref): code
            for game, stem, _ in tables["postings"]
            for refs in [
                conn.execute(
                    "select ref from entries where game = ? order by id", [game]
                ).fetchall()
            ]
            for ref, code in zip(refs, read_postings(conn, game, stem, len(refs)), strict=True)
            if code
        }
    return tables


def step(chance, folder, entries):
    """A random change, as a function of a binder."""
    entry, other = chance.sample(entries, 2)
    words = chance.choices(["Drenched", "sailors", "lose", "2", "grit", "the", "brines"], k=4)
    text = chance.choice(
        [
            f"{' '.join(words)} near a {other['title']}.",
            f'See "{chance.choice([other["title"], "Knots"])}" and {other["title"].lower()}.',
            "Change the Guard to 14.",
            entry["text"] + " It costs 1 grit.",
        ]
    )
    kind = chance.choice(["rule"] * 3 + ["errata"] * 3 + ["new", "withdraw", "title", "alias"])
    if kind == "rule":
        replaces = chance.random() < 0.3
        return lambda binder: binder.house(entry["id"], text, replaces=replaces)
    if kind == "new":
        return lambda binder: binder.house("Knots", text, game="g")
    if kind == "withdraw":
        ruled = [each["id"] for each in entries if each["layer"] == "house"] or [entry["id"]]
        return lambda binder: binder.house(ruled[0], withdraw=True)
    if kind == "title":
        return lambda binder: binder.edit("g:core", title=words[0])
    name = chance.choice(["first", "second"])
    (folder / name).mkdir(exist_ok=True)
    heading = chance.choice(["", "# Errata\n\n", "# Weather\n\n", "# Errata\n\nWe mend these.\n\n"])
    (folder / name / f"{name}.md").write_text(f"{heading}## {entry['title']}\n\n{text}\n")
    aliases = {other["title"]: [chance.choice(["Zephyr", "sailor"])]} if kind == "alias" else {}
    settings = "".join(f"{json.dumps(k)} = {json.dumps(v)}\n" for k, v in aliases.items())
    (folder / name / "rulebinder.toml").write_text(f"[aliases]\n{settings}")
    layer = {"first": "errata", "second": "house"}[name]
    return lambda binder: binder.add(folder / name / f"{name}.md", game="g", layer=layer, book=name)


def attempt(change, path):
    try:
        return change(Binder(path))
    except RulebinderError as error:
        return type(error)


@pytest.fixture
def built(binder, write):
    text = "".join(map(textwrap.dedent, (LANTERNS, CLIFFS, WEATHER))) + bestiary(BEASTS)
    binder.add(write("core.md", text), game="G")
    binder.add(write("other.md", "# Oars\n\nThey come in pairs."), game="H")
    return binder


@pytest.fixture
def whole_writes(monkeypatch):
    games, write_game = [], draft.write_game
    monkeypatch.setattr(draft, "write_game", lambda *a: (games.append(a[1]), write_game(*a)))
    return games


def fix_step(chance, folder, entries):
    """Mostly one of the owner's fixes to names and links, or its undoing."""
    kind, name = chance.choice(["alias"] * 3 + ["unlink", "undo", "other"]), f"{chance.random()}"
    links = [(each["id"], link["to"]) for each in entries for link in links_of(each)]
    if kind == "other":
        return step(chance, folder, entries)
    if kind == "undo":
        return lambda binder: fixes.undo_fix(binder.path, "g", first_fix(binder.path))
    named = chance.choice(entries)["id"], chance.choice(ALIASES)
    wanted = EntryFix(kind, *(named if kind == "alias" else chance.choice(links)))
    return lambda binder: fixes.fix_entry(binder.path, name, wanted).id


def links_of(entry):
    return [link for passage in entry["passages"] for link in passage["links"]]


def first_fix(path):
    with closing(sqlite3.connect(path)) as conn:
        books = load_game(conn, "g").tree.books
    return next((fix.id for book in books for fix in book.fixes.made), "")


def every_passage(names, passages, tree):
    return set(passages) if names else set()


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("step", [step, fix_step])
def test_any_sequence_gives_what_whole_builds_give(
    built, exported, tmp_path, monkeypatch, step, seed
):
    chance, whole = random.Random(seed), tmp_path / "whole.db"
    shutil.copy(built.path, whole)
    for _ in range(STEPS):
        entries = [each for each in exported().values() if each["game"] == "g"]
        change = step(chance, tmp_path, entries)
        result = attempt(change, built.path)
        with monkeypatch.context() as patched:
            patched.setattr("kb._storage.load_game._load_snapshot", lambda *_: {})
            patched.setattr("glossary.build.mentioning", every_passage)
            assert attempt(change, whole) == result
        ours, theirs = dump(built.path), dump(whole)
        for table in theirs:
            assert ours[table] == theirs[table], table


def test_small_changes_do_not_write_the_game_again(built, write, whole_writes):
    built.house("Fog", "A Squall clears it.", game="g")
    built.house("Tide Table", "Nobody reads it.", game="g", replaces=True)
    write("rulebinder.toml", '[aliases]\nSquall = ["Zephyr"]')
    built.add(write("fix.md", "# Errata\n\n## Squall\n\nIt lasts."), game="g", layer="errata")
    built.edit("g:core", title="Almanac")
    built.house("Fog", game="g", withdraw=True)
    assert whole_writes == []
    assert built.search("zephyr")[0]["title"] == "Squall"
    assert built.search("nobody reads")[0]["title"] == "Tide Table"
    assert "It lasts." in built.entry("g/weather")["text"]


@pytest.mark.parametrize(
    ("alias", "source", "words"),
    [
        ("Sea Legs", "g/squall", "Sea Legs"),
        ("White Out", "g/tide-table", "bad days"),
        ("sealskin armor", "g/deck", "Sealskin Armour"),
        ("The Baton", "g/deck", "Bâton"),
        ("Slick", "g/deck", "slick"),
    ],
)
def test_an_alias_is_linked_without_a_whole_build(built, whole_writes, alias, source, words):
    def linked():
        links = links_of(built.entry(source))
        return [each["text"] for each in links if each["to"] == "g/ledge"]

    fixes.fix_entry(built.path, "named", EntryFix("alias", "g/ledge", alias))
    assert linked() == [words]
    fixes.fix_entry(built.path, "dropped", EntryFix("unlink", source, "g/ledge"))
    assert linked() == []
    fixes.undo_fix(built.path, "g", "dropped")
    assert linked() == [words]
    fixes.undo_fix(built.path, "g", "named")
    assert (linked(), whole_writes) == ([], [])


@pytest.mark.parametrize(("alias", "linked"), [("vim", ["vim"]), ("Vim", [])])
def test_an_alias_in_lower_case_outranks_the_books_capitals(binder, write, alias, linked):
    text = """
        # Grit

        Spend Grit to act, and win Grit back at dawn.

        # Naps

        A nap restores your vim.
        """
    binder.add(write("core.md", text), game="G")
    fixes.fix_entry(binder.path, "named", EntryFix("alias", "g/grit", alias))
    assert [link["text"] for link in links_of(binder.entry("g/naps"))] == linked


def test_an_alias_settles_its_finding_through_later_changes(built):
    assert "Sea Legs" in json.dumps(built.check(game="g"))
    fixes.fix_entry(built.path, "named", EntryFix("alias", "g/ledge", "Sea Legs"))
    built.house("Fog", "It lifts at noon.", game="g")
    assert "Sea Legs" not in json.dumps(built.check(game="g"))


def test_a_books_new_title_qualifies_its_namesakes(binder, write, whole_writes):
    binder.add(write("sea.md", "# Grip\n\nHands cling to wet rope."), game="G", title="Sea")
    binder.add(write("air.md", "# Grip\n\nA talon lifts one goat."), game="G", title="Air")
    whole_writes.clear()
    binder.edit("g:air", title="Sky")
    assert sorted(each["qualifier"] for each in binder.lookup("Grip")["entries"]) == ["Sea", "Sky"]
    assert whole_writes == []


def test_a_new_rule_is_linked_from_the_book(built):
    built.house("Drenched", "You shiver.", game="g", new=True)
    assert "g/drenched" in json.dumps(built.entry("g/tide-table"))


@pytest.mark.parametrize("damage", ["'{'", "'[]'", "json_set(learned, '$.merged', json('[[9]]'))"])
def test_a_damaged_snapshot_costs_only_time(built, damage):
    with closing(sqlite3.connect(built.path)) as conn, conn:
        conn.execute(f"update snapshots set learned = {damage}")
    built.house("Fog", "It lifts at noon.", game="g")
    assert "It lifts at noon." in built.entry("g/fog")["text"]
