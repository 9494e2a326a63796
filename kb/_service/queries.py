"""The JSON that the HTTP API and `--json` share. Its addresses leave out any path prefix."""

import sqlite3
from collections.abc import Sequence
from typing import Literal, TypedDict
from urllib.parse import quote, urlencode

from kb import _search
from kb._model.records import Entry, EntryRef, Game, Lookup, Results, ShelvedGame
from kb._model.urls import ROOT, entry_path
from kb._model.views import Backlink, EntryView
from kb._queries import browsing
from kb._queries.catalog import Catalog


class Shelf(TypedDict):
    games: list[ShelvedGame]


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

    backlinks: list[Backlink]
    backlinks_total: int
    backlinks_next: str | None
    previous: EntryRef | None
    next: EntryRef | None
    other_games: list[EntryRef]


class EntryList(TypedDict):
    """One page of a game's entries. `next` is the address of the page after it."""

    game: Game
    entries: list[EntryRef]
    total: int
    next: str | None


class Problem(TypedDict):
    """`error` says what went wrong and what to do, for a person to read."""

    ok: Literal[False]
    status: int
    title: str
    error: str


def search_page(
    conn: sqlite3.Connection, query: str, game: str | None, limit: int, offset: int = 0
) -> SearchPage:
    results = _search.search(conn, query, game, limit, offset)
    asked = {"q": results["query"]} | ({"game": Catalog(conn).game(game)["id"]} if game else {})
    following = _next_page(f"{ROOT}/search", limit, offset, asked) if results["more"] else None
    return {**results, "next": following}


def answers(conn: sqlite3.Connection, names: Sequence[str], game: str | None) -> Answers:
    catalog = Catalog(conn)

    def answer(name: str) -> Answer:
        found = _search.lookup(conn, name, game)
        entry = catalog.entry(found["entries"][0]["id"]) if found["entries"] else None
        return {**found, "entry": entry}

    by_name = {name: answer(name) for name in set(names)}
    return {"results": [by_name[name] for name in names]}


def entry_page(catalog: Catalog, view: EntryView, limit: int, offset: int = 0) -> EntryPage:
    entry_id = view.entry["id"]
    backlinks = catalog.backlinks(entry_id, limit, offset)
    has_more = offset + limit < backlinks.total
    previous, following = browsing.neighbours(catalog, view)
    return {
        **view.entry,
        "backlinks": backlinks.page,
        "backlinks_total": backlinks.total,
        "backlinks_next": _next_page(entry_path(entry_id), limit, offset, {}) if has_more else None,
        "previous": previous,
        "next": following,
        "other_games": browsing.elsewhere(catalog, entry_id),
    }


def entry_list(catalog: Catalog, game: Game, limit: int, offset: int) -> EntryList:
    total = catalog.rows("select count(*) from entries where game = ?", [game["id"]])[0][0]
    path = f"{ROOT}/-/entries/{quote(game['id'])}"
    return {
        "game": game,
        "entries": catalog.refs("game = ? order by id limit ? offset ?", game["id"], limit, offset),
        "total": total,
        "next": _next_page(path, limit, offset, {}) if offset + limit < total else None,
    }


def _next_page(path: str, limit: int, offset: int, asked: dict[str, str]) -> str:
    return f"{path}.json?{urlencode({**asked, 'limit': limit, 'offset': offset + limit})}"
