"""Raised, lowered and struck-out text, which would change a rule if it were read as plain."""

import pytest
from reportlab.pdfbase.pdfmetrics import stringWidth

from support.documents import docx, odt, w_run
from support.pdfs import BODY, HEADING, LEFT, Book, Text, column, line, prose

EXPECTED = "It deals 1d6² harm to CO₂ on the 1st day. ~~It is slow.~~ It is quick."
PARTS = [
    ("It deals 1d6", ""), ("2", "sup"), (" harm to CO", ""), ("2", "sub"), (" on the 1", ""),
    ("st", "sup"), (" day. ", ""), ("It is slow.", "del"), (" It is quick.", ""),
]  # fmt: skip
CSS = {
    "sup": "vertical-align:super",
    "sub": "vertical-align:sub",
    "del": "text-decoration:line-through",
}
WORD = {
    "sup": '<w:vertAlign w:val="superscript"/>',
    "sub": '<w:vertAlign w:val="subscript"/>',
    "del": "<w:strike/>",
}
OPEN_DOCUMENT = {
    "sup": 'style:text-position="super 58%"',
    "sub": 'style:text-position="-33% 58%"',
    "del": 'style:text-line-through-style="solid"',
}
TAGGED = "".join(f"<{kind}>{text}</{kind}>" if kind else text for text, kind in PARTS)


def styled_page():
    spans = (f'<span style="{CSS.get(kind, "")}">{text}</span>' for text, kind in PARTS)
    return f"<h1>Torch</h1><p>{''.join(spans)}</p>".encode()


def word_file():
    return docx(f"<w:p>{''.join(w_run(text, WORD.get(kind, '')) for text, kind in PARTS)}</w:p>")


def open_document():
    styles = (
        f'<style:style style:name="{kind}" style:family="text">'
        f"<style:text-properties {look}/></style:style>"
        for kind, look in OPEN_DOCUMENT.items()
    )
    spans = (f'<text:span text:style-name="{kind}">{text}</text:span>' for text, kind in PARTS)
    return odt(f"<text:p>{''.join(spans)}</text:p>", automatic="".join(styles))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.md", lambda: f"# Torch\n\n{TAGGED}".encode()),
        ("a.html", lambda: f"<h1>Torch</h1><p>{TAGGED}</p>".encode()),
        ("styled.html", styled_page),
        ("a.docx", word_file),
        ("a.odt", open_document),
    ],
)
def test_every_format_keeps_them_visible(binder, exported, tmp_path, name, content):
    (tmp_path / name).write_bytes(content())
    binder.add(tmp_path / name, game="G")
    assert [entry["text"] for entry in exported().values()] == [EXPECTED]


def test_a_raised_figure_in_a_pdf_stays_raised(binder, tmp_path):
    words, book = "A torch deals 1d6", Book(tmp_path / "a.pdf")
    end = LEFT + stringWidth(words, BODY.font, BODY.size)
    book.draw(column([Text("Torch", HEADING), prose(0, 8)]), line(LEFT, 400, words))
    book.draw(line(end, 396.5, "2", BODY._replace(size=6)), line(end + 6, 400, "harm."))
    binder.add(book.save(), game="G")
    assert "1d6² harm." in binder.entry("g/torch")["text"]
