"""The game master's screen in real Chromium."""

from urllib.parse import urlencode

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from support import browsing
from support.browsing import PHONE, PINS, SHARED, at_both_widths, find, term

browser, site, visit = browsing.browser, browsing.site, browsing.visit


def pins_of(page):
    return page.evaluate("JSON.parse(localStorage['rulebinder.pins'])")


def expect_screen(page, titles):
    expect(page.locator(".screen h2")).to_have_text(titles)


@at_both_widths
def test_pins_come_from_entries_previews_and_results(visit, width):
    page = visit("/lanterns/torchbearer", width)
    term(page, "Cave Flood").focus()
    page.locator(".preview [data-pin]").click()
    page.keyboard.press("Escape")
    page.locator("main [data-pin]").click()
    find(page, "depth chart")
    page.locator(".finder [data-pin]").click()
    expect(page.locator("main [data-pin]")).to_have_attribute("aria-pressed", "true")
    expect(page.locator(".screen-link")).to_have_text("Screen3")
    page.locator(".screen-link").click()
    expect_screen(page, ["Cave Flood", "Torchbearer", "Depth Chart"])
    assert page.evaluate("document.documentElement.scrollWidth") <= width


@at_both_widths
def test_the_screen_is_reordered_unpinned_and_printed(visit, width):
    page = visit("/-/screen", width, PINS)
    page.get_by_role("button", name="Move Lantern later").click()
    expect_screen(page, ["Move", "Lantern", "Squall"])
    expect(page.get_by_role("button", name="Move Lantern later")).to_be_focused()
    page.locator(".handle").nth(1).drag_to(page.locator(".screen > .card").first)
    expect_screen(page, ["Lantern", "Move", "Squall"])
    page.get_by_role("button", name="Unpin Move").click()
    page.reload()
    expect_screen(page, ["Lantern", "Squall"])
    page.emulate_media(media="print")
    expect(page.locator("button:visible")).to_have_count(0)
    expect(page.get_by_text("Wind tears")).to_be_visible()


def test_a_shared_screen_needs_no_script_and_changes_pins_only_when_asked(visit, site):
    owner = visit("/-/screen", pins=PINS[:2])
    owner.get_by_role("button", name="Share").click()
    path = owner.get_by_label("Link to this screen").input_value().removeprefix(site)
    expect_screen(visit(path, java_script_enabled=False), ["Lantern", "Move"])
    guest = visit(path, pins=["tides/squall"])
    assert pins_of(guest) == ["tides/squall"]
    guest.get_by_role("button", name="Add to my screen").click()
    expect_screen(guest, ["Squall", "Lantern", "Move"])


def test_merged_pins_become_one_and_stale_ones_are_named(visit, site):
    pins = ["tides/gust", "tides/gone", "tides/squall"]
    page = visit("/-/screen", pins=[*pins, 7])
    expect_screen(page, ["Squall", "tides/gone"])
    assert pins_of(page) == ["tides/squall", "tides/gone"]
    page.goto(f"{site}/-/screen?{urlencode({'pin': pins}, doseq=True)}")
    expect_screen(page, ["Squall"])
    expect(page.locator(".screen-status")).to_contain_text("tides/gone")


@pytest.mark.parametrize("path", ["/-/card", "/-/screen?" + urlencode({"pin": range(201)}, True)])
def test_a_card_needs_an_id_and_a_screen_has_a_limit(visit, site, path):
    assert visit().request.get(site + path).status == 400


@pytest.mark.parametrize("shared", [False, True])
def test_the_screen_credits_each_book_once(visit, shared):
    page = visit(SHARED) if shared else visit("/-/screen", pins=PINS)
    expect(page.locator(".credit:visible")).to_have_text(["Core · By Ada Wick · Licence: CC0 1.0"])


