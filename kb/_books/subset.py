"""A binder of some books only, rebuilt so that no link, name or word of the rest is in it."""

import sqlite3
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from sqlite_utils import Database

from glossary.build import build_glossary
from glossary.entries.previous_build import PreviousBuild
from glossary.model.book import Book, Passage
from glossary.model.tree import Tree
from glossary.text.names import slugify
from kb._queries.catalog import Catalog
from kb._search.embeddings.sync import VectorKeeper
from kb._storage.load_game import load_game
from kb._storage.write_game import GameWriter, delete_game, purge_indexes


def chosen_books(catalog: Catalog, names: Sequence[str], game: str | None = None) -> list[str]:
    """Their full ids."""
    game = catalog.game(game)["id"] if game else None
    return list(dict.fromkeys(catalog.book(name, game)["id"] for name in names))


def write_excerpt(conn: sqlite3.Connection, books: Sequence[str], path: Path) -> None:
    """Make `path` hold just those of `books` that the binder has. Entries keep their ids."""

    def fill(db: Database) -> None:
        for stale in Catalog(db.conn).games():
            delete_game(db, stale["id"])
        db.execute("delete from vectors")
        db.execute("delete from meanings")
        for game in Catalog(conn).games():
            if not any(book.startswith(f"{game['id']}:") for book in books):
                continue
            whole = load_game(conn, game["id"])
            kept = [book for book in whole.tree.books if f"{game['id']}:{book.slug}" in books]
            if kept:
                previous = PreviousBuild(Tree(kept), _non_leaking_slugs(kept, whole.slugs))
                GameWriter(db, game, build_glossary(kept, previous)).write()
                _offer_vectors(conn, db.conn, game["id"])
        purge_indexes(db)

    VectorKeeper().write(path, fill)


def _non_leaking_slugs(books: Sequence[Book], slugs: dict[Passage, str]) -> dict[Passage, str]:
    """A merged entry's slug may be qualified by a heading of a book that is left out."""
    own_words: dict[str, set[str]] = defaultdict(set)
    for book in books:
        for passage in book.passages:
            wording = " ".join([book.title, *passage.path, passage.title, passage.body.text])
            own_words[slugs[passage]].update(map(slugify, wording.split()))

    def is_discreet(slug: str) -> bool:
        own = "-".join(own_words[slug]).split("-")
        return {word for word in slug.split("-") if not word.isdigit()}.issubset(own)

    discreet = set(filter(is_discreet, own_words))
    return {
        passage: slugs[passage] if slugs[passage] in discreet else slugify(passage.title) or "entry"
        for book in books
        for passage in book.passages
    }


def _offer_vectors(source: sqlite3.Connection, target: sqlite3.Connection, game: str) -> None:
    """`VectorKeeper` keeps those whose text is in the excerpt and drops the rest, uncommitted."""
    for table, columns in (
        ("meanings", "game, model, model_name, state"),
        ("vectors", "game, entry, chunk, vector"),
    ):
        rows = source.execute(f"select {columns} from {table} where game = ?", [game])
        target.executemany(f"insert into {table} ({columns}) values (?, ?, ?, ?)", rows)
