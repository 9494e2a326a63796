"""The OpenAPI description of the routes that programs may rely on."""

from importlib.metadata import version
from typing import NamedTuple

from datasette_rulebinder.http.request import (
    BACKLINKS,
    CATALOGUE_ROWS,
    ENTRIES,
    HITS,
    MOST_NAMES,
    PageSize,
    RequestParams,
)
from datasette_rulebinder.http.results import Data, Reply
from datasette_rulebinder.views.dice import DiceReply
from datasette_rulebinder.views.json_schema import Schema, schema_of
from glossary.dice import BOUNDS, CHECKS
from glossary.dice.plain import PLAIN
from kb._exports import DOWNLOADS
from kb._model.catalogues import BY_TAGS, BY_TITLE, CatalogueTable
from kb._model.records import Report
from kb._model.responses import (
    Answers,
    EntryList,
    EntryPage,
    GameList,
    PrintedPage,
    Problem,
    SearchPage,
)
from kb._model.urls import ROOT
from kb._model.views import Contents
from kb._service import MAX_QUERY, Queries
from kb._site.dice import LABELS

_TEXT = {"type": "string"}
_ABOUT = (
    "A binder's rules, read-only. Every route also answers HEAD. Addresses in replies are paths "
    "from the root of the host. Later releases may add keys."
)
_ERRORS = {
    "400": "A parameter is missing or wrong.",
    "403": "The visitor may not read any binder.",
    "404": "There is no such game, book, page, entry, catalogue or format, or no binder.",
    "405": "The method is not GET or HEAD.",
    "500": "A fault in Rulebinder.",
    "503": "The binder is damaged, locked or of another format, or the read took too long.",
}


class _Operation(NamedTuple):
    """An operation with no `reply` gives a file, in one of its `formats`."""

    name: str
    path: str
    summary: str
    reply: object
    parameters: tuple[Schema, ...] = ()
    redirect: str = ""
    formats: tuple[str, ...] = tuple(DOWNLOADS)


def _query(name: str, about: str, schema: Schema = _TEXT, *, required: bool = False) -> Schema:
    return {
        "name": name,
        "in": "query",
        "description": about,
        "required": required,
        "schema": schema,
    }


def _part(name: str, about: str, schema: Schema = _TEXT) -> Schema:
    return _query(name, about, schema, required=True) | {"in": "path"}


def _paging(things: str, size: PageSize) -> tuple[Schema, Schema]:
    number = {"type": "integer", "maximum": 999_999_999}
    limit = number | {"minimum": 1, "default": size.usual}
    return (
        _query("limit", f"How many {things} to give. More than {size.most} is cut to that.", limit),
        _query("offset", f"How many {things} to skip.", number | {"minimum": 0, "default": 0}),
    )


def _option(name: str, about: str) -> Schema:
    if name not in BOUNDS:
        return _query(name, about, {"type": "boolean"})
    low, high = BOUNDS[name]
    return _query(name, about, {"type": "integer", "minimum": low, "maximum": high})


