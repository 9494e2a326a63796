"""Writing a game to the binder, whole."""

import json
import secrets
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import asdict, astuple, dataclass
from functools import cached_property, partial
from itertools import count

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

# Left free after each game's entries, so that a few can be added without writing it all again.
_SPARE_IDS = 100


@dataclass(frozen=True)
class BuiltGame:
    game: Game
    glossary: Glossary

    @cached_property
    def texts(self) -> dict[Entry, str]:
        return {entry: rule_text(self.glossary, entry) for entry in self.glossary.entries}


def write_game(db: Database, built: BuiltGame, vectors: GameVectors | None) -> None:
    """The binder must not hold the game."""
    game, glossary, conn = built.game["id"], built.glossary, db.conn
    last = _last_id(db, "entries")
    ids = dict(zip(glossary.entries, count(last + 1 + _SPARE_IDS * bool(last)), strict=False))
    indexing = partial(build_index, glossary, ids, built.texts)
    with aside(indexing, sum(map(len, built.texts.values()))) as index:
        _write_rules(db, built, ids)
        write_index(conn, game, index())
    if vectors:
        write_vectors(conn, game, vectors, ids)


def _write_rules(db: Database, built: BuiltGame, ids: dict[Entry, int]) -> None:
    game, glossary, writer = built.game["id"], built.glossary, GameWriter(db, built, ids, {})
    writer.insert("games", "id name digest", [(game, built.game["name"], secrets.token_hex(8))])
    snapshot = json.dumps(glossary.snapshot, ensure_ascii=False, separators=(",", ":"))
    writer.insert("snapshots", "game learned", [(game, snapshot)])
    writer.write_books()
    catalogues = dict.fromkeys(entry.catalogue for entry in ids if entry.catalogue)
    rows = ((f"{game}/{each.slug}", game, each.title) for each in catalogues)
    writer.insert("catalogues", "id game title", rows)
    writer.write_entries(built.texts)
    writer.insert("tags", "entry tag", ((ids[entry], tag) for entry in ids for tag in entry.tags))
    writer.write_passages(glossary.tree.books)
    writer.write_findings()
    writer.write_links()
    redirects = ((str(EntryId(game, slug)), ids[e]) for slug, e in glossary.redirects.items())
    writer.insert("redirects", "ref entry", redirects)
    db.execute(
        "insert into entries_fts (rowid, title, text)"
        " select id, title, text from entries where game = ?",
        [game],
    )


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


def placing(entry: Entry, passage: Passage) -> tuple[int, bool]:
    """A passage's `rank` and `in_force`."""
    rank = entry.every_passage.index(passage)
    return rank, rank < len(entry.passages) and not entry.withdrawn


def _last_id(db: Database, table: str) -> int:
    return int(db.execute(f"select coalesce(max(id), 0) from {table}").fetchone()[0])


