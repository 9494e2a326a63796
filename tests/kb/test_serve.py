"""`serve`: a real server on loopback, and its refusals. Nothing here binds to a network."""

import json
import re
import shutil
import signal
import socket
import sqlite3
import subprocess
import sys
from contextlib import closing, contextmanager

import pytest
import segno

from glossary.errors import RulebinderError
from kb import Binder
from kb._cli.addresses import announce
from kb._model.selection import Selection
from kb._server import network
from kb._server.app import site
from support.server import fetch, served
from support.site import Site, ask, build_binder, hrefs

RULES = """
    # Camp

    ## Snare

    A loop of wire hidden in the grass catches a leg. Beware the Grue.

    ## Rest

    Sleep for eight hours.
    """
ADVENTURE = """
    # Zorblax Vault

    ## Snare

    A loop of wire hidden in the grass catches a leg.

    ## Grue

    Zorblax keeps it hungry, and it never takes a Rest.

    # Zorblax Tower

    ## Snare

    This drum rattles when anybody climbs upstairs.
    """


@pytest.fixture(scope="module")
def binder(tmp_path_factory):
    return build_binder(tmp_path_factory.mktemp("serve"))


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such signals")
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
@pytest.mark.slow
def test_it_serves_home_at_the_root_and_returns_when_stopped(binder, stop):
    with served(binder) as (process, url):
        assert url.startswith("http://127.0.0.1:")
        assert "Your games" in fetch(url)
        assert json.loads(fetch(f"{url}-/rules/ferry/capsize.json"))["title"] == "Capsize"
        process.send_signal(stop)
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


def refusal(host, port):
    with pytest.raises(RulebinderError) as refused:
        network.listen(host, port)
    return str(refused.value)


