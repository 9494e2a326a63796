"""Links to a game's commonest terms are set quietly, and still work."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from support import browsing
from support.browsing import serving, term

browser = browsing.browser

HAZARDS = "".join(f"# Hazard {n}\n\nIt costs {n} Grit.\n\n" for n in range(20))
BOOK = f"""# Grit\n\nA reserve of will.\n\n# Cold Snap\n\nFrost bites.\n\n{HAZARDS}
# Night Watch\n\nWhoever sits up in a Cold Snap loses some Grit before the morning comes.\n"""


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_a_common_link_has_the_colour_of_the_text_and_a_preview(browser, binder, write, scheme):
    binder.add(write("b.md", BOOK), game="G")
    with serving(binder.path) as home, browser.new_context(color_scheme=scheme) as context:
        page = context.new_page()
        page.goto(f"{home}/g/night-watch")
        ink = page.evaluate("getComputedStyle(document.body).color")
        expect(term(page, "Grit")).to_have_css("color", ink)
        expect(term(page, "Cold Snap")).not_to_have_css("color", ink)
        faults = Axe().run(page).response["violations"]
        assert [each["id"] for each in faults if each["impact"] in ("serious", "critical")] == []
        term(page, "Grit").hover()
        expect(page.locator(".preview")).to_contain_text("A reserve of will.")


def test_a_common_link_is_an_ordinary_one_in_foundry(binder, write, tmp_path):
    binder.add(write("b.md", BOOK), game="G")
    binder.export(tmp_path / "journal.json", format="foundry")
    assert (tmp_path / "journal.json").read_text(encoding="utf-8").count("]{Grit}") == 21
