"""A binder of some books only, rebuilt so that no link, name or word of the rest is in it."""

import sqlite3
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from sqlite_utils import Database

from glossary.model.book import Book
from glossary.model.ids import BookId, EntryId
from glossary.subset import Secrets, build_subset
from glossary.subset.overlays import Sight
from kb._model.records import Game
from kb._model.selection import Selection
from kb._queries.repository import Repository
from kb._search.embeddings.sync import Embedder
from kb._storage import copies, findings
from kb._storage.load_game import load_game
from kb._storage.transaction import writing
from kb._storage.vectors import load_vectors
from kb._storage.write_game import BuiltGame, delete_game, purge_indexes, write_game


class _Written(NamedTuple):
    """The state that a game was built from, what it keeps back, and the ids that it has."""

    state: object
    secrets: Secrets
    addresses: set[str]


class SubsetFile:
    """A new binder at `path`. What is in it keeps its ids and its earlier wordings."""

    def __init__(self, selection: Selection, path: Path) -> None:
        self.path, self._selection = path, selection
        self._written: dict[str, _Written] = {}

    def update(self, conn: sqlite3.Connection) -> None:
        """From the whole binder. Only games that have changed since the last time are built."""
        repo, hidden = Repository(conn), copies.hidden_books(conn)
        states = {
            game: (state, [book for book in hidden if BookId.parse(book).game == game])
            for game, state in repo.state().items()
            if self._selection.has_game(game)
        }
        before = self._written if self.path.exists() else {}
        written = {game: each for game, each in before.items() if each.state == states.get(game)}
        with writing(self.path) as db:
            if outdated := before.keys() - written.keys():
                for game_id in outdated:
                    copies.delete_revisions(db.conn, game_id)
                    delete_game(db, game_id)
                purge_indexes(db)
            for game in repo.games():
                if game["id"] in states and game["id"] not in written:
                    written[game["id"]] = self._write(conn, db, game, states[game["id"]])
            copies.replace_moves(db.conn, _open_moves(conn, written.values()))
        self._written = written

    def _write(self, conn: sqlite3.Connection, db: Database, game: Game, state: object) -> _Written:
        game_id = game["id"]
        whole, rows = load_game(conn, game_id), copies.revisions_of(conn, game_id)
        earlier = [(BookId.parse(row["book"]).slug, row["text"]) for row in rows]
        subset = build_subset(whole, _sight(self._selection, game_id, whole.tree.books), earlier)
        if not subset.glossary.entries:
            return _Written(state, subset.secrets, set())
        built, embedder = BuiltGame(game, subset.glossary), Embedder()
        embedder.prepare(built, load_vectors(conn, game_id))
        embedder.embed()
        write_game(db, built, embedder.vectors(game_id))
        findings.mark_dismissed(db.conn, game_id, findings.dismissed(conn, game_id))
        revisions = []
        for row in rows:
            book, slug = BookId.parse(row["book"]).slug, EntryId.parse(row["ref"]).slug
            if entry := subset.histories.get((book, slug)):
                revisions.append(row | {"ref": str(EntryId(game_id, entry.slug))})
        copies.insert(db.conn, "revisions", revisions)
        addresses = {game_id}
        addresses.update(str(BookId(game_id, book.slug)) for book in subset.glossary.tree.books)
        addresses.update(str(EntryId(game_id, entry.slug)) for entry in subset.glossary.entries)
        return _Written(state, subset.secrets, addresses)


def _open_moves(conn: sqlite3.Connection, games: Iterable[_Written]) -> list[copies.Row]:
    secrets, addresses = Secrets(), set()
    for each in games:
        secrets |= each.secrets
        addresses |= each.addresses
    return [m for m in copies.moves(conn) if m["new"] in addresses and not secrets.in_(m["old"])]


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
