"""A PDF's pages on the site: their images, their numbers, and who may see them."""

import io
import re
import shutil
import sqlite3
from contextlib import closing

import pytest
from PIL import Image

from glossary.model.book import PageBox
from kb import Binder
from kb._model.boxes import pieces_of
from kb._model.page_numbers import PageNumbers
from kb._model.selection import Selection
from kb._server import app
from support.pdfs import HEADING, Book, Text, column, prose
from support.printed_book import PRINTED, harbour
from support.site import Site, ask, hrefs, text_of

PAGE = "/-/rules/-/page/port/harbour"
TOWING = f"{PAGE}/3?at=towing#passage"


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    folder = tmp_path_factory.mktemp("made")
    (folder / "notes.md").write_text("# Fog\n\nNobody sails in it.\n")
    with Binder(folder / "binder.db") as binder:
        binder.add(harbour(folder / "harbour.pdf"), game="Port")
        binder.add(folder / "notes.md", game="Port")
    return folder


@pytest.fixture
def path(made, tmp_path):
    shutil.copytree(made, tmp_path, dirs_exist_ok=True)
    return tmp_path / "binder.db"


@pytest.fixture(scope="module")
def site(made):
    return Site([made / "binder.db"])


def original(path):
    kept = path.with_suffix(".originals").iterdir()
    return next(each for each in kept if each.read_bytes().startswith(b"%PDF"))


def pixels(response):
    assert (response.status_code, response.headers["content-type"]) == (200, "image/jpeg")
    return Image.open(io.BytesIO(response.content))


def test_a_page_has_its_number_its_image_and_its_rules(site):
    data = site.get(f"{PAGE}/4.json").json()
    assert (data["page"], data["printed_page"], data["pages"]) == (4, "2", 6)
    assert [rule["title"] for rule in data["rules"]] == ["Towing", "Salvage", "Pilots"]
    assert {box["page"] for rule in data["rules"] for box in rule["boxes"]} == {4}
    image = pixels(site.get(data["image"]))
    html = site.get(f"{PAGE}/4").text
    assert f'width="{image.width}" height="{image.height}"' in html
    assert {f"{PAGE}/3", f"{PAGE}/5", "/-/rules/port/pilots"} <= hrefs(html)


def test_a_rule_is_cut_from_its_columns_and_pages_in_order(site):
    html = site.get(TOWING).text
    pieces = [each.replace("&amp;", "&") for each in re.findall(r'srcset="(\S+)', html)]
    assert pieces == [f"{PAGE}/{n}/image?at=towing&piece={i}" for i, n in enumerate((3, 3, 4), 1)]
    assert html.count('class="lit"') == 2
    assert f"{PAGE}/4?at=towing#passage" in hrefs(html)
    for piece in pieces:
        image = pixels(site.get(piece))
        assert 800 < image.width < 1000
        assert image.convert("L").getextrema()[0] < 60


@pytest.mark.parametrize(
    "address", ["/port/towing", "/-/card?id=port/towing", "/-/screen?pin=port/towing",
                "/search?q=rope+towing", "/-/read/port/harbour/at/towing"]
)  # fmt: skip
def test_citations_are_links(site, address):
    assert TOWING in hrefs(site.get(f"/-/rules{address}").text)


def test_a_run_in_joins_the_text_above_and_below_it():
    above, below, run_in = (PageBox(1, 0.1, top, 0.4, top + 0.2) for top in (0.1, 0.5, 0.3))
    assert pieces_of([above, below, run_in]) == [PageBox(1, 0.096, 0.096, 0.404, 0.704)]


def test_hits_have_their_page(site):
    towing, fog = (
        site.get(f"/-/rules/search.json?q={name}").json()["hits"][0] for name in ("towing", "fog")
    )
    assert (towing["page"], towing["printed_page"], towing["page_url"]) == (3, "1", TOWING)
    assert (fog["page"], fog["page_url"]) == (None, None)


def test_a_doubt_shows_its_piece_and_links_to_its_page(path):
    with closing(sqlite3.connect(path)) as conn, conn:
        conn.execute(
            "insert into doubts (passage, code, message, remedy)"
            " select id, 'garbled', 'Odd.', 'Look.' from passages where title = 'Towing'"
        )
    site = Site([path])
    assert f"{PAGE}/3/image?at=towing&amp;piece=1" in site.get("/-/rules/port/towing").text
    assert "/image" not in site.get("/-/rules/port/pilots").text
    assert TOWING in hrefs(site.get("/-/rules/-/check").text)


def test_an_export_cites_in_text(path, tmp_path):
    with Binder(path) as binder:
        binder.export(tmp_path / "rules.html", format="html")
    html = (tmp_path / "rules.html").read_text(encoding="utf-8")
    assert "p. 1" in html
    assert "/-/page/" not in html


@pytest.mark.parametrize(("typed", "page"), [*zip(PRINTED, range(1, 7), strict=True), ("p. II", 2)])
def test_going_to_a_printed_number(site, typed, page):
    assert site.get(f"{PAGE}/1?printed={typed}").headers["location"] == f"{PAGE}/{page}"


