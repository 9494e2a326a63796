"""A catalogue in real Chromium, with and without JavaScript."""

import pytest
from playwright.sync_api import expect

from support import browsing
from support.bestiary import add_bestiary
from support.browsing import PHONE, at_both_widths, is_on_screen, serving, term

browser, visit = browsing.browser, browsing.visit
PAGE = "/-/catalogue/wilds/creatures"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with serving(add_bestiary(tmp_path_factory.mktemp("catalogue") / "binder.db")) as home:
        yield home


@at_both_widths
def test_filtering_and_sorting_need_no_script(visit, width):
    page = visit(PAGE, width, java_script_enabled=False)
    page.locator(".facets summary", has_text="Habitat").click()
    page.get_by_role("link", name="Coast (3)").click()
    page.get_by_role("link", name="Threat").click()
    page.get_by_label("Filter Creatures").fill("tag:bird")
    page.get_by_role("button", name="Filter").click()
    expect(page.locator("tbody th")).to_have_text(["Marsh Heron", "Dune Crane"])


def test_on_a_phone_the_names_stay_in_view_and_give_previews(visit):
    page = visit(PAGE, PHONE)
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE
    assert page.locator(".table-scroll").evaluate("box => (box.scrollLeft = 999, box.scrollLeft)")
    assert is_on_screen(page, "tbody tr:first-child th")
    term(page, "Bog Ox").tap()
    expect(page.locator(".preview")).to_contain_text("Few have seen the Bog Ox")
