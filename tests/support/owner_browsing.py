"""For the owner's flows in real Chromium."""

from contextlib import ExitStack

import pytest
from axe_playwright_python.sync_playwright import Axe

from support.browsing import DESKTOP, PHONE
from support.owner import RULES, running


@pytest.fixture
def as_owner(browser):
    """Serves a binder, and opens a page under /-/rules signed in. No script may fail."""
    faults = []
    with ExitStack() as stack:

        def as_owner(binder, path="", width=DESKTOP, *, serve=None, **options):
            home, link = stack.enter_context(running(binder, **(serve or {})))
            viewport = {"width": width, "height": 740}
            context = browser.new_context(
                base_url=home, viewport=viewport, has_touch=width == PHONE, **options
            )
            page = stack.enter_context(context).new_page()
            page.on("pageerror", faults.append)
            page.on("console", lambda said: "Security" in said.text and faults.append(said.text))
            page.goto(link)
            page.goto(RULES + path)
            return page

        yield as_owner
    assert faults == []


def expect_accessible(page):
    """Axe finds nothing in either theme, and the page does not scroll sideways."""
    for theme in ("dark", "light"):
        page.emulate_media(color_scheme=theme)
        found = Axe().run(page)
        assert not found.violations_count, found.generate_report()
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
