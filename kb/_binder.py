"""The Python API."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Literal, Self, TextIO

from ingest.options import Options, Progress, no_progress
from kb._model.catalogues import CatalogueQuery, CatalogueRef, CatalogueTable
from kb._model.records import (
    Added,
    Book,
    Edited,
    Entry,
    Game,
    GameSummary,
    Hit,
    ListedFinding,
    Lookup,
    Report,
    Reread,
    Ruling,
)
from kb._model.responses import EarlierWording, EntryPage, SearchPage
from kb._render.markdown import body_markdown
from kb._service import BinderFile

if TYPE_CHECKING:
    from kb._service.dice import Chances, Rolled
    from kb._service.random_tables import TableRolls

StrPath = str | os.PathLike[str]


_BACKLINKS = 50


class Binder:
    """One binder file, usable from any thread. The first `add` makes it.

    Whatever is refused raises `RulebinderError`.
    """

    # Most methods import their modules late: those take longer to load than a search to run.

    def __init__(self, path: StrPath = "binder.db") -> None:
        self.path = Path(path)
        self._file = BinderFile(self.path)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self._file.close()

    def add(
        self,
        *sources: StrPath,
        game: str | None = None,
        book: str | None = None,
        replace: str | None = None,
        layer: Literal["rules", "errata", "house"] | None = None,
        title: str | None = None,
        gm_only: bool = False,
        original: bool | None = None,
        language: str | None = None,
        licence: str | None = None,
        credit: str | None = None,
        term_column: str | None = None,
        definition_column: str | None = None,
        password: str | None = None,
        encoding: str | None = None,
        meaning: bool = False,
        model: StrPath | None = None,
        progress: Progress = no_progress,
    ) -> list[Added]:
        """Read files or folders into the binder: all of them, or none if one is refused."""
        from kb._service import commands

        options = Options(
            language=language,
            licence=licence,
            credit=credit,
            term_column=term_column,
            definition_column=definition_column,
            password=password,
            encoding=encoding,
            progress=progress,
        )
        to = commands.Destination(game, book, replace, layer)
        embedder = commands.embedder(meaning, os.fspath(model) if model else None, progress)
        return commands.add(
            self._file, list(map(Path, sources)), to, options, embedder, title, gm_only, original
        )

    def add_starter(
        self,
        *,
        meaning: bool = False,
        model: StrPath | None = None,
        progress: Progress = no_progress,
    ) -> list[Added]:
        """Add the starter library, beneath any real book of the same game."""
        from kb._service import commands

        embedder = commands.embedder(meaning, os.fspath(model) if model else None, progress)
        return commands.add_starter(self._file, embedder)

    def reread(
        self, *books: str, password: str | None = None, progress: Progress = no_progress
    ) -> Reread:
        """Read some books again from their originals, or all that have them."""
        from kb._service import commands

        return commands.reread(self._file, books, Options(password=password, progress=progress))

    def remove(self, book: str) -> Book:
        """Take out a book, and its game if that has no other."""
        from kb._service import commands

        return commands.remove(self._file, book)

    def house(
        self,
        name: str,
        text: str = "",
        *,
        game: str | None = None,
        replaces: bool = False,
        new: bool = False,
        withdraw: bool = False,
    ) -> Ruling:
        """Make a ruling on the entry with a name, a path or an id, or withdraw one."""
        from kb._service import commands

        return commands.house(
            self._file, name, text, game, replaces=replaces, new=new, withdraw=withdraw
        )

    def edit(
        self,
        book: str,
        *,
        title: str | None = None,
        game: str | None = None,
        layer: Literal["rules", "errata", "house"] | None = None,
        licence: str | None = None,
        credit: str | None = None,
        gm_only: bool | None = None,
    ) -> Edited:
        """Change what is said of a book, or move it to another game. Its text stays."""
        from kb._service import commands

        change = commands.BookEdit(title, game, layer, licence, credit, gm_only)
        return commands.edit(self._file, book, change)

    def rename(self, game: str, name: str) -> Game:
        """Give a game another name. Its id stays, and so do its addresses."""
        from kb._service import commands

        return commands.rename(self._file, game, name)

    def games(self) -> list[GameSummary]:
        with self._file.queries() as queries:
            return queries.game_summaries()

    def search(
        self, query: str, *, game: str | None = None, limit: int = 20, offset: int = 0
    ) -> list[Hit]:
        """The entries that answer a query, best first."""
        return self.search_page(query, game=game, limit=limit, offset=offset)["hits"]

    def search_page(
        self, query: str, *, game: str | None = None, limit: int = 20, offset: int = 0
    ) -> SearchPage:
        """The same hits, with the corrected query, or with suggestions if there is no hit."""
        with self._file.queries() as queries:
            return queries.search(query, game, limit, offset)

    def lookup(self, name: str, *, game: str | None = None) -> Lookup:
        """The entries with a name or alias, or else suggestions."""
        with self._file.queries() as queries:
            return queries.lookup(name, game)

    def entry(self, entry_id: str) -> Entry:
        with self._file.queries() as queries:
            return queries.entry(entry_id)

    def show(self, name: str, *, game: str | None = None) -> EntryPage:
        """The entry that a name or an id most likely means, with its backlinks and neighbours."""
        with self._file.queries() as queries:
            return queries.entry_page(queries.resolve(name, game)[0], _BACKLINKS)

    def history(self, entry_id: str) -> list[EarlierWording]:
        """What an entry said in earlier versions of its books, newest first."""
        with self._file.queries() as queries:
            earlier = queries.view(entry_id).earlier
        return [
            {
                "book": each.book,
                "replaced": each.replaced,
                "text": each.text,
                "book_title": each.book_title,
                "title": each.section.title,
                "markdown": body_markdown(each.section.body),
            }
            for each in earlier
        ]

    def catalogues(self, *, game: str | None = None) -> list[CatalogueRef]:
        """The lists of like things in a game, or in all: spells, monsters, weapons."""
        with self._file.queries() as queries:
            games = [queries.game(game)] if game else queries.games()
            return [ref for each in games for ref in queries.catalogues(each["id"])]

    def catalogue(
        self,
        catalogue_id: str,
        *,
        query: str = "",
        fields: Sequence[str] = (),
        tags: Sequence[str] = (),
        sort: str = "",
        limit: int | None = None,
        offset: int = 0,
    ) -> CatalogueTable:
        """A catalogue's entries, columns and facets. Each of `fields` is `NAME:VALUE`."""

        def several(given: Sequence[str]) -> tuple[str, ...]:
            return (given,) if isinstance(given, str) else tuple(given)

        asked = CatalogueQuery(query.strip(), several(fields), several(tags), sort)
        with self._file.queries() as queries:
            return queries.catalogue(catalogue_id, asked, limit, offset)

    def check(self, *, game: str | None = None) -> Report:
        """What the books lack, and what was left out of them."""
        with self._file.queries() as queries:
            return queries.check(game)

    def dismiss(self, *findings: str, game: str | None = None) -> list[ListedFinding]:
        """Stop reporting findings, each named by its id or by the name that it is about."""
        from kb._service import commands

        return commands.dismiss(self._file, findings, game)

    def restore(self, *findings: str, game: str | None = None) -> list[ListedFinding]:
        """Report dismissed findings again."""
        from kb._service import commands

        return commands.dismiss(self._file, findings, game, restore=True)

    def export(
        self,
        to: StrPath | TextIO,
        *,
        format: str = "json",
        game: str | None = None,
        books: Sequence[str] = (),
        players: bool = False,
        whole: bool = False,
    ) -> None:
        """Write the binder, one game or some books to a path, or to an open text file.

        `players` leaves out the game-master-only books, and the changes to their rules.
        `whole` keeps a creature's parts inside its Obsidian note or Foundry page.
        """
        from kb._exports import Export
        from kb._exports.output import write_export

        export = Export(format, game, [books] if isinstance(books, str) else books, players, whole)
        write_export(self._file, export, Path(to) if isinstance(to, str | os.PathLike) else to)

    def serve(
        self,
        *,
        host: str = "127.0.0.1",
        port: int = 8001,
        game: str | None = None,
        books: Sequence[str] = (),
        open_browser: bool = False,
        cors: bool = False,
        trust_network: bool = False,
        allow_hosts: Sequence[str] = (),
        ready: Callable[[str], None] = lambda url: None,
    ) -> None:
        """Serve the site until Ctrl-C or SIGTERM. `ready` is called with its address."""
        from kb._server.network import listen, own_url
        from kb._server.run import ServeOptions, run

        options = ServeOptions(game, books, open_browser, cors, trust_network, (host, *allow_hosts))
        with listen(host, port) as listener:
            url = own_url(*listener.getsockname()[:2])
            run(self.path, listener, options, lambda served: ready(url))

    def roll_table(
        self, name: str, *, game: str | None = None, seed: int | None = None
    ) -> "TableRolls":
        """Roll the random tables of an entry, or the one with this caption."""
        from kb._service.random_tables import roll_tables

        with self._file.queries() as queries:
            return roll_tables(queries, name, game, seed)

    def dice_check(self, game: str) -> str | None:
        """The check that a game's dice follow, as `roll` and `odds` take it, if it has one."""
        with self._file.queries() as queries:
            check = queries.dice_checks().get(queries.game(game)["id"])
        return check.game if check else None

    @staticmethod
    def roll(
        dice: str, *, game: str | None = None, seed: int | None = None, **options: int | None
    ) -> "Rolled":
        """Roll plain dice, or a game's check. `options` are the command's, such as `against`."""
        from kb._service.dice import attempt, rolled

        return rolled(*attempt(dice, game, options), seed)

    @staticmethod
    def odds(dice: str, *, game: str | None = None, **options: int | None) -> "Chances":
        """The exact odds of the same."""
        from kb._service.dice import attempt, chances

        return chances(*attempt(dice, game, options))
