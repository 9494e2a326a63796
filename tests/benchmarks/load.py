"""A search's time while six clients ask for another address, against its time when alone."""

import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection
from itertools import cycle
from statistics import median
from threading import Event
from time import perf_counter, sleep
from urllib.parse import quote, urlencode

from benchmarks.generated import Rulebook
from benchmarks.search import served
from kb import Binder

CLIENTS, SEARCHES, PINS, TABLE_ROWS = 6, 40, 200, 20_000
# In seconds. A starved search is given up on after this long.
LONGEST_TURN = 6


def run(options, folder):
    path = options.binder or _binder(options, folder)
    addresses = _addresses(path)
    titles = _column(path, "select title from entries where game = 'game' and listed")
    searches = cycle(
        f"/-/rules/search.json?{urlencode({'q': f'how does {title} work', 'game': 'game'})}"
        for title in titles[:: max(1, len(titles) // SEARCHES)]
    )
    print(f"{CLIENTS} clients on each address; wall time in ms")
    print(f"  {'':24}{'alone':>7}{'replies':>8}{'search p50':>12}{'p95':>7}{'idle p95':>10}  ratio")
    with served(path) as server:
        for name in options.part or addresses:
            _get(server, addresses[name])
            alone = _get(server, addresses[name])
            idle = _p95(_searches(server, searches))
            busy, replies = _under_load(server, addresses[name], searches)
            print(
                f"  {name:24}{alone:7.0f}{replies:8}{median(busy):12.0f}{_p95(busy):7.0f}"
                f"{idle:10.0f}{_p95(busy) / idle:7.1f}",
                flush=True,
            )


def _binder(options, folder):
    """With a hidden book, so that what is served is the players' copy."""
    path, book = folder / "binder.db", Rulebook()
    (folder / "hoard.md").write_text(book.table(round(TABLE_ROWS * options.size)), "utf-8")
    with Binder(path) as binder:
        binder.add(options.source or book.write(folder / "book"), game="game")
        binder.add(folder / "hoard.md", game="hoard")
        binder.add(Rulebook(20, seed=2).write(folder / "plot"), game="plot", gm_only=True)
    return path


def _addresses(path):
    in_game = "select ref from entries where game = 'game' order by length(text) desc"
    refs = _column(path, in_game)
    table = _column(path, "select ref from entries order by length(text) desc")[0]
    row, title = (
        _column(path, f"select {column} from entries where game = 'hoard' order by id desc")[0]
        for column in ("ref", "title")
    )
    names = _column(path, f"select title from entries where game = 'game' limit {PINS}")
    book, hoard = (
        _column(path, f"select id from books where game = '{game}'")[0].replace(":", "/")
        for game in ("game", "hoard")
    )
    catalogue = _column(
        path, "select catalogue from entries group by 1 order by count(catalogue) desc"
    )[0]
    ours = {
        "home": "",
        "game": "/game",
        "letter": "/-/index/game/S",
        "contents": f"/-/contents/{book}/0",
        "read": f"/-/read/{book}/0",
        "entry": f"/{quote(refs[0])}",
        "no entry": "/game/no-such-rule",
        "compare": f"/-/compare/{quote(refs[0])}",
        "entries": "/-/entries/game.json?limit=1000",
        "search": "/search?q=can+you+not+do+it+when+it+is+on",
        "search 200": "/search?q=can+you+not+do+it+when+it+is+on&limit=200",
        "lookup 200": f"/lookup.json?{urlencode({'name': names}, doseq=True)}",
        "screen 200": f"/-/screen?{urlencode({'pin': refs[:PINS]}, doseq=True)}",
        "check": "/-/check",
        "dice": "/-/dice?dice=100d10",
        "download": "/-/download/game/html",
        "openapi": "/-/openapi.json",
        "table": f"/{quote(table)}",
        "table json": f"/{quote(table)}.json",
        "table card": f"/-/card?id={quote(table)}",
        "table read": f"/-/read/{hoard}/0",
        "table row": f"/{quote(row)}",
        "table search": f"/search?q={quote(title)}",
        "table snippet": f"/search.json?q={quote(title)}+cost+gp",
        "table game": "/hoard",
        "catalogue": f"/-/catalogue/{quote(catalogue)}",
        "catalogue csv": f"/-/catalogue/{quote(catalogue)}.csv",
    }
    return {name: f"/-/rules{address}" for name, address in ours.items()} | {
        "datasette database": "/binder",
        "datasette table": "/binder/entries",
        "datasette search": "/binder/entries?_search=you",
        "datasette json": "/binder/passages.json?_size=max",
        "datasette csv": "/binder/entries.csv?_stream=on&game=game",
        "datasette sql": "/binder?sql=select+count(*)+from+entries+where+text+like+'%25a%25z%25'",
    }


def _under_load(server, address, searches):
    done = Event()

    def visit(_):
        replies = 0
        with closing(HTTPConnection(server.host, server.port, timeout=300)) as connection:
            while not done.is_set():
                _get(connection, address)
                replies += 1
        return replies

    with ThreadPoolExecutor(CLIENTS) as pool:
        visits = pool.map(visit, range(CLIENTS))
        try:
            times = _searches(server, searches, pause=0.02)
        finally:
            done.set()
        replies = sum(visits)
    # The server has dropped a connection that stood idle for so long.
    server.close()
    return times, replies


def _searches(server, searches, pause=0):
    times, end = [], perf_counter() + LONGEST_TURN
    while len(times) < SEARCHES and perf_counter() < end:
        sleep(pause)
        times.append(_get(server, next(searches)))
    return times


def _get(connection, address):
    start = perf_counter()
    connection.request("GET", address, headers={"Accept-Encoding": "gzip"})
    reply = connection.getresponse()
    reply.read()
    if reply.status >= 400 and "no-such" not in address:
        print(f"  {address[:60]} gave {reply.status}")
    return 1000 * (perf_counter() - start)


def _p95(times):
    return sorted(times)[len(times) * 95 // 100]


def _column(path, query):
    with closing(sqlite3.connect(path)) as conn:
        return [value for (value,) in conn.execute(query)]
