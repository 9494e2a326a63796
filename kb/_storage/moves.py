"""The ids that games, books and entries had before a book moved to another game."""

import sqlite3
from typing import NamedTuple

from glossary.model.ids import BookId

_IS_LIVE = (
    "(exists (select 1 from entries where ref = {0}) or exists (select 1 from books where id = {0})"
    " or exists (select 1 from games where id = {0}))"
)


class Move(NamedTuple):
    """`entries` gives the new id for each id that the book's entries had."""

    old: BookId
    new: BookId
    entries: dict[str, str]


def record(conn: sqlite3.Connection, move: Move) -> None:
    """Takes the book's earlier wordings along. Call `prune` once the games are written."""
    old, new = str(move.old), str(move.new)
    conn.executemany(
        "update revisions set ref = ? where book = ? and ref = ?",
        ((now, old, before) for before, now in move.entries.items()),
    )
    conn.execute("update revisions set book = ? where book = ?", [new, old])
    pairs = [(move.old.game, move.new.game), (old, new), *move.entries.items()]
    conn.executemany("replace into moves (old, new) values (?, ?)", pairs)


def prune(conn: sqlite3.Connection) -> None:
    """Make each move lead straight to something that exists, and forget the rest."""
    conn.execute(
        f"delete from moves where {_IS_LIVE.format('moves.old')}"
        " or exists (select 1 from redirects where ref = moves.old)"
    )
    onward = dict(conn.execute("select old, new from moves"))
    for old, new in onward.items():
        seen, last = {old}, new
        while last in onward and last not in seen:
            seen.add(last)
            last = onward[last]
        if last != new:
            conn.execute("update moves set new = ? where old = ?", [last, old])
    conn.execute(
        "update moves set new = (select e.ref from redirects r join entries e on e.id = r.entry"
        " where r.ref = moves.new) where new in (select ref from redirects)"
    )
    conn.execute(f"delete from moves where not {_IS_LIVE.format('moves.new')}")
