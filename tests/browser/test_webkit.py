"""The main reading flows in WebKit, since players carry iPhones."""

import textwrap

import pytest

from kb import Binder
from support import browsing
from support.webkit import DOWN, ENTER, ESCAPE, webkit_window

site = browsing.site

# The driver hangs when asked for a phone's own width, and the phone's styles apply at this one.
NARROW, WIDE = 480, 1280
BOX = "form.search [name=q]"
FITS = "document.documentElement.scrollWidth <= innerWidth"


@pytest.fixture(scope="module")
def webkit(tmp_path_factory):
    with webkit_window(tmp_path_factory.mktemp("webkit")) as window:
        yield window


@pytest.fixture
def window(webkit):
    webkit.resize(NARROW)
    return webkit


@pytest.mark.parametrize("width", [NARROW, WIDE])
def test_a_search_shows_the_answer_and_opens_it_and_back_returns(window, site, width):
    window.resize(width)
    window.open(f"{site}/lanterns")
    window.type(BOX, "water hour 70")
    window.see(".finder-rule mark.found", "At hour 70")
    window.type(BOX, ENTER)
    window.see("main mark.found", "At hour 70")
    assert window.run("return document.querySelector('h1').textContent") == "Cave Flood"
    window.post("back")
    window.see(".finder-rule h2, .answer h2", "Cave Flood")
    window.post("back")
    window.see("h1", "Lanterns")


def test_the_keys_choose_a_hit_and_close_the_results(window, site):
    window.open(site)
    window.type(BOX, "move")
    window.see(".finder-rule", "Cross one room")
    window.type(BOX, DOWN)
    window.see("#finder-hits > :nth-child(2)[aria-selected=true]")
    window.type(BOX, ESCAPE)
    window.wait_for("document.querySelector('.finder').hidden && !location.search")


def test_a_link_is_previewed_and_pinned_and_the_screen_can_undo(window, site):
    window.open(f"{site}/lanterns/torchbearer")
    window.click("main [data-pin]")
    window.hover("main a.term", "Cave Flood")
    window.click(".preview [data-pin]")
    window.see(".screen-link", "2")
    window.click(".screen-link")
    window.see(".screen h2", "Cave Flood")
    window.click("[aria-label='Unpin Torchbearer']")
    window.click(".unpinned button", "Undo")
    window.see(".screen > :first-child h2", "Torchbearer")
    window.click(".screen a.term", "Cave Flood")
    window.see("h1", "Cave Flood")


def test_a_chapter_is_read_by_its_outline_and_a_wide_table_scrolls_alone(window, site):
    window.open(f"{site}/-/read/lanterns/caves/1")
    window.click("summary", "On this page")
    window.click(".page-outline a", "Depth Chart")
    window.see(".table-scroll")
    window.wait_for(FITS)


@pytest.mark.parametrize("form", ["html", "site"])
def test_an_export_is_searched_and_read_from_a_disk(window, tmp_path, form):
    book = textwrap.dedent(browsing.CAVES) + "\n# Rockfall\n\nIt deals 2d6 damage.\n"
    (tmp_path / "caves.md").write_text(book, encoding="utf-8")
    out = tmp_path / ("rules.html" if form == "html" else "site")
    with Binder(tmp_path / "binder.db") as binder:
        binder.add(tmp_path / "caves.md", game="Caves")
        binder.export(out, format=form)
    window.open((out if form == "html" else out / "index.html").as_uri())
    window.type(BOX, "water hour 70")
    window.see(".finder-rule mark.found", "At hour 70")
    window.type(BOX, ENTER)
    window.see("main mark.found", "At hour 70")
    window.post("back")
    window.see("h1", "Caves")
    window.run("document.querySelector(arguments[0]).value = ''", BOX)
    window.type(BOX, "rokcfall" + ENTER)
    window.click("main .dice", "2d6")
    window.see(".tray strong")
    window.wait_for(FITS)
