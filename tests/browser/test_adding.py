import sqlite3
import textwrap
from contextlib import closing

from playwright.sync_api import expect

from support import browsing, owner_browsing, pdfs
from support.browsing import PHONE, at_both_widths, box
from support.owner_browsing import expect_accessible
from support.samples import CLIFFS

browser, as_owner = browsing.browser, owner_browsing.as_owner
SLOW = 120_000


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def drop(page, *paths):
    """As from a file manager, and not on the box: anywhere on the page will do."""
    session = page.context.new_cdp_session(page)
    data = {"items": [], "files": list(map(str, paths)), "dragOperationsMask": 1}
    for kind in ("dragEnter", "dragOver", "drop"):
        session.send("Input.dispatchDragEvent", {"type": kind, "x": 5, "y": 300, "data": data})


@at_both_widths
def test_a_newcomer_adds_a_locked_pdf_and_looks_up_a_rule(as_owner, binder_path, tmp_path, width):
    text = [pdfs.Text("Snares", pdfs.HEADING), pdfs.prose(1), pdfs.Text("Bait", pdfs.HEADING)]
    book = pdfs.Book(tmp_path / f"{'hunt' * 15}.pdf", encrypt="yew")
    path = book.draw(pdfs.column([*text, "Honey draws a bear within the hour."])).save()
    page = as_owner(tmp_path / "new.db", "", width, serve={"stand_in": binder_path})
    drop(page, path)
    expect(page.locator(".chosen")).to_contain_text(path.name)
    expect_accessible(page)
    button(page, "Add").click()
    page.get_by_label("Password").fill("yew", timeout=SLOW)
    expect_accessible(page)
    button(page, "Continue").click()
    page.get_by_label("Game", exact=True).fill("The Hunt", timeout=SLOW)
    expect(page.locator(".verdict")).to_contain_text("Read with no sign of a fault.")
    expect_accessible(page)
    button(page, "Save and open").click()
    expect(page.locator("h1")).to_have_text("The Hunt", timeout=SLOW)
    box(page).fill("bait")
    box(page).press("Enter")
    expect(page.locator("main")).to_contain_text("Honey draws a bear")


def test_a_dropped_folder_is_one_book_after_a_refusal_and_a_cut(as_owner, binder_path, write):
    write("peaks/1.md", CLIFFS)
    folder = write("peaks/more/2.md", "# Rope\n\nIt holds two climbers.").parent.parent
    page = as_owner(binder_path, "/-/manage/add")
    button(page, "Add").click()
    expect(page.get_by_role("alert")).to_contain_text("nothing to add")
    drop(page, folder, write("spare.md", "# Spare"))
    button(page, "Remove spare.md").click()
    expect(page.locator(".chosen")).to_contain_text("peaks 2 files")
    page.route("**/add", lambda route: route.abort(), times=1)
    button(page, "Add").click()
    expect(page.get_by_role("alert")).to_contain_text("cut off")
    button(page, "Add").click()
    button(page, "Save and open").click(timeout=SLOW)
    expect(page.locator("main")).to_contain_text("Rope")
    expect(page.locator("main")).to_contain_text("Rockfall")


def test_a_job_shows_its_progress_and_is_cancelled(as_owner, binder_path):
    page = as_owner(binder_path, "/-/manage/add", PHONE)
    before = binder_path.read_bytes()
    page.get_by_text("Or paste text").click()
    page.get_by_label("The rules", exact=True).fill(textwrap.dedent(CLIFFS))
    # The job cannot finish while another program is writing.
    with closing(sqlite3.connect(binder_path)) as other:
        other.execute("begin immediate")
        button(page, "Add").click()
        expect(page.locator("#step")).to_have_text("Linking and indexing…", timeout=SLOW)
        expect_accessible(page)
        button(page, "Cancel").click()
        expect(page.locator("#step")).to_have_text("Cancelling…")
    expect(page.locator("main")).to_contain_text("Nothing was added.", timeout=SLOW)
    assert binder_path.read_bytes() == before


def test_a_folder_is_added_without_javascript(as_owner, binder_path, write):
    page = as_owner(binder_path, "/-/manage/add", PHONE, java_script_enabled=False)
    page.get_by_label("Choose a folder").set_input_files(write("peaks/1.md", CLIFFS).parent)
    button(page, "Add").click()
    button(page, "Save and open").click(timeout=SLOW)
    expect(page.locator("h1")).to_have_text("Peaks")
