import pytest

from ingest.readers.office.docx import read_docx
from ingest.readers.office.odt import read_odt
from support.documents import docx, odt, w_item, w_paragraph


def shown(document):
    return [f"{getattr(b.content, 'marker', '')} {b.text}".strip() for b in document.blocks]


def level(index, form, pattern, start=1, more=""):
    return (
        f'<w:lvl w:ilvl="{index}"><w:start w:val="{start}"/><w:numFmt w:val="{form}"/>'
        f'<w:lvlText w:val="{pattern}"/>{more}</w:lvl>'
    )


def word(body, *levels, **parts):
    numbering = (
        f'<w:abstractNum w:abstractNumId="0">{"".join(levels)}</w:abstractNum>'
        '<w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>'
    )
    return read_docx(docx(body, numbering=numbering, **parts), "a.docx")


@pytest.mark.parametrize(
    ("form", "pattern", "start", "label"),
    [
        ("lowerLetter", "(%1)", 2, "(b)"),
        ("upperLetter", "%1.", 28, "BB."),
        ("lowerRoman", "%1)", 14, "xiv)"),
        ("decimalZero", "R%1", 7, "R07"),
        ("ordinal", "%1 round:", 22, "22nd round:"),
    ],
)
def test_word_items_keep_their_labels(form, pattern, start, label):
    document = word(w_item("Row on."), level(0, form, pattern, start))
    assert (shown(document), document.notes) == ([f"{label} Row on."], [])


def test_an_unknown_format_is_noted_once():
    document = word(w_item("Row on.") * 2, level(0, "hebrew1", "%1."))
    assert shown(document) == ["1. Row on.", "2. Row on."]
    assert [note.code for note in document.notes] == ["number-format"]


@pytest.mark.parametrize(
    ("more", "labels"),
    [
        ("", "I. I.1 II. II.1"),
        ("<w:isLgl/>", "I. 1.1 II. 2.1"),
        ('<w:lvlRestart w:val="0"/>', "I. I.1 II. II.2"),
    ],
)
def test_word_levels_count_together(more, labels):
    body = (w_item("Row on.") + w_item("Then rest.", level=1)) * 2
    document = word(body, level(0, "upperRoman", "%1."), level(1, "decimal", "%1.%2", more=more))
    assert [text.split()[0] for text in shown(document)] == labels.split()


def test_word_headings_are_numbered_through_their_styles():
    styles = "".join(
        f'<w:style w:styleId="H{n}"><w:name w:val="heading {n}"/>'
        '<w:pPr><w:numPr><w:numId w:val="1"/></w:numPr></w:pPr></w:style>'
        for n in (1, 2)
    )
    levels = (
        level(0, "upperLetter", "%1"),
        level(1, "decimal", "%1.%2", 1, '<w:pStyle w:val="H2"/>'),
    )
    document = word(w_paragraph("Boats", "H1") + w_paragraph("Oars", "H2"), *levels, styles=styles)
    assert shown(document) == ["A Boats", "A.1 Oars"]


def test_odt_headings_are_numbered_and_links_still_find_them():
    styles = (
        '<text:outline-style><text:outline-level-style text:level="1" style:num-format="I"/>'
        '<text:outline-level-style text:level="2" style:num-format="1" text:display-levels="2"/>'
        "</text:outline-style>"
    )
    body = (
        '<text:h text:outline-level="1" text:is-list-header="true">Preface</text:h>'
        '<text:h text:outline-level="1">Boats</text:h><text:h text:outline-level="2">Oars</text:h>'
        '<text:p>See <text:a xlink:href="#1.1.Oars|outline">above</text:a>.</text:p>'
    )
    document = read_odt(odt(body, styles=styles), "a.odt")
    assert shown(document) == ["Preface", "I Boats", "I.1 Oars", "See above."]
    assert document.blocks[-1].content.rich.marks[0].target == "#I.1 Oars"


def test_odt_lists_restart_unless_they_continue():
    styles = (
        '<text:list-style style:name="L"><text:list-level-style-number text:level="1"'
        ' style:num-format="a" style:num-prefix="(" style:num-suffix=")"/></text:list-style>'
    )
    body = "".join(
        f'<text:list text:style-name="L" {how}>'
        "<text:list-item><text:p>Row on.</text:p></text:list-item></text:list>"
        for how in ('xml:id="x"', 'text:continue-numbering="true"', "", 'text:continue-list="x"')
    )
    document = read_odt(odt(body, styles=styles), "a.odt")
    assert shown(document) == [f"({letter}) Row on." for letter in "abac"]
