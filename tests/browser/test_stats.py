"""A creature's page, in a real browser."""

import re
import sqlite3
from contextlib import closing

import pytest
from playwright.sync_api import expect

from kb import Binder
from support import browsing
from support.browsing import HOSTILE, at_both_widths, serving
from support.samples import BESTIARY

browser, visit = browsing.browser, browsing.visit

STATS = ["Guard", "Vigour", "Pace"]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("stats")
    (folder / "marsh.md").write_text(BESTIARY, encoding="utf-8")
    with Binder(folder / "binder.db") as binder:
        binder.add(folder / "marsh.md", game="Marsh")
    with closing(sqlite3.connect(binder.path)) as connection, connection:
        connection.execute(
            "insert into tags (entry, tag) select id, ? from entries where title = 'Fen Leech'",
            [HOSTILE],
        )
    with serving(binder.path) as home:
        yield home


@at_both_widths
def test_the_stats_are_set_once_and_their_table_needs_no_scrolling(visit, width):
    page = visit("/marsh/bog-newt", width)
    expect(page.locator("p.stats")).to_have_text([re.compile(f"^{n} ") for n in STATS])
    assert page.locator("article").inner_text().count("Vigour") == 1
    assert page.locator(".table-scroll.stats").evaluate("e => e.scrollWidth <= e.clientWidth")
    expect(page.locator(".part")).to_have_text(["Actions", "Habits"])


def test_the_page_leads_to_its_catalogue_and_adds_only_the_tags_that_the_text_lacks(visit):
    page = visit("/marsh/fen-leech")
    expect(page.locator(".tags .label")).to_have_text([HOSTILE])
    expect(page.locator(".tags a")).to_have_attribute(
        "href", "/club/-/rules/-/catalogue/marsh/beasts"
    )
