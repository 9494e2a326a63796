"""The one HTML file and the static site in real Chromium, opened from a disk at a phone's width."""

import textwrap

import pytest
from playwright.sync_api import expect

from kb import Binder
from support import browsing
from support.samples import LANTERNS, TIDES

browser = browsing.browser

HOSTILE = "</script><img src=x onerror=window.ran=1><!--<script>"
MORE = f"""
    # Armour Rating (AR)

    Subtract it from every wound that you take.

    # Thief’s Épée

    A slender blade that slips between ribs.

    # Bite

    Anyone may use their teeth when grappled.

    # Bitter Cold

    Frost numbs the fingers of climbers.

    # 判定

    サイコロを二個振って目標値と比べる。

    # Long Road

    {" ".join(f"Mile {mile} is dusty and dull." for mile in range(150))}

    Look down as you go. A cairn of pebbles shows the ford. Wade there.

    | Toll | Paid for |
    |---|---|
    | 1 | A walker |
    | 2 | A mule or a pony |

    # Parade

    Levez l’arbalète. 当XP降至0时。

    # Scroll `{HOSTILE}`

    Its runes read `{HOSTILE}`.

    # Beasts
    """ + "".join(
    f"""
    ## {name}

    It lurks.

    ### Actions

    **Bite.** The {name} nips once.
    """
    for name in ("Newt", "Toad", "Vole", "Wasp", "Moth", "Crab")
)
ABOUT = 'game = "Lanterns"\nlicence = "CC0 1.0"\ncredit = "By Ada Wick"\n'


@pytest.fixture(scope="module", params=["html", "site"])
def start(request, tmp_path_factory):
    """The first page, and what every request's address must start with."""
    folder = tmp_path_factory.mktemp("rules & more é")
    (folder / "core").mkdir()
    books = {
        "core/1.md": LANTERNS,
        "core/2.md": MORE,
        "core/rulebinder.toml": ABOUT,
        "sea.md": TIDES,
    }
    for name, text in books.items():
        (folder / name).write_text(textwrap.dedent(text), encoding="utf-8")
    out = folder / ("rules.html" if request.param == "html" else "site")
    with Binder(folder / "binder.db") as binder:
        binder.add(folder / "core", game="Lanterns")
        binder.add(folder / "sea.md", game="Tides")
        binder.export(out, format=request.param, game="lanterns")
    return (out / "index.html" if out.is_dir() else out).as_uri(), out.as_uri()


@pytest.fixture
def visit(browser, start):
    contexts, requests, faults = [], [], []

    def visit(**options):
        size = {"width": 360, "height": 700}
        contexts.append(browser.new_context(viewport=size, has_touch=True, offline=True, **options))
        page = contexts[-1].new_page()
        page.on("request", lambda request: requests.append(request.url))
        page.on("pageerror", faults.append)
        page.on("console", lambda said: said.type == "error" and faults.append(said.text))
        page.goto(start[0])
        return page

    yield visit
    for context in contexts:
        context.close()
    assert requests
    assert [url for url in requests if not url.startswith(start[1])] == []
    assert faults == []


def open_rule(page, title):
    page.locator(".letter").get_by_role("link", name=title, exact=True).tap()
    expect(heading(page, title)).to_be_in_viewport()


def heading(page, title):
    return page.locator("main").get_by_role("heading", name=title, exact=True)


def test_search_puts_the_meant_rule_first(visit):
    page = visit()
    for query, title in [
        ("lantern", "Lantern"),
        ("ar", "Armour Rating (AR)"),
        ("STUM", "Stumble"),
        ("rating arm", "Armour Rating (AR)"),
        ("stumbel", "Stumble"),
        ("thiefs epee", "Thief’s Épée"),
        ("burning flasks", "Lantern"),
        ("numbs fingres", "Bitter Cold"),
        ("brass", "Brass"),
        ("in:beasts wasp", "Wasp"),
        ("目標値", "判定"),
        ("さいころ", "判定"),
        ("arbalete", "Parade"),
        ("xp", "Parade"),
        ("armour rating 3", "Armour Rating (AR)"),
    ]:
        page.locator("[name=q]").fill(query)
        expect(page.locator("#finder-hits b:visible").first).to_have_text(title)
        page.keyboard.press("Escape")
    page.locator("[name=q]").fill("bite")
    expect(page.locator(".finder-rule")).to_contain_text("use their teeth")
    page.locator("[name=q]").fill("toad bite")
    expect(page.locator(".finder-rule")).to_contain_text("Toad nips")
    page.locator("[name=q]").fill("slender ribs")
    expect(page.locator("#finder-hits mark")).to_have_text(["slender", "ribs"])
    page.locator("[name=q]").fill("squall")
    expect(page.locator(".finder [role=status]")).to_contain_text("Nothing found")


