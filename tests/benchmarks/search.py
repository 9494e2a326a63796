"""Search without vectors: in process against Whoosh, over HTTP and from cold against Datasette."""

import json
import re
import shutil
import statistics
import subprocess
import sys
import sysconfig
import time
from contextlib import ExitStack, closing, contextmanager
from http.client import HTTPConnection
from subprocess import PIPE
from urllib.parse import urlencode

from benchmarks.commits import ROOT, checked_out, environment_for
from benchmarks.generated import Rulebook
from benchmarks.peers import whoosh_index, whoosh_ranker
from kb import Binder, _search
from kb._storage.connection import connect, reading

LIMIT, ROUNDS, COLD_STARTS = 10, 3, 12
_SEARCHER = f"""
import sys
from kb import Binder
binder = Binder(sys.argv[1])
binder.add(sys.argv[2], game="Benchmark")
for line in sys.stdin:
    print(len(binder.search(line.strip(), limit={LIMIT})))
"""


def run(options, folder):
    source, queries = _book_and_queries(options, folder)
    path = folder / "binder.db"
    with Binder(path) as binder:
        binder.add(source, game="Benchmark")
        entries = binder.games()[0]["entries"]
    print(f"{source.name}: {entries:,} entries, {len(queries)} queries, top {LIMIT}; wall time")
    print(f"{'':26}{'p50 ms':>9}{'p95 ms':>9}{'answered':>10}")
    _in_process(path, queries, folder)
    _against_commit(options.base, source, queries, folder)
    _over_http(path, queries)
    _from_cold(path, queries)


def _book_and_queries(options, folder):
    if bool(options.source) != bool(options.queries):
        raise SystemExit("The search benchmark needs both --source and --queries, or neither.")
    if not options.source:
        book = Rulebook()
        return book.write(folder / "generated"), [query["q"] for query in book.queries()]
    lines = [line for file in options.queries for line in file.read_text("utf-8").splitlines()]
    return options.source, [json.loads(line)["q"] for line in lines if line.strip()]


def _in_process(path, queries, folder):
    with closing(connect(path)) as conn, whoosh_index(conn, folder / "peer").searcher() as searcher:
        whoosh = whoosh_ranker(searcher)

        def ours(query):
            with reading(conn):
                return _search.ranked(conn, query, None, LIMIT)

        sides = {"Rulebinder": ours, "Whoosh's index": lambda query: whoosh(query, LIMIT)}
        _compare("In process, without snippets", sides, queries, ROUNDS)


def _against_commit(commit, source, queries, folder):
    """Each side is a process that answers a query for each line that it reads."""
    trees = {"Rulebinder": ROOT, commit: checked_out(commit, folder / "base")}
    with ExitStack() as running:

        def started(name, tree):
            command = [sys.executable, "-P", "-u", "-c", _SEARCHER, folder / f"{name}.db", source]
            options = {"env": environment_for(tree, folder / "bytecode"), "text": True}
            process = running.enter_context(
                subprocess.Popen(command, stdin=PIPE, stdout=PIPE, **options)
            )

            def search(query):
                print(query, file=process.stdin, flush=True)
                return int(process.stdout.readline())

            return search

        sides = {name: started(name, tree) for name, tree in trees.items()}
        _compare("Binder.search, each query's first time", sides, queries, rounds=1)
        _compare("Binder.search, again", sides, queries, ROUNDS)


def _over_http(path, queries):
    with served(path) as server:

        def get(route, key, **parameters):
            server.request("GET", f"{route}?{urlencode(parameters)}")
            reply = server.getresponse()
            body = reply.read()
            if reply.status != 200:
                raise SystemExit(f"{route} {parameters} gave {reply.status}: {body[:200]}")
            return json.loads(body)[key]

        def table(query):
            return get("/binder/entries.json", "rows", _search=query, _size=LIMIT)

        sides = {
            "search.json": lambda query: get("/-/rules/search.json", "hits", q=query, limit=LIMIT),
            "Datasette's table search": table,
        }
        _compare("Over HTTP, from one server", sides, queries, ROUNDS)


@contextmanager
def served(path):
    command = [_program("rulebinder"), "serve", "--port", "0", "--db", path]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            address = re.search(r"http://([\d.]+):(\d+)", process.stdout.readline())
            if not address:
                raise SystemExit("rulebinder serve did not start.")
            with closing(HTTPConnection(address[1], int(address[2]), timeout=60)) as server:
                yield server
        finally:
            process.terminate()


def _from_cold(path, queries):
    def output(program, *arguments):
        done = subprocess.run([_program(program), *arguments], capture_output=True, text=True)
        if done.returncode not in (0, 1) or "Traceback" in done.stderr:
            raise SystemExit(f"{program} failed: {done.stderr}")
        return done.returncode == 0

    sides = {
        "rulebinder search": lambda query: output(
            "rulebinder", "search", "--db", path, "--", query
        ),
        "datasette --version": lambda query: output("datasette", "--version"),
    }
    number = min(COLD_STARTS, len(queries))
    spread = [queries[each * len(queries) // number] for each in range(number)]
    _compare("From a cold start", sides, spread, rounds=1)


def _program(name):
    return shutil.which(name, path=sysconfig.get_path("scripts")) or name


def _compare(title, sides, queries, rounds):
    """Ours first, then the peer. Taking turns spreads any other load on the machine over both."""
    times = {name: [] for name in sides}
    answered = dict.fromkeys(sides, 0)
    for search in sides.values():
        search(queries[0])
    for query in queries * rounds:
        for name, search in sides.items():
            start = time.perf_counter()
            found = search(query)
            times[name].append(1000 * (time.perf_counter() - start))
            answered[name] += bool(found)
    print(title)
    figures = {name: _percentiles(each) for name, each in times.items()}
    for name, (p50, p95) in figures.items():
        print(f"  {name:24}{p50:9.2f}{p95:9.2f}{answered[name] / len(times[name]):10.0%}")
    p50, p95 = (peer / ours for ours, peer in zip(*figures.values(), strict=True))
    print(f"  {'times as fast':24}{p50:9.1f}{p95:9.1f}")


def _percentiles(times):
    return statistics.median(times), sorted(times)[len(times) * 95 // 100]
