"""Files that Foundry, 5etools, Obsidian and Homebrewery write."""

import json

import pytest
import yaml

from glossary.errors import SourceError
from ingest import read_source
from kb import Binder


def read(tmp_path, name, data):
    path = tmp_path / name
    path.write_text(data if isinstance(data, str) else json.dumps(data), encoding="utf-8")
    [found] = read_source(path)
    return found.book


def texts(book):
    return {passage.title: passage.body.text for passage in book.passages}


def item(name, html, letter="a"):
    return {"_id": letter * 16, "name": name, "system": {"description": {"value": html}}, "sort": 7}


def page(name, html, letter, level=1, sort=0):
    text = {"format": 1, "content": html}
    return {"_id": letter * 16, "name": name, "title": {"level": level}, "text": text, "sort": sort}


JOURNAL = {
    "name": "Kite Duels",
    "pages": [
        page("Gusts", f"<p>A gust may cause @UUID[.{'c' * 16}]{{a snarl}}.</p>", "b", 2, 20),
        page("Flying", "<p>Let out the line.</p><h1>Diving</h1><p>Drop one band.</p>", "a", 1, 10),
        page("Tangle", "<p>Both kites lose their next turn.</p>", "c", 1, 30),
    ],
}


@pytest.mark.parametrize(("name", "dump"), [("k.json", json.dumps), ("k.yml", yaml.safe_dump)])
def test_a_journals_pages_keep_their_order_and_levels(tmp_path, name, dump):
    book = read(tmp_path, name, dump(JOURNAL))
    assert [(p.path[1:], p.title, p.body.text) for p in book.passages[1:]] == [
        ([], "Flying", "Let out the line."),
        (["Flying"], "Diving", "Drop one band."),
        (["Flying"], "Gusts", "A gust may cause a snarl."),
        ([], "Tangle", "Both kites lose their next turn."),
    ]


def test_a_link_leads_to_the_page_that_it_names_and_survives_our_export(tmp_path):
    read(tmp_path, "k.json", JOURNAL)
    with Binder(tmp_path / "a.db") as first, Binder(tmp_path / "b.db") as second:
        first.add(tmp_path / "k.json", game="Kites")
        first.export(tmp_path / "out.json", format="foundry")
        second.add(tmp_path / "out.json", game="Kites")
        for binder in (first, second):
            assert "kites/tangle" in json.dumps(binder.entry("kites/gusts"))


@pytest.mark.parametrize(
    ("command", "shown", "is_noted"),
    [
        ("[[/r 1d8 - 2]]", "1d8 - 2", False),
        ("[[/gmr 3d4[cold] # frost]]", "3d4 cold (frost)", False),
        ("[[2d10]]{two dice}", "two dice", False),
        ("[[/save ability=grip dc=11 format=long]]", "DC 11 Grip save", False),
        ("[[/check wits 9]]", "DC 9 Wits check", False),
        ("[[/damage 2d4 type=wind average=true]]", "2d4 wind", False),
        ("@Check[type:grip|dc:18|basic:true]", "DC 18 basic Grip", False),
        ("@Damage[(1d6+1)[wind]]", "(1d6+1) wind", False),
        ("&amp;Reference[condition=tangled apply=false]", "tangled", False),
        ("@Compendium[kites.rules.Long Tail]", "Long Tail", False),
        (f"@UUID[Item.{'z' * 16}]", "[link]", True),
        ("@Weather[high wind]", "high wind", True),
    ],
)
def test_foundry_commands_read_as_text(tmp_path, command, shown, is_noted):
    book = read(tmp_path, "k.json", [item("Gust", f"<p>It needs {command} now.</p>")])
    assert texts(book) == {"Gust": f"It needs {shown} now."}
    assert any(note.code == "tool-tag" for note in book.notes) == is_noted


def test_the_last_line_for_an_id_holds_in_a_pack(tmp_path):
    lines = [
        item("Reel", "<p>It holds ten yards.</p>"),
        item("Tail", "<p>It steadies the kite.</p>", "b"),
        item("Reel", "<p>It holds forty yards.</p>"),
        {"$$deleted": True, "_id": "b" * 16},
    ]
    book = read(tmp_path, "gear.db", "\n".join(map(json.dumps, lines)))
    assert texts(book) == {"Reel": "It holds forty yards."}


