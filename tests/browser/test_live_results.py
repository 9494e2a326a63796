"""The live results' states, and the marked answer, in real Chromium."""

import pytest
from playwright.sync_api import expect

from kb import Binder
from support import browsing
from support.browsing import DESKTOP, HOSTILE, PHONE, box, find

browser, visit = browsing.browser, browsing.visit

SIZES = {"phone": (PHONE, 740), "sideways": (640, 320), "desktop": (DESKTOP, 740)}
at_every_size = pytest.mark.parametrize("size", SIZES)
FILLER = "\n\n".join(f"On day {day} the barge drifts past more reeds." for day in range(60))
ROWS = "\n".join(f"| {number} | {number + 1} sacks |" for number in range(60))
RIVER = f"""
# River Travel

{FILLER}

Keep a watch on deck. Otters *steal* 1d4 rations from the Cargo Hold (each night). Geese do not.

3. Moor at dusk.
4. Bail the bilge.

{FILLER}

# Tolls

| Lock | Fee |
|---|---|
{ROWS}
| 60 | one heron |
{ROWS}

# Cargo Hold

It is dry, and has room for a barge pole.

# Graffiti

{FILLER}

The wall says `{HOSTILE}` in chalk.
"""
SENTENCE = "Otters steal 1d4 rations from the Cargo Hold (each night)."


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("live")
    (folder / "river.md").write_text(RIVER, encoding="utf-8")
    with Binder(folder / "binder.db") as binder:
        binder.add(folder / "river.md", game="River")
    with browsing.serving(binder.path) as home:
        yield home


@pytest.fixture
def sized(visit, site):
    def sized(size, path="/river"):
        width, height = SIZES[size]
        page = visit("", DESKTOP if size == "desktop" else PHONE)
        page.set_viewport_size({"width": width, "height": height})
        page.goto(site + path)
        return page

    return sized


def expect_marked(page, within, text):
    """In view, and under nothing else."""
    marks = page.locator(f"{within} .found")
    expect(marks.first).to_be_in_viewport(ratio=0.9)
    expect(marks.last).to_be_in_viewport(ratio=0.9)
    assert "".join(marks.all_text_contents()) == text
    assert marks.first.evaluate("""mark => {
        const { left, top } = mark.getClientRects()[0];
        return mark.contains(document.elementFromPoint(left + 3, top + 3));
    }""")


def hold(page, method):
    """Keeps back the source's replies until `release()`."""
    page.evaluate(
        """method => {
            const real = Rulebinder.source[method];
            const held = new Promise(release => window.release = release);
            Rulebinder.source[method] = (...given) => held.then(() => real(...given));
        }""",
        method,
    )


@at_every_size
def test_the_answer_is_in_view_in_the_pane_and_on_the_page_it_leads_to(sized, size):
    page = sized(size)
    find(page, "what do otters steal")
    expect_marked(page, ".finder-rule", SENTENCE)
    first = page.locator("#finder-hits li").first
    first.click() if size == "desktop" else first.tap()
    expect(page.locator("h1")).to_have_text("River Travel")
    expect_marked(page, "main", SENTENCE)
    expect(page.locator("main a.term .found")).to_have_text("Cargo Hold")


@at_every_size
def test_a_page_of_results_shows_the_row_under_its_headers(sized, size):
    page = sized(size, "/search?q=heron+fee")
    expect_marked(page, ".whole", "60one heron")
    expect(page.locator("tr.again")).to_have_text("LockFee")
    expect(page.locator("tr.again")).to_be_in_viewport()
    page.locator(".hits h2 a").first.click()
    expect(page.locator("h1")).to_have_text("Tolls")
    expect_marked(page, "main", "60one heron")


@pytest.mark.parametrize(
    ("query", "text"),
    [("bail bilge", "Bail the bilge."), ("chalk", f"The wall says {HOSTILE} in chalk.")],
)
def test_a_list_item_and_markup_are_marked_as_text(sized, query, text):
    page = sized("desktop", f"/search?q={query}")
    expect_marked(page, ".whole", text)
    assert page.locator("main img").count() == 0


