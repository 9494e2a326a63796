"""One-time ids, which keep a change that is asked for twice from being made twice."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from pathlib import Path

from glossary.errors import AlreadyDone

# Far more than the forms that anyone still has open.
_KEPT = 1000


@dataclass(slots=True)
class _Pending:
    path: Path
    key: str
    check: Callable[[sqlite3.Connection], None]
    is_recorded: bool = False


# Not an argument, since every command would have to hand it down to its transaction.
_pending: ContextVar[_Pending | None] = ContextVar("pending", default=None)


@contextmanager
def expecting(path: Path, key: str, check: Callable[[sqlite3.Connection], None]) -> Iterator[None]:
    """The binder's next change records `key`, unless it has that already or `check` raises."""
    token = _pending.set(_Pending(path, key, check))
    try:
        yield
    finally:
        _pending.reset(token)


@contextmanager
def recorded(conn: sqlite3.Connection, path: Path) -> Iterator[None]:
    """Goes around the work of a write transaction."""
    pending = _pending.get()
    if pending is None or pending.path != path or pending.is_recorded:
        yield
        return
    refuse_repeat(conn, pending.key)
    pending.check(conn)
    yield
    if conn.in_transaction:
        row = conn.execute("insert into form_ids (key) values (?)", [pending.key]).lastrowid or 0
        conn.execute("delete from form_ids where id <= ?", [row - _KEPT])
        pending.is_recorded = True


def refuse_repeat(conn: sqlite3.Connection, key: str) -> None:
    if conn.execute("select 1 from form_ids where key = ?", [key]).fetchone():
        raise AlreadyDone("That has been saved already.")
