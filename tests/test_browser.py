"""The site in real Chromium."""

import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from test_serve import served
from test_site_kit import build_binder


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("There is no chromium on PATH.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    with served(build_binder(tmp_path_factory.mktemp("browser"))) as (_, address):
        yield address


@pytest.mark.parametrize("width", [360, 1280])
def test_search_open_a_rule_follow_a_link_and_come_back(browser, url, width):
    with browser.new_page(viewport={"width": width, "height": 740}) as page:
        complaints, requests = [], []
        page.on("console", lambda message: complaints.append(message.text))
        page.on("request", lambda request: requests.append(request.url))
        page.goto(url)
        page.get_by_role("searchbox").fill("capsize")
        page.keyboard.press("Enter")
        page.get_by_role("link", name="Capsize", exact=True).click()
        page.locator("article").get_by_role("link", name="Water Level").click()
        expect(page.locator("h1")).to_contain_text("Water Level")
        page.locator("#mentions").get_by_role("link", name="Capsize").click()
        expect(page.locator("h1")).to_have_text("Capsize")
        assert complaints == []
        assert all(request.startswith(url) for request in requests)


def test_no_page_scrolls_sideways_on_a_phone(browser, url):
    paths = ["", "/ferry", "/kites", "/ferry/capsize", "/kites/tide", "/lookup?name=tide"]
    with browser.new_page(viewport={"width": 360, "height": 740}) as page:
        for path in [*paths, "/search?q=knot", "/search?q=" + "w" * 80, "/" + "w" * 80]:
            page.goto(f"{url}-/rules{path}")
            assert page.evaluate("document.documentElement.scrollWidth") <= 360, path


def test_the_theme_follows_the_system(browser, url):
    papers = set()
    for scheme in ("light", "dark"):
        with browser.new_page(color_scheme=scheme) as page:
            page.goto(url)
            papers.add(page.evaluate("getComputedStyle(document.body).backgroundColor"))
    assert len(papers) == 2
