"""Pictures, from a book's files to its pages and exports."""

import io
import random
import re
import shutil
from html import unescape
from urllib.error import HTTPError
from urllib.parse import unquote
from urllib.request import ProxyHandler, build_opener

import pytest
from PIL import Image

from kb import Binder
from support import pdfs, pictures
from support.documents import w_run, zipped
from support.pictures import BLUE, RED, opened, picture, w_drawing, write_files
from support.server import fetch, served
from support.site import Site, text_of

FORD = "# Ford\n\nWade across it.\n\n"
PAGE = "<h1>Ford</h1><p>Wade across it.</p>"
ENTRY = "/-/rules/river/ford"


@pytest.fixture
def add(binder, tmp_path):
    """Adds the first of some files, or else `name`. Gives the book's notes."""

    def add(files, name=None, **options):
        folder = write_files(tmp_path / "source", files)
        source = folder / (next(iter(files)) if name is None else name)
        [added] = binder.add(source, game="River", **options)
        return added["notes"]

    return add


def images(html):
    found = re.findall(r'<img (?:class="(\w+)" )?src="([^"]*)" alt="([^"]*)" loading', html)
    return [(kind, unescape(src), unescape(alt)) for kind, src, alt in found]


def shown(binder, path=ENTRY):
    """Each picture of a page: its class, its description and its pixels."""
    site = Site([binder.path])
    page = site.get(path)
    assert page.status_code == 200
    return [(kind, alt, opened(site.get(src).content)) for kind, src, alt in images(page.text)]


def marks(binder):
    page = Site([binder.path]).get(ENTRY).text
    assert not images(page)
    return re.findall(r'<span class="picture">([^<]*)', page)


ART = {"art/a b.png": picture()}
SOURCES = {
    "docx": ({"b.docx": pictures.docx(w_drawing())}, None),
    "odt": ({"b.odt": pictures.odt()}, None),
    "epub": ({"b.epub": pictures.epub()}, None),
    "markdown": ({"b.md": FORD + "![A ford](art/a%20b.png?raw=1)"} | ART, None),
    "chapters": ({"text/b.md": FORD + "![A ford](<../Art/A b.png>)"} | ART, ""),
    "vault": ({"text/b.md": FORD + "![[a b.png|A ford]]"} | ART, ""),
    "zip": ({"b.zip": zipped({"b.md": FORD + "![A ford](art/a%20b.png)"} | ART)}, None),
    "saved page": (
        {
            "b.html": PAGE + '<figure><img src="./b_files/a.png"><figcaption>A ford</figure>',
            "b_files/a.png": picture(),
        },
        "",
    ),
}


@pytest.mark.parametrize("kind", SOURCES)
def test_a_picture_shows_and_is_read_again_with_its_source_gone(add, binder, tmp_path, kind):
    assert [note for note in add(*SOURCES[kind]) if note["code"] == "skipped-file"] == []
    shutil.rmtree(tmp_path / "source")
    for _ in range(2):
        [(style, alt, pixels)] = shown(binder)
        assert (style, alt, pixels.size, pixels.getpixel((9, 9))) == ("", "A ford", (300, 200), RED)
        assert len(binder.reread()["books"]) == 1


@pytest.mark.parametrize(("password", "shapes"), [(None, [2]), ("otter", [])])
def test_a_picture_is_cut_from_a_pdf_that_opens_unaided(binder, tmp_path, password, shapes):
    book = pdfs.Book(tmp_path / "b.pdf", encrypt=password)
    book.draw(
        pdfs.line(pdfs.LEFT, 60, "Ford", pdfs.CHAPTER),
        pdfs.column([pdfs.Text(pdfs.prose(1))], y=90),
    )
    book.picture(pdfs.LEFT, 300, 200, 100, pixels=64)
    book.save()
    binder.add(tmp_path / "b.pdf", game="River", password=password)
    assert "[Picture]" in binder.entry("river/ford")["text"]
    assert [round(pixels.width / pixels.height) for _, _, pixels in shown(binder)] == shapes


def test_cards_and_the_reading_view_show_it(add, binder):
    add(*SOURCES["markdown"])
    for path in ("/-/card?id=river/ford", "/-/screen?pin=river/ford", "/-/read/river/b/1"):
        assert [alt for _, alt, _ in shown(binder, f"/-/rules{path}")] == ["A ford"]


