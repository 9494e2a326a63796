"""A change to a binder: made to its games in memory, built once, and written in one transaction."""

import sqlite3
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from sqlite_utils import Database

from glossary.build import build_changes, build_glossary
from glossary.entries.previous_build import PreviousBuild
from glossary.entries.revisions import Revision, revision
from glossary.entries.slugs import local_passages_of
from glossary.model.book import Book
from glossary.model.ids import BookId
from ingest.forks import aside
from kb._books.hidden_changes import HiddenChanges
from kb._model.records import Game
from kb._queries.repository import Repository
from kb._search.embeddings.sync import Embedder
from kb._storage import findings, moves, revisions
from kb._storage.load_game import load_game
from kb._storage.originals import Staging, referenced, sweep
from kb._storage.patch_game import can_patch, patch_game
from kb._storage.retired_ids import retire_ids
from kb._storage.transaction import before_saving, writing
from kb._storage.vectors import load_vectors
from kb._storage.write_game import BuiltGame, delete_game, purge_indexes, write_game

_Result = TypeVar("_Result")


@dataclass
class GameDraft:
    """A game as it is going to be. `books` are by slug, and a game with none is removed."""

    game: Game
    previous: PreviousBuild
    conn: sqlite3.Connection
    books: dict[str, Book] = field(init=False)
    stored: dict[str, Book] = field(init=False)
    is_added_to: bool = False
    moved_from: list[str] = field(default_factory=list)
    newly_hidden: list[Book] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.stored = {book.slug: book for book in self.previous.tree.books}
        self.books, self._loaded = dict(self.stored), self.previous.tree

    @property
    def id(self) -> str:
        return self.game["id"]

    def is_only_reread(self, slug: str) -> bool:
        """Whether a book comes from the very same files, so that its author changed no wording."""
        old, new = (set(books[slug].originals.values()) for books in (self.stored, self.books))
        return bool(old) and old == new

    def settle(self) -> None:
        """Give the entries their slugs now, as if the game had been written as it stands."""
        glossary = build_glossary(list(self.books.values()), self.previous)
        self.stored = dict(self.books)
        self.previous = replace(
            self.previous,
            tree=glossary.tree,
            slugs={passage: entry.slug for passage, entry in glossary.entry_of.items()},
            local=local_passages_of(glossary.entries),
            redirects={slug: entry.slug for slug, entry in glossary.redirects.items()},
        )

    @cached_property
    def built(self) -> BuiltGame:
        """Ask only when the books are settled."""
        return self.patch or BuiltGame(self.game, build_glossary(self._books, self.previous, aside))

    @cached_property
    def patch(self) -> BuiltGame | None:
        """The game as far as a small change alters it, if that is all that has to be written."""
        glossary = None if self._is_rearranged else build_changes(self._books, self.previous)
        fits = glossary and can_patch(self.conn, self.id, glossary, self.previous)
        return BuiltGame(self.game, glossary) if glossary and fits else None

    @property
    def _books(self) -> list[Book]:
        return list(self.books.values())

    @property
    def _is_rearranged(self) -> bool:
        """Whether a move has made `previous` other than what is stored."""
        return self.previous.tree is not self._loaded or bool(self.moved_from)

    @cached_property
    def revisions(self) -> dict[str, Revision]:
        """What each book that has a new version changed."""
        return {
            slug: revision(old, self.books[slug], self.previous, self.built.glossary)
            for slug, old in self.stored.items()
            if self.books.get(slug, old) is not old
        }


class Draft:
    """`repo` reads the binder as it stands, and `games` are those that will be written."""

    def __init__(self, conn: sqlite3.Connection) -> None:
        self._conn, self.repo = conn, Repository(conn)
        self.games: dict[str, GameDraft] = {}
        self.moves: list[moves.Move] = []
        self.hidden_changes, self.may_reveal = HiddenChanges(), False

    def edit(self, game_id: str, name: str = "") -> GameDraft:
        """A game that the binder lacks starts with that name, and no books."""
        if game_id not in self.games:
            stored = (game for game in self.repo.games() if game["id"] == game_id)
            game = next(stored, Game(id=game_id, name=" ".join(name.split())))
            self.games[game_id] = GameDraft(game, load_game(self._conn, game_id), self._conn)
            self.hidden_changes.add_game(self.games[game_id].previous)
        return self.games[game_id]


def apply_change(
    path: Path, plan: Callable[[Draft], _Result], embedder: Embedder, staging: Staging | None = None
) -> _Result:
    """Write all that `plan` does to a draft, or nothing.

    Embedding can take minutes, so it is done with the binder unlocked. The plan is made again
    only if someone else has changed the binder meanwhile.
    """
    planned_on = None
    while True:
        with writing(path) as db:
            if (state := Repository(db.conn).state()) != planned_on:
                planned_on, draft = state, Draft(db.conn)
                result = plan(draft)
                _keep_hidden(draft)
                _prepare_vectors(db.conn, draft, embedder)
            if embedder.is_ready:
                _write(db, draft, embedder)
                before_saving.get()()
                if staging:
                    staging.publish(referenced(db.conn))
                break
            db.conn.rollback()
        embedder.embed()
    sweep(path)
    return result


def _keep_hidden(draft: Draft) -> None:
    for each in draft.games.values() if draft.hidden_changes and not draft.may_reveal else ():
        # A small change takes no rule away.
        if each.books and not each.patch:
            each.newly_hidden = list(draft.hidden_changes.revealed(each.built.glossary))
            for book in each.newly_hidden:
                book.gm_only = True


def _prepare_vectors(conn: sqlite3.Connection, draft: Draft, embedder: Embedder) -> None:
    for each in draft.games.values():
        if each.books:
            stored = (load_vectors(conn, game) for game in (each.id, *each.moved_from))
            vectors = next(filter(None, stored), None)
            embedder.prepare(each.built, vectors, is_added_to=each.is_added_to)


def _write(db: Database, draft: Draft, embedder: Embedder) -> None:
    for move in draft.moves:
        moves.record(db.conn, move)
        findings.copy_dismissals(db.conn, move.old.game, move.new.game)
    for game_id, each in draft.games.items():
        if each.books and each.patch:
            patch_game(db, each.patch, each.previous, embedder.vectors(game_id))
        else:
            delete_game(db, game_id)
        if each.books:
            if not each.patch:
                write_game(db, each.built, embedder.vectors(game_id))
            revisions.follow_redirects(db.conn, game_id, each.built.glossary)
            for slug, revised in each.revisions.items():
                if not each.is_only_reread(slug):
                    revisions.record(db.conn, BookId(game_id, slug), revised)
        # A patch puts no id out of use, but may bring one back.
        if each.previous.retired or not (each.books and each.patch):
            retire_ids(db.conn, game_id, each.previous)
    revisions.forget_orphans(db.conn)
    moves.prune(db.conn)
    findings.forget_orphans(db.conn)
    if any(each.stored.keys() - each.books.keys() for each in draft.games.values()):
        purge_indexes(db)
