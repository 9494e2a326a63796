"""Work done on another core, by a copy of this process, while the caller does something else.

A copy starts with the book already in memory, which would take longer to send to a worker than the
work saves. It is only a short cut: if no copy can be made, or it fails, the caller does the work.
"""

import gc
import io
import os
import pickle
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from typing import BinaryIO, NoReturn, TypeVar, cast

from ingest.limits import MEGABYTE

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")

# In characters of text. Less is done before a copy would pay, and more needs its memory.
WORTH_A_COPY = range(MEGABYTE // 10, 8 * MEGABYTE)
# Beyond this many, taking in the results costs what another core saves.
_MOST_SHARES = 4
_FIRST_OPENED = 3  # the first file descriptor after the standard streams

# Threads whose locks no work needs, such as the one that draws a progress bar.
harmless_threads: set[threading.Thread] = set()


def _cores(size: int) -> int:
    """A copy has only the calling thread, so it would wait for ever on a lock that another held.

    Outside Linux, the system's own libraries do not survive a fork.
    """
    is_alone = len(set(threading.enumerate()) - harmless_threads) == 1
    if sys.platform == "linux" and is_alone and size in WORTH_A_COPY:
        return len(os.sched_getaffinity(0))
    return 1


@contextmanager
def aside(
    work: Callable[[], _Result], size: int, shared: Sequence[object] = ()
) -> Iterator[Callable[[], _Result]]:
    """Start `work` on `size` characters of text, and give a function that waits for its result.

    Whatever else it changes is lost, and it may use no file that is already open. Objects in
    `shared` stand in the result as themselves, and all others as copies.
    """
    with ExitStack() as stack:
        results = None
        if _cores(size) > 1:
            with suppress(OSError):
                results = stack.enter_context(_copy(work, shared))

        def result() -> _Result:
            if results:
                unpickler = _Unpickler(results)
                unpickler.shared = shared
                # Done again here, work that failed raises its own error.
                with suppress(EOFError, pickle.UnpicklingError):
                    return cast(_Result, unpickler.load())
            return work()

        yield result


def shared_out(
    work: Callable[[_Item], _Result], sizes: dict[_Item, int], progress: Callable[[int], None]
) -> dict[_Item, _Result]:
    """The result for each item. `progress` is told about how many are done."""
    shares: list[list[_Item]] = [[] for _ in range(min(_cores(sum(sizes.values())), _MOST_SHARES))]
    loads = [0] * len(shares)
    for item in sorted(sizes, key=sizes.__getitem__, reverse=True) if shares[1:] else sizes:
        lightest = loads.index(min(loads))
        shares[lightest].append(item)
        loads[lightest] += sizes[item]
    own, *others = shares
    with ExitStack() as stack:
        waiting = [
            (share, stack.enter_context(aside(_for_each(work, share), sum(loads))))
            for share in filter(None, others)
        ]
        results = {}
        for done, item in enumerate(own):
            progress(done * len(sizes) // len(own))
            results[item] = work(item)
        for share, result in waiting:
            results.update(zip(share, result(), strict=True))
    return results


def _for_each(work: Callable[[_Item], _Result], items: list[_Item]) -> Callable[[], list[_Result]]:
    return lambda: list(map(work, items))


class _Pickler(pickle.Pickler):
    places: dict[int, int]

    def persistent_id(self, value: object) -> int | None:
        return self.places.get(id(value))


class _Unpickler(pickle.Unpickler):
    shared: Sequence[object]

    def persistent_load(self, place: int) -> object:
        return self.shared[place]


@contextmanager
def _copy(work: Callable[[], object], shared: Sequence[object]) -> Iterator[BinaryIO]:
    reading, writing = os.pipe()
    with open(reading, "rb") as results:
        try:
            if not (child := os.fork()):
                _work_and_exit(work, shared, writing)
        finally:
            os.close(writing)
        try:
            yield results
        finally:
            # A program that ignores its children's ends has none to wait for.
            with suppress(ChildProcessError, ProcessLookupError):
                if not os.waitpid(child, os.WNOHANG)[0]:
                    os.kill(child, signal.SIGKILL)
                    os.waitpid(child, 0)


def _work_and_exit(work: Callable[[], object], shared: Sequence[object], pipe: int) -> NoReturn:
    """It must never return to the caller's code, which would then run twice."""
    try:
        gc.disable()
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, signal.SIG_DFL)
        # If the caller is killed, its locks must not live on here.
        os.closerange(_FIRST_OPENED, pipe)
        os.closerange(pipe + 1, os.sysconf("SC_OPEN_MAX"))
        result, pickled = work(), io.BytesIO()
        if shared:
            pickler = _Pickler(pickled, pickle.HIGHEST_PROTOCOL)
            pickler.places = {id(each): place for place, each in enumerate(shared)}
            pickler.dump(result)
        else:
            pickle.dump(result, pickled, pickle.HIGHEST_PROTOCOL)
        # All at once, since a pipe holds little until the caller comes to read it.
        with open(pipe, "wb") as stream:
            stream.write(pickled.getbuffer())
    finally:
        os._exit(0)
