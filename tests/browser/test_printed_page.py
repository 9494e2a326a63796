"""The printed page in real Chromium."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from kb import Binder
from support import browsing
from support.browsing import DESKTOP, PHONE, at_both_widths
from support.printed_book import harbour

browser, visit = browsing.browser, browsing.visit
TOWING = "/-/page/port/harbour/3?at=towing#passage"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("printed")
    with Binder(folder / "binder.db") as binder:
        binder.add(harbour(folder / "harbour.pdf"), game="Port")
    with browsing.serving(binder.path) as home:
        yield home


def test_a_citation_opens_the_page_at_its_rule_without_scripts(visit):
    page = visit("/port/towing", DESKTOP, java_script_enabled=False)
    page.get_by_role("link", name="p. 1").click()
    expect(page.locator(".lit").first).to_be_in_viewport(ratio=0.99)
    page.get_by_role("link", name="Next").click()
    expect(page.locator(".lit")).to_be_in_viewport(ratio=0.99)
    page.locator(".leaf a[href$=pilots] rect").first.click()
    expect(page.locator("h1")).to_have_text("Pilots")


def test_a_phone_shows_the_rule_first_and_the_page_on_a_tap(visit):
    page = visit(TOWING, PHONE, java_script_enabled=False)
    piece = page.locator(".piece").first
    expect(piece).to_be_in_viewport(ratio=0.99)
    assert 300 < piece.bounding_box()["width"] <= PHONE
    expect(page.locator(".leaf")).to_be_hidden()
    page.get_by_role("link", name="Show the whole page").tap()
    expect(page.locator(".lit").first).to_be_in_viewport()


@at_both_widths
def test_a_screen_card_leads_to_its_page_and_a_number_to_another(visit, width):
    page = visit("/-/screen", width, ["port/towing"])
    page.get_by_role("link", name="p. 1").click()
    page.get_by_label("Go to the printed page number").fill("ii")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text("Page ii")
    expect(page.locator(".leaf img")).not_to_have_js_property("naturalWidth", 0)


@at_both_widths
@pytest.mark.parametrize("theme", ["light", "dark"])
def test_the_page_is_accessible_and_fits(visit, width, theme):
    page = visit(TOWING, width, color_scheme=theme)
    results = Axe().run(page)
    assert not results.violations_count, results.generate_report()
    assert page.evaluate("document.documentElement.scrollWidth") <= width
