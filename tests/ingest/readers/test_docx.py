import pytest

from glossary.errors import SourceError
from glossary.model.body import Table
from ingest.blocks import Heading
from ingest.readers.office.docx import read_docx
from support.documents import docx, w_item, w_paragraph, w_run, w_table, write_docx, zipped

PROSE = w_paragraph("Each *lantern* burns one flask of oil an hour, and lights a single room.")
TITLE = w_paragraph("Light", "Heading1")


def read(body, **parts):
    return read_docx(docx(body, **parts), "rules.docx")


def headings(document):
    return [(b.text, b.content.level) for b in document.blocks if isinstance(b.content, Heading)]


def sized(text, size):
    return w_paragraph(w_run(text, f'<w:sz w:val="{size}"/>'))


def field(kind):
    return f'<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>'


def test_a_document_becomes_entries(binder, exported, tmp_path):
    text = "# Mishaps\nOne of these happens.\n***Stumble.*** *Minor mishap:* you lose a move."
    binder.add(write_docx(tmp_path / "core.docx", text), game="Lanterns")
    assert exported()["lanterns/stumble"]["text"] == "Minor mishap: you lose a move."


def test_styles_are_inherited_whatever_their_language():
    styles = (
        '<w:style w:styleId="berschrift2"><w:name w:val="heading 2"/></w:style>'
        '<w:style w:styleId="Regel"><w:basedOn w:val="berschrift2"/></w:style>'
        '<w:style w:styleId="Fett"><w:basedOn w:val="Fett"/><w:rPr><w:b/></w:rPr></w:style>'
    )
    strong = '<w:rStyle w:val="Fett"/>'
    runs = w_run("Öl.", strong) + w_run(" Es brennt.", f'{strong}<w:b w:val="0"/>')
    document = read(w_paragraph("Licht", "Regel") + w_paragraph(runs), styles=styles)
    assert headings(document) == [("Licht", 2)]
    assert document.blocks[1].content.rich.marks == ((0, 3, "bold", ""),)


def test_size_and_bold_make_levels():
    body = sized("Light", 36) + PROSE + sized("Lanterns", 28) + PROSE + w_paragraph("**Oil**")
    assert headings(read(body + PROSE)) == [("Light", 1), ("Lanterns", 2), ("Oil", 3)]


@pytest.mark.parametrize(
    "body",
    [
        w_paragraph("**Never run in the dark.**"),
        w_paragraph("**Range: 30 feet**"),
        w_paragraph("**Prices**") + w_table(["Item", "Cost"], ["Oil", "2"]),
        (TITLE + PROSE) * 4 + w_paragraph("**Oil**"),
    ],
    ids=["sentence", "stat", "caption", "real headings throughout"],
)
def test_other_bold_lines_are_not_headings(body):
    assert set(headings(read(TITLE + PROSE + body + PROSE))) == {("Light", 1)}


def test_unformatted_text_is_read_as_a_paste():
    lines = ["Light", "A lantern lights one room.", "Darkness", "In the dark you move slowly."]
    document = read("".join(map(w_paragraph, lines)))
    assert [title for title, _ in headings(document)] == ["Light", "Darkness"]


def test_lists_keep_numbers_and_depth():
    numbering = (
        '<w:abstractNum w:abstractNumId="0"><w:lvl w:ilvl="0"><w:start w:val="3"/>'
        '<w:numFmt w:val="decimal"/><w:lvlText w:val="%1."/></w:lvl></w:abstractNum>'
        '<w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>'
    )
    body = TITLE + w_item("Fill") + w_item("Slowly", level=1) + w_item("Lit") + w_paragraph("•\tGo")
    items = [
        (b.content.depth, b.content.marker, b.text)
        for b in read(body, numbering=numbering).blocks[1:]
    ]
    assert items == [(1, "3.", "Fill"), (2, "-", "Slowly"), (1, "4.", "Lit"), (1, "-", "Go")]


def test_merged_cells_keep_the_columns_in_line():
    wide = '<w:tcPr><w:gridSpan w:val="2"/></w:tcPr>' + w_paragraph("None")
    table = read(TITLE + w_table(["Item", "Size", "Cost"], [wide, "0"])).blocks[1].content
    assert isinstance(table, Table)
    assert [cell.text for cell in table.rows[1]] == ["None", "", "0"]


def test_a_titled_box_does_not_take_the_text_after_it(binder, exported, tmp_path):
    box = w_table([w_paragraph("**Wet Wicks**") + w_paragraph("They will not catch.")])
    (tmp_path / "core.docx").write_bytes(docx(TITLE + box + PROSE))
    binder.add(tmp_path / "core.docx", game="Lanterns")
    assert exported()["lanterns/wet-wicks"]["text"] == "They will not catch."
    assert "flask of oil" in exported()["lanterns/light"]["text"]


def test_boxes_footnotes_and_pictures_appear_once():
    box = f"<w:drawing><w:txbxContent>{w_paragraph('Mind the oil.')}</w:txbxContent></w:drawing>"
    runs = (
        w_run("Burn it.") + '<w:r><w:footnoteReference w:id="2"/><mc:AlternateContent>'
        f"<mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback></mc:AlternateContent>"
        '<w:drawing><a:docPr descr="A lamp"/><a:blip/></w:drawing></w:r>'
    )
    note = f'<w:footnote w:id="2">{w_paragraph("Or sell it.")}</w:footnote>'
    texts = [block.text for block in read(TITLE + w_paragraph(runs), footnotes=note).blocks[1:]]
    assert texts == ["Burn it.[1][Picture: A lamp]", "[1] Or sell it.", "Mind the oil."]


