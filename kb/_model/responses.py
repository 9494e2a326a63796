"""The JSON that the HTTP API and `--json` share. Its addresses leave out any path prefix."""

from typing import Literal, TypedDict

from kb._model.records import Book, Box, Entry, EntryRef, Game, GameSummary, Lookup, Results
from kb._model.views import Backlink


class GameList(TypedDict):
    games: list[GameSummary]


class SearchPage(Results):
    """One page of hits, best first. `next` is the address of the page after it."""

    next: str | None


class Answer(Lookup):
    """`entry` is the first of `entries` in full. `suggestions` are given when there is none."""

    entry: Entry | None


class Answers(TypedDict):
    """One result for each name, in the order asked."""

    results: list[Answer]


class EntryPage(Entry):
    """An entry, with one page of the entries that mention it.

    `backlinks_next` is the address of the page after it. `previous` and `next` are the entry's
    neighbours in its book.
    """

    questions: list[EntryRef]
    backlinks: list[Backlink]
    backlinks_total: int
    backlinks_next: str | None
    previous: EntryRef | None
    next: EntryRef | None
    other_games: list[EntryRef]


class EarlierWording(TypedDict):
    """What an entry said in `book` until a new version `replaced` it, on that date.

    `book_title` and `title` are those that the book and the rule had then.
    """

    book: Book
    replaced: str
    text: str
    book_title: str
    title: str
    markdown: str


class EntryList(TypedDict):
    """One page of a game's entries. `next` is the address of the page after it."""

    game: Game
    entries: list[EntryRef]
    total: int
    next: str | None


class PageRule(EntryRef):
    """An entry that has a passage on a page, with that passage's `boxes` on the page."""

    boxes: list[Box]


class PrintedPage(TypedDict):
    """A page of a PDF that has so many `pages`. With no `image`, `problem` says why."""

    book: Book
    file: str
    page: int
    printed_page: str | None
    pages: int | None
    image: str | None
    problem: str | None
    rules: list[PageRule]


class Problem(TypedDict):
    """`error` says what went wrong and what to do, for a person to read."""

    ok: Literal[False]
    status: int
    title: str
    error: str
