"""Rolling dice in real Chromium, on the site and in its exports."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from kb import Binder
from support import browsing
from support.browsing import DESKTOP, PHONE, at_both_widths, find, is_on_screen, term
from support.site import build_dice_binder

browser, visit = browsing.browser, browsing.visit


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return build_dice_binder(tmp_path_factory.mktemp("dice"))


@pytest.fixture(scope="module")
def site(path):
    with browsing.serving(path) as home:
        yield home


def dice(page, within="main"):
    return page.locator(within).get_by_role("button", name="2d6 + 3")


def expect_roll(page):
    expect(page.locator(".tray")).to_contain_text("Range 5 to 15")
    first, second, modifier = map(int, page.locator(".tray li b").all_inner_texts())
    assert {first, second} <= set(range(1, 7))
    assert (modifier, int(page.locator(".tray strong").inner_text())) == (3, first + second + 3)
    assert is_on_screen(page, ".tray")


@pytest.mark.parametrize(("how", "width"), [("click", DESKTOP), ("tap", PHONE), ("Space", DESKTOP)])
def test_dice_in_an_entry_roll_and_lead_to_their_odds(visit, how, width):
    page = visit("/cliffs/rockfall", width)
    dice(page).press(how) if how == "Space" else getattr(dice(page), how)()
    expect_roll(page)
    if how == "tap":
        faults = Axe().run(page).response["violations"]
        assert [each["id"] for each in faults if each["impact"] in ("serious", "critical")] == []
    page.get_by_role("link", name="Odds").click()
    expect(page.locator("#odds-title")).to_contain_text("2d6+3")


@at_both_widths
def test_dice_roll_in_previews_results_and_the_screen(visit, width):
    page = visit("/cliffs/ledge", width)
    term(page, "Rockfall").focus()
    dice(page, ".preview").click()
    expect_roll(page)
    page.keyboard.press("Escape")
    expect(page.locator(".tray")).to_be_empty()
    expect(page.locator(".preview")).to_be_visible()
    find(page, "rockfall")
    dice(page, ".finder").click()
    expect_roll(page)
    page = visit("/-/screen", width, ["cliffs/rockfall"])
    dice(page).press("Enter")
    expect_roll(page)


@at_both_widths
def test_a_check_is_rolled_without_javascript(visit, width):
    page = visit("/cosmere-rpg/plot-die", width, java_script_enabled=False)
    page.get_by_role("link", name="roll and odds").click()
    page.get_by_label("Difficulty Class").fill("15")
    page.get_by_label("Roll the plot die").check()
    page.get_by_role("button", name="Roll", exact=True).click()
    expect(page.locator(".thrown")).to_contain_text("plot die")
    expect(page.locator("#verdict")).to_be_in_viewport()
    expect(page.get_by_label("Roll the plot die")).to_be_checked()


@pytest.mark.parametrize("form", ["html", "site"])
def test_dice_roll_in_an_export(browser, path, tmp_path, form):
    with Binder(path) as binder:
        binder.export(tmp_path / "out.html", format=form, game="cliffs")
    if form == "html":
        address = (tmp_path / "out.html").as_uri() + "#cliffs/rockfall"
    else:
        pages = tmp_path.glob("*/**/*.html")
        address = next(each for each in pages if "rockfall" in str(each)).as_uri()
    with browser.new_page() as page:
        page.goto(address)
        dice(page).click()
        expect_roll(page)
        expect(page.locator(".tray a")).to_have_count(0)


def tap(page, written, *randoms):
    """Rolls with these as the browser's next random numbers."""
    page.evaluate("numbers => { Math.random = () => numbers.shift() }", list(randoms))
    page.locator("main").get_by_role("button", name=written, exact=True).first.click()
    return page.locator(".tray")


def test_ordinary_dice_roll_as_they_are_written(visit):
    page = visit("/caves/delving", PHONE)
    for written, randoms, total, said in [
        ("4d6kh3", (0.5, 0, 0.9, 0.2), "12", "Highest 6 · Lowest 1"),
        ("1d4 × 10", (0.5,), "30", "Range 10 to 40"),
        ("d66", (0.2, 0.9), "26", "Range 11 to 66"),
        ("d2!", (0.9, 0.9, 0), "5", "Range 1 upwards"),
        ("d6 + d8", (0.9, 0), "7", "Range 2 to 14"),
    ]:
        tray = tap(page, written, *randoms)
        expect(tray.locator("strong")).to_have_text(total)
        expect(tray).to_contain_text(said)


def test_taps_and_their_odds_follow_the_games_check(visit):
    expect(tap(visit("/cosmere/delving", PHONE), "1d20 + 1", 0.99)).to_contain_text("Opportunity")
    page = visit("/deeps/delving", PHONE)
    expect(tap(page, "d6 + d8", 0.9, 0.2, 0).locator("strong")).to_have_text("9")
    page.get_by_role("link", name="Odds").click()
    page.get_by_label("Difficulty Score").fill("10")
    page.get_by_role("button", name="Show odds").click()
    expect(page.locator("#odds .headline")).to_contain_text("38.5%")


def test_show_odds_brings_them_into_view_on_a_phone(visit):
    page = visit("/-/dice/cosmere-rpg", PHONE, java_script_enabled=False)
    page.get_by_label("Difficulty Class").fill("15")
    page.get_by_role("button", name="Show odds").click()
    expect(page.locator("#odds .headline")).to_be_in_viewport(ratio=1)
    expect(page.locator(".chart")).to_be_in_viewport(ratio=0.9)


@at_both_widths
def test_one_tap_rolls_a_table_and_marks_the_row(visit, width):
    page = visit("/deeps/echoes", width)
    expect(tap(page, "d100", 0.999, 0)).to_contain_text("Your own name")
    expect(page.locator(".rolled")).to_have_text(["51–00", "Your own name"])
    page.get_by_role("button", name="Roll again").click()
    expect(page.locator(".rolled")).to_have_text(["01–50", "Dripping water"])
    expect(page.locator(".tray")).to_contain_text("Dripping water")
    page = visit("/caves/finds", width)
    tap(page, "d66", 0.5, 0.9)
    expect(page.locator(".rolled")).to_have_text(["41–46", "Glowgill"])
    page = visit("/caves/draughts", width)
    tap(page, "d4", 0.6)
    expect(page.locator(".rolled")).to_have_text(["3", "Damp"])
