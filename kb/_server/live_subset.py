"""A subset in a temporary folder, which follows the binder that it was cut from."""

import asyncio
import logging
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from glossary.errors import RulebinderError
from glossary.model.ids import BookId
from kb._service import BinderFile, Queries


@contextmanager
def live_subset(source: Path, books: Sequence[str], game: str | None) -> Iterator["LiveSubset"]:
    """Of the books named, or else of every book that the game has now or gets later."""
    with TemporaryDirectory(prefix="rulebinder-") as folder:
        yield LiveSubset(source, Path(folder) / "subset.db", books, game)


class LiveSubset:
    def __init__(self, source: Path, path: Path, books: Sequence[str], game: str | None) -> None:
        self.path, self._source = path, source
        self._lock = asyncio.Lock()
        self._seen = self._stamp()
        self._cut_from: object = None
        with self._reading() as queries:
            self.books = queries.book_ids(books, game)
            self._whole_game = queries.game(game)["id"] if game and not books else None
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
    def _reading(self) -> Iterator[Queries]:
        # Opened afresh, since the file may have been replaced.
        with closing(BinderFile(self._source)) as binder, binder.queries() as queries:
            yield queries

    def _cut(self) -> None:
        with self._reading() as queries:
            if self._whole_game:
                self.books = [book["id"] for book in queries.books(self._whole_game)]
            games = {BookId.parse(book).game for book in self.books}
            state = [each for game, each in queries.state().items() if game in games]
            if state != self._cut_from:
                queries.write_subset(self.books, self.path)
                self._cut_from = state
