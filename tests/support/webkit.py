"""WebKit, the engine of every iPhone's browser, through Debian's WebDriver on a virtual display."""

import json
import os
import shutil
import signal
import socket
import subprocess
import time
from contextlib import ExitStack, contextmanager, suppress
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

from support.environment import need

ENTER, ESCAPE, DOWN = "\ue007", "\ue00c", "\ue015"
# In seconds. It only ends a test that has failed.
_PATIENCE = 60
# The key under which the WebDriver standard gives an element.
_ELEMENT = "element-6066-11e4-a52e-4f735466cecf"
_ON_SCREEN = """
const element = [...document.querySelectorAll(arguments[0])].find((each) =>
  each.getClientRects().length && each.textContent.includes(arguments[1]));
const at = element?.getClientRects()[0];
const top = at && document.elementFromPoint(at.x + at.width / 2, at.y + Math.min(at.height / 2, 9));
return top && element.contains(top) ? element : null;
"""


class WebDriverError(Exception):
    pass


def _send(method, url, body=None):
    data = None if body is None else json.dumps(body).encode()
    request = Request(url, data, {"Content-Type": "application/json"}, method=method)
    try:
        with build_opener(ProxyHandler({})).open(request, timeout=2 * _PATIENCE) as reply:
            return json.load(reply)["value"]
    except HTTPError as error:
        raise WebDriverError(error.read().decode()) from None


def _until(find, what, passing=WebDriverError):
    """A page that is being replaced gives errors, which pass."""
    end = time.monotonic() + _PATIENCE
    while time.monotonic() < end:
        with suppress(passing):
            if found := find():
                return found
        time.sleep(0.05)
    raise AssertionError(f"Waited in vain for {what}")


class Window:
    def __init__(self, session):
        self._session = session

    def post(self, command, **body):
        return _send("POST", f"{self._session}/{command}", body)

    def run(self, script, *args):
        return self.post("execute/sync", script=script, args=args)

    def open(self, url):
        self.post("url", url=url)

    def resize(self, width):
        self.post("window/rect", width=width, height=800)
        _until(lambda: self.run("return innerWidth") == width, f"a width of {width}")

    def see(self, selector, text=""):
        """Waits until such an element is on the screen, with nothing over it."""
        found = _until(lambda: self.run(_ON_SCREEN, selector, text), f"{selector} with {text!r}")
        return found[_ELEMENT]

    def wait_for(self, expression):
        _until(lambda: self.run(f"return Boolean({expression})"), expression)

    def click(self, selector, text=""):
        self.post(f"element/{self.see(selector, text)}/click")

    def hover(self, selector, text=""):
        origin = {_ELEMENT: self.see(selector, text)}
        move = {"type": "pointerMove", "origin": origin, "x": 0, "y": 0}
        self.post("actions", actions=[{"type": "pointer", "id": "mouse", "actions": [move]}])

    def type(self, selector, keys):
        self.post(f"element/{self.see(selector)}/value", text=keys)


@contextmanager
def _running(command, **options):
    """In a process group of its own, which takes the browser's processes with it."""
    with subprocess.Popen(command, start_new_session=True, **options) as process:
        try:
            yield process
        finally:
            os.killpg(process.pid, signal.SIGTERM)


@contextmanager
def webkit_window(home):
    """`home` is a folder for whatever the browser saves."""
    need(
        shutil.which("WebKitWebDriver") and shutil.which("Xvfb"),
        "There is no WebKitWebDriver or no Xvfb on PATH. Debian has webkit2gtk-driver and xvfb.",
    )
    with ExitStack() as stack:
        command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1400x1000x24"]
        display = stack.enter_context(_running(command, stdout=subprocess.PIPE, text=True))
        environment = {
            "PATH": os.environ["PATH"],
            "HOME": str(home),
            "DISPLAY": f":{display.stdout.readline().strip()}",
            "NO_AT_BRIDGE": "1",
            # There is no graphics card, and emulating one is slow.
            "WEBKIT_DISABLE_COMPOSITING_MODE": "1",
        }
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        stack.enter_context(_running(["WebKitWebDriver", f"--port={port}"], env=environment))
        driver = f"http://127.0.0.1:{port}"
        _until(lambda: _send("GET", f"{driver}/status"), "the driver", OSError)
        session = _send("POST", f"{driver}/session", {"capabilities": {}})["sessionId"]
        yield Window(f"{driver}/session/{session}")