def test_a_rule_found_by_name_opens_at_its_top(sized, site):
    page = sized("phone")
    find(page, "river travel")
    expect(page.locator(".finder-rule").get_by_text("On day 0 ").first).to_be_in_viewport()
    assert page.locator(".found").count() == 0
    page.keyboard.press("Enter")
    expect(page).to_have_url(f"{site}/river/river-travel")


@pytest.mark.parametrize("fragment", ["%E0%A4", "words+that+are+gone", "%09", ""])
def test_an_address_with_a_wrong_answer_marks_nothing(visit, fragment):
    page = visit(f"/river/tolls#answer={fragment}")
    expect(page.locator("h1")).to_be_in_viewport()
    assert page.locator(".found").count() == 0


def test_without_javascript_the_answer_stands_above_the_rule(visit):
    page = visit("/search?q=otters", java_script_enabled=False)
    expect(page.locator(".answer mark")).to_be_in_viewport()


def test_a_slow_search_says_that_it_is_waiting(visit):
    page = visit("/river")
    status = page.locator(".finder [role=status]")
    for query, title in [("otters", "River Travel"), ("heron", "Tolls")]:
        hold(page, "search")
        box(page).fill(query)
        expect(status).to_have_text("Searching…")
        expect(page.locator("#finder-hits")).to_have_attribute("aria-busy", "true")
        page.evaluate("release()")
        expect(page.locator(".finder-rule h2")).to_have_text(title)
        expect(status).to_contain_text("result")
        expect(page.locator(".finder [aria-busy]")).to_have_count(0)


def test_results_that_were_closed_while_waiting_stay_closed(visit):
    page = visit("/river")
    hold(page, "search")
    box(page).fill("otters")
    expect(page.locator(".finder")).to_be_visible()
    page.keyboard.press("Escape")
    with page.expect_response("**/search.json*"):
        page.evaluate("release()")
    expect(page.locator(".finder")).to_be_hidden()


def test_one_rule_never_stays_under_another_selection(visit):
    page = visit("/river")
    find(page, "barge")
    expect(page.locator(".finder .card")).to_be_visible()
    hold(page, "rule")
    page.keyboard.press("ArrowDown")
    title = page.locator("#finder-hits [aria-selected=true] b").inner_text()
    assert page.locator(".finder-rule").inner_text() == f"Loading {title}…"
    page.evaluate("release()")
    expect(page.locator(".finder-rule h2")).to_have_text(title)


def test_a_phone_held_sideways_has_the_rule_beside_the_list(sized):
    page = sized("sideways")
    find(page, "barge")
    expect(page.locator(".finder .card")).to_be_visible()
    hits, rule = (page.locator(each).bounding_box() for each in ("#finder-hits", ".finder-rule"))
    assert hits["x"] + hits["width"] <= rule["x"] + 1
    assert rule["height"] > 200 and rule["y"] + rule["height"] <= 320
    page.locator("#finder-hits li").nth(2).tap()
    expect(page.locator("#finder-hits li").nth(2)).to_have_attribute("aria-selected", "true")
    # This is what puts the keyboard away.
    expect(box(page)).not_to_be_focused()


@pytest.mark.parametrize("then", ["nothing", "search again", "reload", "another page"])
def test_one_back_leaves_the_page_after_a_tap_outside(sized, site, then):
    page = sized("phone", "/river/cargo-hold")
    for query in ["pole", "barge"] if then == "search again" else ["pole"]:
        find(page, query)
        page.touchscreen.tap(2, 738)
        expect(page.locator(".finder")).to_be_hidden()
        expect(page).to_have_url(f"{site}/river/cargo-hold")
    if then == "reload":
        page.reload()
    if then == "another page":
        page.locator(".breadcrumbs a").first.tap()
        expect(page).to_have_url(f"{site}/river")
        page.go_back()
        expect(page.locator("h1")).to_have_text("Cargo Hold")
    page.evaluate("history.back()")
    expect(page).to_have_url(site)


def test_a_link_tapped_outside_the_results_is_followed(sized, site):
    page = sized("phone", "/river/cargo-hold")
    find(page, "pole")
    page.locator(".screen-link").tap()
    expect(page).to_have_url(f"{site}/-/screen")