def test_a_hit_opens_and_back_returns(visit):
    page = visit()
    page.locator("[name=q]").fill("bitter")
    page.locator(".finder-rule h2 a").tap()
    expect(heading(page, "Bitter Cold")).to_be_in_viewport()
    expect(page.locator(".finder")).to_be_hidden()
    expect(heading(page, "Lanterns")).to_be_hidden()
    page.go_back()
    expect(heading(page, "Lanterns")).to_be_in_viewport()


def test_back_returns_to_the_same_place_in_a_list(visit):
    page = visit()
    page.set_viewport_size({"width": 360, "height": 400})
    page.locator(".letters").get_by_role("link", name="A", exact=True).tap()
    open_rule(page, "Wasp")
    page.go_back()
    expect(page.locator(".letter").get_by_role("link", name="Wasp", exact=True)).to_be_in_viewport()


def test_one_tap_previews_with_the_credit_and_a_second_follows(visit):
    page = visit()
    open_rule(page, "Mishaps")
    term = page.locator("main a.term:visible", has_text="move").first
    term.tap()
    expect(page.locator(".preview")).to_contain_text("Cross one room")
    expect(page.locator(".preview .credit")).to_contain_text("By Ada Wick · Licence: CC0 1.0")
    term.tap()
    expect(heading(page, "Move")).to_be_in_viewport()
    expect(page.locator(".preview")).to_be_hidden()
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    page.go_back()
    expect(heading(page, "Mishaps")).to_be_in_viewport()


def test_without_scripts_the_links_work_and_search_is_not_offered(visit):
    page = visit(java_script_enabled=False)
    expect(page.locator("[name=q]")).to_be_hidden()
    open_rule(page, "Mishaps")
    page.locator("main a.term", has_text="move").first.tap()
    expect(page.get_by_text("Cross one room").first).to_be_in_viewport()
    expect(page.get_by_text("By Ada Wick")).to_be_visible()


def test_markup_in_a_book_stays_text(visit):
    page = visit(bypass_csp=True)
    page.locator("[name=q]").fill("scroll")
    expect(page.locator("#finder-hits")).to_contain_text(HOSTILE)
    expect(page.locator(".finder-rule")).to_contain_text(HOSTILE)
    page.keyboard.press("Enter")
    expect(page.locator("main :is(h1, h2):visible").first).to_contain_text(HOSTILE)
    assert page.locator("[onerror]").count() == 0
    assert page.evaluate("window.ran") is None


def test_one_file_says_when_a_rule_is_no_longer_in_force(browser, binder, write, tmp_path):
    binder.add(write("core.md", "# Sinking\n\nChoose:\n\n**Bail.** Gain a turn.\n"), game="G")
    binder.add(write("house.md", "# Sinking (replaces)\n\nYou swim.\n"), layer="house")
    binder.export(tmp_path / "rules.html", format="html")
    with browser.new_context() as context:
        page = context.new_page()
        page.goto((tmp_path / "rules.html").as_uri())
        page.locator("[name=q]").fill("bail")
        expect(page.locator(".finder-rule")).to_contain_text("No longer in force")


def test_the_answer_is_marked_in_the_results_and_then_in_the_rule(visit):
    page = visit()
    page.locator("[name=q]").fill("cairn of pebbles")
    answer = "A cairn of pebbles shows the ford."
    expect(page.locator(".finder-rule mark.found")).to_have_text(answer)
    expect(page.locator(".finder-rule mark.found")).to_be_in_viewport()
    page.keyboard.press("Enter")
    expect(page.locator("main mark.found")).to_have_text(answer)
    expect(page.locator("main mark.found")).to_be_in_viewport()
    page.locator("[name=q]").fill("mule toll")
    expect(page.locator(".finder-rule tr.found td")).to_have_text(["2", "A mule or a pony"])
    expect(page.locator(".finder-rule mark.found")).to_have_count(0)