_DICE = (
    _query("dice", "Such as 2d6+3. The default is an example that suits the check."),
    _option("against", "The total to reach."),
    _option("roll", "Roll as well. The reply then has no ETag, and is never cached."),
    _query(
        "seed",
        "Roll, with the same result each time.",
        {"type": "integer", "minimum": 0, "maximum": 999_999_999},
    ),
)
_GAME = _part("game", "A game's id.")
_ONLY_GAME = _query("game", "Only this game, by its id or its name.")
_WORDS = _query("q", "What to search for.", _TEXT | {"maxLength": MAX_QUERY})
_NAMES = _query(
    "name",
    "A name or an alias. Repeat it for each term.",
    {"type": "array", "items": _TEXT, "minItems": 1, "maxItems": MOST_NAMES},
    required=True,
)
_TEXTS = {"type": "array", "items": _TEXT}
_CATALOGUE = (
    _GAME,
    _part("slug", "The catalogue's id after the slash."),
    _query("q", "Only the entries that this search finds.", _TEXT | {"maxLength": MAX_QUERY}),
    _query("field", "KEY:VALUE, from a facet. The values of one key are alternatives.", _TEXTS),
    _query("tag", "Only the entries that have all of these tags.", _TEXTS),
    _query("sort", f"A column's key, {BY_TITLE} or {BY_TAGS}. A minus sign first reverses it."),
)
_OPERATIONS = (
    _Operation("listGames", ".json", "The games and their books", GameList),
    _Operation(
        "search",
        "/search.json",
        "Search by name and by text",
        SearchPage,
        (_WORDS, _ONLY_GAME, *_paging("hits", HITS)),
    ),
    _Operation("lookUp", "/lookup.json", "Look up a list of names", Answers, (_NAMES, _ONLY_GAME)),
    _Operation(
        "getGame",
        "/{game}.json",
        "A game's contents and its A–Z",
        Contents,
        (_GAME,),
        "The game was given by its name.",
    ),
    _Operation(
        "getEntry",
        "/{game}/{slug}.json",
        "One entry, and the entries that mention it",
        EntryPage,
        (_GAME, _part("slug", "The entry's id after the slash."), *_paging("backlinks", BACKLINKS)),
        "The entry was merged into another.",
    ),
    _Operation(
        "listEntries",
        "/-/entries/{game}.json",
        "A game's entries, a page at a time",
        EntryList,
        (_GAME, *_paging("entries", ENTRIES)),
    ),
    _Operation(
        "getCatalogue",
        "/-/catalogue/{game}/{slug}.json",
        "A catalogue's entries, sorted and filtered, with its columns and facets",
        CatalogueTable,
        (*_CATALOGUE, *_paging("entries", CATALOGUE_ROWS)),
    ),
    _Operation(
        "downloadCatalogue",
        "/-/catalogue/{game}/{slug}.csv",
        "All the entries of a catalogue that fit, as a spreadsheet",
        None,
        _CATALOGUE,
        formats=("csv",),
    ),
    _Operation(
        "getPage",
        "/-/page/{game}/{book}/{n}.json",
        "A page of a PDF, and the rules on it",
        PrintedPage,
        (
            _GAME,
            _part("book", "The book's id after the colon."),
            _part("n", "The page, counted from 1.", {"type": "integer", "minimum": 1}),
            _query("file", "Which PDF, if the book has several. The default is its first."),
            _query("printed", "Go to the page that has this number printed on it."),
        ),
        "The book has moved, or a printed number was given.",
    ),
    _Operation("check", "/-/check.json", "What the books lack", Report, (_ONLY_GAME,)),
    _Operation(
        "dice",
        "/-/dice.json",
        "The odds of plain dice, and a roll",
        DiceReply,
        (*_DICE, *(_option(name, f"{LABELS[name]}, on a d20.") for name in PLAIN.options)),
    ),
    _Operation(
        "gameDice",
        "/-/dice/{game}.json",
        "The odds of a game's check, and a roll",
        DiceReply,
        (
            _part("game", "The game whose check it is.", _TEXT | {"enum": list(CHECKS)}),
            *_DICE,
            *(_option(name, f"{label}, if the check has that.") for name, label in LABELS.items()),
        ),
    ),
    _Operation(
        "download",
        "/-/download/{game}/{format}",
        "A game as one file, the same as `rulebinder export` writes",
        None,
        (
            _GAME,
            _part("format", "The export's format.", _TEXT | {"enum": list(DOWNLOADS)}),
            _query("book", "Only these books.", _TEXTS),
        ),
    ),
)


def openapi(queries: Queries, params: RequestParams) -> Reply:
    named: dict[str, Schema] = {}
    paths = {ROOT + each.path: {"get": _described(each, named)} for each in _OPERATIONS}
    problem = {"application/json": {"schema": schema_of(Problem, named)}}
    errors = {status: {"description": why, "content": problem} for status, why in _ERRORS.items()}
    description = {
        "openapi": "3.1.0",
        "info": {"title": "Rulebinder", "version": version("rulebinder"), "description": _ABOUT},
        "servers": [{"url": params.base_url.rstrip("/") or "/"}],
        "paths": paths,
        "components": {"schemas": named, "responses": errors},
    }
    return Data(description, verbatim=True)


def _described(operation: _Operation, named: dict[str, Schema]) -> Schema:
    headers = {"ETag": {"schema": _TEXT}}
    content: Schema
    if operation.reply:
        content = {"application/json": {"schema": schema_of(operation.reply, named)}}
    else:
        content = {DOWNLOADS[name].media_type: {} for name in operation.formats}
        headers["Content-Disposition"] = {"schema": _TEXT}
    responses: Schema = {
        "200": {"description": operation.summary, "headers": headers, "content": content},
        "304": {"description": "The ETag in If-None-Match is still current."},
    }
    if operation.redirect:
        location = {"Location": {"schema": _TEXT}}
        responses["302"] = {"description": operation.redirect, "headers": location}
    responses |= {status: {"$ref": f"#/components/responses/{status}"} for status in _ERRORS}
    return {
        "operationId": operation.name,
        "summary": operation.summary,
        "parameters": list(operation.parameters),
        "responses": responses,
    }