def test_links_lead_to_addresses_and_headings():
    links = "".join(
        f"<w:hyperlink {target}>{w_run('here')}</w:hyperlink>{w_run(', ')}"
        for target in ('r:id="link0"', 'w:anchor="_Ref1"', 'w:anchor="gone"')
    )
    heading = w_paragraph('<w:bookmarkStart w:name="_Ref1"/>' + w_run("Lamp Oil"), "Heading1")
    rich = read(w_paragraph(links) + heading, links=["https://example.com/"]).blocks[0].content.rich
    assert [mark.target for mark in rich.marks] == ["https://example.com/", "#Lamp Oil"]


def test_what_is_left_out_is_noted():
    opening = field("begin") + "<w:r><w:instrText>TOC \\o</w:instrText></w:r>" + field("separate")
    contents = w_paragraph(opening + w_run("Light 1")) + w_paragraph(w_run("Oil 2") + field("end"))
    changed = w_paragraph(
        w_run("Burn\u00a0") + "<w:del><w:r><w:delText>two</w:delText></w:r></w:del>"
        f"<w:ins>{w_run('one.')}</w:ins>{w_run('Secret', '<w:vanish/>')}"
    )
    comments = f"<w:comment>{w_paragraph('Too few?')}</w:comment>"
    document = read(contents + TITLE + changed, comments=comments, footer=w_paragraph("Draft"))
    assert [(block.line, block.text) for block in document.blocks] == [
        (3, "Light"),
        (4, "Burn one."),
    ]
    assert [(note.code, note.text) for note in document.notes] == [
        ("contents", "Light 1"),
        ("contents", "Oil 2"),
        ("deleted-text", "two"),
        ("hidden-text", "Secret"),
        ("page-furniture", "Draft"),
        ("comment", "Too few?"),
    ]


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (b"\xd0\xcf\x11\xe0" + bytes(60), "password, or is in the old .doc format"),
        (rb"{\rtf1 Light}", "RTF"),
        (docx(PROSE)[:200], "cut short"),
        (zipped({"other.txt": "Light"}), "lacks word/document.xml"),
    ],
    ids=["old", "rtf", "truncated", "other zip"],
)
def test_a_bad_file_is_refused_with_the_reason(data, reason):
    with pytest.raises(SourceError, match=f"^rules.docx .*{reason}"):
        read_docx(data, "rules.docx")


def symbol(font, code):
    return f'<w:r><w:sym w:font="{font}" w:char="{code}"/></w:r>'


def computed(instruction):
    return f"{field('begin')}<w:r><w:instrText>{instruction}</w:instrText></w:r>{field('end')}"


PROMPT = f"<w:sdt><w:sdtPr><w:showingPlcHdr/></w:sdtPr>{w_run('Choose an item.')}</w:sdt>"


@pytest.mark.parametrize(
    ("part", "text", "codes"),
    [
        (symbol("Symbol", "F0A3"), "≤", []),
        (w_run("\uf0b1 D", '<w:rFonts w:ascii="Symbol"/>'), "± Δ", []),
        (symbol("Wingdings", "F0E0"), "→", []),
        (computed('SYMBOL 184 \\f "Symbol"'), "÷", []),
        (symbol("Webdings", "F021"), "[symbol U+F021]", ["symbol"]),
        (computed("EQ \\f(1,2)"), "[field]", ["unread-part"]),
        ("<w:r><w:drawing><w:relIds/></w:drawing></w:r>", "[diagram]", ["unread-part"]),
        (PROMPT + w_run("1"), "1", ["hidden-text"]),
    ],
)
def test_what_is_not_plain_text_is_shown_or_noted(part, text, codes):
    document = read(TITLE + w_paragraph(w_run("Roll ") + part + w_run(" now.")))
    assert document.blocks[1].text == f"Roll {text} now."
    assert [note.code for note in document.notes] == codes


def test_the_owner_can_name_a_symbol():
    data = docx(w_paragraph(w_run("It costs ") + symbol("Webdings", "F021") + w_run(".")))
    document = read_docx(data, "a.docx", {"U+F021": "one action"})
    assert (document.blocks[0].text, document.notes) == ("It costs one action.", [])


@pytest.mark.parametrize(
    ("name", "text", "codes"),
    [("part.html", "Oil burns.", []), ("part.rtf", "[embedded section]", ["unread-part"])],
)
def test_an_embedded_section_is_read_or_marked(name, text, codes):
    members = {
        "word/document.xml": '<document><body><altChunk id="a"/></body></document>',
        "word/_rels/document.xml.rels": f'<all><Relationship Id="a" Target="{name}"/></all>',
        f"word/{name}": "<p>Oil burns.</p>",
    }
    document = read_docx(zipped(members), "a.docx")
    assert [block.text for block in document.blocks] == [text]
    assert [note.code for note in document.notes] == codes