@pytest.mark.parametrize(
    "address",
    ["../out.png", "%2e%2e/out.png", "{outside}", "file://{outside}", "link.png", "linked/out.png",
     "notes.png", "https://pictures.invalid/in.png", "//pictures.invalid/in.png", "file:in.png",
     "missing.png", "a%00.png"],
)  # fmt: skip
def test_what_is_not_a_picture_within_the_folder_stays_a_mark(add, binder, tmp_path, address):
    outside = write_files(tmp_path, {"out.png": picture()}) / "out.png"
    folder = write_files(tmp_path / "source", {"in.png": picture(), "notes.txt": "Private."})
    (folder / "link.png").symlink_to(outside)
    (folder / "linked").symlink_to(tmp_path)
    (folder / "notes.png").symlink_to(folder / "notes.txt")
    add({"b.md": FORD + f'<img alt="A ford" src="{address.format(outside=outside)}">'})
    assert marks(binder) == ["[Picture: A ford]"]
    assert len(list((tmp_path / "binder.originals").iterdir())) == 1


def test_an_unused_picture_is_still_reported(add):
    notes = add({"b.md": FORD + "![](a.png)", "a.png": picture(), "spare.png": picture()}, "")
    assert [note["file"] for note in notes if note["code"] == "skipped-file"] == ["spare.png"]


def huge():
    Image.new("1", (7000, 7000)).save(data := io.BytesIO(), "PNG")
    return data.getvalue()


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("a.svg", lambda: "<svg><script>1</script></svg>", "is not PNG"),
        ("a.png", lambda: picture()[:-200], "is damaged"),
        ("a.png", huge, "more than 40,000,000 pixels"),
        ("a.png", lambda: picture() + bytes(30_000_000), "over 30 MB"),
    ],
)
def test_what_cannot_be_decoded_stays_a_mark_with_a_note(add, binder, name, content, reason):
    notes = add({"b.md": FORD + f"![A ford]({name})", name: content()})
    [note] = [note for note in notes if note["code"] == "picture"]
    assert reason in note["message"]
    assert marks(binder) == ["[Picture: A ford]"]


def test_a_picture_is_turned_upright_shrunk_and_stripped(add, binder):
    exif = Image.Exif()
    exif.update({0x0112: 6, 0x013B: "Ada Wick"})
    photo = picture((3000, 1500), kind="JPEG", exif=exif, comment="Ada Wick") + b"Ada Wick"
    add({"b.md": FORD + "![](a.jpg)", "a.jpg": photo})
    [(_, _, pixels)] = shown(binder)
    assert b"Ada Wick" not in pixels.fp.getvalue()
    assert (pixels.size, dict(pixels.getexif())) == ((1000, 2000), {})


def test_a_busy_picture_keeps_within_a_megabyte(add, binder):
    noise = Image.frombytes("RGB", (1400, 1400), random.Random(1).randbytes(3 * 1400**2))
    noise.save(data := io.BytesIO(), "BMP")
    add({"b.md": FORD + "![](a.bmp)", "a.bmp": data.getvalue()})
    [(_, _, pixels)] = shown(binder)
    assert len(pixels.fp.getvalue()) <= 1_000_000


def test_ornaments_are_left_out_and_icons_stay_in_their_line(add, binder):
    text = "![Logo](logo.png)\n\nSpend ![a coin](coin.png) here.\n\n" * 3
    text += "![](line.png)\n\nRoll ![a die](die.png) once.![](dot.png)"
    sizes = {"logo": (200, 200), "coin": (256, 256), "line": (600, 20), "die": (24, 24)}
    files = {f"{name}.png": picture(size) for name, size in (sizes | {"dot": (1, 1)}).items()}
    notes = add({"b.md": FORD + text} | files)
    assert [each[:2] for each in shown(binder)] == [("glyph", "a coin")] * 3 + [("glyph", "a die")]
    assert "Logo" not in binder.entry("river/ford")["text"]
    assert sum(note["code"] == "picture" for note in notes) == 3


def test_word_says_what_is_an_icon_or_a_background(add, binder):
    behind = w_drawing(placed='<w:anchor behindDoc="1"><w:wrapNone/>{}</w:anchor>')
    add({"b.docx": pictures.docx(w_run("Pay ") + w_drawing(12) * 2 + w_run(" now."), behind)})
    assert [each[:2] for each in shown(binder)] == [("glyph", "A ford")] * 2


