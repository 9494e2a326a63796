"""A binder of some books only, rebuilt so that no link, name or word of the rest is in it."""

import sqlite3
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from glossary.build import build_glossary
from glossary.entries.previous_build import PreviousBuild
from glossary.model.book import Book, Passage
from glossary.model.ids import BookId
from glossary.model.tree import Tree
from glossary.text.names import slugify
from kb._queries.repository import Repository
from kb._search.embeddings.sync import Embedder
from kb._storage.load_game import load_game
from kb._storage.transaction import writing
from kb._storage.vectors import load_vectors
from kb._storage.write_game import BuiltGame, delete_game, purge_indexes, write_game


def write_subset(conn: sqlite3.Connection, books: Sequence[str], path: Path) -> None:
    """Make `path` hold just those of `books` that the binder has. Entries keep their ids."""
    chosen = set(map(BookId.parse, books))
    embedder, games = Embedder(), []
    for game in Repository(conn).games():
        if not any(book.game == game["id"] for book in chosen):
            continue
        whole = load_game(conn, game["id"])
        if kept := [book for book in whole.tree.books if (game["id"], book.slug) in chosen]:
            previous = PreviousBuild(Tree(kept), _non_leaking_slugs(kept, whole.slugs))
            games.append(BuiltGame(game, build_glossary(kept, previous)))
            embedder.prepare(games[-1], load_vectors(conn, game["id"]))
    embedder.embed()
    with writing(path) as db:
        for stale in Repository(db.conn).games():
            delete_game(db, stale["id"])
        for built in games:
            write_game(db, built, embedder.vectors(built.game["id"]))
        purge_indexes(db)


def _non_leaking_slugs(books: Sequence[Book], slugs: dict[Passage, str]) -> dict[Passage, str]:
    """A merged entry's slug may be qualified by a heading of a book that is left out."""
    own_words: dict[str, set[str]] = defaultdict(set)
    for book in books:
        for passage in book.passages:
            wording = " ".join([book.title, *passage.path, passage.title, passage.body.text])
            own_words[slugs[passage]].update(map(slugify, wording.split()))

    def is_own(slug: str) -> bool:
        own = "-".join(own_words[slug]).split("-")
        return {word for word in slug.split("-") if not word.isdigit()}.issubset(own)

    kept = set(filter(is_own, own_words))
    return {
        passage: slugs[passage] if slugs[passage] in kept else slugify(passage.title) or "entry"
        for book in books
        for passage in book.passages
    }
