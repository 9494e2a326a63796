import pytest

from glossary.errors import SourceError
from ingest.blocks import Heading
from ingest.readers.office.docx import read_docx
from ingest.readers.office.odt import read_odt
from support.documents import odt, odt_paragraph, odt_table, write_docx, write_odt, zipped

TITLE = '<text:h text:outline-level="1"><text:bookmark text:name="top"/>Light</text:h>'
PROSE = odt_paragraph("Each lantern burns one flask of oil an hour, and lights a single room.")


def read(body, **parts):
    return read_odt(odt(body, **parts), "rules.odt")


def test_odt_and_docx_give_the_same_blocks(tmp_path):
    text = "# Light\n**Gutter.** It goes *out*.\n- Tin\n## Cost\n|Item|Cost|\n|Oil|2|"
    from_odt = read_odt(write_odt(tmp_path / "a.odt", text).read_bytes(), "a")
    assert from_odt == read_docx(write_docx(tmp_path / "a.docx", text).read_bytes(), "a")
    assert len(from_odt.blocks) == 5


def test_a_style_makes_a_heading_by_its_name_or_its_size():
    styles = (
        '<style:style style:name="Heading_20_2_20_Plain" style:family="paragraph"/>'
        '<style:style style:name="Big" style:family="paragraph">'
        '<style:text-properties fo:font-size="150%"/></style:style>'
    )
    automatic = (
        '<style:style style:name="P1" style:family="paragraph"'
        ' style:parent-style-name="Heading_20_2_20_Plain"/>'
    )
    body = TITLE + odt_paragraph("Oil", "P1") + PROSE + odt_paragraph("Dark", "Big") + PROSE
    blocks = read(body, styles=styles, automatic=automatic).blocks
    levels = {b.text: b.content.level for b in blocks if isinstance(b.content, Heading)}
    assert levels["Dark"] < levels["Oil"] > levels["Light"]


def test_lists_keep_numbers_and_depth():
    styles = (
        '<text:list-style style:name="L"><text:list-level-style-number text:level="1"'
        ' style:num-format="1"/></text:list-style>'
    )
    body = (
        '<text:list text:style-name="L"><text:list-item><text:p>Fill</text:p><text:list>'
        "<text:list-item><text:p>Slowly</text:p></text:list-item></text:list></text:list-item>"
        "<text:list-item><text:p>Light</text:p><text:p>Wait</text:p></text:list-item></text:list>"
    )
    items = [
        (b.content.depth, b.content.marker) for b in read(TITLE + body, styles=styles).blocks[1:]
    ]
    assert items == [(1, "1."), (2, "-"), (1, "2."), (1, "")]


def test_a_title_row_is_a_caption():
    blocks = read(TITLE + odt_table(["Prices", ""], ["Item", "Cost"], ["Oil", "2"])).blocks
    assert (blocks[1].content.kind, blocks[2].text) == ("caption", "Item\tCost\nOil\t2")


def test_frames_footnotes_and_links_are_kept():
    body = (
        '<text:p><text:a xlink:href="#top">Burn</text:a><text:s text:c="3"/>it.<text:note>'
        "<text:note-citation>1</text:note-citation><text:note-body><text:p>Or not.</text:p>"
        "</text:note-body></text:note><draw:frame><draw:text-box><text:p><draw:frame><draw:image/>"
        "<svg:title>A lamp</svg:title></draw:frame></text:p></draw:text-box></draw:frame></text:p>"
    )
    blocks = read(TITLE + body).blocks[1:]
    assert [block.text for block in blocks] == ["Burn it.[1]", "[1] Or not.", "[Picture: A lamp]"]
    assert blocks[0].content.rich.marks == ((0, 4, "link", "#Light"),)


def test_what_is_left_out_is_noted():
    body = (
        "<text:tracked-changes><text:changed-region><text:deletion><text:p>two</text:p>"
        "</text:deletion></text:changed-region></text:tracked-changes><text:table-of-content>"
        "<text:index-body><text:p>Light 1</text:p></text:index-body></text:table-of-content>"
        f"{TITLE}<text:p>Burn <office:annotation><dc:creator>Ann</dc:creator><text:p>Why?</text:p>"
        "</office:annotation>one.</text:p>"
    )
    pages = (
        "<style:master-page><style:footer><text:p>Draft</text:p></style:footer></style:master-page>"
    )
    document = read(body, pages=pages)
    assert [block.text for block in document.blocks] == ["Light", "Burn one."]
    assert [note.text for note in document.notes] == ["two", "Light 1", "Why?", "Draft"]


@pytest.mark.parametrize(
    ("title", "meta"), [("Lanterns", {"title": "Lanterns"}), ("Untitled 1", {})]
)
def test_only_a_real_title_is_taken(title, meta):
    assert read(TITLE, meta=f"<dc:title>{title}</dc:title>").meta == meta


@pytest.mark.parametrize(
    ("members", "reason"),
    [
        ({"META-INF/manifest.xml": "<encryption-data/>"}, "has a password"),
        (
            {"content.xml": "<file><body><spreadsheet/></body></file>"},
            "not a text document",
        ),
        ({"content.xml": "<document><body>"}, "not XML"),
    ],
)
def test_a_bad_file_is_refused_with_the_reason(members, reason):
    with pytest.raises(SourceError, match=f"^rules.odt .*{reason}"):
        read_odt(zipped(members), "rules.odt")
