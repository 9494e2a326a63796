"""A binder of some books only, rebuilt so that no link, name or word of the rest is in it."""

import sqlite3
from collections.abc import Sequence
from pathlib import Path

from glossary._build import build_glossary
from glossary._ids import Former
from glossary._tree import Tree
from kb._catalog import Catalog
from kb._loading import load_game
from kb._store import GameWriter, delete_game, purge_indexes, writing


def chosen_books(catalog: Catalog, names: Sequence[str], game: str | None = None) -> list[str]:
    """Their full ids."""
    game = catalog.game(game)["id"] if game else None
    return list(dict.fromkeys(catalog.book(name, game)["id"] for name in names))


def write_excerpt(conn: sqlite3.Connection, books: Sequence[str], path: Path) -> None:
    """Make `path` hold just those of `books` that the binder has. Entries keep their ids."""
    with writing(path) as db:
        for stale in Catalog(db.conn).games():
            delete_game(db, stale["id"])
        for game in Catalog(conn).games():
            if not any(book.startswith(f"{game['id']}:") for book in books):
                continue
            whole = load_game(conn, game["id"])
            kept = [book for book in whole.tree.books if f"{game['id']}:{book.slug}" in books]
            if kept:
                GameWriter(db, game, build_glossary(kept, Former(Tree(kept), whole.slugs))).write()
        purge_indexes(db)
