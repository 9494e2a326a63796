"""Search and lookup: the one behind the command line, the Python API and the pages."""

import json
import sqlite3
from collections import defaultdict
from itertools import islice

from glossary.errors import NotFound, RulebinderError
from glossary.text.names import UNSPACED, WORD, bare_title, fold, name_key
from kb._model.records import EntryRef, Hit, Lookup, Results
from kb._model.urls import entry_path
from kb._queries.catalog import REF_COLUMNS, Catalog, entry_ref, storable
from kb._search.index_cache import GameIndex, game_indexes
from kb._search.name_match import Closeness, matching_names, near_names
from kb._search.query_syntax import Filter, parse
from kb._search.ranking import GameHits, game_hits, in_order
from kb._search.snippets import snippet

MAX_QUERY = 500
_SUGGESTIONS = 5
_WITHDRAWN = "No longer in force."
_FURTHEST = 1 << 30


def search(
    conn: sqlite3.Connection, query: str, game: str | None = None, limit: int = 20, offset: int = 0
) -> Results:
    if limit < 1 or offset < 0:
        raise RulebinderError("A search needs a limit of 1 or more, and an offset of 0 or more.")
    query, catalog = storable(query), Catalog(conn)
    found = _found(conn, query, game)
    start = min(offset, _FURTHEST)
    page = list(islice(in_order(found), start, start + min(limit, _FURTHEST) + 1))
    hits = _hits(catalog, page[:limit])
    best = max(found, key=lambda each: max(each.scores.values(), default=-1), default=None)
    is_named = bool(best and best.named)
    return {
        "query": query,
        "corrected": _corrected(catalog, best, query) if best and best.scores else None,
        "hits": hits,
        "more": len(page) > limit,
        "undefined": bool(best and hits)
        and not is_named
        and _is_used_as_a_term(catalog, page, query),
        "suggestions": []
        if hits or offset
        else _near(catalog, [each.index for each in found], query),
    }


def ranked(conn: sqlite3.Connection, query: str, game: str | None, limit: int) -> list[int]:
    """The row ids of the best hits."""
    return [number for number, _ in islice(in_order(_found(conn, query, game)), limit)]


def _found(conn: sqlite3.Connection, typed: str, game: str | None) -> list[GameHits]:
    if len(typed) > MAX_QUERY:
        raise RulebinderError(f"That search is too long. Keep it to {MAX_QUERY} characters.")
    catalog = Catalog(conn)
    indexes = game_indexes(conn, catalog.game(game)["id"] if game else None)
    query = parse(typed)
    books = _books_allowed(catalog, query.filters) if query.filters else []
    if query.filters:
        indexes = [each for each in indexes if any(b.startswith(f"{each.game}:") for b in books)]
    # Whole games need no list of books, unless there is nothing else to search by.
    if query.text and not any(each.kind == "book" for each in query.filters):
        books = []
    return game_hits(conn, indexes, typed, query, books)


def _books_allowed(catalog: Catalog, filters: list[Filter]) -> list[str]:
    """Filters of one kind are alternatives."""
    allowed = set(catalog.books)
    wanted: dict[str, set[str]] = defaultdict(set)
    for kind, name, negated in filters:
        game = _game_meant(catalog, name) if kind == "game" else None
        in_game = (key for key, book in catalog.books.items() if book["game"] == game)
        meant = set(in_game if kind == "game" else _books_meant(catalog, name))
        if negated:
            allowed -= meant
        else:
            wanted[kind] |= meant
    return sorted(allowed.intersection(*wanted.values()))


def _game_meant(catalog: Catalog, name: str) -> str | None:
    """By its id or name, or by the start of one. A filter that fits no game finds nothing."""
    try:
        return catalog.game(name)["id"]
    except NotFound:
        begun = [g["id"] for g in catalog.games() if name_key(g["id"]).startswith(name_key(name))]
        return begun[0] if len(begun) == 1 else None


def _books_meant(catalog: Catalog, name: str) -> list[str]:
    return [
        key
        for key, book in catalog.books.items()
        if name_key(name) in map(name_key, (key, key.partition(":")[2], book["title"]))
    ]


