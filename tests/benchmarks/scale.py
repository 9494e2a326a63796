"""Time and peak memory as books, binders and audiences grow. Each job has a fresh process."""

import re
import resource
import sqlite3
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection, HTTPException
from multiprocessing import get_context
from random import Random
from statistics import median
from time import perf_counter
from urllib.parse import quote

from benchmarks.generated import Rulebook
from benchmarks.peers import whoosh_index
from kb import Binder

GAMES = 20
CLIENTS = 16


def run(options, folder):
    parts = {"add": _against_whoosh, "growth": _growth, "many": _many_games, "clients": _clients}
    if unknown := set(options.part or ()) - set(parts):
        sys.exit(f"There is no part {', '.join(unknown)}. Choose from: {', '.join(parts)}.")
    for name in options.part or parts:
        (folder / name).mkdir()
        parts[name](options, folder / name)


def _against_whoosh(options, folder):
    source = options.source or _book(options, 1000).write(folder / "book")
    ours = min(_fresh(_add, folder / f"{turn}.db", source) for turn in range(3))
    theirs = min(_fresh(_whoosh, folder / "0.db", folder / f"w{turn}") for turn in range(3))
    _show(f"add, {_count(folder / '0.db')} entries", ours)
    _show("Whoosh, indexing only", theirs, f"add takes {ours[0] / theirs[0]:.2f} times as long")


def _growth(options, folder):
    times = []
    for sections in (1000, 10_000):
        source, path = _book(options, sections).write(folder / str(sections)), folder / "game.db"
        size = sum(file.stat().st_size for file in source.iterdir())
        figures = _fresh(_add, path, source)
        times.append(figures[0])
        _show(f"one game, {size / 1e6:.1f} MB, {_count(path)} entries", figures)
        path.unlink()
    print(f"  ten times the text takes {times[1] / times[0]:.1f} times as long")


def _many_games(options, folder):
    path, alone, builds = folder / "many.db", folder / "alone.db", []
    for number in range(GAMES):
        book = _book(options, 1800, seed=number)
        source = book.write(folder / f"book{number}")
        builds.append(_fresh(_add, path, source, f"g{number}"))
    total = sum(seconds for seconds, _ in builds), max(peak for _, peak in builds)
    _show(f"{GAMES} games, {_count(path)} entries", total, f"{path.stat().st_size / 1e6:.0f} MB")
    _show("JSON export", _fresh(_export, path, folder / "export.json"))
    game, queries = f"g{GAMES - 1}", [query["q"] for query in book.queries()]
    _fresh(_add, alone, source, game)
    among, single = (_fresh(_search, each, game, queries) for each in (path, alone))
    _show(f"{len(queries)} searches, one game alone", single)
    _show("the same among the others", among, f"{among[0] / single[0]:.2f} times as long")
    small = Rulebook(20, seed=99).write(folder / "small")
    for label, target in (("a small book in one game", game), ("a small new game", "new")):
        before = set(_rows(path, "select id, digest from games"))
        figures = _fresh(_add, path, small, target)
        redone = {name for name, _ in before - set(_rows(path, "select id, digest from games"))}
        _show(label, figures, f"other games redone: {len(redone - {target})}")


def _clients(options, folder):
    book, path, seconds = _book(options, 1000), folder / "served.db", 30 * options.size
    _fresh(_add, path, book.write(folder / "book"))
    pages = [f"/-/rules/{quote(ref)}" for (ref,) in _rows(path, "select ref from entries")]
    searches = [f"/-/rules/search?q={quote(query['q'])}" for query in book.queries()]
    command = [sys.executable, "-c", "from kb._cli import main; main()", "serve", "--port", "0"]
    with subprocess.Popen([*command, "--db", path], stdout=subprocess.PIPE, text=True) as server:
        try:
            port = int(re.search(r"http://\S+:(\d+)", server.stdout.readline())[1])
            end = perf_counter() + seconds
            with ThreadPoolExecutor(CLIENTS) as pool:
                visits = pool.map(lambda n: _visit(port, (pages, searches), end, n), range(CLIENTS))
                replies = [reply for visit in visits for reply in visit]
            peak = peak_megabytes(server.pid)
        finally:
            server.terminate()
    errors = sum(not is_good for _, is_good in replies)
    waited = median(wait for wait, _ in replies) * 1000
    note = f"{len(replies)} requests, median {waited:.0f} ms, {errors} errors"
    _show(f"{CLIENTS} clients", (seconds, peak), note)


def _visit(port, kinds, end, seed):
    random, replies = Random(seed), []
    with closing(HTTPConnection("127.0.0.1", port, timeout=30)) as connection:
        while (start := perf_counter()) < end:
            try:
                connection.request("GET", random.choice(random.choice(kinds)))
                reply = connection.getresponse()
                reply.read()
                is_good = reply.status < 400
            except (OSError, HTTPException):
                connection.close()
                is_good = False
            replies.append((perf_counter() - start, is_good))
    return replies


def _add(path, source, game="game"):
    with Binder(path) as binder:
        binder.add(source, game=game)


def _whoosh(path, folder):
    with closing(sqlite3.connect(path)) as conn:
        whoosh_index(conn, folder)


def _export(path, to):
    with Binder(path) as binder:
        binder.export(to)


def _search(path, game, queries):
    with Binder(path) as binder:
        for query in queries:
            binder.search(query, game=game)


def _fresh(job, *args):
    """Seconds and peak megabytes."""
    return in_fresh_process(_measured, job, *args)


def in_fresh_process(job, *args):
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(job, *args).result()


def _measured(job, *args):
    # These are otherwise imported late, inside the timed part.
    for module in (
        "ingest.pipeline",
        "ingest.readers.markdown",
        "kb._books.add_remove",
        "kb._exports",
    ):
        __import__(module)
    for module in ("whoosh.writing", "whoosh.codec.whoosh3"):
        __import__(module)
    start = perf_counter()
    job(*args)
    return perf_counter() - start, peak_megabytes("self")


def peak_megabytes(process):
    # On Linux, getrusage would count the parent's memory too.
    if sys.platform == "linux":
        with open(f"/proc/{process}/status") as status:
            return int(re.search(r"VmHWM:\s*(\d+)", status.read())[1]) / 1024
    own = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
    return own if process == "self" else float("nan")


def _book(options, sections, seed=1):
    return Rulebook(max(20, round(sections * options.size)), seed)


def _rows(path, query):
    with closing(sqlite3.connect(path)) as conn:
        return conn.execute(query).fetchall()


def _count(path):
    return f"{_rows(path, 'select count(*) from entries')[0][0]:,}"


def _show(label, figures, note=""):
    print(f"  {label:42} {figures[0]:7.2f} s {figures[1]:5.0f} MB  {note}".rstrip(), flush=True)
