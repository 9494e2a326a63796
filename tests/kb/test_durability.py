"""Real processes that are killed, run out of disk, or meet each other at one binder."""

import json
import os
import signal
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from threading import Event

import pytest

from glossary.errors import BinderError
from kb import Binder
from kb._storage import transaction
from support.processes import DIE, LIMIT, UNPRIVILEGED, finish, start
from support.server import fetch, served

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(os.name != "posix", reason="needs signals and resource limits"),
]

# Stops once, with the binder open, just before it asks for the write lock.
STOP_BEFORE_LOCKING = """
import signal, sqlite3
plain_connect, stops = sqlite3.connect, [signal.SIGSTOP]
def trace(sql):
    if sql == "begin immediate" and stops:
        signal.raise_signal(stops.pop())
def connect(*args, **options):
    conn = plain_connect(*args, **options)
    conn.set_trace_callback(trace)
    return conn
sqlite3.connect = connect
"""


def book(write, word="amber", rules=150):
    text = "".join(f"# Rule {n}\n\n{f'Pay {n} {word} coins. ' * 20}\n\n" for n in range(rules))
    return write("long.md", text)


def files(path):
    return sorted(each.name for each in path.parent.glob(f"{path.name}*"))


@pytest.mark.parametrize("share", [0.05, 0.3, 0.6, 0.9])
@pytest.mark.parametrize("command", ["add", "remove"])
def test_a_killed_writer_leaves_the_old_state(binder, binder_path, write, exported, command, share):
    binder.add(book(write), game="Coins")
    before = exported()
    args = ("add", book(write, "jade", 300), "--game", "Coins", "--no-original")
    first = LIMIT.format(int(binder_path.stat().st_size * share)) + DIE
    process = start(binder_path, *(args if command == "add" else ("remove", "long")), first=first)
    assert finish(process)[0] == -signal.SIGKILL
    assert "binder.db-journal" in files(binder_path)
    assert exported() == before
    binder.remove("long")
    assert files(binder_path) == ["binder.db"]


def test_a_killed_first_add_can_be_repeated(binder, write):
    source = book(write)
    killed = start(binder.path, "add", source, "--no-original", first=LIMIT.format(50_000) + DIE)
    assert finish(killed)[0] == -9
    assert binder.path.stat().st_size
    binder.add(source)
    assert binder.search("amber")
    assert files(binder.path) == ["binder.db"]


def test_an_add_that_is_killed_while_copying_names_no_half_original(binder, binder_path, write):
    before, folder = binder_path.read_bytes(), binder_path.with_suffix(".originals")
    whole = set(folder.iterdir())
    assert finish(start(binder_path, "add", book(write), first=LIMIT.format(9000) + DIE))[0] == -9
    assert [path.name[:6] for path in set(folder.iterdir()) - whole] == [".part-"]
    assert binder_path.read_bytes() == before


@pytest.mark.parametrize("limit", [100, 50_000])
def test_a_first_add_on_a_full_disk_leaves_nothing(binder, write, limit):
    status, errors = finish(start(binder.path, "add", book(write), first=LIMIT.format(limit)))
    assert (status, files(binder.path)) == (1, [])
    assert "space" in errors


def test_a_full_disk_is_explained_and_changes_nothing(binder_path, write):
    before = binder_path.read_bytes()
    status, errors = finish(start(binder_path, "add", book(write), first=LIMIT.format(len(before))))
    assert (status, "space" in errors, "Traceback" in errors) == (1, True, False)
    assert (binder_path.read_bytes(), files(binder_path)) == (before, ["binder.db"])


