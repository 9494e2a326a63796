"""Writing a game to the binder, whole."""

import json
import os
import secrets
import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import asdict, astuple
from pathlib import Path

from sqlite_utils import Database

from glossary.errors import BinderError
from glossary.layers.whole_rule import rule_text
from glossary.model.book import Book, Entry, Passage
from glossary.model.glossary import Glossary
from glossary.text.sentences import summarize
from kb._model.records import Game
from kb._storage.body_json import dump_layout
from kb._storage.connection import connect, damaged, explained, stored_version
from kb._storage.integrity import has_broken_pages
from kb._storage.load_game import BOOK_COLUMNS, NOTE_COLUMNS
from kb._storage.schema import migrate
from kb._storage.search_index import name_rows, write_index


@contextmanager
def writing(path: Path) -> Iterator[Database]:
    """One transaction on a binder of the current format, which is made if there is none."""
    existed = path.exists()
    try:
        with explained(path), closing(connect(path, create=True)) as conn:
            opened = _identity(path)
            conn.execute("pragma foreign_keys = on")
            # Changed pages stay in memory, so readers are only locked out while we commit.
            conn.execute("pragma cache_spill = off")
            # The text of a removed book must not linger in a file that gets shared.
            conn.execute("pragma secure_delete = on")
            db = Database(conn, execute_plugins=False)
            # Immediate, so that a second writer waits here and then sees what the first wrote.
            try:
                conn.execute("begin immediate")
            finally:
                if opened is None or opened != _identity(path):
                    raise BinderError(f"{path} was removed by another program. Try again.")
            conn.execute("pragma defer_foreign_keys = on")
            version = stored_version(conn, path)
            if conn.execute("select 1 from sqlite_master where type = 'trigger'").fetchone():
                raise damaged(path, "a trigger, which could change what is written")
            if version and has_broken_pages(conn):
                raise damaged(path, "broken pages")
            migrate(db, version)
            yield db
            conn.commit()
    finally:
        if not existed:
            _discard_if_empty(path)


def _identity(path: Path) -> int | None:
    try:
        return path.stat().st_ino
    except FileNotFoundError:
        return None


def _discard_if_empty(path: Path) -> None:
    """Under the write lock, since another writer may be about to fill the same file."""
    with suppress(sqlite3.Error, BinderError, OSError):
        if path.stat().st_size:
            return
        if os.name == "nt":  # Windows itself refuses while anyone has the file open.
            path.unlink()
            return
        with closing(connect(path)) as conn:
            conn.execute("pragma busy_timeout = 0")
            # No journal file, so that this works on a full disk.
            conn.execute("pragma journal_mode = memory")
            conn.execute("begin immediate")
            if not path.stat().st_size:
                path.unlink()


def delete_game(db: Database, game: str) -> None:
    """Its vectors stay, for `VectorKeeper` to reuse or drop before the transaction ends."""
    entries = "select id from entries where game = :game"
    books = "select id from books where game = :game"
    for statement in (
        "insert into entries_fts (entries_fts, rowid, title, text)"
        " select 'delete', id, title, text from entries where game = :game",
        "delete from lexicons where game = :game",
        "delete from postings where game = :game",
        f"delete from stemmed where entry in ({entries})",
        f"delete from names where entry in ({entries})",
        f"delete from aliases where entry in ({entries})",
        f"delete from redirects where entry in ({entries})",
        f"delete from links where target in ({entries})",
        f"delete from notes where book in ({books})",
        f"delete from passages where book in ({books})",
        "delete from entries where game = :game",
        "delete from books where game = :game",
        "delete from games where id = :game",
    ):
        db.execute(statement, {"game": game})


def purge_indexes(db: Database) -> None:
    """FTS5 only marks deleted words as deleted. Merging its segments gets rid of them."""
    db.execute("insert into entries_fts (entries_fts) values ('optimize')")


