"""For tests in real Chromium: a browser, a server, and a fresh visitor for each test."""

import json
import shutil
import sqlite3
import textwrap
import threading
from contextlib import ExitStack, closing, contextmanager
from socket import create_server
from urllib.parse import urlencode

import pytest
import uvicorn
from datasette.app import Datasette
from playwright.sync_api import expect, sync_playwright

from kb import Binder
from support.environment import need
from support.samples import LANTERNS, TIDES

PHONE, DESKTOP = 360, 1280
at_both_widths = pytest.mark.parametrize("width", [PHONE, DESKTOP])

HOSTILE = "<img src=x onerror=window.ran=1><script>window.ran=1</script>"
CAVES = f"""
    # Torchbearer

    Whoever walks first holds the lamp, and must beware of a Cave Flood.

    # Cave Flood

    The Torchbearer climbs first. Then consult the Depth Chart.

    {" ".join(f"At hour {hour} the water rises a little further up." for hour in range(80))}

    # Depth Chart

    | {" | ".join(f"Fathoms{number}" for number in range(14))} |
    |{"---|" * 14}
    |{" wet |" * 14}

    # Cursed Scroll `{HOSTILE}`

    Its runes read `{HOSTILE}` and <script>window.ran=1</script> [press](javascript:window.ran=1)
    <a href="javascript:window.ran=1">here</a> ![sigil](https://pictures.invalid/sigil.png)
    """
PINS = ["lanterns/lantern", "lanterns/move", "tides/squall"]
SHARED = "/-/screen?" + urlencode({"pin": [*PINS, "lanterns/depth-chart"]}, doseq=True)


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    need(chromium, "There is no chromium on PATH.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """The address of the home page, under a `base_url` so that every flow must honour it."""
    folder = tmp_path_factory.mktemp("browser")
    books = [("core", LANTERNS, "Lanterns"), ("caves", CAVES, "Lanterns"), ("sea", TIDES, "Tides")]
    with Binder(folder / "binder.db") as binder:
        for name, text, game in books:
            (folder / f"{name}.md").write_text(textwrap.dedent(text), encoding="utf-8")
            binder.add(folder / f"{name}.md", game=game)
    with closing(sqlite3.connect(binder.path)) as connection, connection:
        connection.execute(
            "update books set title = 'Core', credit = 'By Ada Wick', licence = 'CC0 1.0'"
            " where id = 'lanterns:core'"
        )
        connection.execute(
            "insert into redirects (ref, entry)"
            " select 'tides/gust', id from entries where ref = 'tides/squall'"
        )
    with serving(binder.path) as home:
        yield home


@contextmanager
def serving(path):
    settings = {"base_url": "/club/", "sql_time_limit_ms": 30_000}
    app = Datasette([str(path)], settings=settings).app()
    server = uvicorn.Server(uvicorn.Config(app, log_level="error"))
    with create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        yield f"http://127.0.0.1:{listener.getsockname()[1]}/club/-/rules"
        server.should_exit = True
        thread.join(30)


@pytest.fixture
def visit(browser, site):
    """Opens a page. Afterwards no script may have failed, and no request left the site."""
    faults = []

    def logged(message):
        # The browser logs the status of a page that is rightly not found.
        is_page = message.location["url"] == message.page.url and "404" in message.text
        if message.type in ("error", "warning") and not is_page:
            faults.append(message.text)

    with ExitStack() as contexts:

        def visit(path="", width=DESKTOP, pins=None, **options):
            viewport = {"width": width, "height": 740}
            context = browser.new_context(viewport=viewport, has_touch=width == PHONE, **options)
            page = contexts.enter_context(context).new_page()
            page.on("console", logged)
            page.on("pageerror", faults.append)
            page.on("request", lambda sent: sent.url.startswith(site) or faults.append(sent.url))
            page.goto(site + path)
            if pins is not None:
                page.evaluate("pins => localStorage['rulebinder.pins'] = pins", json.dumps(pins))
                page.reload()
            return page

        yield visit
    assert faults == []


def box(page):
    return page.locator("form.search [name=q]")


def find(page, query):
    box(page).fill(query)
    expect(page.locator(".finder:not(.waiting)")).to_be_visible()


def term(page, name, within="main"):
    return page.locator(f"{within} a.term", has_text=name).first


def is_on_screen(page, selector):
    at, size = page.locator(selector).bounding_box(), page.viewport_size
    return (
        0 <= at["x"] <= size["width"] - at["width"]
        and 0 <= at["y"] <= size["height"] - at["height"]
    )
