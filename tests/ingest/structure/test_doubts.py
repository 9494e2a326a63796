import json

import pytest

from glossary.model.body import Body, Paragraph
from glossary.model.book import Passage
from glossary.model.rich_text import Rich
from ingest.structure.doubts import add_doubts
from support.site import Site

SOUND = "You cross one room or climb one ladder on each turn."


def codes(title, *texts, page=1, reason="larger_type", copies=1):
    body = Body(Paragraph(Rich(text)) for text in texts)
    others = [Passage(f"Rule {n}", "heading", Body(), "a.pdf") for n in range(20)]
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