def _hits(catalog: Catalog, page: list[tuple[int, GameHits]]) -> list[Hit]:
    rows = catalog.rows(
        "select id, ref, game, title, qualifier, layer, path, text,"
        " text != '' or exists (select 1 from passages where entry = entries.id and in_force)"
        " from entries"
        " where id in (select value from json_each(?))",
        [json.dumps([number for number, _ in page])],
    )
    by_id = {row["id"]: row for row in rows}
    spellings = {
        id(each): _spellings(each) for each in {id(each): each for _, each in page}.values()
    }
    hits: list[Hit] = []
    for number, each in page:
        _, ref, game, title, qualifier, layer, path, text, in_force = by_id[number]
        shown, marks = snippet(text, spellings[id(each)]) if in_force else (_WITHDRAWN, [])
        hit = Hit(
            id=ref,
            game=game,
            title=title,
            qualifier=qualifier,
            layer=layer,
            path=json.loads(path),
            snippet=shown,
            marks=marks,
            url=entry_path(ref),
        )
        hits.append(hit)
    return hits


def _spellings(hits: GameHits) -> list[list[str]]:
    def spelt(stem: str) -> list[str]:
        if UNSPACED.match(stem):
            return [stem.replace(" ", "")]
        return [word for part in stem.split() for word in hits.index.spellings(part)]

    return [[w for stem in t.stems for w in spelt(stem)] for t in hits.terms.terms if t.retrieves]


def _corrected(catalog: Catalog, best: GameHits, query: str) -> str | None:
    if best.closeness == Closeness.SLIP:
        key = best.named[0].keys[0]
        entry = catalog.entry(_refs(catalog, best.index.names[key][:1])[0]["id"])
        names = [bare_title(entry["title"]), entry["title"], *entry["aliases"]]
        return next((name for name in names if name_key(name) == key), key)
    corrections = {} if best.named else best.terms.corrections
    return WORD.sub(lambda w: corrections.get(fold(w[0]), w[0]), query) if corrections else None


def _is_used_as_a_term(catalog: Catalog, page: list[tuple[int, GameHits]], query: str) -> bool:
    """Whether the first hit writes the words with capitals in mid-sentence, as a rule's name."""
    words = query.split()
    if len(words) > 3:
        return False
    ((text,),) = catalog.rows("select text from entries where id = ?", [page[0][0]])
    at = text.find(" " + " ".join(word.capitalize() for word in words))
    return at > 0 and text[at - 1] not in ".!?\n" and words[0][0].isalpha()


def _refs(catalog: Catalog, numbers: list[int]) -> list[EntryRef]:
    rows = catalog.rows(
        f"select {REF_COLUMNS} from json_each(?) j join entries e on e.id = j.value order by j.key",
        [json.dumps(list(dict.fromkeys(numbers)))],
    )
    return [entry_ref(row) for row in rows]


def _near(catalog: Catalog, indexes: list[GameIndex], name: str) -> list[EntryRef]:
    key = name_key(name[:MAX_QUERY])
    near = [
        (likeness, index.names[found][0])
        for index in indexes
        if key
        for likeness, found in (
            *(
                (100 + each.closeness, k)
                for each in matching_names(index, key, name.isupper())
                for k in each.keys
            ),
            *near_names(index, key),
        )
    ]
    near.sort(key=lambda each: -each[0])
    return _refs(catalog, [number for _, number in near])[:_SUGGESTIONS]


def lookup(conn: sqlite3.Connection, name: str, game: str | None = None) -> Lookup:
    """The entries with that name or alias, or a plural of it, the general rule first."""
    catalog, name = Catalog(conn), storable(name)
    indexes = game_indexes(conn, catalog.game(game)["id"] if game else None)
    key = name_key(name[:MAX_QUERY])
    named = [(index, number) for index in indexes for number in index.named(key, name)] or [
        (index, number)
        for index in indexes
        for each in matching_names(index, key, capitals=False)
        if each.closeness == Closeness.VARIANT
        for number in index.names[each.keys[0]]
    ]
    # A heading that only holds other passages is no choice beside a rule of its name.
    named = [each for each in named if each[0].entries[each[1]].listed] or named
    named.sort(key=lambda each: each[0].entries[each[1]].local)
    entries = _refs(catalog, [number for _, number in named])
    return {
        "name": name,
        "entries": entries,
        "suggestions": [] if entries else _near(catalog, indexes, name),
    }
