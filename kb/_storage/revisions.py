"""The earlier wordings of entries, which outlast the rebuilding of their game."""

import sqlite3
from datetime import date

from glossary.entries.revisions import Revision
from glossary.model.glossary import Glossary


def record(conn: sqlite3.Connection, book: str, revision: Revision) -> None:
    game = book.partition(":")[0]
    conn.executemany(
        "insert into revisions (book, ref, replaced, text) values (?, ?, ?, ?)",
        (
            (book, f"{game}/{slug}", date.today().isoformat(), text)
            for slug, text in revision.changed.items()
            if text
        ),
    )


def carry_over(conn: sqlite3.Connection, game: str, glossary: Glossary | None) -> None:
    """Follow merged entries, and forget what belongs to no book or entry any more."""
    conn.executemany(
        "update revisions set ref = ? where ref = ?",
        (
            (f"{game}/{entry.slug}", f"{game}/{slug}")
            for slug, entry in (glossary.redirects.items() if glossary else ())
        ),
    )
    conn.execute(
        "delete from revisions where book not in (select id from books)"
        " or not exists (select 1 from entries where ref = revisions.ref)"
    )