def test_a_database_is_no_pack(tmp_path):
    with pytest.raises(SourceError, match="not a kind of file"):
        read(tmp_path, "other.db", "SQLite format 3\0")


def test_5etools_tags_and_blocks(tmp_path):
    rows = [[{"type": "cell", "roll": {"min": 1, "max": 3}}, "{@condition tangled|K|Snarled}"]]
    entries = [
        "Roll {@hit 4} against {@dc 13} for {@b {@damage 1d4} harm} and {@gale a squall|x}.",
        {"type": "list", "items": [{"type": "item", "name": "Low", "entry": "Skim the grass."}]},
        {"type": "inset", "name": "Advice", "page": 3, "entries": ["Mind the trees."]},
        {"type": "table", "colLabels": ["d6", "Result"], "rows": rows},
    ]
    record = {"name": "Dive", "source": "K", "hasFluffImages": True, "entries": entries}
    book = read(tmp_path, "k.json", {"action": [record]})
    text = texts(book)["Dive"]
    assert text.startswith("Roll +4 against DC 13 for 1d4 harm and a squall.")
    assert all(each in text for each in ("Low Skim the grass.", "Mind the trees.", "1–3\tSnarled"))
    assert "fluff" not in text.lower()
    assert {"hasFluffImages: true", "{@gale a squall|x}"} <= {note.text for note in book.notes}


def test_obsidian_dice_and_stat_blocks(tmp_path):
    note = (
        "# Birds\n\nThey peck for `dice: 1d4-1|noform` harm.\n\n"
        "```statblock\nname: Rook\nhp: 3\ntraits:\n  - name: Thief\n    desc: It steals a ribbon.\n"
        "```\n\n# Wind\n\n```\n`dice: 1d6`\n```\n"
    )
    book = read(tmp_path, "birds.md", note)
    assert texts(book) == {
        "Birds": "They peck for 1d4-1 harm.",
        "Rook": "HP: 3",
        "Thief": "It steals a ribbon.",
        "Wind": "`dice: 1d6`",
    }
    assert book.passages[-1].line == 13


def test_homebrewery_variables(tmp_path):
    brew = (
        "# Line\n\nIt is $[size].\n\n[size]: 9 yards\n\n\\page\n\n# Reel\n\nIt is [size], or $[x]."
    )
    book = read(tmp_path, "brew.md", brew)
    assert texts(book) == {"Line": "It is 9 yards.", "Reel": "It is 9 yards, or $[x]."}
    assert "$[x]" in [note.text for note in book.notes]


def test_a_link_to_another_file_of_the_book_gets_its_name(tmp_path):
    gust = item("Gust", f"<p>It causes @UUID[Item.{'b' * 16}] at <b>once</b>.</p>")
    tangle = item("Tangled Lines", "<p>Both kites lose a turn.</p>", "b")
    for record in (gust, tangle):
        (tmp_path / f"{record['name']}.json").write_text(json.dumps(record))
    [found] = read_source(tmp_path, game="Kites")
    [(_, rich)] = next(p for p in found.book.passages if p.title == "Gust").body.pieces
    assert rich.text == "It causes Tangled Lines at once."
    assert {(rich.text[m.start : m.end], m.target) for m in rich.marks} == {
        ("Tangled Lines", "#Tangled%20Lines"),
        ("once", ""),
    }
    assert "tool-tag" not in {note.code for note in found.book.notes}


@pytest.mark.parametrize("data", [JOURNAL["pages"][2], {"pages": JOURNAL["pages"][2:]}])
def test_a_page_needs_no_named_journal(tmp_path, data):
    assert texts(read(tmp_path, "k.json", data)) == {"Tangle": "Both kites lose their next turn."}


@pytest.mark.parametrize(
    "data",
    [
        item("Reel", "<section class=secret><p>It is haunted.</p></section>"),
        page("Reel", "<p>It is haunted.</p>", "a") | {"ownership": {"default": 0}},
    ],
)
def test_a_file_may_hold_only_secrets(tmp_path, data):
    assert texts(read(tmp_path, "k.json", data)) == {"k": ""}
    [found] = read_source(tmp_path / "k.json")
    assert list(texts(found.secrets).values()) == ["It is haunted."]
    assert not any("haunted" in note.text for note in found.book.notes)