@pytest.mark.parametrize(
    ("known", "typed", "page"),
    [({7: "3"}, "iii", 3), ({7: "3"}, "1", 5), ({}, "9", 9), ({4: "2–1"}, "2-3", 6)],
)
def test_pages_that_start_no_passage_are_counted(known, typed, page):
    assert PageNumbers(known).find(typed, 10) == page


@pytest.mark.parametrize(
    ("address", "why"),
    [
        (f"{PAGE}/0", "no such page"),
        (f"{PAGE}/7", "no such page"),
        (f"{PAGE}/7/image", "no such page"),
        (f"{PAGE}/1?printed=99", "no page “99”"),
        (f"{PAGE}/1/image?file=../binder.db", "no PDF named"),
        (f"{PAGE}/3/image?at=towing&piece=9", "no such piece"),
        ("/-/rules/-/page/port/notes/1/image", "not a PDF"),
    ],
)
def test_what_is_not_there(site, address, why):
    response = site.get(address)
    assert response.status_code == 404
    assert why in text_of(response.text)


def test_an_old_link_follows_its_passage_and_its_book(path):
    assert Site([path]).get(f"{PAGE}/1?at=towing").headers["location"] == TOWING
    assert Site([path]).get(f"{PAGE}/1?at=gone").status_code == 200
    with Binder(path) as binder:
        binder.edit("port:harbour", game="Docks")
    site = Site([path])
    assert site.get(TOWING).headers["location"] == TOWING.replace("port", "docks")
    pixels(site.get(f"{PAGE}/3/image"))


def test_each_pdf_of_a_book_has_its_own_pages(binder, tmp_path):
    for number, size in ((1, (612, 792)), (2, (792, 792))):
        book = Book(tmp_path / f"core/0{number}-chapter.pdf", pagesize=size)
        book.draw(column([Text(f"Oars {number}", HEADING), prose(number, 9)])).save()
    (tmp_path / "core/rulebinder.toml").write_text('title = "Core"\n')
    binder.add(tmp_path / "core", game="Port")
    site = Site([binder.path])
    address = site.get("/-/rules/search.json?q=oars+2").json()["hits"][0]["page_url"]
    image = pixels(site.get(site.get(address.replace("?", ".json?")).json()["image"]))
    assert image.width == image.height


@pytest.mark.parametrize("why", ["missing", "damaged", "No copy", "password"])
def test_a_page_that_cannot_be_drawn_says_why(path, why):
    site = Site([path])
    pixels(site.get(f"{PAGE}/3/image"))
    with Binder(path) as binder:
        if why == "missing":
            original(path).unlink()
        elif why == "damaged":
            original(path).write_bytes(b"%PDF-1.4 and no more")
        elif why == "No copy":
            binder.add(path.with_name("harbour.pdf"), game="Port", original=False)
        else:
            binder.add(harbour(path.with_name("harbour.pdf"), encrypt="eel"), password="eel")
    page, image = site.get(TOWING), site.get(f"{PAGE}/3/image")
    assert (page.status_code, image.status_code) == (200, 404)
    assert "etag" not in page.headers
    for response in (page, image):
        assert why in response.text
        assert "adding the book again" in response.text
        assert str(path.parent) not in response.text
    assert "/-/rules/port/mooring" in hrefs(page.text)


@pytest.mark.parametrize("served", [False, True])
def test_a_page_is_gone_once_its_book_is_hidden(path, served):
    site = Site(datasette=app.site(path, "127.0.0.1")) if served else Site([path])
    with Binder(path) as binder:
        binder.edit("port:notes", gm_only=True)
        seen = ask(site, f"{PAGE}/3/image")
        pixels(seen)
        assert seen.headers["cache-control"].startswith("private")
        held = {"if_none_match": seen.headers["etag"]}
        assert ask(site, f"{PAGE}/3/image", **held).status_code == 304
        binder.edit("port:notes", gm_only=False)
        binder.edit("port:harbour", gm_only=True)
    for suffix in ("", ".json", "/image", "/image?at=towing&piece=1"):
        assert ask(site, f"{PAGE}/3{suffix}", **held).status_code == 404


@pytest.mark.parametrize(("book", "status"), [("port:harbour", 200), ("port:notes", 404)])
def test_serving_some_books_serves_only_their_pages(path, book, status):
    selection = Selection(books=(book,), for_players=True)
    site = Site(datasette=app.site(path, "127.0.0.1", selection=selection))
    assert site.get(f"{PAGE}/3/image").status_code == status


def test_a_private_binder_has_private_pages(path):
    site = Site([path], metadata={"databases": {"binder": {"allow": {"id": "ada"}}}})
    assert [site.get(f"{PAGE}/3/image", who).status_code for who in ("ada", None)] == [200, 403]


def test_errata_that_change_a_hidden_rule_show_no_pages(path, tmp_path):
    changes = [Text("Fog", HEADING), prose(20, 9), Text("Towing", HEADING), prose(21, 9)]
    with Binder(path) as binder:
        binder.add(Book(tmp_path / "fixes.pdf").draw(column(changes)).save(), game="Port")
        binder.edit("port:fixes", layer="errata")
        pixels(Site([path]).get("/-/rules/-/page/port/fixes/1/image"))
        binder.edit("port:notes", gm_only=True)
    assert Site([path]).get("/-/rules/-/page/port/fixes/1/image").status_code == 404