def test_a_busy_port_is_reported_before_any_source_is_added(run, write, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = run("serve", write("rules.md", RULES), "--port", taken.getsockname()[1])
    assert result.exit_code == 1
    assert "in use. Choose another with --port" in result.stderr
    assert not (tmp_path / "binder.db").exists()


def test_an_impossible_port_or_host_names_the_remedy():
    assert "--port" in refusal("127.0.0.1", 70000)
    # An empty label is refused before any name server is asked.
    assert "--host 127.0.0.1" in refusal("a..b", 0)


@pytest.mark.parametrize(
    ("host", "status"),
    [
        *((host, 200) for host in ("localhost:8001", "127.0.0.1", "[::1]:80", "Proxy.example")),
        *((host, 403) for host in ("a.example", "localhost.example", "127.0.0.1.example:80")),
    ],
)
def test_loopback_answers_only_to_its_own_names(binder, host, status):
    client = Site(datasette=site(binder, "127.0.0.1", host_names=["proxy.example"]))
    for path in ("/", "/binder/entries.json"):
        assert ask(client, path, host=host).status_code == status


def crawl(client, *more):
    """Every page that links lead to, without the endless sorts and facets of the tables."""
    tables = [table["name"] for table in client.get("/binder.json").json()["tables"]]
    waiting = ["/", *more, *(f"/binder/{table}.json?_size=max" for table in tables)]
    pages = {}
    while waiting:
        if (path := waiting.pop()) not in pages:
            pages[path] = client.get(path).text
            links = {link.partition("#")[0] for link in hrefs(pages[path])}
            waiting += (link for link in links if link.startswith("/-/rules"))
    return pages


@pytest.mark.parametrize("trusted", [False, True])
def test_a_network_sees_file_paths_only_when_trusted(campaign, trusted):
    binder = campaign.path
    client = Site(datasette=site(binder, "0.0.0.0", trust_network=trusted))
    about = ["/-/databases", "/-/databases.json", "/-/threads", "/binder/books.csv", "/binder.db"]
    pages = crawl(client, *about)
    telling = {path for path, text in pages.items() if binder.parent.name in text}
    assert telling >= {"/-/databases", "/-/databases.json"} if trusted else not telling
    assert "caves:rules" in pages["/binder/books.csv"]
    assert (client.get("/binder/entries.json?_where=1").status_code == 200) is trusted


def test_a_network_is_not_told_what_went_wrong(binder, tmp_path):
    path = shutil.copy(binder, tmp_path / "binder.db")
    datasette = site(path, "0.0.0.0")
    client = Site(datasette=datasette)
    datasette.get_database("binder").path = str(tmp_path / "gone.db")
    reply = client.get("/binder")
    assert reply.status_code == 500
    assert "gone.db" not in reply.text


def test_players_get_the_likeliest_address_and_its_qr_code(monkeypatch, capsys):
    found = [("lo", "127.0.0.1"), ("docker0", "172.17.0.1"), ("x", "10.0.0.9")]
    monkeypatch.setattr(network, "interfaces", lambda: [*found, ("y", "192.168.1.7")])
    announce("0.0.0.0", 8001, "SIGN-IN-LINK")
    printed = capsys.readouterr().out
    hosts = re.findall(r"http://(.*?):8001/", printed)
    assert hosts == ["127.0.0.1", "192.168.1.7", "10.0.0.9"]
    lines = [line for line in printed.splitlines() if line.startswith(("█", "▀"))]
    dark = [[cell not in light for cell in line] for line in lines for light in ("█▀", "█▄")]
    code = segno.make_qr("http://192.168.1.7:8001/").matrix_iter(border=4)
    assert dark[:-1] == [list(map(bool, row)) for row in code]


def test_the_interface_with_the_gateway_comes_first():
    found = [("a", "192.168.56.1"), ("b", "10.0.0.9"), ("c", "169.254.3.3")]
    assert network.reachable(found, {"b"}) == ["10.0.0.9", "192.168.56.1"]
    assert "127.0.0.1" in dict(network.interfaces()).values() or sys.platform == "win32"


@pytest.fixture
def campaign(tmp_path, write):
    with Binder(tmp_path / "campaign.db") as binder:
        # First, so that the entry which both books have is named after its place in this one.
        binder.add(write("zorblax.md", ADVENTURE), game="Caves")
        binder.add(write("rules.md", RULES), game="Caves")
        binder.add(write("other.md", "# Moons\n\nZorblax has two."), game="Zorblax Moons")
        yield binder


@contextmanager
def live_subset(path, books, game):
    selection = Selection([f"caves:{book}" for book in books], game and game.lower())
    with closing(site(path, "127.0.0.1", selection=selection).get_database("binder")) as served:
        yield served


def subset_site(subset):
    return Site(datasette=subset.ds)


def test_players_find_nothing_of_the_other_books(campaign):
    searches = [f"/-/rules/search.json?q={word}" for word in ("grue", "zorblex", "snare", "drum")]
    whole = crawl(Site(datasette=site(campaign.path, "127.0.0.1")), *searches)
    assert any("zorblax" in path and "snare" in path for path in whole)
    with live_subset(campaign.path, ["rules"], None) as subset:
        pages = crawl(subset_site(subset), *searches, "/-/rules/chess", "/-/rules/caves/gru")
        stored = subset.file.read_bytes().lower()
    assert "loop of wire" in pages["/-/rules/caves/snare"]
    for secret in ("zorblax", "hungry", "rattles", "caves/grue"):
        assert [path for path, text in pages.items() if secret in text.lower()] == []
        assert secret.encode() not in stored
    assert not subset.file.exists()


@pytest.mark.parametrize(("books", "game", "extra"), [(["rules"], None, 404), ([], "Caves", 200)])
def test_an_subset_follows_the_binder(campaign, write, books, game, extra):
    with live_subset(campaign.path, books, game) as subset:
        client = subset_site(subset)
        campaign.add(write("rules.md", RULES.replace("eight", "nine")), game="Caves")
        campaign.add(write("extra.md", "# Torch\n\nIt burns."), game="Caves")
        assert "nine hours" in client.get("/-/rules/caves/rest").text
        assert client.get("/-/rules/caves/torch").status_code == extra
        assert client.get("/-/rules/zorblax-moons").status_code == 404
        campaign.remove("caves:rules")
        assert client.get("/-/rules/caves/rest").status_code == 404


def test_an_subset_keeps_the_vectors_of_its_own_text_alone(campaign):
    from kb._search.embeddings.chunks import chunks
    from kb._storage.vectors import chunk_key

    with closing(sqlite3.connect(campaign.path)) as conn, conn:
        conn.execute("insert into meanings values ('caves', 'absent', 'A model', 'state')")
        entries = conn.execute("select id, title, path, text from entries where game = 'caves'")
        for entry, title, path, text in entries.fetchall():
            for chunk in chunks(title, json.loads(path), text):
                row = [entry, chunk_key(chunk), title.encode()]
                conn.execute("insert into vectors values (null, 'caves', ?, ?, ?)", row)
    with (
        live_subset(campaign.path, ["rules"], None) as subset,
        closing(sqlite3.connect(subset.file)) as conn,
    ):
        query = "select vector, title from vectors left join entries e on e.id = entry"
        kept = dict(conn.execute(query))
    assert kept[b"Rest"] == "Rest"
    assert b"Grue" not in kept


@pytest.mark.slow
def test_the_command_serves_chosen_books_of_a_read_only_binder(campaign, run):
    refused = run("serve", "--db", campaign.path, "--port", 0, "--book", "atlas")
    assert "There is no book 'atlas'" in refused.stderr
    campaign.path.chmod(0o444)
    with served(campaign.path, "--book", "rules") as (_, url):
        games = json.loads(fetch(f"{url}-/rules.json"))["games"]
    assert [book["id"] for game in games for book in game["books"]] == ["caves:rules"]


KILLED_WRITER = """
import os, sqlite3, sys
conn = sqlite3.connect(sys.argv[1])
conn.execute("pragma cache_size = 1")
conn.execute("update entries set title = 'Torn', text = hex(zeroblob(20000))")
os._exit(1)
"""


@pytest.mark.parametrize("when", ["before", "during"])
@pytest.mark.parametrize("page", ["/-/rules/ferry/capsize.json", "/binder/entries.json"])
@pytest.mark.slow
def test_any_datasette_recovers_from_a_killed_writer(binder, tmp_path, when, page):
    path = shutil.copy(binder, tmp_path / "binder.db")
    client = Site([path]) if when == "during" else None
    subprocess.run([sys.executable, "-c", KILLED_WRITER, path], check=False)
    with (
        closing(sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True)) as reader,
        pytest.raises(sqlite3.OperationalError),
    ):
        reader.execute("select * from games")
    reply = (client or Site([path])).get(page)
    assert (reply.status_code, "Capsize" in reply.text, "Torn" in reply.text) == (200, True, False)
