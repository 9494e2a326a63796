"""How a build hands work to another core, without knowing of processes."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import Any

# Given some work, the length of its text and the objects that it shares with the caller, this may
# start the work on a copy of them. It yields a function that gives the result.
Aside = Callable[
    [Callable[[], Any], int, Sequence[object]], AbstractContextManager[Callable[[], Any]]
]


def in_turn(work: Callable[[], Any], *_: object) -> AbstractContextManager[Callable[[], Any]]:
    return nullcontext(work)
