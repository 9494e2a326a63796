"""An excerpt in a temporary folder, which follows the binder that it was cut from."""

import asyncio
import logging
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from glossary.errors import RulebinderError
from kb._books.subset import chosen_books, write_excerpt
from kb._queries.catalog import Catalog
from kb._storage.connection import connect, explained, reading


@contextmanager
def live_excerpt(source: Path, books: Sequence[str], game: str | None) -> Iterator["LiveExcerpt"]:
    """Of the books named, or else of every book that the game has now or gets later."""
    with TemporaryDirectory(prefix="rulebinder-") as folder:
        yield LiveExcerpt(source, Path(folder) / "excerpt.db", books, game)


class LiveExcerpt:
    def __init__(self, source: Path, path: Path, books: Sequence[str], game: str | None) -> None:
        self.path, self._source = path, source
        self._lock = asyncio.Lock()
        self._seen = self._stamp()
        self._cut_from: object = None
        with self._reading() as conn:
            catalog = Catalog(conn)
            self.books = chosen_books(catalog, books, game)
            self._whole_game = catalog.game(game)["id"] if game and not books else None
        self._cut()

    async def refresh(self) -> None:
        """Costs one `stat` while the binder is unchanged."""
        if self._stamp() == self._seen:
            return
        async with self._lock:
            if (stamp := self._stamp()) == self._seen:
                return
            try:
                await asyncio.to_thread(self._cut)
            except RulebinderError as error:
                logging.getLogger(__name__).warning("Serving the books as they were: %s", error)
            self._seen = stamp

    def _stamp(self) -> object:
        try:
            status = self._source.stat()
        except OSError:
            return None
        return status.st_ino, status.st_size, status.st_mtime_ns

    @contextmanager
    def _reading(self) -> Iterator[sqlite3.Connection]:
        source = self._source
        with explained(source), closing(connect(source)) as conn, reading(conn, source):
            yield conn

    def _cut(self) -> None:
        with self._reading() as conn:
            catalog = Catalog(conn)
            if self._whole_game:
                self.books = [
                    key for key in catalog.books if key.startswith(f"{self._whole_game}:")
                ]
            games = {book.partition(":")[0] for book in self.books}
            digests = catalog.rows("select id, digest from games order by id")
            state = [row["digest"] for row in digests if row["id"] in games]
            if state != self._cut_from:
                write_excerpt(conn, self.books, self.path)
                self._cut_from = state
