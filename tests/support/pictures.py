"""Pictures, and small books that hold them."""

import io
import zipfile

from PIL import Image

from support import documents

RED, BLUE = (200, 0, 0), (0, 0, 200)


def picture(size=(300, 200), colour=RED, kind="PNG", **options):
    Image.new("RGB", size, colour).save(data := io.BytesIO(), kind, **options)
    return data.getvalue()


def opened(data):
    return Image.open(io.BytesIO(data))


def write_files(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def _with(package, members):
    with zipfile.ZipFile(io.BytesIO(package)) as archive:
        return documents.zipped({n: archive.read(n) for n in archive.namelist()} | members)


def w_drawing(points=200, placed="<w:inline>{}</w:inline>"):
    side = points * 12_700
    inside = f'<w:extent cx="{side}" cy="{side}"/><w:docPr descr="A ford"/><w:blip embed="p"/>'
    return f"<w:r><w:drawing>{placed.format(inside)}</w:drawing></w:r>"


def docx(*paragraphs):
    body = documents.w_paragraph("Ford", "Heading1") + documents.w_paragraph("Wade across it.")
    relation = '<Relationship Id="p" Type="x/image" Target="media/a.png"/>'
    members = {
        "word/media/a.png": picture(),
        "word/_rels/document.xml.rels": f"<Relationships>{relation}</Relationships>",
    }
    return _with(documents.docx(body + "".join(map(documents.w_paragraph, paragraphs))), members)


def odt():
    body = (
        '<text:h text:outline-level="1">Ford</text:h><text:p>Wade across it.</text:p><text:p>'
        '<frame width="8cm" height="5cm"><image href="Pictures/a.png"/><title>A ford</title>'
        "</frame></text:p>"
    )
    return _with(documents.odt(body), {"Pictures/a.png": picture()})


def epub():
    package = (
        '<package><manifest><item id="a" href="text/a.xhtml"/></manifest>'
        '<spine><itemref idref="a"/></spine></package>'
    )
    chapter = '<h1>Ford</h1><p>Wade across it.</p><img src="../art/a%20b.png" alt="A ford">'
    return documents.zipped(
        {"in/book.opf": package, "in/text/a.xhtml": chapter, "in/art/a b.png": picture()}
    )
