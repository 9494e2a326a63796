"""The Python API."""

import os
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Literal, Self, TextIO

from glossary.errors import RulebinderError
from ingest.gc_tuning import relaxed_gc
from ingest.options import Options, Progress, no_progress
from kb import _search
from kb._model.records import Added, Book, Entry, Hit, Lookup, Report, ShelvedGame
from kb._queries.catalog import Catalog, storable
from kb._storage.connection import (
    FORMAT_VERSION,
    connect,
    explained,
    reading,
    snapshot,
    stored_version,
)

if TYPE_CHECKING:
    from kb._search.embeddings.sync import VectorKeeper

StrPath = str | os.PathLike[str]


class Binder:
    """One binder file. The first `add` makes it. Whatever is refused raises `RulebinderError`."""

    # Writing imports its modules late: they take longer to load than a search takes to run.

    def __init__(self, path: StrPath = "binder.db") -> None:
        self.path = Path(path)
        self._conn: sqlite3.Connection | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        if self._conn:
            self._conn.close()
            self._conn = None

    @relaxed_gc()
    def add(
        self,
        *sources: StrPath,
        game: str | None = None,
        book: str | None = None,
        replace: str | None = None,
        layer: Literal["rules", "errata", "house"] | None = None,
        language: str | None = None,
        licence: str | None = None,
        credit: str | None = None,
        term_column: str | None = None,
        definition_column: str | None = None,
        password: str | None = None,
        meaning: bool = False,
        model: StrPath | None = None,
        progress: Progress = no_progress,
    ) -> list[Added]:
        """Read files or folders into the binder: all of them, or none if one is refused."""
        from ingest.pipeline import read_source
        from kb._books.add_remove import add_books

        if not sources:
            raise RulebinderError("There is nothing to add. Name a file or a folder.")
        if layer not in (None, "rules", "errata", "house"):
            raise RulebinderError(f"There is no layer {layer!r}. Use rules, errata or house.")
        game, book, licence, credit = (
            each and storable(each) for each in (game, book, licence, credit)
        )
        keeper = _vector_keeper(meaning, model, progress)
        options = Options(
            language, licence, credit, term_column, definition_column, password, progress=progress
        )
        found = [
            each
            for source in sources
            for each in read_source(Path(source), game=game, options=options)
        ]
        progress("Linking and indexing", 0, 0)
        return add_books(self.path, found, keeper, book, replace, layer)

    def add_starter(
        self,
        *,
        meaning: bool = False,
        model: StrPath | None = None,
        progress: Progress = no_progress,
    ) -> list[Added]:
        """Add the starter library, beneath any real book of the same game."""
        from kb._books.add_remove import add_books, starter_books

        return add_books(self.path, starter_books(), _vector_keeper(meaning, model, progress))

    def remove(self, book: str) -> Book:
        """Take out a book, and its game if that has no other."""
        from kb._books.add_remove import remove_book

        with self._reading() as conn:
            identifier = Catalog(conn).book(book)["id"]
        return remove_book(self.path, identifier)

    def games(self) -> list[ShelvedGame]:
        with self._reading() as conn:
            return Catalog(conn).shelf()

    def search(
        self, query: str, *, game: str | None = None, limit: int = 20, offset: int = 0
    ) -> list[Hit]:
        """The entries that answer a query, best first."""
        with self._reading() as conn:
            return _search.search(conn, query, game, limit, offset)["hits"]

    def lookup(self, name: str, *, game: str | None = None) -> Lookup:
        """The entries with a name or alias, or else suggestions."""
        with self._reading() as conn:
            return _search.lookup(conn, name, game)

    def entry(self, entry_id: str) -> Entry:
        with self._reading() as conn:
            return Catalog(conn).entry(entry_id)

    def check(self, *, game: str | None = None) -> Report:
        """What the books lack, and what was left out of them."""
        from kb._books.check import check

        with self._reading() as conn:
            return check(conn, game)

    def export(
        self,
        to: StrPath | TextIO,
        *,
        format: str = "json",
        game: str | None = None,
        books: Sequence[str] = (),
    ) -> None:
        """Write the binder, one game or some books to a path, or to an open text file."""
        from kb import _exports
        from kb._exports.atomic_write import write_file, write_folder

        is_folder = not _exports.format_named(format).suffix
        if is_folder and not isinstance(to, str | os.PathLike):
            raise RulebinderError(f"The {format} format is a folder. Name one with -o.")
        books = [books] if isinstance(books, str) else books
        with (
            self._reading() as conn,
            snapshot(conn) as copy,
            _exports.chosen(copy, game, books) as chosen,
        ):
            if not isinstance(to, str | os.PathLike):
                to.writelines(_exports.chunks_of(format)(*chosen))
            elif Path(to).exists() and Path(to).samefile(self.path):
                raise RulebinderError(f"{to} is the binder itself. Name another with -o.")
            elif is_folder:
                write_folder(Path(to), _exports.files_of(format)(*chosen))
            else:
                write_file(Path(to), _exports.chunks_of(format)(*chosen))

    @contextmanager
    def _reading(self) -> Iterator[sqlite3.Connection]:
        with explained(self.path):
            if self._conn is None:
                self._conn = connect(self.path)
            if 0 < stored_version(self._conn, self.path) < FORMAT_VERSION:
                from kb._storage.write_game import writing

                with writing(self.path):
                    pass
            with reading(self._conn, self.path):
                yield self._conn


def _vector_keeper(meaning: bool, model: StrPath | None, progress: Progress) -> "VectorKeeper":
    from kb._search.embeddings.model_files import obtain
    from kb._search.embeddings.sync import VectorKeeper

    if not (meaning or model):
        return VectorKeeper(None, progress)
    progress("Loading the sentence model", 0, 0)
    return VectorKeeper(obtain(os.fspath(model) if model else None), progress)
