"""Worker processes that run a named function, so that a crash or a hang costs only that call.

They are plain subprocesses. `multiprocessing` would either fork, which is unsafe among threads, or
run the caller's main module again. Calls and results are pickled over the standard streams.
"""

import atexit
import faulthandler
import os
import pickle
import pkgutil
import signal
import subprocess
import sys
import threading
from collections import defaultdict
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from queue import SimpleQueue
from typing import IO, Any, Self, cast

# Beyond this many, the caller cannot take in results as fast as they come.
MAX_WORKERS = min(os.cpu_count() or 1, 8)


class WorkerLostError(Exception):
    """The worker crashed, or ran out of time."""


class _Worker:
    def __init__(self) -> None:
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
            # Ctrl-C and Ctrl-Z are for the caller alone.
            start_new_session=True,
        )
        self._calls = cast(IO[bytes], self.process.stdin)
        self._results = cast(IO[bytes], self.process.stdout)

    def call(self, function: str, arguments: tuple[Any, ...], seconds: float) -> Any:
        try:
            _send((function, arguments, seconds), self._calls)
            result, error = pickle.load(self._results)
        except (EOFError, OSError, pickle.UnpicklingError) as cause:
            self.stop()
            raise WorkerLostError(function) from cause
        if error:
            raise error
        return result

    def stop(self) -> None:
        self.process.kill()
        self.process.wait()
        self._results.close()
        with suppress(OSError):
            self._calls.close()


_lock = threading.Lock()
# By the id of the process that started them, so that a fork does not use its parent's.
_idle: dict[int, list[_Worker]] = defaultdict(list)


@atexit.register
def _stop_idle() -> None:
    for worker in _idle.pop(os.getpid(), []):
        worker.stop()


class Pool:
    """Workers for one job. They start as they are needed, and wait for the next job afterwards.

    A function is named as `package.module:function`, and has `seconds` for each call. `tidy` names
    one that each worker runs at the end, to let go of what it holds.
    """

    def __init__(self, seconds: float, tidy: str = "") -> None:
        self._seconds, self._tidy = seconds, tidy
        self._free: list[_Worker] = []
        self._busy: set[_Worker] = set()
        self._threads: list[ThreadPoolExecutor] = []
        self._closed = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with _lock:
            self._closed = True
            for worker in self._busy:
                worker.process.kill()
        for threads in self._threads:
            threads.shutdown(cancel_futures=True)
        for worker in self._busy:
            worker.stop()
        for worker in self._free:
            with suppress(WorkerLostError):
                if self._tidy:
                    worker.call(self._tidy, (), self._seconds)
                with _lock:
                    if len(idle := _idle[os.getpid()]) < MAX_WORKERS:
                        idle.append(worker)
                        continue
                worker.stop()

    def run(self, function: str, *arguments: Any) -> Any:
        """What the function returns or raises, or else `WorkerLostError`."""
        worker = self._take()
        try:
            result = worker.call(function, arguments, self._seconds)
        except Exception:
            # After Ctrl-C it is still at work, so it stays busy, and is stopped with the pool.
            self._release(worker)
            raise
        self._release(worker)
        return result

    def map(self, function: str, calls: Iterable[tuple[Any, ...]], workers: int) -> Iterator[Any]:
        """Each call's result in order, with a `WorkerLostError` in place of any that is lost."""

        def attempt(arguments: tuple[Any, ...]) -> Any:
            try:
                return self.run(function, *arguments)
            except WorkerLostError as error:
                return error

        self._threads.append(ThreadPoolExecutor(max(1, min(workers, MAX_WORKERS))))
        return self._threads[-1].map(attempt, calls)

    def _take(self) -> _Worker:
        with _lock:
            if self._closed:
                raise WorkerLostError
            while waiting := self._free or _idle[os.getpid()]:
                if (worker := waiting.pop()).process.poll() is None:
                    break
                worker.stop()
            else:
                worker = _Worker()
            self._busy.add(worker)
            return worker

    def _release(self, worker: _Worker) -> None:
        with _lock:
            if not self._closed:
                self._busy.remove(worker)
                if worker.process.poll() is None:
                    self._free.append(worker)


def _send(message: object, stream: IO[bytes]) -> None:
    stream.write(pickle.dumps(message, pickle.HIGHEST_PROTOCOL))
    stream.flush()


def serve() -> None:
    """A worker's whole life."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    results = os.fdopen(os.dup(1), "wb")
    # What a library prints must not get among the results.
    os.dup2(2, 1)
    calls: SimpleQueue[tuple[str, tuple[Any, ...], float]] = SimpleQueue()
    threading.Thread(target=_listen, args=(calls,), daemon=True).start()
    while True:
        name, arguments, seconds = calls.get()
        try:
            function = pkgutil.resolve_name(name)
            # This timer needs no interpreter lock, so it ends even a call that is stuck in C.
            faulthandler.dump_traceback_later(seconds, exit=True)
            outcome: tuple[Any, Exception | None] = function(*arguments), None
        except Exception as error:
            outcome = None, error
        faulthandler.cancel_dump_traceback_later()
        _send(outcome, results)


def _listen(calls: SimpleQueue[Any]) -> None:
    """The pipe closes however the caller ends, and the worker ends with it."""
    try:
        with os.fdopen(os.dup(0), "rb") as stream:
            while True:
                calls.put(pickle.load(stream))
    finally:
        os._exit(0)
