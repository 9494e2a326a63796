"""A binder of some books only, rebuilt so that no link, name or word of the rest is in it."""

import sqlite3
from collections.abc import Sequence
from pathlib import Path

from glossary.model.book import Book
from glossary.model.ids import BookId, EntryId
from glossary.subset import Secrets, build_subset
from glossary.subset.overlays import Sight
from kb._model.selection import Selection
from kb._queries.repository import Repository
from kb._search.embeddings.sync import Embedder
from kb._storage import copies, findings
from kb._storage.load_game import load_game
from kb._storage.transaction import writing
from kb._storage.vectors import load_vectors
from kb._storage.write_game import BuiltGame, write_game


def write_subset(conn: sqlite3.Connection, selection: Selection, path: Path) -> None:
    """Make a new binder at `path`. What is in it keeps its ids and its earlier wordings."""
    embedder, games = Embedder(), []
    revisions: list[copies.Row] = []
    secrets, addresses = Secrets(), set()
    for game in Repository(conn).games():
        game_id = game["id"]
        if not selection.has_game(game_id):
            continue
        whole, rows = load_game(conn, game_id), copies.revisions_of(conn, game_id)
        earlier = [(BookId.parse(row["book"]).slug, row["text"]) for row in rows]
        subset = build_subset(whole, _sight(selection, game_id, whole.tree.books), earlier)
        secrets |= subset.secrets
        if not subset.glossary.entries:
            continue
        games.append(BuiltGame(game, subset.glossary))
        embedder.prepare(games[-1], load_vectors(conn, game_id))
        for row in rows:
            book, slug = BookId.parse(row["book"]).slug, EntryId.parse(row["ref"]).slug
            if entry := subset.histories.get((book, slug)):
                revisions.append(row | {"ref": str(EntryId(game_id, entry.slug))})
        addresses.add(game_id)
        addresses.update(str(BookId(game_id, book.slug)) for book in subset.glossary.tree.books)
        addresses.update(str(EntryId(game_id, entry.slug)) for entry in subset.glossary.entries)
    moves = [m for m in copies.moves(conn) if m["new"] in addresses and not secrets.in_(m["old"])]
    dismissed = {each.game["id"]: findings.dismissed(conn, each.game["id"]) for each in games}
    embedder.embed()
    with writing(path) as db:
        for built in games:
            write_game(db, built, embedder.vectors(built.game["id"]))
            findings.mark_dismissed(db.conn, built.game["id"], dismissed[built.game["id"]])
        copies.insert(db.conn, "revisions", revisions)
        copies.insert(db.conn, "moves", moves)


def _sight(selection: Selection, game: str, books: Sequence[Book]) -> Sight:
    allowed = [book for book in books if not (selection.for_players and book.gm_only)]
    shown = [
        b for b in allowed if not selection.books or str(BookId(game, b.slug)) in selection.books
    ]
    if all(book.is_overlay for book in shown):
        # House rules that are asked for alone would otherwise come out empty.
        return Sight(shown, [], unshown_but_open=[b for b in allowed if b not in shown])
    changes = (book for book in allowed if book.is_overlay and book not in shown)
    return Sight(shown, list(changes) if selection.with_changes else [], [])
