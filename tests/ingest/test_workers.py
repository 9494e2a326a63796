import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from ingest.workers import Pool, WorkerLostError


def test_a_worker_is_another_process_and_serves_the_next_job_too():
    with Pool(30) as pool:
        first = pool.run("os:getpid")
    with Pool(30) as pool:
        assert pool.run("os:getpid") == first != os.getpid()


def test_an_error_reaches_the_caller_and_printing_does_no_harm():
    with Pool(30) as pool:
        with pytest.raises(ValueError, match="oar"):
            pool.run("builtins:int", "oar")
        assert pool.run("os:write", 1, b"noise") == 5


def test_a_crash_costs_one_call():
    with Pool(30) as pool:
        with pytest.raises(WorkerLostError):
            pool.run("os:_exit", 1)
        assert pool.run("builtins:abs", -2) == 2


def test_a_hang_costs_one_call():
    with Pool(1) as pool:
        results = list(pool.map("time:sleep", [(0,), (600,), (0,)], 1))
    assert [type(each) for each in results] == [type(None), WorkerLostError, type(None)]


def test_threads_get_their_own_results_in_order():
    def job(start):
        with Pool(30) as pool:
            return list(pool.map("builtins:abs", [(-n,) for n in range(start, start + 9)], 2))

    with ThreadPoolExecutor(2) as threads:
        assert list(threads.map(job, (0, 9))) == [list(range(9)), list(range(9, 18))]


@pytest.mark.skipif(sys.platform == "win32", reason="Needs a named pipe and signals.")
@pytest.mark.parametrize("signal", [2, 9], ids=["interrupted", "killed"])
def test_a_busy_worker_ends_with_a_script_that_has_no_main_guard(tmp_path, signal):
    os.mkfifo(pipe := tmp_path / "pipe")
    (script := tmp_path / "script.py").write_text(
        "import os, signal\nfrom ingest.workers import Pool\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "with Pool(600) as pool:\n"
        f"    pool.run('os:open', {str(pipe)!r}, os.O_WRONLY)\n"
        "    calls = pool.map('time:sleep', [(600,)], 1)\n"
        "    print(flush=True)\n    list(calls)\n"
    )
    with (
        subprocess.Popen([sys.executable, script], stdout=subprocess.PIPE) as caller,
        pipe.open("rb") as held_by_worker,
    ):
        caller.stdout.readline()
        caller.send_signal(signal)
        assert held_by_worker.read() == b""
