"""Ranking in three steps: `retrieve` candidates, `rerank` the best, then put them `in_order`."""

import sqlite3

from kb._queries.repository import Repository
from kb._search.field_filters import fitting, split_filters
from kb._search.filters import allowed_books
from kb._search.index_cache import game_indexes
from kb._search.query_syntax import parse
from kb._search.ranking.hits import GameHits
from kb._search.ranking.order import in_order
from kb._search.ranking.rerank import penalise_missing_names, rerank
from kb._search.ranking.retrieve import retrieve
from kb._search.ranking.weights import WEIGHTS, Weights

__all__ = ["GameHits", "in_order", "rank"]


def rank(
    conn: sqlite3.Connection, typed: str, game: str | None, weights: Weights = WEIGHTS
) -> list[GameHits]:
    """The scored hits of each game that is searched, which `in_order` merges."""
    repo, query = Repository(conn), parse(typed)
    indexes = game_indexes(conn, repo.game(game)["id"] if game else None)
    books = allowed_books(repo, query.filters) if query.filters else []
    if query.filters:
        games = {repo.books[book]["game"] for book in books}
        indexes = [index for index in indexes if index.game in games]
    rest, filters = split_filters(conn, indexes, typed)
    if filters:
        query = parse(rest)
    fit = {index.game: fitting(conn, index, filters) for index in indexes} if filters else {}
    # Whole games need no list of books, unless there is nothing else to search by.
    if query.text and not any(each.kind == "book" for each in query.filters):
        books = []
    found = retrieve(conn, indexes, query, books, fit, capitals=rest.isupper())
    for hits in found:
        rerank(conn, hits, weights)
    penalise_missing_names(found)
    return found
