"""Working out, once, what a binder of format 1 did not store."""

import sqlite3

from glossary.build import build_glossary
from kb._model.records import Game
from kb._storage.findings import write_findings
from kb._storage.load_game import load_game
from kb._storage.search_index import write_inner_terms

_PASSAGES = (
    "select p.id, p.entry from books b join passages p on p.book = b.id"
    " where b.game = ? order by b.rowid, p.position"
)


def add_findings(conn: sqlite3.Connection) -> None:
    """With the inner terms, which the findings take as defined. The entries stay as they are."""
    for game, name in conn.execute("select id, name from games").fetchall():
        previous = load_game(conn, game)
        rows = dict(zip(previous.tree, conn.execute(_PASSAGES, [game]).fetchall(), strict=True))
        glossary = build_glossary(previous.tree.books, previous)
        write_inner_terms(conn, {e: rows[e.home][1] for e in glossary.entries if e.home in rows})
        ids = {passage: row[0] for passage, row in rows.items()}
        write_findings(conn, Game(id=game, name=name), glossary, ids)
