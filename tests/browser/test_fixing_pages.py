"""Fixing a book in a real browser."""

from playwright.sync_api import expect

from support import browsing, owner_browsing
from support.browsing import PHONE, at_both_widths
from support.misread_book import relics
from support.owner_browsing import expect_accessible

browser, as_owner = browsing.browser, owner_browsing.as_owner
JOB = 60_000


@at_both_widths
def test_a_line_is_picked_on_the_page_and_its_like_become_rules(as_owner, binder, tmp_path, width):
    binder.add(relics(tmp_path / "core.pdf"), game="Fens")
    page = as_owner(binder.path, "/-/page/fens/core/2", width)
    page.get_by_role("link", name="Fix a line").click()
    page.locator("svg a", has_text="Salt Lantern").click(timeout=JOB)
    page.get_by_label("Every line that looks like it: 3 lines").check()
    expect_accessible(page)
    page.get_by_role("button", name="Apply").click()
    page.get_by_role("link", name="Continue").click(timeout=JOB)
    expect(page.locator(".leaf line")).to_have_count(4)
    page.get_by_role("link", name="Fixes made").click()
    expect(page.locator(".rows")).to_contain_text("every line that looks like “Salt Lantern”")
    expect_accessible(page)


@at_both_widths
def test_a_doubt_leads_to_a_fix_that_can_be_undone(as_owner, binder, write, width):
    binder.add(write("core.md", "# Boats\n\n## Oars\n\nThey cr#ak at dawn.\n"), game="Fens")
    page = as_owner(binder.path, "/-/manage", width)
    page.get_by_role("link", name="Doubts and fixes").click()
    expect_accessible(page)
    page.get_by_role("link", name="Fix: Oars").click()
    page.get_by_text("Correct a word").click()
    page.get_by_label("The words as they stand").fill("cr#ak")
    page.get_by_label("The words as they should be").fill("creak")
    page.keyboard.press("Enter")
    expect(page.locator(".examples mark")).to_have_text("cr#ak")
    expect_accessible(page)
    page.get_by_text("Retitle").click()
    page.get_by_label("Title", exact=True).fill("Sweeps")
    page.get_by_role("button", name="Save the title").click()
    expect(page.locator("h1")).to_have_text("Sweeps")
    page.get_by_role("link", name="Fix", exact=True).click()
    page.get_by_role("button", name="Undo").click()
    expect(page.get_by_role("status")).to_contain_text("Undone")


@at_both_widths
def test_a_double_tap_on_undo_spares_the_fix_that_moves_up(as_owner, binder, write, width):
    binder.add(write("core.md", "# Oars\n\nThey creak at dawn.\n"), game="Fens")
    page = as_owner(binder.path, "", width)
    for name in ("Poles", "Sculls", "Sweeps"):
        page.goto("/-/rules/-/manage/fix/fens/oars")
        page.get_by_text("Add a name").click()
        page.get_by_label("Another name").fill(name)
        page.get_by_role("button", name="Add the name").click()
        expect(page.get_by_role("status")).to_contain_text(name)
    page.goto("/-/rules/-/manage/fixes/fens")
    undo = page.get_by_role("button", name="Undo")

    def tap(count):
        if width == PHONE:
            undo.first.tap()
        else:
            undo.first.hover()
            page.mouse.down(click_count=count)
            page.mouse.up(click_count=count)

    page.clock.set_fixed_time(1000)
    tap(1)
    expect(undo).to_have_count(2)
    page.goto("/-/rules/-/manage/fixes/fens")  # Without the notice, the next is in the same place.
    sent = []
    page.on("request", lambda request: request.method == "POST" and sent.append(request))
    tap(2)
    assert (page.locator(".busy").count(), undo.count(), sent) == (0, 2, [])
    page.clock.set_fixed_time(1001)
    tap(1)
    expect(undo).to_have_count(1)
