"""The pages for managing books and games."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

from glossary.model.book import RULINGS, is_secrets
from glossary.model.ids import BookId
from kb._model.records import Book
from kb._service import Queries
from kb._site.pages import Page, frame


@dataclass(frozen=True, kw_only=True)
class ManagePage(Page):
    """`is_stand_in` says that these are the starter library's books, and there is no binder."""

    template = "manage/overview.html"
    is_stand_in: bool

    @classmethod
    def of(cls, queries: Queries, is_stand_in: bool) -> Self:
        data = {"games": queries.game_summaries()}
        return cls(data=data, is_stand_in=is_stand_in, **frame(queries))


@dataclass(frozen=True, kw_only=True)
class BookPage(Page):
    """`saved` has the form's values. `kind` is added, secrets, rulings or summary."""

    template = "manage/book.html"
    book: Book
    kind: str
    saved: dict[str, str]
    has_original: bool
    version: str

    @classmethod
    def of(cls, queries: Queries, book_id: str) -> Self:
        book = queries.book(book_id)
        game = queries.game(book["game"])
        saved = {
            "title": book["title"],
            "game": game["name"],
            "layer": book["as"],
            "licence": book["licence"] or "",
            "credit": book["credit"] or "",
            "hidden": "yes" if book["gm_only"] else "",
        }
        return cls(
            book=book,
            kind=_kind(book),
            saved=saved,
            has_original=queries.can_reread(book["id"]),
            version=queries.book_version(book["id"]),
            **frame(queries, game),
        )


@dataclass(frozen=True, kw_only=True)
class RemovalPage(BookPage):
    """`revealed` are the books with changes to its rules that players would then see."""

    template = "manage/remove.html"
    revealed: Sequence[Book] = ()

    @classmethod
    def of(cls, queries: Queries, book_id: str) -> Self:
        page = super().of(queries, book_id)
        return replace(page, revealed=queries.books_revealed_without(page.book["id"]))


@dataclass(frozen=True, kw_only=True)
class GameNamePage(Page):
    template = "manage/game.html"


def _kind(book: Book) -> str:
    slug = BookId.parse(book["id"]).slug
    if is_secrets(slug):
        return "secrets"
    return "rulings" if slug == RULINGS else "summary" if book["as"] == "summary" else "added"
