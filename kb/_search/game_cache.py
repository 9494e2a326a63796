"""Keeping something in memory for each game of a binder, until that game changes or goes."""

import os
import sqlite3
from collections.abc import Callable, Iterable
from threading import Lock
from typing import Generic, TypeVar

_Value = TypeVar("_Value")

# A server reads two at most: the binder, and the players' copy of it.
_MOST_BINDERS = 8


class Slot(Generic[_Value]):
    """It has a lock of its own, so that no search waits for a game that it does not need."""

    def __init__(self) -> None:
        self._lock = Lock()
        self._value: _Value | None = None

    def value(self, make: Callable[[], _Value]) -> _Value:
        with self._lock:
            if self._value is None:
                self._value = make()
            return self._value


class GameCache(Generic[_Value]):
    def __init__(self) -> None:
        self._lock = Lock()
        # By the binder's file, the most recently used last.
        self._slots: dict[str, dict[tuple[str, ...], Slot[_Value]]] = {}

    def slots(
        self, conn: sqlite3.Connection, states: Iterable[tuple[str, ...]]
    ) -> dict[tuple[str, ...], Slot[_Value]]:
        """`states` are of all the binder's games. What was kept for any other is let go."""
        file = conn.execute("pragma database_list").fetchone()[2]
        with self._lock:
            if file not in self._slots:
                # A temporary copy is gone once it has been exported.
                others = list(filter(os.path.exists, self._slots))[1 - _MOST_BINDERS :]
                self._slots = {other: self._slots[other] for other in others}
            before = self._slots.pop(file, {})
            # Datasette's connections give rows that equal no tuple.
            self._slots[file] = {state: before.get(state) or Slot() for state in map(tuple, states)}
            return self._slots[file]
