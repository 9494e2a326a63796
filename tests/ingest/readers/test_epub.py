import io
import zipfile

import pytest

from glossary.errors import SourceError
from ingest.readers.epub import read_epub

CHAPTERS = {
    "cover.xhtml": '<body epub:type="cover"><h1>Fords</h1></body>',
    "nav.xhtml": '<nav><a href="z.xhtml">Wading</a></nav>',
    "z.xhtml": '<link rel="stylesheet" href="s.css"/><h1>Wading</h1>'
    '<p><span class="k">Slip.</span> You fall into the <a href="a%20b.xhtml#c">flow</a>.</p>',
    "a b.xhtml": '<h1><a id="c"/>Currents</h1><p>They drag you along.</p>',
}
LOCK = '<encryption><CipherReference URI="{}"/></encryption>'


def epub(hrefs=tuple(CHAPTERS), extra=(), prolog=""):
    items = "".join(
        f'<item id="i{n}" href="{href}" properties="{href[:3]}"/>' for n, href in enumerate(hrefs)
    )
    spine = "".join(f'<itemref idref="i{n}"/>' for n in range(len(hrefs)))
    members = {
        "META-INF/container.xml": '<container><rootfile full-path="b/p.opf"/></container>',
        "b/p.opf": f'{prolog}<package xmlns="urn:p"><title>Fords</title><language>en-US</language>'
        f"<creator>A. Reed</creator><rights>CC0</rights>{items}{spine}</package>",
        "b/s.css": "span.k { font-weight: bold }",
        **{f"b/{name}": text for name, text in CHAPTERS.items()},
        **dict(extra),
    }
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    return buffer.getvalue()


def test_chapters_come_in_spine_order_without_cover_or_contents():
    book = read_epub(epub(), "fords.epub")
    assert [block.text for block in book.blocks][::2] == ["Wading", "Currents"]
    assert [(n.code, n.text) for n in book.notes] == [
        ("navigation", "Fords"),
        ("contents", "Wading"),
    ]
    assert book.meta == {"title": "Fords", "language": "en", "licence": "CC0", "credit": "A. Reed"}


def test_style_sheets_and_links_reach_across_members():
    marks = read_epub(epub(), "fords.epub").blocks[1].content.rich.marks
    assert [mark[2:] for mark in marks] == [("bold", ""), ("link", "#Currents")]


def test_a_chapter_outside_the_archive_is_missing_and_noted(write):
    outside = write("outside.xhtml", "<p>Not of this book.</p>")
    book = read_epub(epub([str(outside), "a%20b.xhtml"]), "fords.epub")
    assert [block.text for block in book.blocks] == ["Currents", "They drag you along."]
    assert "outside.xhtml" in book.notes[0].message


def test_an_encrypted_font_is_not_drm():
    assert read_epub(epub(extra={"META-INF/encryption.xml": LOCK.format("b/f.otf")}), "f").blocks


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (epub(extra={"META-INF/encryption.xml": LOCK.format("b/z.xhtml")}), "DRM"),
        (epub()[:200], "cut short"),
        (epub(extra={"b/p.opf": "<package"}), "not XML"),
        (epub(prolog='<!DOCTYPE p [<!ENTITY a "b">]>'), "entities"),
    ],
    ids=["locked", "truncated", "broken", "entities"],
)
def test_a_book_that_cannot_be_read_says_why(data, cause):
    with pytest.raises(SourceError, match=rf"fords\.epub .*{cause}"):
        read_epub(data, "fords.epub")


def test_a_bold_opening_becomes_an_entry(binder, exported, tmp_path):
    (tmp_path / "fords.epub").write_bytes(epub())
    binder.add(tmp_path / "fords.epub", game="Fords")
    assert exported()["fords/slip"]["text"] == "You fall into the flow."


def test_a_name_in_utf8_is_found_though_the_zip_does_not_say_so():
    data = epub(["gu%C3%A9.xhtml"], {"b/guXX.xhtml": "<p>Wade across.</p>"})
    document = read_epub(data.replace(b"guXX", "gué".encode()), "a.epub")
    assert [block.text for block in document.blocks] == ["Wade across."]


def test_cdata_and_equations_are_text():
    math = "<m:math><m:msup><m:mn>3</m:mn><m:mn>2</m:mn></m:msup></m:math>"
    data = epub(["c.xhtml"], {"b/c.xhtml": f"<p>Sink if <![CDATA[load > 2 & d6 <]]> {math}.</p>"})
    assert read_epub(data, "a.epub").blocks[0].text == "Sink if load > 2 & d6 < 3²."
