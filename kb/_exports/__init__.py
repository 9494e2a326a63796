"""A binder in the formats that other tools read. Each format is a module of this package."""

import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from glossary.errors import RulebinderError
from kb._model.records import Game
from kb._queries.catalog import Catalog

# A one-file format's module has `chunks`, and a folder's has `files`: relative paths and contents.
Chunks = Callable[[Catalog, list[Game]], Iterator[str]]
Files = Callable[[Catalog, list[Game]], Iterator[tuple[str, bytes]]]


class Format(NamedTuple):
    """A format without a `suffix` is a folder."""

    label: str
    suffix: str = ""
    media_type: str = ""


FORMATS = {
    "json": Format("JSON", ".json", "application/json"),
    "jsonl": Format("JSON Lines", ".jsonl", "application/x-ndjson"),
    "csv": Format("Spreadsheet (CSV)", ".csv", "text/csv"),
    "obsidian": Format("Obsidian vault"),
    "foundry": Format("Foundry VTT journal", ".foundry.json", "application/json"),
    "html": Format("One HTML file", ".html", "text/html"),
    "site": Format("Static site"),
}
_MODULES = {"html": "single_html", "site": "static_site"}


def format_named(name: str) -> Format:
    if name not in FORMATS:
        raise RulebinderError(f"There is no format {name!r}. Choose from: {', '.join(FORMATS)}.")
    return FORMATS[name]


def chunks_of(name: str) -> Chunks:
    writer: Chunks = import_module(f"kb._exports.{_MODULES.get(name, name)}").chunks
    return writer


def files_of(name: str) -> Files:
    writer: Files = import_module(f"kb._exports.{_MODULES.get(name, name)}").files
    return writer


@contextmanager
def chosen(
    conn: sqlite3.Connection, game: str | None, books: Sequence[str]
) -> Iterator[tuple[Catalog, list[Game]]]:
    """What to export. Chosen books become a binder of their own, which knows of no others."""
    catalog = Catalog(conn)
    if not books:
        yield catalog, [catalog.game(game)] if game else catalog.games()
        return
    from tempfile import TemporaryDirectory

    from kb._books.subset import chosen_books, write_excerpt
    from kb._storage.connection import connect

    with TemporaryDirectory() as folder:
        path = Path(folder) / "excerpt.db"
        write_excerpt(conn, chosen_books(catalog, books, game), path)
        with closing(connect(path)) as excerpt:
            yield Catalog(excerpt), Catalog(excerpt).games()
