"""Makes small DOCX and ODT files, from raw XML or from a little Markdown.

The Markdown has one block to a line: `#` headings, `- ` items, `|` rows, `**bold**`, `*italic*`.
"""

import io
import re
import textwrap
import zipfile
from itertools import groupby
from xml.sax.saxutils import escape

WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
WORD_SPACES = f'xmlns:w="{WORD}" xmlns:r="{RELATIONS}" xmlns:mc="urn:mc" xmlns:a="urn:a"'
ODF_SPACES = " ".join(
    f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
    for name in ("office", "text", "style", "table", "draw", "fo", "svg", "xlink", "dc")
)
ODT_STYLES = (
    '<style:style style:name="B" style:family="text">'
    '<style:text-properties fo:font-weight="bold"/></style:style>'
    '<style:style style:name="I" style:family="text">'
    '<style:text-properties fo:font-style="italic"/></style:style>'
)


def zipped(members):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    return data.getvalue()


def docx(body, links=(), **parts):
    """`parts` are the insides of word/styles.xml and its like. `links` get the ids link0, …"""
    relations = [(name, name, f"{name}.xml") for name in parts]
    relations += [(f"link{i}", "hyperlink", address) for i, address in enumerate(links)]
    listed = "".join(
        f'<Relationship Id="{key}" Type="{RELATIONS}/{kind}" Target="{target}"/>'
        for key, kind, target in relations
    )
    parts["document"] = f"<w:body>{body}</w:body>"
    members = {f"word/{n}.xml": f"<w:{n} {WORD_SPACES}>{x}</w:{n}>" for n, x in parts.items()}
    members["word/_rels/document.xml.rels"] = f"<Relationships>{listed}</Relationships>"
    return zipped(members)


def odt(body, styles="", automatic="", pages="", meta=""):
    def part(name, inside):
        return f"<office:{name} {ODF_SPACES}>{inside}</office:{name}>"

    content = part("automatic-styles", automatic) + part("body", part("text", body))
    common = part("styles", ODT_STYLES + styles) + part("master-styles", pages)
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.text",
            "content.xml": part("document-content", content),
            "styles.xml": part("document-styles", common),
            "meta.xml": part("document-meta", part("meta", meta)),
        }
    )


def w_run(text, properties=""):
    return f"<w:r><w:rPr>{properties}</w:rPr><w:t>{escape(text)}</w:t></w:r>"


def w_paragraph(text, style="", properties=""):
    """`text` is Markdown, or XML if it begins with `<`."""
    if not text.startswith("<"):
        text = "".join(
            w_run(piece, "<w:b/>" * bold + "<w:i/>" * italic)
            for piece, bold, italic in _spans(text)
        )
    named = f'<w:pStyle w:val="{style}"/>' if style else ""
    return f"<w:p><w:pPr>{named}{properties}</w:pPr>{text}</w:p>"


def w_item(text, list_id=1, level=0):
    numbering = f'<w:numPr><w:ilvl w:val="{level}"/><w:numId w:val="{list_id}"/></w:numPr>'
    return w_paragraph(text, properties=numbering)


def w_table(*rows):
    """A cell is Markdown, or XML if it begins with `<`."""
    cells = (
        "".join(f"<w:tc>{c if c[:1] == '<' else w_paragraph(c)}</w:tc>" for c in r) for r in rows
    )
    return "<w:tbl>" + "".join(f"<w:tr>{row}</w:tr>" for row in cells) + "</w:tbl>"


def odt_paragraph(text, style=""):
    spans = []
    for piece, bold, italic in _spans(text):
        span = escape(piece)
        for name in "B" * bold + "I" * italic:
            span = f'<text:span text:style-name="{name}">{span}</text:span>'
        spans.append(span)
    return f'<text:p text:style-name="{style}">{"".join(spans)}</text:p>'


def odt_table(*rows):
    cell, row = "<table:table-cell>{}</table:table-cell>", "<table:table-row>{}</table:table-row>"
    inside = "".join(row.format("".join(cell.format(odt_paragraph(c)) for c in r)) for r in rows)
    return f"<table:table>{inside}</table:table>"


def write_docx(path, markdown):
    def heading(title, level):
        return w_paragraph(title, f"Heading{level}")

    path.write_bytes(docx(_body(markdown, heading, w_item, w_table, w_paragraph)))
    return path


def write_odt(path, markdown):
    def heading(title, level):
        return f'<text:h text:outline-level="{level}">{escape(title)}</text:h>'

    def item(text):
        return f"<text:list><text:list-item>{odt_paragraph(text)}</text:list-item></text:list>"

    path.write_bytes(odt(_body(markdown, heading, item, odt_table, odt_paragraph)))
    return path


def _body(markdown, heading, item, table, paragraph):
    parts = []
    lines = textwrap.dedent(markdown).splitlines()
    for is_table, group in groupby(lines, lambda line: line.startswith("|")):
        if is_table:
            rows = (line.strip("|").split("|") for line in group if line.strip("|-: "))
            parts.append(table(*([cell.strip() for cell in row] for row in rows)))
            continue
        for line in filter(None, group):
            if found := re.match(r"(#+) (.*)", line):
                parts.append(heading(found[2], len(found[1])))
            else:
                parts.append(item(line[2:]) if line.startswith("- ") else paragraph(line))
    return "".join(parts)


def _spans(text):
    for stars, inside, plain in re.findall(r"(\*{1,3})([^*]+)\1|([^*]+)", text):
        yield inside or plain, len(stars) >= 2, len(stars) % 2 == 1
