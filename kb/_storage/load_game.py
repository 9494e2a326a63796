"""A game as the binder holds it, back in the form that the glossary is built from."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from dataclasses import fields
from typing import Any

from glossary.entries.previous_build import PreviousBuild
from glossary.linking.overrides import unlinked
from glossary.model.body import Body
from glossary.model.book import Book, ExportedState, Passage
from glossary.model.corrections import Corrections
from glossary.model.ids import BookId, EntryId
from glossary.model.tree import Tree
from glossary.notes import Note
from kb._storage.body_json import StoredBody, load_body, load_boxes
from kb._storage.fixes_json import load_as_read, load_fixes
from kb._storage.retired_ids import load_retired

BOOK_COLUMNS = ("title", "layer", "language", "licence", "credit", "origin", "guessed_from")
_ORIGINALS = "select file, digest from originals where book = ? order by id"
NOTE_COLUMNS = " ".join(field.name for field in fields(Note))
_BySlug = dict[str, list[str]]


def load_game(conn: sqlite3.Connection, game: str) -> PreviousBuild:
    snapshot = _load_snapshot(conn, game)
    # Without one, the text may have been laid out by an earlier release.
    body = StoredBody if snapshot else load_body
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
        passages = _load_passages(conn, book_id, body)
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
    query = "select substr(ref, length(game) + 2), qualifier, local from entries where game = ?"
    entries = conn.execute(query, [game]).fetchall()
    local = {slug for slug, _, is_local in entries if is_local}
    aliases, inner_terms = _load_names(conn, game)
    return PreviousBuild(
        Tree(books),
        slugs,
        {_slug(old): _slug(new) for old, new in redirects},
        local={passage for passage, slug in slugs.items() if slug in local},
        retired=load_retired(conn, game),
        qualifiers={slug: qualifier for slug, qualifier, _ in entries},
        aliases=aliases,
        inner_terms=inner_terms,
        book_titles={book.slug: book.title for book in books},
        unlinked=unlinked(books),
        snapshot=snapshot,
    )


def _load_names(conn: sqlite3.Connection, game: str) -> tuple[_BySlug, _BySlug]:
    """The entries' aliases, and their inner terms."""
    aliases: _BySlug = {}
    inner_terms: _BySlug = {}
    for ref, name, is_inner in conn.execute(
        "select ref, alias, is_inner from entries e join aliases a on entry = e.id"
        " where game = ? order by a.id",
        [game],
    ):
        (inner_terms if is_inner else aliases).setdefault(_slug(ref), []).append(name)
    return aliases, inner_terms


def _load_snapshot(conn: sqlite3.Connection, game: str) -> dict[str, Any]:
    """It only saves time, so one that is missing or damaged is no fault."""
    stored = conn.execute("select learned from snapshots where game = ?", [game]).fetchone()
    with suppress(ValueError, TypeError, RecursionError):
        return dict(json.loads(stored[0]))
    return {}


def _slug(ref: str) -> str:
    return EntryId.parse(ref).slug


def _load_passages(
    conn: sqlite3.Connection, book: str, body: Callable[[str, str], Body]
) -> dict[Passage, str]:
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
    rows = conn.execute(
        "select p.id, substr(ref, length(game) + 2), p.title, p.kind, p.text, layout, p.parent,"
        " pin, boxes, given_aliases, as_read, file, line, page, printed_page, anchor"
        " from passages p join entries e on e.id = p.entry where p.book = ? order by position",
        [book],
    )
    for number, slug, title, kind, text, layout, parent, pin, boxes, aliases, read, *place in rows:
        passage = by_id[number] = Passage(title, kind, body(text, layout), place[0])
        passage.line, passage.page, passage.printed_page, passage.anchor = place[1:]
        passage.parent, passage.doubts = by_id.get(parent), tuple(doubts.get(number, ()))
        passage.exported = ExportedState(*json.loads(pin)) if pin else None
        passage.boxes = () if boxes == "[]" else load_boxes(boxes)
        passage.aliases = () if aliases == "[]" else tuple(json.loads(aliases))
        passage.as_read = load_as_read(read)
        slugs[passage] = slug
    return slugs