class GameWriter:
    """The rows of a game's parts. Passages that have no id in `kept` get new ones."""

    def __init__(
        self, db: Database, built: BuiltGame, entry_ids: dict[Entry, int], kept: dict[Passage, int]
    ) -> None:
        self._db, self._game, self._glossary = db, built.game, built.glossary
        free = count(_last_id(db, "passages") + 1)
        self.entry_ids = entry_ids
        self.passage_ids = {each: kept.get(each) or next(free) for each in built.glossary.tree}

    def insert(
        self, table: str, columns: str, rows: Iterable[Sequence[object]], upsert: str = ""
    ) -> None:
        names = columns.split()
        values = ", ".join("?" * len(names))
        self._db.conn.executemany(
            f"insert into {table} ({', '.join(names)}) values ({values}) {upsert}", rows
        )

    def write_findings(self) -> None:
        write_findings(self._db.conn, self._game, self._glossary, self.passage_ids)

    def write_links(self) -> None:
        links = (
            (self.passage_ids[passage], self.entry_ids[target], passage.body.text[start:end], start)
            for passage, start, end, target, _ in self._glossary.links
        )
        self.insert("links", "passage target text start", links)

    def _book_id(self, book: Book) -> str:
        return str(BookId(self._game["id"], book.slug))

    def write_books(self) -> None:
        for book in self._glossary.tree.books:
            corrections = {key: value for key, value in asdict(book.corrections).items() if value}
            self._db.table("books").insert(
                {"id": self._book_id(book), "game": self._game["id"]}
                | {column: getattr(book, column) for column in BOOK_COLUMNS}
                | {"corrections": json.dumps(corrections, ensure_ascii=False)}
                | {"options": json.dumps(book.options, ensure_ascii=False), "gm_only": book.gm_only}
                | {"fixes": dump_fixes(book.fixes)}
                | {"source": json.dumps(book.source, ensure_ascii=False)}
            )
            files = ((self._book_id(book), *original) for original in book.originals.items())
            self.insert("originals", "book file digest", files)
            notes = ((self._book_id(book), *astuple(note)) for note in book.notes)
            self.insert("notes", f"book {NOTE_COLUMNS}", notes)

    def write_entries(self, texts: dict[Entry, str]) -> None:
        """With their fields and names. One that is stored keeps what its layers cannot alter."""
        game, glossary = self._game["id"], self._glossary
        sources = {(glossary.entry_of[link.passage], link.target) for link in glossary.links}
        mentions = Counter(target for _, target in sources)

        def row(entry: Entry) -> Sequence[object]:
            text, parent, home = texts[entry], glossary.parents.get(entry), entry.home
            return (
                *(
                    self.entry_ids[entry],
                    str(EntryId(game, entry.slug)),
                    entry.title,
                    entry.qualifier,
                ),
                *(summarize(text), text, game, self._book_id(glossary.tree.book_of[home])),
                *(parent and self.entry_ids[parent], home.kind, _json(home.path)),
                *(entry.listed, entry.local, mentions[entry], glossary.layer(entry)),
                entry.catalogue and f"{game}/{entry.catalogue.slug}",
                entry.specific or entry.is_table_row,
            )

        columns = "id ref title qualifier summary text game book parent kind path"
        self.insert(
            "entries",
            f"{columns} listed local mentions layer catalogue specific",
            map(row, texts),
            "on conflict (id) do update set (summary, text, layer)"
            " = (excluded.summary, excluded.text, excluded.layer)",
        )
        ids = {entry: self.entry_ids[entry] for entry in texts}
        fields = ((ids[e], *each, each.key, each.number) for e in ids for each in e.fields)
        self.insert("fields", "entry name value key number", fields)
        self.insert("aliases", "entry alias", ((ids[e], name) for e in ids for name in e.aliases))
        self.insert("names", "key entry is_title", name_rows(ids))
        write_inner_terms(self._db.conn, ids)

    def write_passages(self, books: list[Book]) -> None:
        def row(book: Book, position: int, passage: Passage) -> Sequence[object]:
            entry, ids = self._glossary.entry_of[passage], self.passage_ids
            return (
                *(ids[passage], passage.title, passage.body.text, passage.kind),
                *(self._book_id(book), position, passage.parent and ids[passage.parent]),
                *(passage.anchor, self.entry_ids[entry], *placing(entry, passage)),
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
            for book in books
            for position, passage in enumerate(book.passages, 1)
        )
        columns = "id title text kind book position parent anchor entry rank in_force"
        self.insert(
            "passages",
            f"{columns} file line page printed_page given_aliases layout pin effect boxes as_read",
            rows,
        )
        self.write_doubts(passage for book in books for passage in book.passages)

    def write_doubts(self, passages: Iterable[Passage]) -> None:
        doubts = (
            (self.passage_ids[passage], *doubt)
            for passage in passages
            for doubt in dict.fromkeys((d.code, d.message, d.remedy) for d in passage.doubts)
        )
        self.insert("doubts", "passage code message remedy", doubts)


def _json(values: Sequence[object]) -> str:
    return json.dumps(values, ensure_ascii=False) if values else "[]"
