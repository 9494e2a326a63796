"""The pages for browsing: a game, its A–Z, a book's contents and its continuous text."""

import re

from datasette_rulebinder.http.request import RequestParams
from datasette_rulebinder.http.results import Data, Redirect, Reply
from glossary.model.ids import BookId, EntryId
from kb import NotFound
from kb._model.urls import game_path, position_path, spot, spot_fragment, spot_path
from kb._service import Queries
from kb._site import pages
from kb._site.house_rules import HouseRulesPage

_NTH = re.compile(r"~([1-9][0-9]{0,8})$")


def game(queries: Queries, params: RequestParams) -> Reply:
    chosen = queries.game(params.parts["game"])
    if chosen["id"] != params.parts["game"]:
        return Redirect(game_path(chosen["id"]))
    if params.json:
        return Data(queries.contents(chosen["id"]))
    return pages.GamePage.of(queries, chosen)


def house_rules(queries: Queries, params: RequestParams) -> Reply:
    return HouseRulesPage.of(queries, queries.game(params.parts["game"]))


def letter(queries: Queries, params: RequestParams) -> Reply:
    chosen = queries.game(params.parts["game"])
    letters, typed = queries.letters(chosen["id"]), params.parts["letter"]
    initial = typed if typed in letters else typed.upper()
    if initial not in letters:
        raise NotFound(f"{chosen['name']} has no rules under “{typed}”.")
    around, offset = pages.frame(queries, chosen), params.number("offset", 0)
    return pages.LetterPage.of(around, letters, initial, offset, pages.NAMES_PER_PAGE)


def contents(queries: Queries, params: RequestParams) -> Reply:
    book = book_id(queries, params)
    at = _position(queries, params, book, "contents")
    if isinstance(at, Redirect):
        return at
    return pages.ContentsPage.of(queries, book, at, params.number("offset", 0))


def read(queries: Queries, params: RequestParams) -> Reply:
    book = book_id(queries, params)
    at = _position(queries, params, book, "read")
    if isinstance(at, Redirect):
        return at
    return pages.ReadPage.of(queries, book, at, with_passages=params.json)


def _position(queries: Queries, params: RequestParams, book: BookId, view: str) -> int | Redirect:
    """An address names a passage by its position, or by its entry's slug, which may be old."""
    named = BookId(params.parts["game"], params.parts["book"])
    if "position" in params.parts and book != named:
        return Redirect(position_path(view, str(book), int(params.parts["position"])))
    if "position" in params.parts:
        return int(params.parts["position"])
    asked, nth = spot_parts(named.game, params.parts["spot"])
    entry = queries.entry(asked)["id"]
    if entry != asked and not params.json:
        # The browser would otherwise keep the old fragment, which the page no longer has.
        name = spot(entry, nth)
        return Redirect(spot_path(view, str(book), name), fragment=spot_fragment(name))
    return queries.outline(str(book)).position_of(entry, nth)


def spot_parts(game: str, name: str) -> tuple[str, int]:
    """The id of an entry, and which of its passages in the book is meant."""
    slug, *rest = _NTH.split(name)
    return str(EntryId(game, slug)), int(rest[0]) if rest else 1


def book_id(queries: Queries, params: RequestParams) -> BookId:
    """Where the book is now, if it has moved."""
    game, slug = params.parts["game"], params.parts["book"]
    try:
        return BookId.parse(queries.book_ids([str(BookId(game, slug))])[0])
    except NotFound:
        return BookId(queries.game(game)["id"], slug)
