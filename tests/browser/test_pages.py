"""Search, previews and the pages in real Chromium."""

from xml.etree import ElementTree

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from kb._site import assets
from support import browsing
from support.browsing import (
    DESKTOP,
    HOSTILE,
    PHONE,
    PINS,
    SHARED,
    at_both_widths,
    box,
    find,
    is_on_screen,
    term,
)

browser, site, visit = browsing.browser, browsing.site, browsing.visit

WITHOUT_A_SERVER = """<!doctype html><meta charset="utf-8">
    <form class="search"><input name="q"></form><main><a class="term" href="#oar">Oar</a></main>
    <script>window.Rulebinder = {source: {
        games: async () => [],
        search: async id => ({hits: [{id, title: id, snippet: "", url: `#${id}`}]}),
        rule: async id => `<article>All about ${id}</article>`,
        idOf: link => link.hash.slice(1),
        searchUrl: () => null,
    }}</script>
    <script src="kit.js"></script><script src="preview.js"></script>
    <script src="answer.js"></script><script src="search.js"></script>
    """
NOT_FOUND = ["/lanterns/no-such-rule", "/" + "w" * 80]
PAGES = [
    "",
    "/lanterns",
    "/lanterns/move",
    "/lanterns/depth-chart",
    *NOT_FOUND,
    "/search?q=move",
    "/search?q=" + "w" * 80,
    "/lookup?name=move",
    "/-/check",
    "/-/index/lanterns/M",
    "/-/contents/lanterns/caves/0",
    "/-/read/lanterns/caves/3",
    "/-/compare/lanterns/move",
    "/-/dice?dice=20d6&against=70&seed=1",
    "/-/dice/cosmere-rpg?against=15&advantage=2&plot_die=1&seed=1",
    "/-/screen",
    SHARED,
]


@at_both_widths
@pytest.mark.parametrize("key", ["/", "Control+k"])
def test_a_rule_is_read_and_opened_from_the_keyboard(visit, site, width, key):
    page = visit("/lanterns", width)
    page.keyboard.press(key)
    page.keyboard.type("move")
    expect(page.locator(".finder-rule")).to_contain_text("Cross one room")
    assert is_on_screen(page, ".finder")
    page.keyboard.press("ArrowDown")
    second = page.locator("#finder-hits li").nth(1)
    expect(second).to_have_attribute("aria-selected", "true")
    expect(box(page)).to_have_attribute("aria-activedescendant", second.get_attribute("id"))
    expect(page.locator(".finder-rule h2")).to_contain_text(second.locator("b").inner_text())
    page.keyboard.press("ArrowUp")
    page.keyboard.press("Enter")
    expect(page).to_have_url(f"{site}/lanterns/move")


def test_results_are_one_step_in_the_history(visit, site):
    page = visit("/tides")
    results = f"{site}/search?q=squall&game=tides"
    find(page, "squ")
    find(page, "squall")
    expect(page).to_have_url(results)
    page.go_back()
    expect(page.locator(".finder")).to_be_hidden()
    page.go_forward()
    expect(page.locator(".finder-rule").get_by_text("Wind tears")).to_be_visible()
    page.keyboard.press("Escape")
    expect(page.locator(".finder")).to_be_hidden()
    expect(page).to_have_url(f"{site}/tides")
    box(page).press("Enter")
    expect(page.locator("h1")).to_have_text("Squall")
    page.go_back()
    expect(page).to_have_url(results)
    expect(box(page)).to_have_value("squall")
    page.evaluate("history.back()")
    expect(page.locator("h1")).to_have_text("Tides")


@pytest.mark.parametrize(
    ("query", "said"), [("torchbaerer", "Showing results for"), ("zzyzx", "Nothing found for")]
)
def test_corrections_and_misses_are_said(visit, query, said):
    page = visit()
    find(page, query)
    expect(page.locator(".finder [role=status]")).to_contain_text(said)


def test_a_slow_reply_never_overwrites_a_newer_one(visit):
    page = visit()
    page.evaluate("""() => {
        const search = Rulebinder.source.search;
        const held = new Promise(release => window.release = release);
        Rulebinder.source.search = (query, game) => query === "squall"
            ? window.slow = search(query, game).then(results => held.then(() => results))
            : search(query, game);
    }""")
    with page.expect_response("**/search.json?q=squall*"):
        box(page).fill("squall")
    find(page, "torchbearer")
    page.evaluate("async () => { release(); await slow; await new Promise(setTimeout); }")
    assert page.locator("#finder-hits b").first.inner_text() == "Torchbearer"


def test_the_chosen_game_is_remembered(visit, site):
    page = visit()
    find(page, "move")
    page.get_by_role("combobox", name="Game to search").select_option("tides")
    expect(page.locator(".finder-rule")).to_contain_text("Row the boat")
    page.goto(site)
    find(page, "move")
    expect(page).to_have_url(f"{site}/search?q=move&game=tides")


@pytest.mark.parametrize(("how", "width"), [("hover", DESKTOP), ("focus", DESKTOP), ("tap", PHONE)])
def test_a_long_preview_scrolls_closes_and_has_working_links(visit, site, how, width):
    page = visit("/lanterns/torchbearer", width)
    preview, show = page.locator(".preview"), getattr(term(page, "Cave Flood"), how)
    show()
    expect(preview).to_contain_text("climbs first")
    assert is_on_screen(page, ".preview")
    assert preview.evaluate("box => { box.scrollTop = 50; return box.scrollTop }") == 50
    page.keyboard.press("Escape")
    expect(preview).to_be_hidden()
    page.locator("h1").click()
    page.keyboard.press("Shift")
    show()
    term(page, "Depth Chart", ".preview").click()
    expect(page).to_have_url(f"{site}/lanterns/depth-chart")


