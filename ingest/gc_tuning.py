"""Keeping Python's garbage collector out of the way of long work."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

# New objects between collections, in place of Python's 700: a large book sets off only a few.
_THRESHOLD = 1_000_000


def relax_gc() -> None:
    """Nearly all that is made lives to the end, so looking for garbage in it is time lost."""
    gc.set_threshold(_THRESHOLD)


@contextmanager
def relaxed_gc() -> Iterator[None]:
    thresholds = gc.get_threshold()
    relax_gc()
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)
