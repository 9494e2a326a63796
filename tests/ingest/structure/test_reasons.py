"""Every passage names the evidence that made it one."""

import pytest

from ingest.blocks import HeadingReason, TermReason
from ingest.pipeline import read_source
from support.documents import write_docx, write_odt, zipped
from support.pdfs import BODY, HEADING, Book, Style, Text, column, prose

RULE = "You haul the barge one length along the towpath."
MARKDOWN = f"# Barges\n\n{RULE}\n\n**Tow.** {RULE}\n"
HTML = f"<h1>Barges</h1><p>{RULE}</p><p><b>Tow.</b> {RULE}</p>"
EPUB = {
    "META-INF/container.xml": '<container><rootfile full-path="p.opf"/></container>',
    "p.opf": '<package><item id="a" href="a.xhtml"/><itemref idref="a"/></package>',
    "a.xhtml": HTML,
}
ROWS = f"| Tow | {RULE} |\n| Pole | {RULE} |\n| Moor | {RULE} |\n"


def reasons(path):
    return {p.title: p.reason for found in read_source(path) for p in found.book.passages}


def write_pdf(path, *paragraphs):
    return Book(path).draw(column([Text("Barges", HEADING), prose(1, 9), *paragraphs])).save()


@pytest.mark.parametrize(
    ("suffix", "save"),
    [
        ("md", lambda path: path.write_text(MARKDOWN)),
        ("html", lambda path: path.write_text(HTML)),
        ("epub", lambda path: path.write_bytes(zipped(EPUB))),
        ("docx", lambda path: write_docx(path, MARKDOWN)),
        ("odt", lambda path: write_odt(path, MARKDOWN)),
    ],
)
def test_formats_with_markup_give_the_same_reasons(tmp_path, suffix, save):
    save(path := tmp_path / f"core.{suffix}")
    assert reasons(path) == {"Barges": "markup", "Tow": "emphasis_stop"}


@pytest.mark.parametrize(
    ("suffix", "text", "reason"),
    [
        ("md", f"{RULE}\n\n# Locks\n\n{RULE}", "opening_text"),
        ("md", f"**Tow**\n\n{RULE}", "bold_type"),
        ("md", "".join(f"2.{n} Tow. {RULE}\n\n" for n in range(1, 5)), "clause_number"),
        ("md", f"# Barges\n\n**Tow:** {RULE}", "emphasis_prose"),
        ("md", f"# Barges\n\n**Tow:**\n\n- {RULE}", "emphasis_list"),
        ("md", f"# Barges\n\n**Pole.** {RULE}\n\n**Tow:** Haul it.", "among_terms"),
        ("md", f"# Barges\n\n**Tow**\n{RULE}", "bold_line"),
        ("md", f"| Term | Definition |\n|-|-|\n{ROWS}", "glossary_header"),
        ("md", f"| Deed | Upshot |\n|-|-|\n{ROWS}", "glossary_shape"),
        ("html", f'<p class="heading2">Tow</p><p>{RULE}</p>', "style_name"),
        (
            "html",
            f'<p style="font-size: 30px">Tow</p><p style="font-size: 12px">{RULE}',
            "larger_type",
        ),
        ("html", f"<p><b>Tow</b></p><p>{RULE}</p>", "bold_type"),
        ("html", f"<p>Barges</p><p>{RULE}</p><p>Tow: {RULE}</p>", "punctuation"),
        ("html", f"<dl><dt>Tow</dt><dd>{RULE}</dd></dl>", "markup"),
        ("csv", f"Term,Definition\nTow,{RULE}\n", "markup"),
        ("json", f'{{"Tow": "{RULE}"}}', "markup"),
        ("yaml", f"Tow: {RULE}", "markup"),
        ("txt", f"Tow\n===\n\n{RULE}", "underline"),
        ("txt", f"== Tow ==\n\n{RULE}", "prefix"),
        ("txt", f"Tow ¶\n\n{RULE}", "permalink"),
        ("txt", f"2.1 Tow\n\n{RULE}", "section_number"),
        ("txt", f"Tow\n\n{RULE}", "short_line"),
        ("txt", f"Barges\n\n{RULE}\n\nTow: {RULE}", "punctuation"),
        ("txt", f"Barges\n\n{RULE}\n\nTow = {RULE}", "brief_definition"),
        ("txt", f"Barges\n\n{RULE}\n\nTow:\n- {RULE}", "colon_line"),
        ("txt", f"Barges\n\n{RULE}\n\n【Tow】船を引く。", "brackets"),
    ],
)
def test_a_passage_has_the_reason_that_decided(write, suffix, text, reason):
    found = reasons(write(f"tow.{suffix}" if reason == "opening_text" else f"a.{suffix}", text))
    assert found.get("Tow", found.get("2.1 Tow")) == reason
    assert set(found.values()) <= {*HeadingReason, *TermReason}


@pytest.mark.parametrize(
    ("paragraphs", "reason"),
    [
        ([Text("Long Tow", Style("Times-Bold")), RULE], "bold_type"),
        ([Text("Long Tow", Style("Helvetica")), RULE], "other_font"),
        ([f"**Long Tow.** {RULE}"], "emphasis_stop"),
        ([f"• **{each} Tow:** 2 coins" for each in ("Long", "Short", "Night")], "bold_labels"),
        (
            [f"**{n} Tow** hauls the barge along the towpath." for n in ("Long", "Short")],
            "bold_subject",
        ),
    ],
)
def test_a_pdf_gives_its_own_evidence(tmp_path, paragraphs, reason):
    found = reasons(write_pdf(tmp_path / "core.pdf", *paragraphs))
    assert (found["Barges"], found["Long Tow"]) == ("larger_type", reason)


def test_a_bookmark_is_the_reason_only_for_a_plain_line(tmp_path):
    lines = column([Text("Barges", HEADING), prose(1, 9), Text("Tow", BODY), RULE])
    book = Book(tmp_path / "core.pdf").draw(lines).bookmark("Barges").bookmark("Tow", 1)
    assert reasons(book.save()) == {"Barges": "larger_type", "Tow": "bookmark"}


def test_overrides_are_named(write):
    write("core/rulebinder.toml", 'headings = ["Locks", "Pole"]')
    path = write("core/a.md", f"{MARKDOWN}\nLocks\n\n{RULE}\n\nPole. {RULE}\n")
    found = reasons(path.parent)
    assert (found["Locks"], found["Pole"]) == ("override", "override")


def test_an_export_states_its_passages(binder, write, tmp_path):
    binder.add(write("core.md", MARKDOWN))
    binder.export(tmp_path / "all.json")
    assert reasons(tmp_path / "all.json") == {"Barges": "markup", "Tow": "markup"}
