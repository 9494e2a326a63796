"""The site as `serve` sets it up, and visitors who keep their cookies and fill in its forms."""

import socket
import threading
from contextlib import closing, contextmanager
from urllib.parse import urljoin

import httpx
import uvicorn
from selectolax.lexbor import LexborHTMLParser

from kb._server.app import site

RULES = "/-/rules"
MANAGE = "/-/rules/-/manage"


@contextmanager
def running(path, address="127.0.0.1", **options):
    """Gives the address of a server on loopback, and the owner's sign-in link."""
    datasette = site(path, address, **options)
    server = uvicorn.Server(uvicorn.Config(datasette.app(), log_level="error"))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        home = f"http://127.0.0.1:{listener.getsockname()[1]}"
        with closing(datasette.get_database("binder")):
            try:
                yield home, datasette.rulebinder_owner.link(home)
            finally:
                server.should_exit = True
                thread.join(30)


@contextmanager
def owner_and_player(path, **options):
    with running(path, **options) as (home, link), Visitor(home) as owner, Visitor(home) as player:
        owner.link = link
        owner.get(link)
        yield owner, player


class Visitor(httpx.Client):
    """A browser without JavaScript."""

    def __init__(self, home):
        super().__init__(base_url=home, follow_redirects=True, trust_env=False, timeout=60)

    def form(self, page, button):
        """The address and fields that a button would send. `page` is a path or a response."""
        page = self.get(page) if isinstance(page, str) else page
        for form in LexborHTMLParser(page.text).css("form[method=post]"):
            for each in form.css("button"):
                if button in (each.text().strip(), each.attributes.get("aria-label")):
                    action = each.attributes.get("formaction") or form.attributes.get("action")
                    return urljoin(str(page.url), action or ""), _fields(form, each)
        raise AssertionError(f"There is no button {button!r} on {page.url} ({page.status_code}).")

    def press(self, page, button, **typed):
        """Fills in a form and sends it. None clears a checkbox."""
        action, fields = self.form(page, button)
        return self.post(action, data={k: v for k, v in (fields | typed).items() if v is not None})


def _fields(form, button):
    fields = {}
    for each in [*form.css("input, textarea, select"), button]:
        given = each.attributes
        is_off = given.get("type") in ("checkbox", "radio") and "checked" not in given
        if "name" not in given or is_off or given.get("type") == "file":
            continue
        if each.tag == "select":
            given = (each.css_first("[selected]") or each.css_first("option")).attributes
        value = each.text() if each.tag == "textarea" else given.get("value")
        fields[each.attributes["name"]] = value or ""
    return fields


def said(response):
    """The notice or the error at the top of a page."""
    return " ".join(each.text() for each in LexborHTMLParser(response.text).css(".message"))
