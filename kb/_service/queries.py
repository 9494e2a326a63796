"""Every question that a front end can ask of a binder. Addresses leave out any path prefix."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Self
from urllib.parse import quote, urlencode

from glossary.dice.model import Check
from glossary.errors import NotFound
from glossary.model.book import RULINGS
from glossary.model.ids import BookId, EntryId
from kb import _search
from kb._model.browser_index import BrowserIndex, Standing
from kb._model.catalogues import CatalogueQuery, CatalogueRef, CatalogueTable
from kb._model.fixes import BookText, LinkOut, ListedFix
from kb._model.house_rules import HouseRule
from kb._model.outline import Outline, Stretch
from kb._model.pictures import Picture
from kb._model.records import (
    Book,
    DoubtFinding,
    Entry,
    EntryRef,
    Game,
    GameSummary,
    Lookup,
    Passage,
    Report,
)
from kb._model.responses import Answer, Answers, EntryList, EntryPage, PageRule, SearchPage
from kb._model.selection import Selection
from kb._model.urls import ROOT, entry_path
from kb._model.views import Contents, EntryView, PagedFile, Section
from kb._queries import browsing, catalogues, fixes, printed_pages
from kb._queries.doubts import doubts_of
from kb._queries.entry_view import changed_entries, entry_view
from kb._queries.house_rules import house_rules
from kb._queries.originals import Readable, book_version, readable_books
from kb._queries.outline import load_outline, load_stretch
from kb._queries.questions import questions_about
from kb._queries.repository import Repository
from kb._render.toml import toml_text
from kb._storage.connection import connect, snapshot
from kb._storage.copies import books_revealed_without, hidden_books, hidden_entries
from kb._storage.originals import original_path


class Queries:
    """Use one inside one read transaction: it remembers what it has read.

    A `game` may be given by its id or its name where it is optional, and otherwise by its id.
    """

    def __init__(
        self, conn: sqlite3.Connection, binder: Path | None = None, *, history: bool = True
    ) -> None:
        self._conn, self._binder, self._history = conn, binder, history
        self._repo = Repository(conn, binder)

    def showing(self, *, history: bool) -> Self:
        """The same binder, with or without its earlier wordings."""
        return type(self)(self._conn, self._binder, history=history)

    # Games and books.

    def state(self) -> dict[str, str]:
        """For each game, a text that changes whenever the game does."""
        return self._repo.state()

    def games(self) -> list[Game]:
        return self._repo.games()

    def game(self, name: str) -> Game:
        return self._repo.game(name)

    def dice_checks(self) -> dict[str, Check]:
        """By id, the games that have a check of their own."""
        return self._repo.checks

    def game_summaries(self) -> list[GameSummary]:
        return self._repo.game_summaries()

    def rule_counts(self) -> dict[str, int]:
        return browsing.rule_counts(self._repo)

    def books(self, game: str | None = None) -> list[Book]:
        return [book for book in self._repo.books.values() if game in (None, book["game"])]

    def hidden_books(self) -> list[str]:
        """The ids of the game-master-only books."""
        return hidden_books(self._conn)

    def hidden_entries(self) -> set[str]:
        """The ids of the entries that only those books have."""
        return hidden_entries(self._conn)

    def books_revealed_without(self, book: str) -> list[Book]:
        return list(map(self.book, books_revealed_without(self._conn, book)))

    def book(self, name: str) -> Book:
        return self._repo.book(name)

    def book_version(self, name: str) -> str:
        """Changes with the book's title, game and text."""
        return book_version(self._repo, self.book(name))

    def can_reread(self, book: str) -> bool:
        digests = [digest for (own, _), digest in self._repo.originals.items() if own == book]
        binder = self._binder
        return bool(binder and digests and all(original_path(binder, each) for each in digests))

    def house_rules(self, game: str) -> list[HouseRule]:
        return house_rules(self._repo, game)

    def rulings(self, entry_id: str) -> list[HouseRule]:
        rules = self.house_rules(EntryId.parse(entry_id).game)
        return [each for each in rules if each.is_ruling and each.entry["id"] == entry_id]

    def are_rulings_hidden(self, game: str) -> bool:
        return str(BookId(game, RULINGS)) in self.hidden_books()

    def book_ids(self, names: Sequence[str], game: str | None = None) -> list[str]:
        game = self.game(game)["id"] if game else None
        return list(dict.fromkeys(self._repo.book(name, game)["id"] for name in names))

    def readable_books(self) -> list[Readable]:
        return readable_books(self._repo)

    def languages(self) -> dict[str, str]:
        return self._repo.languages

    def check(self, game: str | None = None) -> Report:
        from kb._queries.check import check

        return check(self._conn, game)

    # Search.

    def search(self, query: str, game: str | None, limit: int, offset: int = 0) -> SearchPage:
        results = _search.search(self._conn, query, game, limit, offset)
        if not results["more"]:
            return {**results, "next": None}
        asked = {"q": results["query"]} | ({"game": self.game(game)["id"]} if game else {})
        return {**results, "next": _next_page(f"{ROOT}/search", limit, offset, asked)}

    def without_filters(self, query: str, game: str | None) -> str:
        """What a search would read as words, such as a label that the game lacks."""
        return _search.without_filters(self._conn, query, game)

    def browser_index(self, game: str) -> tuple[BrowserIndex, list[Standing]]:
        """What an export needs in order to search without the binder."""
        from kb._search.browser_index import browser_index

        return browser_index(self._conn, game)

    def lookup(self, name: str, game: str | None = None) -> Lookup:
        return _search.lookup(self._conn, name, game)

    def answers(self, names: Sequence[str], game: str | None) -> Answers:
        def answer(name: str) -> Answer:
            found = self.lookup(name, game)
            entry = self.entry(found["entries"][0]["id"]) if found["entries"] else None
            return {**found, "entry": entry}

        by_name = {name: answer(name) for name in set(names)}
        return {"results": [by_name[name] for name in names]}

    def resolve(self, name: str, game: str | None = None) -> tuple[EntryView, list[EntryRef]]:
        """The entry that an id or a name most likely means, and the others that it could mean."""
        if view := self.view_if_any(name):
            return view, []
        found = self.lookup(name, game)
        if found["entries"]:
            return self.view(found["entries"][0]["id"]), found["entries"][1:]
        remedy = did_you_mean(found["suggestions"]) or "Try: rulebinder search"
        raise NotFound(f"No entry is named {name!r}. {remedy}")

    # Entries.

    def entry(self, entry_id: str) -> Entry:
        return self._repo.entry(entry_id)

    def entries(self, game: str) -> Iterator[Entry]:
        return self._repo.entries(game)

    def view(self, entry_id: str) -> EntryView:
        view = entry_view(self._repo, entry_id)
        return view if self._history else replace(view, earlier=[])

    def view_if_any(self, entry_id: str) -> EntryView | None:
        try:
            return self.view(entry_id)
        except NotFound:
            return None

    def long_entry(self, entry_id: str) -> EntryRef | None:
        """The entry, if it is too long to show in passing, as a huge table is."""
        try:
            return self._repo.long_entry(entry_id)
        except NotFound:
            return None

    def views(self, game: str) -> Iterator[EntryView]:
        return map(self.view, self._repo.entry_ids(game))

    def other_games(self, entry_id: str) -> list[EntryRef]:
        return browsing.in_other_games(self._repo, entry_id)

    def entry_page(self, view: EntryView, limit: int, offset: int = 0) -> EntryPage:
        """`limit` and `offset` page the backlinks."""
        entry_id = view.entry["id"]
        backlinks = self._repo.backlinks(entry_id, limit, offset)
        has_more = offset + limit < backlinks.total
        following = _next_page(entry_path(entry_id), limit, offset, {}) if has_more else None
        before, after = browsing.neighbours(self._repo, view)
        return {
            **view.entry,
            "questions": questions_about(self._repo, entry_id),
            "backlinks": backlinks.page,
            "backlinks_total": backlinks.total,
            "backlinks_next": following,
            "previous": before,
            "next": after,
            "other_games": self.other_games(entry_id),
        }

    def entry_list(self, game: Game, limit: int, offset: int) -> EntryList:
        entries, total = self._repo.page_of_entries(game["id"], limit, offset)
        path = f"{ROOT}/-/entries/{quote(game['id'])}"
        following = _next_page(path, limit, offset, {}) if offset + limit < total else None
        return {"game": game, "entries": entries, "total": total, "next": following}

    # Browsing.

    def listed(self, game: str) -> list[EntryRef]:
        """A game's A–Z."""
        return self._repo.listed(game)

    def letters(self, game: str) -> dict[str, list[EntryRef]]:
        return browsing.by_initial(self.listed(game))

    def contents(self, game: str) -> Contents:
        return self._repo.contents(game)

    def outline(self, book: str) -> Outline:
        return load_outline(self._repo, book)

    def stretch(self, outline: Outline, position: int) -> Stretch:
        return load_stretch(self._repo, outline, position)

    def passages(self, book: str, start: int, stop: int | None) -> list[Passage]:
        return self._repo.passages(book, start, stop)

    def picture(self, book: str, position: int, number: int) -> Picture:
        return self._repo.picture(book, position, number)

    def changed_entries(self, book: Book) -> set[str]:
        return changed_entries(self._repo, book)

    # Catalogues.

    def catalogues(self, game: str) -> list[CatalogueRef]:
        return self._repo.catalogues(game)

    def catalogue(
        self, catalogue_id: str, query: CatalogueQuery, limit: int | None = None, offset: int = 0
    ) -> CatalogueTable:
        ref = catalogues.catalogue(self._repo, catalogue_id)
        found = set(_search.ranked(self._conn, query.q, ref["game"], None)) if query.q else None
        return catalogues.catalogue_table(self._repo, ref, query, found, limit, offset)

    # Printed pages.

    def paged_files(self, book: str) -> list[PagedFile]:
        return printed_pages.paged_files(self._repo, book)

    def rules_on_page(self, book: str, file: str, page: int) -> list[PageRule]:
        return printed_pages.rules_on_page(self._repo, book, file, page)

    def section_at(self, book: str, entry_id: str, nth: int) -> Section | None:
        return printed_pages.section_at(self._repo, book, entry_id, nth)

    # Fixes.

    def fixes(self, game: str) -> list[ListedFix]:
        return fixes.fixes_of(self._repo, game)

    def settings_file(self, book: str) -> str:
        """The text of a `rulebinder.toml` that says all that the book's fixes do."""
        return toml_text(fixes.settings_of(self._repo, self._repo.book(book)["id"]))

    def book_texts(self, book: str) -> list[BookText]:
        return fixes.texts_of(self._repo, self._repo.book(book)["id"])

    def links_out(self, entry_id: str) -> list[LinkOut]:
        return fixes.links_out(self._repo, entry_id)

    def headings_before(self, book: str, position: int, limit: int) -> list[str]:
        return fixes.headings_before(self._repo, book, position, limit)

    def later_siblings(self, book: str, position: int) -> int:
        return fixes.later_siblings(self._repo, book, position)

    def doubts(self, game: str) -> list[DoubtFinding]:
        return doubts_of(self._repo, game)

    # Copies.

    def write_subset(self, selection: Selection, path: Path) -> None:
        """Make a new binder of just these books, which knows of no others."""
        from kb._books.subset import SubsetFile

        SubsetFile(selection, path).update(self._conn)

    @contextmanager
    def copy(self, selection: Selection) -> Iterator[Self]:
        """A temporary copy for a long read, of all or some books. Ends this read."""
        with snapshot(self._conn) as whole:
            if selection.is_everything(hidden_books(whole)):
                yield type(self)(whole, self._binder, history=self._history)
                return
            from tempfile import TemporaryDirectory

            with TemporaryDirectory() as folder:
                path = Path(folder) / "subset.db"
                type(self)(whole).write_subset(selection, path)
                with closing(connect(path)) as subset:
                    yield type(self)(subset, self._binder, history=self._history)


def did_you_mean(suggestions: list[EntryRef]) -> str:
    near = ", ".join(dict.fromkeys(each["title"] for each in suggestions))
    return f"Did you mean: {near}?" if near else ""


def _next_page(path: str, limit: int, offset: int, asked: dict[str, str]) -> str:
    return f"{path}.json?{urlencode({**asked, 'limit': limit, 'offset': offset + limit})}"
