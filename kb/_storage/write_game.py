"""Writing a game to the binder, whole."""

import json
import secrets
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import asdict, astuple, dataclass
from functools import cached_property, partial

from sqlite_utils import Database

from glossary.layers.whole_rule import rule_text
from glossary.model.book import Book, Entry, Passage
from glossary.model.glossary import Glossary
from glossary.model.ids import BookId, EntryId
from glossary.text.sentences import summarize
from ingest.forks import aside
from kb._model.records import Game
from kb._storage.body_json import dump_layout
from kb._storage.findings import write_findings
from kb._storage.fixes_json import dump_as_read, dump_fixes
from kb._storage.load_game import BOOK_COLUMNS, NOTE_COLUMNS
from kb._storage.search_index import build_index, name_rows, write_index, write_inner_terms
from kb._storage.tables import TABLES
from kb._storage.vectors import GameVectors, write_vectors


@dataclass(frozen=True)
class BuiltGame:
    game: Game
    glossary: Glossary

    @cached_property
    def texts(self) -> dict[Entry, str]:
        return {entry: rule_text(self.glossary, entry) for entry in self.glossary.entries}


def write_game(db: Database, built: BuiltGame, vectors: GameVectors | None) -> None:
    """The binder must not hold the game."""
    _GameWriter(db, built).write(vectors)


def delete_game(db: Database, game: str) -> None:
    db.execute(
        "insert into entries_fts (entries_fts, rowid, title, text)"
        " select 'delete', id, title, text from entries where game = ?",
        [game],
    )
    for name, table in TABLES.items():
        if table.of_game:
            db.execute(f"delete from {name} where {table.of_game}", {"game": game})


def purge_indexes(db: Database) -> None:
    """FTS5 only marks deleted words as deleted. Merging its segments gets rid of them."""
    db.execute("insert into entries_fts (entries_fts) values ('optimize')")


class _GameWriter:
    def __init__(self, db: Database, built: BuiltGame) -> None:
        glossary = built.glossary
        self._db, self._game, self._glossary = db, built.game, glossary
        self._entry_ids = dict(zip(glossary.entries, self._free_ids("entries"), strict=False))
        self._passage_ids = dict(zip(glossary.tree, self._free_ids("passages"), strict=False))
        self._texts = built.texts

    def write(self, vectors: GameVectors | None) -> None:
        game, ids, texts = self._game["id"], self._entry_ids, self._texts
        indexing = partial(build_index, self._glossary, ids, texts)
        with aside(indexing, sum(map(len, texts.values()))) as index:
            self._write_rules()
            write_index(self._db.conn, game, index())
        if vectors:
            write_vectors(self._db.conn, game, vectors, ids)

    def _write_rules(self) -> None:
        game, glossary, ids = self._game["id"], self._glossary, self._entry_ids
        self._insert("games", "id name digest", [(game, self._game["name"], secrets.token_hex(8))])
        self._write_books()
        self._write_entries()
        self._write_fields()
        self._write_passages()
        aliases = ((ids[entry], alias) for entry in ids for alias in entry.aliases)
        self._insert("aliases", "entry alias", aliases)
        write_inner_terms(self._db.conn, ids)
        write_findings(self._db.conn, self._game, glossary, self._passage_ids)
        links = (
            (self._passage_ids[passage], ids[target], passage.body.text[start:end], start)
            for passage, start, end, target, _ in glossary.links
        )
        self._insert("links", "passage target text start", links)
        doubts = (
            (number, *doubt)
            for passage, number in self._passage_ids.items()
            for doubt in dict.fromkeys((d.code, d.message, d.remedy) for d in passage.doubts)
        )
        self._insert("doubts", "passage code message remedy", doubts)
        redirects = (
            (str(EntryId(game, slug)), ids[entry]) for slug, entry in glossary.redirects.items()
        )
        self._insert("redirects", "ref entry", redirects)
        self._insert("names", "key entry is_title", name_rows(ids))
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
        return str(BookId(self._game["id"], book.slug))

    def _write_books(self) -> None:
        for book in self._glossary.tree.books:
            corrections = {key: value for key, value in asdict(book.corrections).items() if value}
            self._db.table("books").insert(
                {"id": self._book_id(book), "game": self._game["id"]}
                | {column: getattr(book, column) for column in BOOK_COLUMNS}
                | {"corrections": json.dumps(corrections, ensure_ascii=False)}
                | {"options": json.dumps(book.options, ensure_ascii=False), "gm_only": book.gm_only}
                | {"source": json.dumps(book.source, ensure_ascii=False)}
                | {"fixes": dump_fixes(book.fixes)}
            )
            files = ((self._book_id(book), *original) for original in book.originals.items())
            self._insert("originals", "book file digest", files)
            notes = ((self._book_id(book), *astuple(note)) for note in book.notes)
            self._insert("notes", f"book {NOTE_COLUMNS}", notes)

    def _write_entries(self) -> None:
        game, glossary = self._game["id"], self._glossary
        sources = {(glossary.entry_of[link.passage], link.target) for link in glossary.links}
        mentions = Counter(target for _, target in sources)

        def row(entry: Entry) -> Sequence[object]:
            text, parent, home = self._texts[entry], glossary.parents.get(entry), entry.home
            return (
                *(
                    self._entry_ids[entry],
                    str(EntryId(game, entry.slug)),
                    entry.title,
                    entry.qualifier,
                ),
                *(summarize(text), text, game, self._book_id(glossary.tree.book_of[home])),
                *(parent and self._entry_ids[parent], home.kind, _json(home.path)),
                *(entry.listed, entry.local, mentions[entry], glossary.layer(entry)),
                entry.catalogue and f"{game}/{entry.catalogue.slug}",
                entry.specific or entry.is_table_row,
            )

        columns = "id ref title qualifier summary text game book parent kind path"
        self._insert(
            "entries",
            f"{columns} listed local mentions layer catalogue specific",
            map(row, glossary.entries),
        )

    def _write_fields(self) -> None:
        game, ids = self._game["id"], self._entry_ids
        catalogues = dict.fromkeys(entry.catalogue for entry in ids if entry.catalogue)
        rows = ((f"{game}/{each.slug}", game, each.title) for each in catalogues)
        self._insert("catalogues", "id game title", rows)
        fields = ((ids[e], *each, each.key, each.number) for e in ids for each in e.fields)
        self._insert("fields", "entry name value key number", fields)
        self._insert("tags", "entry tag", ((ids[e], tag) for e in ids for tag in e.tags))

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
                *(
                    passage.exported and _json(passage.exported),
                    passage.effect,
                    _json(passage.boxes),
                    dump_as_read(passage.as_read),
                ),
            )

        rows = (
            row(book, position, passage)
            for book in self._glossary.tree.books
            for position, passage in enumerate(book.passages, 1)
        )
        columns = "id title text kind book position parent anchor entry rank in_force"
        self._insert(
            "passages",
            f"{columns} file line page printed_page given_aliases layout pin effect boxes as_read",
            rows,
        )


def _json(values: Sequence[object]) -> str:
    return json.dumps(values, ensure_ascii=False) if values else "[]"