class GameWriter:
    """Writes the rows of a game that the binder does not hold."""

    def __init__(self, db: Database, game: Game, glossary: Glossary) -> None:
        self._db, self._game, self._glossary = db, game, glossary
        self._entry_ids = dict(zip(glossary.entries, self._free_ids("entries"), strict=False))
        self._passage_ids = dict(zip(glossary.tree, self._free_ids("passages"), strict=False))
        self._texts = {entry: rule_text(glossary, entry) for entry in glossary.entries}

    def write(self) -> None:
        game, glossary, ids = self._game["id"], self._glossary, self._entry_ids
        self._insert("games", "id name digest", [(game, self._game["name"], secrets.token_hex(8))])
        self._write_books()
        self._write_entries()
        self._write_passages()
        aliases = ((ids[entry], alias) for entry in ids for alias in entry.aliases)
        self._insert("aliases", "entry alias", aliases)
        links = (
            (self._passage_ids[passage], ids[target], passage.body.text[start:end], start)
            for passage, start, end, target, _ in glossary.links
        )
        self._insert("links", "passage target text start", links)
        redirects = ((f"{game}/{slug}", ids[entry]) for slug, entry in glossary.redirects.items())
        self._insert("redirects", "ref entry", redirects)
        self._insert("names", "key entry is_title", name_rows(ids))
        write_index(self._db.conn, game, glossary, ids, self._texts)
        self._db.execute(
            "insert into entries_fts (rowid, title, text)"
            " select id, title, text from entries where game = ?",
            [game],
        )

    def _free_ids(self, table: str) -> range:
        highest = self._db.execute(f"select coalesce(max(id), 0) from {table}").fetchone()[0]
        return range(highest + 1, 1 << 62)

    def _insert(self, table: str, columns: str, rows: Iterable[Sequence[object]]) -> None:
        names = columns.split()
        self._db.conn.executemany(
            f"insert into {table} ({', '.join(names)}) values ({', '.join('?' * len(names))})", rows
        )

    def _book_id(self, book: Book) -> str:
        return f"{self._game['id']}:{book.slug}"

    def _write_books(self) -> None:
        for book in self._glossary.tree.books:
            corrections = {key: value for key, value in asdict(book.corrections).items() if value}
            self._db.table("books").insert(
                {"id": self._book_id(book), "game": self._game["id"]}
                | {column: getattr(book, column) for column in BOOK_COLUMNS}
                | {"corrections": json.dumps(corrections, ensure_ascii=False)}
            )
            notes = ((self._book_id(book), *astuple(note)) for note in book.notes)
            self._insert("notes", f"book {NOTE_COLUMNS}", notes)

    def _write_entries(self) -> None:
        game, glossary = self._game["id"], self._glossary
        sources = {(glossary.entry_of[link.passage], link.target) for link in glossary.links}
        mentions = Counter(target for _, target in sources)

        def row(entry: Entry) -> Sequence[object]:
            text, parent, home = self._texts[entry], glossary.parents.get(entry), entry.home
            return (
                *(self._entry_ids[entry], f"{game}/{entry.slug}", entry.title, entry.qualifier),
                *(summarize(text), text, game, self._book_id(glossary.tree.book_of[home])),
                *(parent and self._entry_ids[parent], home.kind, _json(home.path)),
                *(entry.listed, entry.local, mentions[entry], glossary.layer(entry)),
            )

        columns = "id ref title qualifier summary text game book parent kind path"
        self._insert(
            "entries", f"{columns} listed local mentions layer", map(row, glossary.entries)
        )

    def _write_passages(self) -> None:
        def row(book: Book, position: int, passage: Passage) -> Sequence[object]:
            entry, ids = self._glossary.entry_of[passage], self._passage_ids
            rank = entry.every_passage.index(passage)
            in_force = rank < len(entry.passages) and not entry.withdrawn
            return (
                *(ids[passage], passage.title, passage.body.text, passage.kind),
                *(self._book_id(book), position, passage.parent and ids[passage.parent]),
                *(passage.anchor, self._entry_ids[entry], rank, in_force),
                *(passage.file, passage.line, passage.page, passage.printed_page),
                *(_json(passage.aliases), dump_layout(passage.body)),
                *(passage.exported and _json(passage.exported), passage.effect),
            )

        rows = (
            row(book, position, passage)
            for book in self._glossary.tree.books
            for position, passage in enumerate(book.passages, 1)
        )
        columns = "id title text kind book position parent anchor entry rank in_force"
        self._insert(
            "passages",
            f"{columns} file line page printed_page given_aliases layout pin effect",
            rows,
        )


def _json(values: Sequence[object]) -> str:
    return json.dumps(values, ensure_ascii=False) if values else "[]"