def test_a_server_outlives_a_killed_add_and_shows_whole_later_ones(binder, binder_path, write):
    binder.add(book(write), game="Coins")
    done = Event()

    def watch(url):
        seen = set()
        while not done.is_set():
            page = fetch(url)
            seen.add(("amber" in page, "jade" in page))
        return seen

    with served(binder_path) as (_, url), ThreadPoolExecutor() as pool:
        site = f"{url.rstrip('/')}/-/rules"
        pages = ("coins/rule-7", "-/download/coins/json")
        watchers = [pool.submit(watch, f"{site}/{page}") for page in pages]
        try:
            args = ("add", book(write, "jade", 300), "--game", "Coins")
            first = LIMIT.format(binder_path.stat().st_size) + DIE
            assert finish(start(binder_path, *args, first=first))[0] == -signal.SIGKILL
            assert "Pay 7 amber" in fetch(f"{site}/coins/rule-7")
            assert finish(start(binder_path, *args))[0] == 0
            assert "Pay 7 jade" in fetch(f"{site}/coins/rule-7")
        finally:
            done.set()
        assert watchers[0].result()
        assert watchers[1].result()
        assert watchers[1].result() <= {(True, False), (False, True)}
        assert files(binder_path) == ["binder.db"]


def test_a_stalled_export_holds_up_no_add(binder, binder_path, write):
    binder.add(book(write, rules=400), game="Coins")
    with start(binder_path, "export") as export:
        opening = export.stdout.read(1)
        binder.remove("long")
        assert export.poll() is None
        assert len(json.loads(opening + export.stdout.read())["entries"]) > 400


def test_writers_that_all_make_the_binder_all_succeed(binder, write):
    source = book(write)
    writers = [start(binder.path, "add", source, "--game", game) for game in "abc"]
    assert [finish(writer)[0] for writer in writers] == [0, 0, 0]
    assert sorted(game["id"] for game in binder.games()) == ["a", "b", "c"]


def test_a_writer_that_waits_too_long_is_told_to_retry(binder_path):
    with transaction.writing(binder_path):
        first = "import kb._storage.connection as c; c._BUSY_SECONDS = 0.1\n"
        status, errors = finish(start(binder_path, "remove", "sea", first=first))
    assert (status, "Try again" in errors) == (1, True)


def test_a_failed_first_add_does_not_take_another_writers_book_with_it(binder, write):
    with pytest.raises(BinderError, match="refused"), transaction.writing(binder.path) as db:
        # The other writer gets in after the lock is released and before the file is cleared away.
        db.conn.rollback()
        assert finish(start(binder.path, "add", book(write)))[0] == 0
        raise BinderError("refused")
    assert binder.search("amber")


def test_a_writer_that_waited_for_a_failed_first_add_is_told_to_retry(binder, write):
    source = book(write)
    with pytest.raises(BinderError, match="refused"), transaction.writing(binder.path):
        second = start(binder.path, "add", source, first=STOP_BEFORE_LOCKING)
        assert os.WIFSTOPPED(os.waitpid(second.pid, os.WUNTRACED)[1])
        raise BinderError("refused")
    second.send_signal(signal.SIGCONT)
    status, errors = finish(second)
    assert (status, files(binder.path)) == (1, [])
    assert "was removed by another program. Try again." in errors
    binder.add(source)
    assert binder.search("amber")


def test_a_read_only_binder_is_read_and_refuses_writes(binder_path):
    binder_path.chmod(0o444)
    status, errors = finish(start(binder_path, "remove", "sea", first=UNPRIVILEGED))
    assert (status, "read-only" in errors) == (1, True)
    with start(binder_path, "serve", "--port", 0, first=UNPRIVILEGED) as server:
        try:
            url = next(word for word in server.stdout.readline().split() if "http://" in word)
            assert "Wind tears" in fetch(f"{url.rstrip('/')}/-/rules/tides/squall")
        finally:
            server.terminate()


@pytest.mark.parametrize(
    "change",
    [
        "create trigger t after delete on games begin delete from notes; end",
        "drop table notes; create view notes as select 1",
    ],
)
def test_triggers_and_views_are_not_run(binder_path, change):
    with closing(sqlite3.connect(binder_path)) as conn:
        conn.executescript(change)
    with Binder(binder_path) as binder, pytest.raises(BinderError, match="damaged"):
        binder.remove("sea")
