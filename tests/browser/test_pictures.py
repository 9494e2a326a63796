"""Pictures load and fit in real Chromium, on the served site and the static one."""

import pytest
from playwright.sync_api import expect

from kb import Binder
from support import browsing
from support.pictures import picture, write_files

browser = browsing.browser

FILES = {
    "river.md": "# Wading\n\nLook for a Stony Ford.\n\n"
    "# Stony Ford\n\nPay ![a coin](coin.png) to cross.\n\n![The crossing](map.png)\n",
    "map.png": picture((1800, 900)),
    "coin.png": picture((40, 40)),
}


@pytest.fixture(scope="module", params=["served", "static"])
def address(request, tmp_path_factory):
    """Gives that of an entry's page."""
    folder = write_files(tmp_path_factory.mktemp("pictures"), FILES)
    with Binder(folder / "binder.db") as binder:
        binder.add(folder / "river.md", game="River")
        binder.export(folder / "site", format="site")
    if request.param == "static":
        yield lambda slug: (folder / "site" / "river" / f"{slug}.html").as_uri()
    else:
        with browsing.serving(binder.path) as home:
            yield lambda slug: f"{home}/river/{slug}"


@browsing.at_both_widths
def test_a_picture_loads_and_fits_on_its_page_and_in_a_preview(browser, address, width):
    with browser.new_context(viewport={"width": width, "height": 740}) as context:
        page = context.new_page()
        page.goto(address("stony-ford"))
        figure, icon = page.get_by_alt_text("The crossing"), page.get_by_alt_text("a coin")
        expect(figure).to_have_js_property("naturalWidth", 1800)
        expect(icon).to_have_js_property("naturalWidth", 40)
        at = figure.bounding_box()
        assert at["x"] + at["width"] <= width
        assert at["width"] == pytest.approx(2 * at["height"], abs=2)
        assert icon.bounding_box()["height"] < 24
        page.goto(address("wading"))
        browsing.term(page, "Stony Ford").hover()
        expect(figure).to_have_js_property("naturalWidth", 1800)
