"""Reading and writing what goes from a binder into a copy of it."""

import sqlite3
from collections.abc import Iterable
from typing import Any

Row = dict[str, Any]


def hidden_books(conn: sqlite3.Connection) -> list[str]:
    """The ids of the game-master-only books, in a binder of any format."""
    if not any(column[1] == "gm_only" for column in conn.execute("pragma table_info(books)")):
        return []
    return [row[0] for row in conn.execute("select id from books where gm_only order by id")]


def hidden_entries(conn: sqlite3.Connection) -> set[str]:
    """A visible change to a hidden rule is hidden with it."""
    rows = conn.execute(
        "select ref from entries e where id in (select entry from passages"
        " where book in (select id from books where gm_only)) and not exists"
        " (select 1 from passages p join books b on b.id = p.book"
        " where entry = e.id and not gm_only and effect is null)"
    )
    return {ref for (ref,) in rows}


def books_revealed_without(conn: sqlite3.Connection, book: str) -> list[str]:
    """The visible books with a change that is hidden only because its rule in `book` is."""
    rows = conn.execute(
        "select distinct b.id from passages p join books b on b.id = p.book"
        " where not b.gm_only and p.effect is not null and p.entry in (select entry from passages"
        " where book = (select id from books where id = ?1 and gm_only)) and not exists"
        " (select 1 from passages where entry = p.entry and book != ?1 and effect is null)"
        " order by b.id",
        [book],
    )
    return [each for (each,) in rows]


def revisions_of(conn: sqlite3.Connection, game: str) -> list[Row]:
    query = "select r.* from revisions r join books b on b.id = r.book where b.game = ?"
    rows = _rows(conn.execute(f"{query} order by r.id", [game]))
    # Gaps in the numbers would count the rows that a copy leaves out.
    return [row | {"id": None} for row in rows]


def moves(conn: sqlite3.Connection) -> list[Row]:
    return _rows(conn.execute("select * from moves"))


def delete_revisions(conn: sqlite3.Connection, game: str) -> None:
    conn.execute(
        "delete from revisions where book in (select id from books where game = ?)", [game]
    )


def replace_moves(conn: sqlite3.Connection, rows: Iterable[Row]) -> None:
    conn.execute("delete from moves")
    insert(conn, "moves", rows)


def insert(conn: sqlite3.Connection, table: str, rows: Iterable[Row]) -> None:
    """Only the table's own columns, since the rows' keys come from someone's file."""
    columns = [column[1] for column in conn.execute(f"pragma table_info({table})")]
    values = ", ".join(f":{column}" for column in columns)
    conn.executemany(f"insert into {table} values ({values})", rows)


def _rows(cursor: sqlite3.Cursor) -> list[Row]:
    columns = [column[0] for column in cursor.description]
    return [dict(zip(columns, row, strict=True)) for row in cursor]
