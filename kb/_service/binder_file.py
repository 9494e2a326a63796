"""Getting `Queries`: from a binder's path, or from a connection that someone else opened."""

import sqlite3
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from kb._service.queries import Queries
from kb._storage.connection import (
    UnwritableError,
    connect,
    data_version,
    explained,
    is_outdated,
    reading,
)


@contextmanager
def queries_on(
    conn: sqlite3.Connection, binder: Path, name: object = "The binder"
) -> Iterator[Queries]:
    """They see one state of the binder, even while a book is being added."""
    with reading(conn, name):
        yield Queries(conn, binder)


class BinderFile:
    """Reads a binder from any thread. Connections are kept, since opening one costs a search."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._idle: deque[_Reader] = deque()

    @contextmanager
    def queries(self) -> Iterator[Queries]:
        with (
            explained(self.path),
            self._reader() as reader,
            queries_on(reader.in_current_format(), self.path, self.path) as queries,
        ):
            yield queries

    def close(self) -> None:
        with suppress(IndexError):
            while True:
                self._idle.pop().close()

    @contextmanager
    def _reader(self) -> Iterator["_Reader"]:
        try:
            reader = self._idle.pop()
        except IndexError:
            reader = _Reader(self.path)
        try:
            yield reader
        finally:
            self._idle.append(reader)


class _Reader:
    """A connection, with an upgraded copy if the binder is older and cannot be written."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._conn = connect(path)
        self._copy: sqlite3.Connection | None = None
        self._copied_at = 0

    def in_current_format(self) -> sqlite3.Connection:
        if self._copy and self._copied_at == data_version(self._conn):
            return self._copy
        self._drop_copy()
        if is_outdated(self._conn, self._path):
            from kb._storage.transaction import upgrade, upgraded

            try:
                upgrade(self._path)
            except UnwritableError:
                self._copied_at = data_version(self._conn)
                self._copy = upgraded(self._conn)
        return self._copy or self._conn

    def close(self) -> None:
        self._drop_copy()
        self._conn.close()

    def _drop_copy(self) -> None:
        if self._copy:
            self._copy.close()
            self._copy = None