def test_a_wide_table_is_printed_within_its_card(browser, binder, write):
    table = "| Thing " * 9 + "|\n" + "|---" * 9 + "|\n" + "| Harpoon " * 9 + "|\n"
    binder.add(write("gear.md", f"# Gear\n\n{table}\n# Rope\n\nLong.\n"), game="G")
    with browsing.serving(binder.path) as home, browser.new_context() as context:
        page = context.new_page()
        page.goto(home)
        page.evaluate("localStorage['rulebinder.pins'] = JSON.stringify(['g/gear', 'g/rope'])")
        page.goto(f"{home}/-/screen")
        expect_screen(page, ["Gear", "Rope"])
        page.emulate_media(media="print")
        card, table = (page.locator(each).first.bounding_box() for each in (".card", "table"))
        assert table["x"] + table["width"] <= card["x"] + card["width"]


@at_both_widths
def test_a_double_tap_unpins_one_rule_and_undo_puts_it_back(visit, width):
    page = visit("/-/screen", width, PINS)
    cross = page.get_by_role("button", name="Unpin Lantern").bounding_box()
    page.clock.install()
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 60)
    press = page.touchscreen.tap if width == PHONE else page.mouse.click
    press(cross["x"] + 10, cross["y"] + 10)
    expect_screen(page, ["Move", "Squall"])
    # Wherever the cards have moved to.
    cross = page.get_by_role("button", name="Unpin Move").bounding_box()
    press(cross["x"] + 10, cross["y"] + 10)
    assert pins_of(page) == PINS[1:]
    page.clock.resume()
    expect(page.locator(".unpinned")).to_be_in_viewport()
    page.get_by_role("button", name="Undo").click()
    expect_screen(page, ["Lantern", "Move", "Squall"])
    assert pins_of(page) == PINS
    expect(page.locator(".unpinned")).to_have_count(0)


def test_the_keyboard_keeps_its_place_through_unpinning(visit):
    page = visit("/-/screen", pins=PINS)
    page.get_by_role("button", name="Unpin Move").press("Enter")
    expect(page.locator(":focus")).to_contain_text("Move was unpinned.")
    assert Axe().run(page).response["violations"] == []
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect_screen(page, ["Lantern", "Move", "Squall"])
    expect(page.locator(":focus")).to_have_text("Move")
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Unpin all").press("Enter")
    expect(page.locator(".screen-empty")).to_be_focused()


def test_a_card_that_failed_to_load_can_be_tried_again(browser, site):
    with browser.new_context() as context:
        page = context.new_page()
        page.goto(site)
        page.evaluate("pins => localStorage['rulebinder.pins'] = JSON.stringify(pins)", PINS)
        page.route("**/card?id=lanterns%2Fmove", lambda route: route.abort(), times=2)
        page.goto(f"{site}/-/screen")
        expect_screen(page, ["Lantern", "lanterns/move", "Squall"])
        again = page.get_by_role("button", name="Try again")
        failed = again.element_handle()
        again.click()
        failed.wait_for_element_state("hidden")
        expect(again).to_be_focused()
        again.click()
        expect_screen(page, ["Lantern", "Move", "Squall"])
        expect(page.locator(":focus")).to_have_text("Move")


def test_a_finger_held_at_the_edge_drags_a_card_past_the_fold(visit):
    page = visit("/-/screen", PHONE, ["lanterns/move", "lanterns/cave-flood", "tides/squall"])
    last = page.locator(".screen > .card").nth(2)
    expect(last).not_to_be_in_viewport()
    grip, device = page.locator(".handle").first.bounding_box(), page.context.new_cdp_session(page)

    def touch(kind, *points):
        touches = [{"x": x, "y": y} for x, y in points]
        device.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": touches})

    touch("touchStart", (grip["x"] + 12, grip["y"] + 12))
    touch("touchMove", (100, 400))
    touch("touchMove", (100, 735))
    expect(page.locator("footer")).to_be_in_viewport(ratio=0.99)
    touch("touchMove", (100, last.bounding_box()["y"] + 30))
    expect(last).to_contain_class("drop-target")
    touch("touchEnd")
    expect_screen(page, ["Cave Flood", "Squall", "Move"])
