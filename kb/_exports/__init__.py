"""A binder in the formats that other tools read. Each format is a module of this package."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import Any, NamedTuple

from glossary.errors import RulebinderError
from kb._model.records import Game
from kb._model.selection import Selection
from kb._service import Queries


class Format(NamedTuple):
    """A format without a `suffix` is a folder.

    `writer` names a function of the queries and the games, which is imported when it is used.
    It gives a file's text in pieces, or a folder's files as relative paths and contents.
    If the format `has_pages`, one for each entry, the function also takes `whole`.
    """

    label: str
    writer: str
    suffix: str = ""
    media_type: str = ""
    has_pages: bool = False


FORMATS = {
    "json": Format("JSON", "kb._exports.json:chunks", ".json", "application/json"),
    "jsonl": Format("JSON Lines", "kb._exports.json:lines", ".jsonl", "application/x-ndjson"),
    "csv": Format("Spreadsheet (CSV)", "kb._exports.csv:chunks", ".csv", "text/csv"),
    "obsidian": Format("Obsidian vault", "kb._exports.obsidian:files", has_pages=True),
    "foundry": Format(
        "Foundry VTT journal",
        "kb._exports.foundry:chunks",
        ".foundry.json",
        "application/json",
        has_pages=True,
    ),
    "html": Format("One HTML file", "kb._exports.single_html:chunks", ".html", "text/html"),
    "site": Format("Static site", "kb._exports.static_site:files"),
}
DOWNLOADS = {name: form for name, form in FORMATS.items() if form.suffix}


@dataclass(frozen=True, slots=True)
class Export:
    """What to export: everything, one game, or some books, which then know of no others.

    `players` leaves out the game-master-only books. `whole` gives a creature's parts no notes
    or pages of their own.
    """

    format: str
    game: str | None = None
    books: Sequence[str] = ()
    players: bool = False
    whole: bool = False

    def __post_init__(self) -> None:
        if self.format not in FORMATS:
            known = ", ".join(FORMATS)
            raise RulebinderError(f"There is no format {self.format!r}. Choose from: {known}.")

    @property
    def is_folder(self) -> bool:
        return not FORMATS[self.format].suffix

    def chunks(self, queries: Queries) -> Iterator[str]:
        """The text of a format that is one file."""
        return self._written(queries)

    def files(self, queries: Queries) -> Iterator[tuple[str, bytes]]:
        """The files of a format that is a folder."""
        return self._written(queries)

    def _written(self, queries: Queries) -> Iterator[Any]:
        form = FORMATS[self.format]
        options = {"whole": self.whole} if form.has_pages else {}
        with self._chosen(queries) as chosen:
            yield from resolve_name(form.writer)(*chosen, **options)

    @contextmanager
    def _chosen(self, queries: Queries) -> Iterator[tuple[Queries, list[Game]]]:
        """From a copy, so that no writer waits for a long export."""
        game = queries.game(self.game)["id"] if self.game else None
        books = queries.book_ids(self.books, self.game)
        hides = self.players and bool(queries.hidden_books())
        # Games know nothing of each other, so choosing one needs no new build.
        with queries.copy(Selection(books, game if hides else None, self.players)) as copy:
            games = [each for each in copy.games() if game in (None, each["id"])]
            if hides and not games:
                raise RulebinderError(
                    "Every book that you chose is game-master-only, so players would get nothing. "
                    "Choose another, or leave out --players."
                )
            yield copy, games
