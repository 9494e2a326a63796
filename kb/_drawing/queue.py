"""Giving drawings to a few workers in turn, and remembering the latest."""

import threading
from collections import OrderedDict
from collections.abc import Hashable
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

from ingest.limits import MEGABYTE
from ingest.workers import Pool, WorkerLostError
from kb._drawing.model import Cause, DrawingError, Image

# One slow page then holds up no other, and most of a laptop is left for searches.
_WORKERS = 2
# A page takes milliseconds, and a detailed map a few seconds.
_SECONDS = 20
# More than a table of players ask for at once, at six connections a browser.
_MOST_WAITING = 64
# Over a hundred pages.
_CACHE_BYTES = 32 * MEGABYTE
# About what a result takes apart from its image.
_RESULT_BYTES = 1000


class _Job(NamedTuple):
    """`version` tells a file from a damaged one that stood in its place."""

    function: str
    path: str
    version: tuple[int, ...]
    arguments: tuple[Hashable, ...]


class DrawingQueue:
    def __init__(
        self,
        seconds: float = _SECONDS,
        most_waiting: int = _MOST_WAITING,
        cache_bytes: int = _CACHE_BYTES,
    ) -> None:
        self._pool, self._threads = Pool(seconds), ThreadPoolExecutor(_WORKERS, "drawing")
        self._most_waiting, self._room = most_waiting, cache_bytes
        self._lock = threading.Lock()
        self._waiting: dict[_Job, Future[Any]] = {}
        self._done: OrderedDict[_Job, Future[Any]] = OrderedDict()

    def submit(self, function: str, original: Path, *arguments: Hashable) -> Future[Any]:
        """Runs `function(path, *arguments)` in a worker, once for all who ask the same."""
        try:
            status = original.stat()
        except OSError:
            return _failed(Cause.MISSING)
        job = _Job(function, str(original), (status.st_ino, status.st_ctime_ns), arguments)
        with self._lock:
            if job in self._done:
                self._done.move_to_end(job)
                return self._done[job]
            if job not in self._waiting:
                if len(self._waiting) >= self._most_waiting:
                    return _failed(Cause.BUSY)
                future: Future[Any] = Future()
                self._waiting[job] = future
                # It is shared, so one caller who gives up must not cancel it.
                future.set_running_or_notify_cancel()
                self._threads.submit(self._run, job, future)
            return self._waiting[job]

    def _run(self, job: _Job, future: Future[Any]) -> None:
        try:
            result = self._pool.run(job.function, job.path, *job.arguments)
        except Exception as error:
            with self._lock:
                del self._waiting[job]
            is_lost = isinstance(error, WorkerLostError)
            future.set_exception(DrawingError(Cause.TOO_SLOW) if is_lost else error)
            return
        kept: Future[Any] = Future()
        kept.set_result(result)
        with self._lock:
            del self._waiting[job]
            self._done[job] = kept
            self._room -= _size(result)
            while self._room < 0:
                self._room += _size(self._done.popitem(last=False)[1].result())
        future.set_result(result)


def _size(result: object) -> int:
    return _RESULT_BYTES + (len(result.data) if isinstance(result, Image) else 0)


def _failed(cause: Cause) -> Future[Any]:
    future: Future[Any] = Future()
    future.set_exception(DrawingError(cause))
    return future
