"""Search and lookup."""

import json
import sqlite3

from glossary._errors import RulebinderError
from glossary._language import stemmer
from glossary._names import WORD, name_key
from kb._catalog import REF_COLUMNS, Catalog, entry_ref, storable
from kb._index import scope_token
from kb._snippets import snippet
from kb._types import Hit, Lookup, Results
from kb._urls import entry_path

MAX_QUERY = 500
_SUGGESTIONS = 5


def search(
    conn: sqlite3.Connection, query: str, game: str | None = None, limit: int = 20, offset: int = 0
) -> Results:
    """Entries with that name, then those with any of its words."""
    query = storable(query)
    if len(query) > MAX_QUERY:
        raise RulebinderError(f"That search is too long. Keep it to {MAX_QUERY} characters.")
    catalog = Catalog(conn)
    game = catalog.game(game)["id"] if game else None
    languages = [row[0] for row in catalog.rows("select distinct language from books")]
    terms = {stemmer(language)(word) for language in languages for word in WORD.findall(query)}
    ranked = [row["id"] for row in _named(catalog, name_key(query), game)]
    if terms:
        match = "{names path body}: (" + " OR ".join(f'"{term}"' for term in sorted(terms)) + ")"
        rows = catalog.rows(
            "select rowid from search_index where search_index match ?"
            " order by bm25(search_index, 0, 8, 1, 1), rowid",
            [f"scope: {scope_token(game)} AND {match}" if game else match],
        )
        ranked = list(dict.fromkeys([*ranked, *(row[0] for row in rows)]))
    hits = [_hit(catalog, number, terms) for number in ranked[offset : offset + limit]]
    return {"query": query, "corrected": None, "hits": hits, "more": len(ranked) > offset + limit}


def _named(catalog: Catalog, key: str, game: str | None) -> list[sqlite3.Row]:
    return catalog.rows(
        f"select e.id, {REF_COLUMNS} from names n join entries e on e.id = n.entry"
        " where key = ?1 and (?2 is null or game = ?2)"
        " order by local, not listed, not is_title, mentions desc, e.id",
        [key, game],
    )


def _hit(catalog: Catalog, number: int, terms: set[str]) -> Hit:
    (row,) = catalog.rows(
        "select e.*, language from entries e join books b on b.id = e.book where e.id = ?", [number]
    )
    text, marks = snippet(row["text"], terms, row["language"])
    return {
        "id": row["ref"],
        "game": row["game"],
        "title": row["title"],
        "qualifier": row["qualifier"],
        "path": json.loads(row["path"]),
        "snippet": text,
        "marks": marks,
        "url": entry_path(row["ref"]),
    }


def lookup(conn: sqlite3.Connection, name: str, game: str | None = None) -> Lookup:
    """The entries with that name or alias, the general rule first; or else some near names."""
    catalog, name = Catalog(conn), storable(name)
    game = catalog.game(game)["id"] if game else None
    key = name_key(name[:MAX_QUERY])
    if entries := [entry_ref(row) for row in _named(catalog, key, game)]:
        return {"name": name, "entries": entries, "suggestions": []}
    from rapidfuzz import fuzz, process

    keys = catalog.rows(
        "select distinct key from names n join entries e on e.id = n.entry"
        " where ?1 is null or game = ?1",
        [game],
    )
    near = process.extract(
        key, [row[0] for row in keys], scorer=fuzz.ratio, limit=_SUGGESTIONS, score_cutoff=65
    )
    rows = (_named(catalog, found, game)[0] for found, _, _ in near)
    suggestions = {row["id"]: entry_ref(row) for row in rows}
    return {"name": name, "entries": [], "suggestions": list(suggestions.values())}
