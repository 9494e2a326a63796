import os
import signal
import sqlite3
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from benchmarks.generated import Rulebook
from ingest import forks
from ingest.forks import aside, shared_out
from kb import Binder

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Only Linux makes copies.")
BERTHS = ("Ash", "Birch", "Hazel", "Larch", "Willow")
LARGE = forks.WORTH_A_COPY.start


@pytest.fixture(autouse=True)
def three_cores(monkeypatch):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: {0, 1, 2})
    # Those that earlier tests have left waiting.
    monkeypatch.setattr(
        forks, "harmless_threads", set(threading.enumerate()) - {threading.main_thread()}
    )


def where_it_runs(size=LARGE):
    with aside(os.getpid, size) as result:
        return result()


def test_only_work_of_some_size_goes_to_a_copy():
    assert where_it_runs() != os.getpid()
    assert where_it_runs(LARGE - 1) == os.getpid()


def test_no_copy_is_made_among_threads_or_on_one_core(monkeypatch):
    with ThreadPoolExecutor(1) as threads:
        assert threads.submit(where_it_runs).result() == where_it_runs() == os.getpid()
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: {0})
    assert where_it_runs() == os.getpid()


def test_shared_objects_come_back_as_themselves():
    oar, sail = ["oar"], ["sail"]
    with aside(lambda: (oar, sail), LARGE, [oar]) as result:
        first, second = result()
    assert first is oar
    assert second == sail and second is not sail


def test_an_error_reaches_the_caller():
    with aside(lambda: int("oar"), LARGE) as result, pytest.raises(ValueError, match="oar"):
        result()


def test_the_caller_does_the_work_of_a_copy_that_is_killed():
    caller = os.getpid()

    def work():
        return "done" if os.getpid() == caller else os.kill(os.getpid(), signal.SIGKILL)

    with aside(work, LARGE) as result:
        assert result() == "done"


def test_a_copy_does_not_outlive_a_caller_that_gives_up(monkeypatch):
    made, fork = [], os.fork
    monkeypatch.setattr(os, "fork", lambda: made.append(fork()) or made[-1])
    with pytest.raises(KeyboardInterrupt), aside(lambda: time.sleep(600), LARGE):
        raise KeyboardInterrupt
    with pytest.raises(ChildProcessError):
        os.waitpid(made[0], os.WNOHANG)


def test_items_are_shared_out_by_size():
    sizes = {"a": LARGE, "b": 2 * LARGE, "c": LARGE, "d": 2 * LARGE}
    results = shared_out(lambda item: (item.upper(), os.getpid()), sizes, lambda done: None)
    assert {item: text for item, (text, _) in results.items()} == {n: n.upper() for n in sizes}
    assert results["a"][1] == results["c"][1]
    assert len({process for _, process in results.values()}) == 3


def test_a_binder_is_the_same_with_copies_and_without(tmp_path, monkeypatch):
    book = Rulebook(60).write(tmp_path / "book")
    (book / "empty.md").write_text("")
    boats = (f"## Boat {n}\n\n**Oars:** {len(n)}\n\n**Berth:** {n}\n\n" for n in BERTHS)
    (book / "boats.md").write_text("# Boats\n\n" + "".join(boats))
    (book / "oars.md").write_text("# Oars\n\nThis is called a Long Pull. Make a Long Pull now.\n")

    def added(name, sizes):
        monkeypatch.setattr(forks, "WORTH_A_COPY", sizes)
        with Binder(tmp_path / name) as binder:
            report = binder.add(book)
        with closing(sqlite3.connect(tmp_path / name)) as conn:
            tables = conn.execute("select name from sqlite_master where type = 'table'").fetchall()
            rows = {name: conn.execute(f"select * from {name}").fetchall() for (name,) in tables}
        del rows["games"]  # Its digest is random.
        return report, rows

    report, rows = added("alone.db", range(0))
    assert rows["fields"] and rows["catalogues"] and rows["links"] and rows["aliases"]
    assert added("shared.db", range(sys.maxsize)) == (report, rows)
