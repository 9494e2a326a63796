"""A game as the binder holds it, back in the form that the glossary is built from."""

import json
import sqlite3
from collections import defaultdict
from dataclasses import fields

from glossary.entries.previous_build import PreviousBuild
from glossary.model.book import Book, ExportedState, Passage
from glossary.model.corrections import Corrections
from glossary.model.ids import BookId, EntryId
from glossary.model.tree import Tree
from glossary.notes import Note
from kb._storage.body_json import load_body, load_boxes
from kb._storage.fixes_json import load_as_read, load_fixes
from kb._storage.retired_ids import load_retired

BOOK_COLUMNS = ("title", "layer", "language", "licence", "credit", "origin", "guessed_from")
_ORIGINALS = "select file, digest from originals where book = ? order by id"
NOTE_COLUMNS = " ".join(field.name for field in fields(Note))


def load_game(conn: sqlite3.Connection, game: str) -> PreviousBuild:
    books: list[Book] = []
    slugs: dict[Passage, str] = {}
    query = f"select id, corrections, fixes, options, source, gm_only, {', '.join(BOOK_COLUMNS)}"
    query += " from books where game = ? order by rowid"
    for book_id, corrections, fixes, options, source, gm_only, *about in conn.execute(
        query, [game]
    ).fetchall():
        notes = conn.execute(
            f"select {NOTE_COLUMNS.replace(' ', ', ')} from notes where book = ? order by id",
            [book_id],
        )
        passages = _load_passages(conn, book_id)
        slugs |= passages
        book = Book(
            slug=BookId.parse(book_id).slug,
            passages=list(passages),
            notes=[Note(*row) for row in notes],
            corrections=Corrections(**json.loads(corrections)),
            fixes=load_fixes(fixes),
            options=json.loads(options),
            originals=dict(conn.execute(_ORIGINALS, [book_id]).fetchall()),
            source=json.loads(source),
            gm_only=bool(gm_only),
            **dict(zip(BOOK_COLUMNS, about, strict=True)),
        )
        books.append(book)
    redirects = conn.execute(
        "select r.ref, e.ref from redirects r join entries e on e.id = r.entry where e.game = ?",
        [game],
    )
    refs = conn.execute("select ref from entries where game = ? and local", [game])
    local = {_slug(ref) for (ref,) in refs}
    return PreviousBuild(
        Tree(books),
        slugs,
        {_slug(old): _slug(new) for old, new in redirects},
        local={passage for passage, slug in slugs.items() if slug in local},
        retired=load_retired(conn, game),
    )


def _slug(ref: str) -> str:
    return EntryId.parse(ref).slug


def _load_passages(conn: sqlite3.Connection, book: str) -> dict[Passage, str]:
    """A book's passages, each with the slug of its entry."""
    by_id: dict[int, Passage] = {}
    slugs: dict[Passage, str] = {}
    doubts: dict[int, list[Note]] = defaultdict(list)
    for passage_id, *note in conn.execute(
        "select passage, code, message, remedy, '' from passages p join doubts d on passage = p.id"
        " where book = ? order by d.id",
        [book],
    ):
        doubts[passage_id].append(Note(*note))
    cursor = conn.cursor()
    cursor.row_factory = sqlite3.Row
    for row in cursor.execute(
        "select p.*, e.ref from passages p join entries e on e.id = p.entry"
        " where p.book = ? order by position",
        [book],
    ):
        passage = by_id[row["id"]] = Passage(
            body=load_body(row["text"], row["layout"]),
            parent=by_id.get(row["parent"]),
            exported=ExportedState(*json.loads(row["pin"])) if row["pin"] else None,
            boxes=load_boxes(row["boxes"]),
            as_read=load_as_read(row["as_read"]),
            doubts=tuple(doubts.get(row["id"], ())),
            aliases=tuple(json.loads(row["given_aliases"])),
            **{key: row[key] for key in ("title", "kind", "file", "line", "anchor")},
            **{key: row[key] for key in ("page", "printed_page")},
        )
        slugs[passage] = _slug(row["ref"])
    return slugs
