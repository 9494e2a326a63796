"""Our own JSON, added again."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from glossary.model.body import Body, Paragraph, readable_text
from glossary.model.rich_text import Mark, Rich, joined
from ingest.readers.markdown import written_content
from kb import SourceError
from kb._render.markdown import body_markdown

LOOKS = [(), ("bold",), ("italic",), ("bold", "italic")]
SETTINGS = """
    licence = "CC0"
    merge = [["Stumble", "Gutter"]]
    aliases.Lantern = ["lamp"]
    link.Lantern = {"the room" = "Mishaps"}
    unlink.Move = ["Stumble"]
    """


@pytest.mark.parametrize("form", ["json", "jsonl"])
def test_export_add_export_gives_the_same_bytes(run, binder_path, write, tmp_path, form):
    write("rulebinder.toml", SETTINGS)
    run("add", "core.md", "--game", "Lanterns")
    run("add", "--starter")
    run("export", "--format", form, "-o", f"out.{form}")
    assert run("add", f"out.{form}", "--db", "copy.db").exit_code == 0
    assert run("export", "--db", "copy.db").stdout == run("export").stdout


def test_a_real_book_comes_back_whole(run, corpus):
    run("add", corpus / "cairn" / "source", corpus / "cairn-epub" / "source", "--game", "G")
    run("add", "-", "--db", "copy.db", input=run("export").stdout)
    before, after = (
        json.loads(run("export", "--db", db).stdout) for db in ("binder.db", "copy.db")
    )
    assert after == before


def test_a_book_added_later_links_both_ways(run, binder_path, write):
    run("export", "--game", "lanterns", "-o", "out.json")
    write("gear.md", "# Oil\n\nIt feeds a lantern.\n")
    run("add", "out.json", "gear.md", "--game", "Lanterns", "--db", "copy.db")
    entries = json.loads(run("export", "--db", "copy.db").stdout)["entries"]
    links = {(e["id"], link["to"]) for e in entries for link in e["passages"][0]["links"]}
    assert {("lanterns/oil", "lanterns/lantern"), ("lanterns/lantern", "lanterns/oil")} <= links


def test_an_export_among_a_folders_chapters_is_skipped(run, binder_path, write, tmp_path, binder):
    write("boats/oar.md", "# Oar\n\nIt rows.\n")
    run("export", "-o", "boats/rules.json")
    (added,) = binder.add(tmp_path / "boats", game="Boats")
    assert (added["passages"], added["notes"][0]["file"]) == (1, "rules.json")


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda text: text[:-200], "is damaged"),
        (lambda text: text.replace('"format": 1', '"format": 7'), "Upgrade Rulebinder"),
        (lambda text: text.replace('"kind": "run-in"', '"kind": []'), "kind has the wrong"),
        (lambda text: text.replace('"line": 5', '"line": "five"'), "line has the wrong"),
        (lambda text: text.replace('"markdown"', '"marked"'), "lacks 'markdown'"),
    ],
)
def test_a_damaged_export_is_refused(run, binder, binder_path, write, spoil, message):
    with pytest.raises(SourceError, match=rf"out\.json .*{message}"):
        binder.add(write("out.json", spoil(run("export").stdout)))


@settings(derandomize=True, deadline=None, max_examples=300)
@given(
    st.lists(
        st.tuples(
            st.sampled_from(["a", "2", "×", ".", "(", "*", " b", "c "]), st.sampled_from(LOOKS)
        ),
        min_size=1,
        max_size=6,
    )
)
def test_any_emphasis_is_written_as_markdown_with_the_same_words(pieces):
    parts = (Rich(text, tuple(Mark(0, len(text), s) for s in look)) for text, look in pieces)
    body = Body([Paragraph(joined([Rich("x"), *parts]).stripped())])
    words = readable_text(written_content(body_markdown(body), "a.json"))
    assert words == " ".join(body.readable.split())
