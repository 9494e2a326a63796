"""Writing only what a game's changes alter: the books, the upper layers and the rules beneath."""

import secrets
import sqlite3
from itertools import count

from sqlite_utils import Database

from glossary.entries.previous_build import PreviousBuild
from glossary.layers.whole_rule import rule_text
from glossary.model.book import Entry, Passage
from glossary.model.glossary import Glossary
from glossary.model.ids import BookId
from kb._storage.fixes_json import dump_as_read
from kb._storage.patch_index import patch_index
from kb._storage.sql import ANY_OF, array
from kb._storage.tables import TABLES
from kb._storage.vectors import GameVectors, write_vectors
from kb._storage.write_game import BuiltGame, GameWriter, placing


def can_patch(conn: sqlite3.Connection, game: str, glossary: Glossary, was: PreviousBuild) -> bool:
    """Every entry must keep its id, and new ones need the row ids that follow the game's."""
    slugs = {entry.slug for entry in glossary.entries}
    if not slugs.issuperset(was.slugs.values()):
        return False
    if {slug: entry.slug for slug, entry in glossary.redirects.items()} != was.redirects:
        return False
    kept = (each for each in glossary.tree if each not in glossary.changes)
    if any(glossary.entry_of[each].slug != was.slugs[each] for each in kept):
        return False
    query = "select 1 from entries, (select max(id) last from entries where game = ?) where"
    added = len(slugs.difference(was.slugs.values()))
    return not conn.execute(f"{query} id > last and id <= last + ?", [game, added]).fetchone()


def patch_game(
    db: Database, built: BuiltGame, previous: PreviousBuild, vectors: GameVectors | None
) -> None:
    """The result is what `write_game` would give for a whole build, but for the row ids."""
    conn, game, glossary = db.conn, built.game["id"], built.glossary
    query = "select substr(ref, length(game) + 2), id from entries where game = ?"
    stored = dict(conn.execute(query, [game]).fetchall())
    free = count(max(stored.values()) + 1)
    ids = {entry: stored.get(entry.slug) or next(free) for entry in glossary.entries}
    old_ids = dict(zip(previous.tree, _passage_ids(conn, game, previous), strict=True))
    laid = {p: number for p, number in old_ids.items() if previous.tree.book_of[p].is_overlay}
    touched = _touched(conn, glossary, previous, ids, list(laid.values()))

    writer = GameWriter(db, built, ids, {p: n for p, n in old_ids.items() if p not in laid})
    stale = [old_ids[passage] for passage in glossary.relinked]
    targets = _replace_layers(conn, writer, built, laid, stale)
    for table in (
        "finding_places",
        "findings",
        "originals",
        "notes",
        "books",
        "vectors",
        "meanings",
    ):
        conn.execute(f"delete from {table} where {TABLES[table].of_game}", {"game": game})
    _replace_doubts(conn, writer)
    writer.write_books()
    writer.write_findings()
    texts = {entry: rule_text(glossary, entry) for entry in touched}
    patch_index(conn, game, glossary, ids, texts)
    _replace_entries(conn, writer, texts, ids)
    conn.executemany(
        "update passages set rank = ?, in_force = ? where id = ?",
        ((*placing(e, p), writer.passage_ids[p]) for e in touched for p in e.every_passage),
    )
    conn.executemany(
        "update entries set qualifier = ? where id = ?",
        ((e.qualifier, ids[e]) for e in ids if previous.qualifiers.get(e.slug) != e.qualifier),
    )
    conn.execute(
        "update entries set mentions = (select count(distinct p.entry) from links l join passages p"
        f" on p.id = l.passage where l.target = entries.id) where id {ANY_OF}",
        [array(targets)],
    )
    if vectors:
        write_vectors(conn, game, vectors, ids)
    renewed = [built.game["name"], secrets.token_hex(8), game]
    conn.execute("update games set name = ?, digest = ? where id = ?", renewed)


def _passage_ids(conn: sqlite3.Connection, game: str, previous: PreviousBuild) -> list[int]:
    query = "select id from passages where book = ? order by position"
    books = (str(BookId(game, book.slug)) for book in previous.tree.books)
    return [number for book in books for (number,) in conn.execute(query, [book])]


def _touched(
    conn: sqlite3.Connection,
    glossary: Glossary,
    previous: PreviousBuild,
    ids: dict[Entry, int],
    laid: list[int],
) -> list[Entry]:
    """The entries that a layer alters or altered or whose aliases differ, and their sections."""
    query = f"select entry from passages where id {ANY_OF} or not in_force"
    before = {number for (number,) in conn.execute(query, [array(laid)])}
    found = {
        entry: None
        for entry, number in ids.items()
        if entry.printed
        or number in before
        or entry.home in glossary.changes
        or entry.aliases != previous.aliases.get(entry.slug, [])
        or entry.inner_terms != previous.inner_terms.get(entry.slug, [])
    }
    # A section's text includes its run-ins.
    for passage in [each for entry in found for each in entry.every_passage]:
        while passage.kind == "run-in" and passage.parent:
            passage = passage.parent
            found[glossary.entry_of[passage]] = None
    return list(found)


def _replace_layers(
    conn: sqlite3.Connection,
    writer: GameWriter,
    built: BuiltGame,
    laid: dict[Passage, int],
    stale: list[int],
) -> set[int]:
    """Gives the upper layers' passages new rows, and those and the `stale` ones new links.

    Returns the entries that gain or lose a link.
    """
    glossary, old = built.glossary, [array(laid.values())]
    query = f"select target from links where passage {ANY_OF}"
    targets = {number for (number,) in conn.execute(query, [array([*laid.values(), *stale])])}
    conn.execute(f"delete from links where passage {ANY_OF}", [array(stale)])
    conn.executemany(
        "update links set passage = ? where passage = ?",
        (
            (writer.passage_ids[passage], number)
            for passage, number in laid.items()
            if passage in writer.passage_ids and passage not in glossary.changes
        ),
    )
    for table in ("links", "doubts", "finding_places"):
        conn.execute(f"delete from {table} where passage {ANY_OF}", old)
    conn.execute(f"delete from passages where id {ANY_OF}", old)
    writer.write_passages([book for book in glossary.tree.books if book.is_overlay])
    writer.write_links()
    return targets | {writer.entry_ids[link.target] for link in glossary.links}


def _replace_doubts(conn: sqlite3.Connection, writer: GameWriter) -> None:
    """Those of the passages that the owner has checked, or no longer has."""
    before = {
        number for (number,) in conn.execute("select id from passages where as_read not null")
    }
    ids = {p: number for p, number in writer.passage_ids.items() if p.as_read or number in before}
    conn.execute(f"delete from doubts where passage {ANY_OF}", [array(ids.values())])
    writer.write_doubts(ids)
    rows = ((dump_as_read(passage.as_read), number) for passage, number in ids.items())
    conn.executemany("update passages set as_read = ? where id = ?", rows)


def _replace_entries(
    conn: sqlite3.Connection, writer: GameWriter, texts: dict[Entry, str], ids: dict[Entry, int]
) -> None:
    chosen = [array(ids[entry] for entry in texts)]
    conn.execute(
        "insert into entries_fts (entries_fts, rowid, title, text)"
        f" select 'delete', id, title, text from entries where id {ANY_OF}",
        chosen,
    )
    for table in ("fields", "aliases", "names"):
        conn.execute(f"delete from {table} where entry {ANY_OF}", chosen)
    writer.write_entries(texts)
    conn.execute(
        "insert into entries_fts (rowid, title, text)"
        f" select id, title, text from entries where id {ANY_OF}",
        chosen,
    )
