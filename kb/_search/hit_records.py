"""A page of ranked entries as the hits that front ends show."""

import sqlite3
from functools import partial

from glossary.text.names import UNSPACED
from kb._model.records import FoundBy, Hit
from kb._model.urls import citation_path, entry_path, spot
from kb._search import sql
from kb._search.answer import Sought
from kb._search.explanations import found_by
from kb._search.ranking import GameHits
from kb._search.snippets import Snippet, snippet

_WITHDRAWN = "No longer in force."


def hit_records(conn: sqlite3.Connection, page: list[tuple[int, GameHits]]) -> list[Hit]:
    rows = sql.hit_rows(conn, (number for number, _ in page))
    printed = sql.page_rows(conn, rows)
    games = {each.index.game: each for _, each in page}
    sought = {game: _sought(each) for game, each in games.items()}
    named = frozenset().union(*(each.named for each in games.values()))

    def shown(number: int, row: sql.HitRow) -> Snippet:
        if not row.in_force:
            return Snippet(_WITHDRAWN, [], None)
        has_headers = partial(sql.tables_have_headers, conn, number)
        return snippet(row.text, row.title, sought[row.game], has_headers, named=number in named)

    return [
        _hit(rows[n], printed.get(n), shown(n, rows[n]), found_by(conn, each, n))
        for n, each in page
    ]


def _hit(row: sql.HitRow, at: sql.PageRow | None, shown: Snippet, by: FoundBy | None) -> Hit:
    return {
        "id": row.ref,
        "game": row.game,
        "title": row.title,
        "qualifier": row.qualifier,
        "layer": row.layer,
        "path": row.path,
        "snippet": shown.text,
        "marks": shown.marks,
        "answer": shown.answer,
        "found_by": by,
        "url": entry_path(row.ref),
        "page": at.page if at else None,
        "printed_page": at.printed_page if at else None,
        "page_url": citation_path(at.book, at.page, spot(row.ref, at.nth)) if at else None,
    }


def _sought(hits: GameHits) -> list[Sought]:
    """The words that choose a snippet, and are marked in it. A phrase's words share its weight."""
    weights: dict[str, float] = {}
    for term in hits.terms.terms:
        for stem in term.stems if term.retrieves else ():
            parts = [stem.replace(" ", "")] if UNSPACED.match(stem) else stem.split()
            parts = [part for part in parts if part not in hits.index.stopwords] or parts
            for part in parts:
                weights[part] = max(weights.get(part, 0), term.weight / len(parts))
    return sorted(((w, hits.index.spellings(stem)) for stem, w in weights.items()), reverse=True)
