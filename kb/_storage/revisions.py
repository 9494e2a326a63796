"""The earlier wordings of entries, which outlast the rebuilding of their game."""

import sqlite3
from datetime import date

from glossary.entries.revisions import Revision
from glossary.model.glossary import Glossary
from glossary.model.ids import BookId, EntryId
from kb._storage.body_json import dump_layout


def record(conn: sqlite3.Connection, book: BookId, revision: Revision) -> None:
    conn.executemany(
        "insert into revisions (book, ref, replaced, text, book_title, title, body, layout)"
        " values (?, ?, ?, ?, ?, ?, ?, ?)",
        (
            (
                *(str(book), str(EntryId(book.game, slug)), date.today().isoformat(), old.text),
                *(old.book_title, old.title, old.body.text, dump_layout(old.body)),
            )
            for slug, old in revision.changed.items()
            if old.text
        ),
    )


def follow_redirects(conn: sqlite3.Connection, game: str, glossary: Glossary) -> None:
    conn.executemany(
        "update revisions set ref = ? where ref = ?",
        (
            (str(EntryId(game, entry.slug)), str(EntryId(game, slug)))
            for slug, entry in glossary.redirects.items()
        ),
    )


def forget_orphans(conn: sqlite3.Connection) -> None:
    """Those that belong to no book or entry any more."""
    conn.execute(
        "delete from revisions where book not in (select id from books)"
        " or not exists (select 1 from entries where ref = revisions.ref)"
    )
