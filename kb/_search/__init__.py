"""Search and lookup: the one behind the command line, the Python API and the pages."""

import sqlite3
from collections.abc import Sequence
from itertools import islice
from math import inf
from urllib.parse import urlencode

from glossary.errors import RulebinderError
from glossary.lint.findings import finding_key
from glossary.text.names import bare_title, name_key
from kb._model.records import EntryRef, FilteredList, Lookup, Results
from kb._model.urls import ROOT
from kb._queries.check import is_dismissed
from kb._queries.repository import Repository, storable
from kb._search import sql
from kb._search.explanations import missing_words, related
from kb._search.field_filters import split_filters
from kb._search.hit_records import hit_records
from kb._search.index_cache import GameIndex, game_indexes
from kb._search.list_request import requested_list
from kb._search.name_match import MatchKind, matching_names, similar_names
from kb._search.ranking import GameHits, in_order, rank

MAX_QUERY = 500
_SUGGESTIONS = 5
# Keeps an absurd offset or limit within what `islice` takes.
_MAX_POSITION = 1 << 30
# A longer query is a question, not the name of a rule.
_MAX_TERM_WORDS = 3
# Similarity is a percentage, so this puts a name that matches before any that is only similar.
_MATCH_SIMILARITY = 100


def search(
    conn: sqlite3.Connection, query: str, game: str | None = None, limit: int = 20, offset: int = 0
) -> Results:
    if limit < 1 or offset < 0:
        raise RulebinderError("A search needs a limit of 1 or more, and an offset of 0 or more.")
    query, repo = storable(query), Repository(conn)
    found = rank(conn, _checked(query), game)
    start = min(offset, _MAX_POSITION)
    page = list(islice(in_order(found), start, start + min(limit, _MAX_POSITION) + 1))
    hits = hit_records(conn, page[:limit])
    best = max(
        found, key=lambda each: max(each.scores.values(), default=-inf) - each.penalty, default=None
    )
    is_vain, indexes = not (hits or offset), [each.index for each in found]
    is_text_hit = bool(best and hits and not best.name_matches)
    return {
        "query": query,
        "corrected": _corrected(conn, best, query) if best and best.scores else None,
        "filtered": None if offset else _filtered_list(conn, found, query),
        "hits": hits,
        "more": len(page) > limit,
        "undefined": is_text_hit and _is_used_as_a_term(conn, page[0][0], query),
        "missing": missing_words(found),
        "suggestions": _suggestions(repo, indexes, query, related(found)) if is_vain else [],
        "elsewhere": repo.refs_by_row_id(_elsewhere(conn, query)) if is_vain and game else [],
    }


def _elsewhere(conn: sqlite3.Connection, query: str) -> list[int]:
    """A guess at a typo is not worth leaving the game for."""
    found = [each for each in rank(conn, query, None) if not each.is_corrected]
    return [number for number, _ in islice(in_order(found), _SUGGESTIONS)]


def ranked(conn: sqlite3.Connection, query: str, game: str | None, limit: int | None) -> list[int]:
    """The row ids of the best hits."""
    return [number for number, _ in islice(in_order(rank(conn, _checked(query), game)), limit)]


def lookup(conn: sqlite3.Connection, name: str, game: str | None = None) -> Lookup:
    """The entries with that name or alias, or a plural of it, the general rule first."""
    repo, name = Repository(conn), storable(name)
    indexes = game_indexes(conn, repo.game(game)["id"] if game else None)
    key = name_key(name[:MAX_QUERY])
    named = [(index, number) for index in indexes for number in index.named(key, name)] or [
        (index, number)
        for index in indexes
        for match in matching_names(index, key, capitals=False)
        if match.kind == MatchKind.VARIANT
        for number in index.names[match.keys[0]]
    ]
    # A heading that only holds other passages is no choice beside a rule of its name.
    named = [each for each in named if each[0].entries[each[1]].listed] or named
    named.sort(key=lambda each: each[0].entries[each[1]].local)
    entries = repo.refs_by_row_id([number for _, number in named])
    return {
        "name": name,
        "entries": entries,
        "suggestions": [] if entries else _suggestions(repo, indexes, name),
    }


def without_filters(conn: sqlite3.Connection, query: str, game: str | None) -> str:
    indexes = game_indexes(conn, Repository(conn).game(game)["id"] if game else None)
    return split_filters(conn, indexes, _checked(storable(query)))[0]


def _filtered_list(
    conn: sqlite3.Connection, found: list[GameHits], query: str
) -> FilteredList | None:
    """A query with operators, or the name of a rule, is no request for a list."""
    if any(each.allowed is not None or each.match_kind >= MatchKind.VARIANT for each in found):
        return None
    for each in found:
        if request := requested_list(conn, each.index, query):
            filters, game = " ".join(map(str, request[0])), each.index.game
            url = f"{ROOT}/search?{urlencode({'q': filters, 'game': game})}"
            return FilteredList(query=filters, game=game, total=request[1], url=url)
    return None


def _checked(query: str) -> str:
    if len(query) > MAX_QUERY:
        raise RulebinderError(f"That search is too long. Keep it to {MAX_QUERY} characters.")
    return query


def _corrected(conn: sqlite3.Connection, best: GameHits, query: str) -> str | None:
    if best.match_kind == MatchKind.TYPO:
        key = best.name_matches[0].keys[0]
        number = best.index.names[key][0]
        title = best.index.entries[number].title
        names = [bare_title(title), title, *sql.aliases(conn, number)]
        return next((name for name in names if name_key(name) == key), key)
    return best.text if best.is_corrected else None


def _is_used_as_a_term(conn: sqlite3.Connection, number: int, query: str) -> bool:
    """Whether the entry writes the words with capitals in mid-sentence, as a rule's name.

    An owner who has dismissed the finding on a term has said that no definition is missing.
    """
    words = query.split()
    if len(words) > _MAX_TERM_WORDS:
        return False
    text = sql.texts(conn, [number])[number]
    at = text.find(" " + " ".join(word.capitalize() for word in words))
    is_term = at > 0 and text[at - 1] not in ".!?\n" and words[0][0].isalpha()
    return is_term and not is_dismissed(conn, number, finding_key("undefined-term", query))


def _suggestions(
    repo: Repository, indexes: list[GameIndex], name: str, first: Sequence[int] = ()
) -> list[EntryRef]:
    key = name_key(name[:MAX_QUERY])
    scored: list[tuple[float, int]] = []
    for index in indexes if key else ():
        for match in matching_names(index, key, name.isupper()):
            scored += ((_MATCH_SIMILARITY + match.kind, index.names[k][0]) for k in match.keys)
        scored += ((similarity, index.names[k][0]) for similarity, k in similar_names(index, key))
    scored.sort(key=lambda each: -each[0])
    return repo.refs_by_row_id([*first, *(number for _, number in scored)])[:_SUGGESTIONS]
