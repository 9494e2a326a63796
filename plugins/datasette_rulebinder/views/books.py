"""The pages for browsing: a game, its A–Z, a book's contents and its continuous text."""

from datasette_rulebinder.http.request import RequestParams
from datasette_rulebinder.http.results import Data, Redirect, Reply
from glossary.model.ids import BookId
from kb import NotFound
from kb._model.urls import game_path
from kb._service import Queries
from kb._site import pages


def game(queries: Queries, params: RequestParams) -> Reply:
    chosen = queries.game(params.parts["game"])
    if chosen["id"] != params.parts["game"]:
        return Redirect(game_path(chosen["id"]))
    if params.json:
        return Data(queries.contents(chosen["id"]))
    return pages.GamePage.of(queries, chosen)


def letter(queries: Queries, params: RequestParams) -> Reply:
    chosen = queries.game(params.parts["game"])
    letters, typed = queries.letters(chosen["id"]), params.parts["letter"]
    initial = typed if typed in letters else typed.upper()
    if initial not in letters:
        raise NotFound(f"{chosen['name']} has no rules under “{typed}”.")
    around, offset = pages.frame(queries, chosen), params.number("offset", 0)
    return pages.LetterPage.of(around, letters, initial, offset, pages.NAMES_PER_PAGE)


def contents(queries: Queries, params: RequestParams) -> Reply:
    book, position = _book_id(queries, params), int(params.parts["position"])
    return pages.ContentsPage.of(queries, book, position, params.number("offset", 0))


def read(queries: Queries, params: RequestParams) -> Reply:
    book, position = _book_id(queries, params), int(params.parts["position"])
    return pages.ReadPage.of(queries, book, position, with_passages=params.json)


def _book_id(queries: Queries, params: RequestParams) -> BookId:
    return BookId(queries.game(params.parts["game"])["id"], params.parts["book"])
