import json

import pytest

from glossary.model.body import Body, Paragraph
from glossary.model.book import Passage
from glossary.model.rich_text import Rich
from ingest import read_source
from ingest.structure.doubts import add_doubts
from support.pdfs import BODY, HEADING, Book, Text, column
from support.site import Site

SOUND = "You cross one room or climb one ladder on each turn."


def codes(title, *texts, page=1, reason="larger_type", copies=1):
    body = Body(Paragraph(Rich(text)) for text in texts)
    rule = Body(Paragraph(Rich(text)) for text in ("Tiny, Winged", "Roll a die and keep it."))
    others = [Passage(f"Rule {n}", "heading", rule, "a.pdf", page=1) for n in range(20)]
    own = [
        Passage(title, "heading", body, "a.pdf", page=page, reason=reason) for _ in range(copies)
    ]
    add_doubts(own + others, "en")
    return [doubt.code for doubt in own[0].doubts]


@pytest.mark.parametrize(
    ("title", "texts", "code"),
    [
        ("Move", ["You cross one room or climb one ladder on the"], "cut-short"),
        ("Move", [SOUND, "ladder on each turn, unless you have stumbled before."], "cut-short"),
        ("12 (+1) 14 (+2)", [SOUND], "data-title"),
        ("MIG WIT LUC NER", [SOUND], "data-title"),
        ("Boat Cost Boat Cost", [SOUND], "data-title"),
        ("Winged, Tiny", [SOUND], "data-title"),
        ("Harbour", [], "no-rule"),
        ("Harbour", ["12km"], "no-rule"),
        ("Move", [SOUND, "Taking Cover", SOUND], "missed-title"),
        ("Move", [SOUND, "COVER", "Cost: one action"], "missed-title"),
        ("Move", [SOUND] * 150, "missed-title"),
        ("Boats", [SOUND, "Raft", "2 gp", "Coracle", "7 gp"], "loose-cells"),
        ("Gnat", ["Hide: 1", "Bite: 2", SOUND, "Hide: 3", "Bite: 4"], "odd-fields"),
        ("and then you rest,", [SOUND], "data-title"),
        ("Move", ["You cross one r\ufffdom."], "garbled"),
        ("Move", ["You donâ€™t cross."], "garbled"),
        ("Move", ["You c r o s s o n e room."], "garbled"),
    ],
)
def test_a_sign_of_misreading_is_a_doubt(title, texts, code):
    assert codes(title, *texts) == [code]


@pytest.mark.parametrize(
    ("title", "texts"),
    [
        ("Move", [SOUND]),
        ("Move", ["You may pick up a ladder and then carry it"]),
        ("Move", ["Write to rules@example.com for more."]),
        ("Giant, Hill", [SOUND]),
        ("Gnat", [SOUND, "Tiny, Loud", SOUND, "Skills Hiding +4", SOUND]),
        ("Boats", [SOUND, "Raft", "Coracle", "Punt", "Long Barge", SOUND]),
        ("Level 3", ["Speed 30 feet"]),
        ("1d6 Omens", ["See example.com/aBcDeF for more."]),
        (
            "Move",
            [
                "On each of your turns you may do this:",
                "cross one room or climb one of the ladders.",
            ],
        ),
    ],
)
def test_a_sound_passage_has_none(title, texts):
    assert codes(title, *texts) == []


def test_a_line_that_opens_many_passages_is_a_subtitle_and_no_missed_title():
    assert codes("Spark", "Rank 2", SOUND) == ["missed-title"]
    assert codes("Spark", "Rank 2", SOUND, copies=4, reason="markup") == []


def test_a_title_that_recurs_among_siblings_is_doubted_unless_the_author_marked_it():
    assert codes("Close", SOUND, copies=3) == ["recurring-title"]
    assert codes("Close", SOUND, copies=3, reason="markup") == []


def test_a_doubt_shows_everywhere_and_outlasts_rebuilds_and_exports(binder, write, run, tmp_path):
    text = "# Move\n\nCross one room.\n\n**Dash.** Cross two r\ufffdoms.\n\n# Rest\n\nSit down.\n"
    printed = run("add", write("core.md", text), "--game", "G").stdout
    assert "Read with faults: 1 of its 3 passages may be misread." in printed
    binder.add(write("more.md", "# Oar\n\nIt rows."), game="G")
    binder.export(tmp_path / "all.json")
    binder.remove("core")
    binder.add(tmp_path / "all.json")
    (doubt,) = binder.entry("g/dash")["doubts"]
    assert (doubt["code"], doubt["passage"]) == ("garbled", "g:core:2")
    assert binder.entry("g/rest")["doubts"] == []
    site = Site([binder.path])
    for page in ("g/dash", "g/move", "-/card?id=g/dash"):
        assert "This rule may be misread." in site.get(f"/-/rules/{page}").text
    assert "may be misread" not in site.get("/-/rules/g/rest").text
    assert 'href="/-/rules/g/dash"' in site.get("/-/rules/-/check").text
    assert "This rule may be misread." in run("show", "dash").stdout
    assert run("check").stdout.startswith("g: Words that look garbled (1)")
    assert json.loads(run("check", "--json").stdout)["doubts"][0]["entry"] == "g/dash"


@pytest.mark.parametrize(
    ("text", "grade"),
    [
        ("# Move\n\nCross one room.\n", "good"),
        ("# Move\n\nCr\ufffdss.\n\n# Rest\n\nS\ufffdt.\n", "poor"),
        (f"# Rules\n\n{SOUND * 400}\n", "poor"),
    ],
)
def test_add_gives_a_verdict(binder, write, text, grade):
    assert binder.add(write("core.md", text), game="G")[0]["verdict"]["grade"] == grade


@pytest.mark.parametrize(("repeats", "grade"), [(1, "good"), (10, "fair"), (40, "poor")])
def test_the_verdict_weighs_the_text_that_is_in_doubt(binder, write, repeats, grade):
    sound = "".join(f"# Rule {n}\n\n{SOUND}\n\n" for n in range(50))
    doubted = "".join(f"# Odd {n}\n\nR\ufffdw. {SOUND * repeats}\n\n" for n in range(2))
    (added,) = binder.add(write("core.md", sound + doubted), game="G")
    assert added["verdict"]["grade"] == grade


def test_a_pdf_whose_lesser_titles_are_set_like_its_text_is_not_silently_misread(tmp_path):
    book = Book(tmp_path / "core.pdf")
    for title, inner in [("Travel", "Hard Ground"), ("Combat", "Taking Cover"), ("Rest", "")]:
        lines = [(title, HEADING), (SOUND, BODY), (inner, BODY), (SOUND, BODY)]
        book.draw(column(Text(text, style) for text, style in lines if text)).next_page()
    (found,) = read_source(book.save(), game="G")
    doubts = {each.title: [d.code for d in each.doubts] for each in found.book.passages}
    assert doubts == {"Travel": ["missed-title"], "Combat": ["missed-title"], "Rest": []}
