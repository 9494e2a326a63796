"""A game's doubts to work through, its icons that have no text, and the fixes made so far."""

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from typing import NamedTuple, Self

from glossary.errors import NotFound
from kb._model.fixes import BookText, Example, ListedFix
from kb._model.pictures import Picture
from kb._model.records import Book, DoubtFinding, Game
from kb._service import Queries
from kb._service.fixes import words
from kb._site.pages import Page, frame

DOUBTS_PER_PAGE = 50


@dataclass(frozen=True, kw_only=True)
class DoubtsPage(Page):
    """`totals` count the game's doubts by their code."""

    template = "manage/doubts.html"
    doubts: list[DoubtFinding]
    totals: Counter[str]
    books: dict[str, Book]
    offset: int
    limit: int = DOUBTS_PER_PAGE

    @classmethod
    def of(cls, queries: Queries, game: Game, offset: int) -> Self:
        doubts = queries.doubts(game["id"])
        # The last page may just have been worked through.
        offset = min(offset, max(len(doubts) - 1, 0) // DOUBTS_PER_PAGE * DOUBTS_PER_PAGE)
        return cls(
            doubts=doubts[offset : offset + DOUBTS_PER_PAGE],
            totals=Counter(each["code"] for each in doubts),
            books={book["id"]: book for book in queries.books(game["id"])},
            offset=offset,
            **frame(queries, game),
        )


class Icon(NamedTuple):
    key: str
    picture: Picture | None
    places: list[Example]


@dataclass(frozen=True, kw_only=True)
class IconsPage(Page):
    template = "manage/icons.html"
    books: list[tuple[Book, list[Icon]]]

    @classmethod
    def of(cls, queries: Queries, game: Game) -> Self:
        books = [(book, _icons(queries, book["id"])) for book in queries.books(game["id"])]
        return cls(books=[each for each in books if each[1]], **frame(queries, game))


def _icons(queries: Queries, book: str) -> list[Icon]:
    texts = [each for each in queries.book_texts(book) if each.page]
    found = words.icons(texts)
    return [Icon(key, _picture(queries, book, texts, key), found[key]) for key in found]


def _picture(queries: Queries, book: str, texts: list[BookText], key: str) -> Picture | None:
    mark = f"[symbol {key}]"
    for each in (each for each in texts if mark in each.text):
        with suppress(NotFound):
            pictures = (queries.picture(book, each.position, number) for number in count(1))
            return next(found for found in pictures if each.text.startswith(mark, found.start))
    return None


@dataclass(frozen=True, kw_only=True)
class FixesPage(Page):
    """Each book's fixes are newest first."""

    template = "manage/fixes.html"
    books: list[tuple[Book, list[ListedFix]]]

    @classmethod
    def of(cls, queries: Queries, game: Game) -> Self:
        fixes = queries.fixes(game["id"])[::-1]
        books = [
            (book, own)
            for book in queries.books(game["id"])
            if (own := [each for each in fixes if each.book == book["id"]])
        ]
        return cls(books=books, **frame(queries, game))
