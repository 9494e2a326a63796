"""Contents, outlines and wide tables in real Chromium."""

import pytest
from playwright.sync_api import expect

from kb import Binder
from support import browsing
from support.browsing import DESKTOP, PHONE

browser, visit = browsing.browser, browsing.visit

PROSE = " ".join(f"League {number} of the road is muddy." for number in range(60))
TABLE = "| Provisions " * 9 + "|\n" + "|---" * 9 + "|\n" + "| 1 " * 9 + "|\n"
BOOK = f"""
# Travel

## Roads

{PROSE}

## Rivers

{PROSE} Consult the Supply Chart.

## Passes

{PROSE}

# Camps

## Fires

{PROSE}

## Supply Chart

{TABLE}
"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("layout") / "guide"
    folder.mkdir()
    terms = (f"Herb {number},It cures ailment {number}.\n" for number in range(130))
    (folder / "1-glossary.csv").write_text("Term,Definition\n" + "".join(terms), encoding="utf-8")
    (folder / "2-rules.md").write_text(BOOK, encoding="utf-8")
    with Binder(folder.with_name("binder.db")) as binder:
        binder.add(folder, game="Trek")
    with browsing.serving(binder.path) as home:
        yield home


def test_a_long_glossary_does_not_bury_the_chapters(visit):
    page = visit("/trek")
    expect(page.locator(".contents .chapter > a")).to_have_text(["Travel", "Camps"])
    page.get_by_role("link", name="All 132 headings").click()
    expect(page.locator(".contents")).to_contain_text("Herb 129")


@pytest.mark.parametrize(
    ("width", "chapter", "last"),
    [
        (PHONE, "travel", "Passes"),
        (DESKTOP, "travel", "Passes"),
        (DESKTOP, "camps", "Supply Chart"),
    ],
)
def test_a_chapter_has_one_outline_that_leads_to_its_headings(visit, width, chapter, last):
    page = visit(f"/-/read/trek/guide/at/{chapter}", width, java_script_enabled=False)
    outline = page.get_by_text("On this page").locator("visible=true")
    expect(outline).to_be_in_viewport()
    outline.click()
    page.locator(".names a:visible", has_text=last).click()
    expect(page.get_by_role("heading", name=last)).to_be_in_viewport()


@pytest.mark.parametrize("path", ["/trek/supply-chart", "/-/read/trek/guide/at/camps"])
def test_a_wide_table_takes_the_room_of_the_aside(visit, path):
    page = visit(path)
    scroller = page.locator(".table-scroll")
    assert scroller.evaluate("box => box.scrollWidth - box.clientWidth") == 0
    table = scroller.bounding_box()
    assert table["width"] > page.locator("article").bounding_box()["width"]
    assert page.evaluate("document.documentElement.scrollWidth") == DESKTOP
    assert page.locator("aside").count() == 1
    for aside in page.locator("aside:visible").all():
        assert aside.bounding_box()["y"] > table["y"] + table["height"]