def test_the_keyboard_enters_a_preview_and_returns_to_its_link(visit):
    page = visit("/lanterns/torchbearer")
    term(page, "Cave Flood").focus()
    expect(page.locator(".preview")).to_be_visible()
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Tab")
    expect(page.locator(".preview h2 a")).to_be_focused()
    page.keyboard.press("Escape")
    expect(term(page, "Cave Flood")).to_be_focused()
    expect(page.locator(".preview")).to_be_hidden()


def test_a_second_tap_follows_the_link(visit):
    page = visit("/lanterns/torchbearer", PHONE)
    term(page, "Cave Flood").tap()
    expect(page.locator(".preview")).to_be_visible()
    term(page, "Cave Flood").tap()
    expect(page.locator("h1")).to_have_text("Cave Flood")


@at_both_widths
def test_without_javascript_search_and_links_still_work(visit, width):
    page = visit("", width, java_script_enabled=False)
    box(page).fill("torchbearer")
    box(page).press("Enter")
    page.get_by_role("link", name="Torchbearer", exact=True).first.click()
    term(page, "Cave Flood").click()
    expect(page.locator("h1")).to_have_text("Cave Flood")


def test_markup_in_a_book_a_query_or_a_pin_stays_text(visit, site):
    page = visit("/-/screen", pins=[HOSTILE], bypass_csp=True)

    def expect_inert(selector):
        expect(page.locator(selector)).to_contain_text(HOSTILE)
        live = "body script, main img, .finder img, [onerror], [href^='javascript']"
        assert page.locator(live).count() == 0
        assert page.evaluate("window.ran") is None

    expect_inert(".screen")
    find(page, "cursed scroll")
    expect_inert("#finder-hits")
    expect_inert(".finder-rule")
    box(page).press("Enter")
    expect_inert("h1")
    for path in ("/search?q=", "/-/screen?pin="):
        page.goto(site + path + HOSTILE)
        expect_inert("main")


def test_search_and_previews_run_from_a_file_with_another_source(browser, tmp_path):
    (tmp_path / "page.html").write_text(WITHOUT_A_SERVER, encoding="utf-8")
    for name in ("kit.js", "preview.js", "answer.js", "search.js"):
        (tmp_path / name).write_bytes(assets()[name])
    with browser.new_page() as page:
        page.goto((tmp_path / "page.html").as_uri())
        term(page, "Oar").focus()
        expect(page.locator(".preview")).to_have_text("All about oar")
        find(page, "keel")
        expect(page.locator(".finder-rule")).to_have_text("All about keel")
        page.keyboard.press("Enter")
        expect(page).to_have_url((tmp_path / "page.html").as_uri() + "#keel")


def test_opensearch_leads_to_results(visit):
    page = visit()
    reply = page.request.get(page.locator("link[rel=search]").evaluate("link => link.href"))
    assert reply.headers["content-type"].startswith("application/opensearchdescription+xml")
    url = ElementTree.fromstring(reply.body()).find("{http://a9.com/-/spec/opensearch/1.1/}Url")
    page.goto(url.get("template").replace("{searchTerms}", "squall"))
    expect(page.locator("main")).to_contain_text("Wind tears")


def test_an_entry_page_is_under_60_kb_with_its_assets(visit):
    sizes = visit("/lanterns/cave-flood").evaluate(
        "performance.getEntries().map(each => each.transferSize).filter(Boolean)"
    )
    assert len(sizes) > 5
    assert sum(sizes) < 60_000


def test_the_theme_follows_the_system(visit):
    paper = "getComputedStyle(document.body).backgroundColor"
    assert visit(color_scheme="light").evaluate(paper) != visit(color_scheme="dark").evaluate(paper)


@pytest.mark.parametrize(("scheme", "width"), [("light", PHONE), ("dark", DESKTOP)])
def test_every_page_is_accessible_and_fits_the_width(visit, site, scheme, width):
    page = visit("/-/screen", width, [*PINS, "tides/gone"], color_scheme=scheme)
    axe, faults = Axe(), []

    def examine(name):
        if page.evaluate("document.documentElement.scrollWidth") > width:
            faults.append((name, "scrolls sideways"))
        faults.extend(
            (name, fault["id"], fault["nodes"][0]["html"])
            for fault in axe.run(page).response["violations"]
            if fault["impact"] in ("serious", "critical")
        )

    expect(page.locator(".screen > .card")).to_have_count(4)
    examine("own screen")
    for path in PAGES:
        assert page.goto(site + path).ok != (path in NOT_FOUND), path
        examine(path)
    page.goto(f"{site}/lanterns/torchbearer")
    term(page, "Cave Flood").focus()
    expect(page.locator(".preview")).to_be_visible()
    examine("preview")
    find(page, "move")
    expect(page.locator(".finder .card")).to_be_visible()
    examine("live results")
    assert faults == []


def test_a_game_chosen_among_the_results_is_remembered(visit, site):
    page = visit("/search?q=move")
    page.locator(".tabs").get_by_role("link", name="Tides").click()
    page.goto(site)
    find(page, "move")
    expect(page).to_have_url(f"{site}/search?q=move&game=tides")
