"""`serve`: a real server on loopback, and its refusals."""

import json
import shutil
import signal
import socket
import subprocess
import sys
from contextlib import contextmanager
from urllib.request import ProxyHandler, build_opener

import pytest

from glossary._errors import RulebinderError
from kb._serve import serve, site
from test_site_kit import Site, build_binder

SERVER = """
import sys
from pathlib import Path
from kb._serve import serve
serve(Path(sys.argv[1]), host="127.0.0.1", port=0, open_browser=False,
      announce=lambda url: print(url, flush=True))
print("returned")
"""


@contextmanager
def served(path):
    """The server's process and its address."""
    command = [sys.executable, "-c", SERVER, str(path)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process, process.stdout.readline().strip()
        finally:
            process.kill()


def fetch(url):
    with build_opener(ProxyHandler({})).open(url, timeout=30) as reply:
        return reply.read().decode()


@pytest.fixture(scope="module")
def binder(tmp_path_factory):
    return build_binder(tmp_path_factory.mktemp("serve"))


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such signals")
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_it_serves_home_at_the_root_and_returns_when_stopped(binder, stop):
    with served(binder) as (process, url):
        assert url.startswith("http://127.0.0.1:")
        assert "Your games" in fetch(url)
        assert json.loads(fetch(f"{url}-/rules/ferry/capsize.json"))["title"] == "Capsize"
        process.send_signal(stop)
        assert process.stdout.read() == "returned\n"
        assert process.wait(30) == 0


@pytest.mark.parametrize("name", ["_internal.db", "_memory.db", "-.db", "50%25 #1 é.x.db", "rules"])
def test_the_binder_may_have_any_name(binder, tmp_path, name):
    shutil.copy(binder, tmp_path / name)
    client = Site(datasette=site(tmp_path / name, "127.0.0.1"))
    assert "Ferry" in client.get("/").text
    assert client.get("/binder").status_code == 200
    assert client.get("/binder/entries").status_code == 200


@pytest.mark.parametrize(
    ("address", "open_"), [("127.0.0.1", True), ("::1", True), ("0.0.0.0", False)]
)
def test_sql_download_and_streaming_are_for_loopback_alone(binder, address, open_):
    # Only the settings are made here: nothing is bound.
    client = Site(datasette=site(binder, address))
    settings = client.get("/-/settings.json").json()
    assert settings["allow_download"] is settings["allow_csv_stream"] is open_
    assert client.get("/binder/entries.json?_where=1").status_code == (200 if open_ else 403)


def refusal(binder, host, port):
    with pytest.raises(RulebinderError) as refused:
        serve(binder, host=host, port=port, open_browser=False, announce=pytest.fail)
    return str(refused.value)


def test_a_busy_port_names_the_remedy(binder):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "in use. Choose another with --port" in refusal(binder, *taken.getsockname())


def test_an_impossible_port_or_host_names_the_remedy(binder):
    assert "--port" in refusal(binder, "127.0.0.1", 70000)
    # An empty label is refused before any name server is asked.
    assert "--host 127.0.0.1" in refusal(binder, "a..b", 0)
