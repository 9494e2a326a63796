"""The owner's flows in a real browser."""

import re

import pytest
from playwright.sync_api import expect

from support import browsing, owner_browsing
from support.browsing import at_both_widths
from support.owner import MANAGE, RULES
from support.owner_browsing import expect_accessible

browser, as_owner = browsing.browser, owner_browsing.as_owner


def press(page, name):
    page.get_by_role("button", name=name).or_(page.get_by_role("link", name=name)).first.click()


@at_both_widths
def test_a_ruling_is_made_with_a_preview_then_edited_and_withdrawn(as_owner, binder_path, width):
    page = as_owner(binder_path, "/lanterns/move", width)
    press(page, "Make a ruling")
    expect(page.get_by_label("Your ruling")).to_be_focused()
    page.keyboard.type("Cross <b>two</b> rooms.")
    preview = page.get_by_role("region", name="Preview")
    expect(preview).to_contain_text("Cross <b>two</b> rooms.")
    expect(preview.get_by_text("climb one ladder")).to_be_visible()
    page.get_by_label("It replaces the rule").check()
    expect(preview.get_by_text("climb one ladder")).to_be_hidden()
    expect_accessible(page)
    page.get_by_role("button", name="Save ruling").dblclick()
    expect(page.locator(".laid")).to_have_count(1)
    expect(page.locator(".message")).to_have_text("Your ruling is saved.")
    expect_accessible(page)

    other = page.context.new_page()
    other.goto(page.url)
    for tab in (page, other):
        press(tab, "Edit or withdraw")
    for tab, text in ((other, "Cross three."), (page, "Cross four.")):
        tab.get_by_label("Your ruling").fill(text)
        press(tab, "Save ruling")
        expect(tab.locator(".message")).to_be_visible()
    expect_accessible(page)
    page.get_by_label("In place of “Cross three.”").check()
    press(page, "Save ruling")
    expect(page.locator(".laid")).to_contain_text("Cross four.")

    page.goto(f"{RULES}/-/house-rules/lanterns")
    expect_accessible(page)
    press(page, "Edit or withdraw")
    press(page, "Withdraw")
    expect(page.locator("article")).to_contain_text("climb one ladder")
    expect(page.locator(".laid")).to_have_count(0)


@pytest.mark.parametrize("has_arrived", [False, True])
def test_a_connection_cut_while_saving_loses_nothing(as_owner, binder_path, has_arrived):
    def cut(route):
        if has_arrived:
            route.fetch(max_redirects=0)
        route.abort()

    page = as_owner(binder_path, "/-/manage/ruling/lanterns/move")
    page.get_by_label("Your ruling").fill("Cross two rooms.")
    page.route("**/ruling/**", cut, times=1)
    press(page, "Save ruling")
    expect(page).to_have_url(re.compile("chrome-error"))
    page.go_back()
    expect(page.get_by_label("Your ruling")).to_have_value("Cross two rooms.")
    press(page, "Save ruling")
    expect(page.locator(".laid")).to_have_count(1)
    expect(page.locator(".message")).to_have_text("Your ruling is saved.")


@at_both_widths
def test_a_book_is_hidden_viewed_as_a_player_and_removed(as_owner, binder_path, width):
    page = as_owner(binder_path, "/-/manage", width, serve={"address": "192.0.2.7", "port": 8001})
    edit = page.locator(".shelf", has_text="Tides").get_by_role("link", name="Edit")
    edit.click()
    page.get_by_label("Title").fill("Sea Secrets")
    page.get_by_label("Hide from players").check()
    expect_accessible(page)
    press(page, "Save")
    expect(page.locator(".rows .gm-only")).to_have_count(1)
    expect_accessible(page)

    press(page, "View as a player")
    expect(page.locator(".games h2")).to_have_text(["Lanterns"])
    expect_accessible(page)
    press(page, "Back to your view")
    expect(page.locator(".games h2")).to_have_text(["Lanterns", "Tides"])

    page.goto(MANAGE)
    press(page, "Sign in on your phone")
    press(page, "Show my code")
    expect(page.locator(".qr svg")).to_be_visible()
    expect_accessible(page)
    press(page, "Hide the code")
    edit.click()
    press(page, "Remove this book")
    expect_accessible(page)
    press(page, "Remove")
    expect(page.locator(".shelf h2")).to_have_text(["Lanterns"])
    press(page, "Sign out")
    expect(page.locator(".games")).to_be_visible()
    expect(page.locator(".owner-bar")).to_have_count(0)
