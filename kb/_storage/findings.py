"""The findings of `check`, stored whenever a game is written, and which of them are dismissed.

A dismissal outlasts its finding, so it is kept as a digest: a removed book's words must not stay.
"""

import secrets
import sqlite3
from collections.abc import Collection, Mapping
from dataclasses import astuple

from glossary.entries.claims import digest
from glossary.lint.checks import findings
from glossary.model.book import Passage
from glossary.model.glossary import Glossary
from glossary.model.ids import BookId
from kb._model.records import Game
from kb._storage.load_game import NOTE_COLUMNS

# What `findings.dismissed` holds, if it is not null.
BY_SETTINGS, BY_COMMAND = "settings", "command"
_OF_GAME = "book in (select id from books where game = ?)"


def write_findings(
    conn: sqlite3.Connection, game: Game, glossary: Glossary, ids: Mapping[Passage, int]
) -> None:
    columns = ["book", "ref", "key", "dismissed", *NOTE_COLUMNS.split()]
    insert = f"insert into findings ({', '.join(columns)}) values ({', '.join('?' * len(columns))})"
    kept = _dismissals(conn, game["id"])
    for each in findings(glossary, game["name"]):
        book, key = str(BookId(game["id"], each.book.slug)), each.key
        by = BY_SETTINGS if each.is_dismissed else BY_COMMAND if digest(key) in kept else None
        number = conn.execute(insert, (book, each.id, key, by, *astuple(each.note))).lastrowid
        conn.executemany(
            "insert into finding_places (finding, passage) values (?, ?)",
            ((number, ids[passage]) for passage in each.places if passage in ids),
        )


def stored(conn: sqlite3.Connection, game: str) -> dict[str, str | None]:
    """By each finding's key, what has dismissed it."""
    return dict(conn.execute(f"select key, dismissed from findings where {_OF_GAME}", [game]))


def dismissed(conn: sqlite3.Connection, game: str) -> list[str]:
    return [key for key, by in stored(conn, game).items() if by]


def mark_dismissed(
    conn: sqlite3.Connection, game: str, keys: Collection[str], by: str | None = BY_COMMAND
) -> None:
    """Only until the game is written again."""
    conn.executemany(
        f"update findings set dismissed = ? where key = ? and {_OF_GAME} and dismissed is not ?",
        ((by, key, game, BY_SETTINGS) for key in keys),
    )


def record(conn: sqlite3.Connection, game: str, keys: Collection[str], is_dismissed: bool) -> None:
    mark_dismissed(conn, game, keys, BY_COMMAND if is_dismissed else None)
    conn.executemany(
        "insert or ignore into dismissals (game, key) values (?, ?)"
        if is_dismissed
        else "delete from dismissals where game = ? and key = ?",
        ((game, digest(key)) for key in keys),
    )
    # Caches and the players' copy follow the digest.
    conn.execute("update games set digest = ? where id = ?", [secrets.token_hex(8), game])


def copy_dismissals(conn: sqlite3.Connection, old: str, new: str) -> None:
    """For a book that moves from one game to another."""
    conn.execute(
        "insert or ignore into dismissals (game, key) select ?, key from dismissals where game = ?",
        [new, old],
    )


def forget_orphans(conn: sqlite3.Connection) -> None:
    conn.execute("delete from dismissals where game not in (select id from games)")


def _dismissals(conn: sqlite3.Connection, game: str) -> set[str]:
    return {key for (key,) in conn.execute("select key from dismissals where game = ?", [game])}
