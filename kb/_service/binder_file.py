"""Getting `Queries`: from a binder's path, or from a connection that someone else opened."""

import sqlite3
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from kb._service.queries import Queries
from kb._storage.connection import connect, explained, is_outdated, reading


@contextmanager
def queries_on(conn: sqlite3.Connection, name: object = "The binder") -> Iterator[Queries]:
    """They see one state of the binder, even while a book is being added."""
    with reading(conn, name):
        yield Queries(conn)


class BinderFile:
    """Reads a binder from any thread. Connections are kept, since opening one costs a search."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._idle: deque[sqlite3.Connection] = deque()

    @contextmanager
    def queries(self) -> Iterator[Queries]:
        with explained(self.path), self._connection() as conn:
            if is_outdated(conn, self.path):
                from kb._storage.transaction import upgrade

                upgrade(self.path)
            with queries_on(conn, self.path) as queries:
                yield queries

    def close(self) -> None:
        with suppress(IndexError):
            while True:
                self._idle.pop().close()

    @contextmanager
    def _connection(self) -> Iterator[sqlite3.Connection]:
        try:
            conn = self._idle.pop()
        except IndexError:
            conn = connect(self.path)
        try:
            yield conn
        finally:
            self._idle.append(conn)