def test_a_caption_paragraph_joins_its_picture_and_stays_text(add, binder):
    caption = 'Figure 2: the "<b>" *deep* end, 1d6 feet'
    add({"b.md": FORD + "![](a.png)\n\n" + caption.replace("<", "\\<"), "a.png": picture()})
    assert [alt for _, alt, _ in shown(binder)] == [caption.replace("*", "")]
    assert caption.replace("*", "") in text_of(Site([binder.path]).get(ENTRY).text)


def test_without_its_original_a_picture_is_its_mark(add, binder, tmp_path):
    add(*SOURCES["epub"])
    shutil.rmtree(tmp_path / "binder.originals")
    assert marks(binder) == ["[Picture: A ford]"]
    assert Site([binder.path]).get("/-/rules/-/picture/river/b/1/1").status_code == 404


@pytest.mark.parametrize("address", ["b/1/0", "b/1/2", "b/9/1", "c/1/1"])
def test_an_address_names_only_a_picture_that_a_passage_shows(add, binder, address):
    add(*SOURCES["markdown"])
    assert Site([binder.path]).get(f"/-/rules/-/picture/river/{address}").status_code == 404


@pytest.fixture
def two_books(add, binder):
    add(*SOURCES["markdown"])
    lair = {"lair.md": "# Lair\n\nIt is dark.\n\n![](l.png)", "l.png": picture(colour=BLUE)}
    add(lair, gm_only=True)
    return binder


def test_players_get_only_the_pictures_of_their_books(two_books):
    allowed = {"plugins": {"rulebinder": {"game_masters": {"id": "root"}}}}
    site, address = Site([two_books.path], metadata=allowed), "/-/rules/-/picture/river/lair/1/1"
    assert opened(site.get(address, "root").content).getpixel((0, 0)) == BLUE
    assert site.get(address).status_code == 404
    assert [pixels.getpixel((0, 0)) for _, _, pixels in shown(two_books)] == [RED]


def test_serving_one_book_gives_its_pictures_alone(two_books):
    with served(two_books.path, "--book", "b") as (_, home):
        pictures_at = home.partition("/-/")[0].rstrip("/") + "/-/rules/-/picture/river"
        with build_opener(ProxyHandler({})).open(f"{pictures_at}/b/1/1") as reply:
            assert opened(reply.read()).getpixel((0, 0)) == RED
        with pytest.raises(HTTPError, match="404"):
            fetch(f"{pictures_at}/lair/1/1")


def test_a_private_site_keeps_its_pictures(two_books):
    site = Site([two_books.path], metadata={"allow": {"id": "root"}})
    assert site.get("/-/rules/-/picture/river/b/1/1").status_code == 403


@pytest.mark.parametrize("form", ["site", "obsidian"])
@pytest.mark.parametrize(
    ("options", "colours"),
    [({}, {RED, BLUE}), ({"players": True}, {RED}), ({"books": ["lair"]}, {BLUE})],
)
def test_a_folder_carries_the_pictures_of_its_books(two_books, tmp_path, form, options, colours):
    two_books.export(out := tmp_path / "out", format=form, **options)
    files = set(out.rglob("*.png"))
    assert {opened(file.read_bytes()).getpixel((0, 0)) for file in files} == colours
    used = {page.parent / s for page in out.rglob("*.html") for _, s, _ in images(page.read_text())}
    for note in out.rglob("*.md"):
        used |= {out / unquote(p) for p in re.findall(r"!\[.*?\]\((.*?)\)", note.read_text())}
    assert {file.resolve() for file in used} == files


def test_an_exported_vault_is_added_again_with_its_pictures(add, binder, tmp_path):
    add(*SOURCES["markdown"])
    binder.export(tmp_path / "vault", format="obsidian")
    with Binder(tmp_path / "copy.db") as copy:
        copy.add(tmp_path / "vault", game="River")
        assert [alt for _, alt, _ in shown(copy)] == ["A ford"]


@pytest.mark.parametrize("form", ["json", "jsonl", "csv", "foundry", "html"])
def test_an_export_that_is_one_file_keeps_the_mark(add, binder, form):
    add(*SOURCES["markdown"])
    binder.export(written := io.StringIO(), format=form)
    assert "[Picture: A ford]" in written.getvalue()
    assert "/picture/" not in written.getvalue()


def test_json_comes_back_with_its_marks(add, binder, tmp_path):
    add(*SOURCES["markdown"])
    binder.export(tmp_path / "rules.json")
    with Binder(tmp_path / "copy.db") as copy:
        copy.add(tmp_path / "rules.json")
        assert copy.entry("river/ford")["text"] == "Wade across it.\n\n[Picture: A ford]"
        assert shown(copy) == []
