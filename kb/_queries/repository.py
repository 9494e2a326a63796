"""Reading games, books and entries from a binder."""

import json
import sqlite3
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple, cast

from glossary.dice import check_named
from glossary.dice.model import Check
from glossary.errors import NotFound
from glossary.model.book import OVERLAYS
from glossary.model.fields import leading_number
from glossary.model.ids import BookId, game_id
from glossary.text.names import name_key, slugify
from glossary.text.sentences import sentence_at
from kb._model.catalogues import CatalogueRef
from kb._model.pictures import Picture
from kb._model.records import Book, Box, Doubt, Entry, EntryRef, Field, Game, GameSummary, Passage
from kb._model.urls import entry_path
from kb._model.views import Anchor, Backlink, Backlinks, Contents, Section
from kb._queries.contents import book_tree, catalogues_of
from kb._queries.parts import text_with_parts
from kb._queries.pictures import pictures_of
from kb._render.markdown import body_markdown
from kb._storage.body_json import load_body, load_boxes
from kb._storage.originals import original_path

REF_COLUMNS = "e.ref, e.game, e.title, e.qualifier, e.layer, e.summary"
# A term is common once this share of a game's entries link to it, if that is this many.
_COMMON_SHARE, _FEWEST_COMMON = 0.04, 20
_BODIES_KEPT = 32
# In characters, which is some thirty printed pages.
_LONG_ENTRY = 100_000


def entry_ref(row: sqlite3.Row) -> EntryRef:
    return {
        "id": row["ref"],
        "game": row["game"],
        "title": row["title"],
        "qualifier": row["qualifier"],
        "layer": row["layer"],
        "summary": row["summary"],
        "url": entry_path(row["ref"]),
    }


def storable(text: str) -> str:
    """Text without lone surrogates, which a command line can carry and SQLite cannot."""
    return text.encode(errors="replace").decode()


class Place(NamedTuple):
    """Where a passage stands in its source. `book` is a slug."""

    book: str
    file: str
    line: int | None
    page: int | None


class Repository:
    """Use one inside one transaction: it remembers what it has read."""

    def __init__(self, conn: sqlite3.Connection, binder: Path | None = None) -> None:
        """`binder` is the file beside which the originals are, even if `conn` reads a copy."""
        self._conn, self._binder = conn, binder
        self._lineages: dict[int, list[sqlite3.Row]] = {}
        self._sizes: dict[str, int] = {}
        # A view reads each passage twice: as a section, and for the entry's record.
        self._body = lru_cache(_BODIES_KEPT)(load_body)

    def rows(self, sql: str, parameters: Sequence[object] = ()) -> list[sqlite3.Row]:
        cursor = self._conn.cursor()
        cursor.row_factory = sqlite3.Row
        return cursor.execute(sql, parameters).fetchall()

    def games(self) -> list[Game]:
        rows = self.rows("select id, name from games order by id")
        return [{"id": row["id"], "name": row["name"]} for row in rows]

    @cached_property
    def _game_names(self) -> dict[str, str]:
        return {game["id"]: game["name"] for game in self.games()}

    def id_for_game(self, name: str) -> str:
        """That of the game with this id or name, or else the one that a new game would get."""
        wanted = game_id(name)
        if wanted in self._game_names:
            return wanted
        renamed = (key for key, own in self._game_names.items() if slugify(own) == slugify(name))
        return next(renamed, wanted)

    def _moved(self, old: str) -> str:
        rows = self.rows("select new from moves where old = ?", [storable(old)])
        return rows[0]["new"] if rows else ""

    def game(self, name: str) -> Game:
        """By its id, its name, or the id of a game whose books have all moved to it."""
        games = {game["id"]: game for game in self.games()}
        if slugify(name):
            wanted = self.id_for_game(name)
            if found := games.get(wanted) or games.get(self._moved(wanted)):
                return found
        raise NotFound(f"There is no game {name!r}. The binder has: {', '.join(games) or 'none'}.")

    @cached_property
    def books(self) -> dict[str, Book]:
        return {
            row["id"]: {
                "id": row["id"],
                "game": row["game"],
                "title": row["title"],
                "as": row["layer"],
                "licence": row["licence"],
                "credit": row["credit"],
                "language": row["language"],
                "gm_only": bool(row["gm_only"]),
            }
            for row in self.rows("select * from books order by game, rowid")
        }

    @cached_property
    def languages(self) -> dict[str, str]:
        """By the id of a book, or of a game, which has the language of its first book."""
        books = dict(self._conn.execute("select id, language from books"))
        return {book["game"]: books[key] for key, book in reversed(self.books.items())} | books

    @cached_property
    def checks(self) -> dict[str, Check]:
        """By game, if it has one: the last that its books' settings name, or else its name's."""
        stated = self._conn.execute(
            "select game, json_extract(corrections, '$.check') as name from books"
            " where name is not null order by rowid"
        )
        names = [*((key, key) for key in self._game_names), *self._game_names.items(), *stated]
        found = {game: check for game, name in names if (check := check_named(str(name)))}
        return {game: check for game, check in found.items() if check.game}

    @cached_property
    def originals(self) -> dict[tuple[str, str], str]:
        """Digests, by book and file."""
        rows = self._conn.execute("select book, file, digest from originals")
        return {(book, file): digest for book, file, digest in rows}

    @cached_property
    def has_overlays(self) -> bool:
        return any(book["as"] in OVERLAYS for book in self.books.values())

    def book(self, name: str, game: str | None = None) -> Book:
        """By its full id, or by the part after the colon where only one game has such a book."""
        books = {key: book for key, book in self.books.items() if game in (None, book["game"])}
        found = [key for key in books if name == key or slugify(name) == BookId.parse(key).slug]
        if len(found) == 1:
            return books[found[0]]
        if not found and self._moved(name) in books:
            return books[self._moved(name)]
        if found:
            raise NotFound(f"Several books have the id {name!r}. Choose one: {', '.join(found)}.")
        known = ", ".join(books) or "none"
        raise NotFound(
            f"There is no book {name!r}.",
            f"{game or 'The binder'} has: {known}.",
            site_remedy="It may have been removed.",
        )

    def laid_places(self, game: str) -> set[Place]:
        """Of the game's errata and house rules that change a rule."""
        rows = self.rows(
            "select book, file, line, page from passages where effect is not null"
            " and book in (select id from books where game = ? and layer in ('errata', 'house'))",
            [game],
        )
        return {Place(BookId.parse(book).slug, *place) for book, *place in rows}

    def state(self) -> dict[str, str]:
        """For each game, a text that changes whenever the game does."""
        rows = self._conn.execute(
            "select id, digest || coalesce(state, '') || name"
            " from games left join meanings on game = id order by id"
        )
        return dict(rows.fetchall())

    def game_summaries(self) -> list[GameSummary]:
        counts = "select count(*), (select count(*) from entries e join links on target = e.id"
        counts += " where e.game = ?1) from entries where game = ?1"
        summaries: list[GameSummary] = []
        for game in self.games():
            entries, links = self.rows(counts, [game["id"]])[0]
            books = [book for book in self.books.values() if book["game"] == game["id"]]
            summaries.append({**game, "entries": entries, "links": links, "books": books})
        return summaries

    def listed(self, game: str) -> list[EntryRef]:
        """A game's A–Z."""
        refs = self.refs("game = ? and listed", game)
        return sorted(refs, key=lambda ref: (name_key(ref["title"]), name_key(ref["qualifier"])))

    def page_of_entries(self, game: str, limit: int, offset: int) -> tuple[list[EntryRef], int]:
        """In the books' order, with how many the game has."""
        total = self.rows("select count(*) from entries where game = ?", [game])[0][0]
        return self.refs("game = ? order by id limit ? offset ?", game, limit, offset), total

    def entry_ids(self, game: str) -> list[str]:
        """In the books' order."""
        query = "select ref from entries where game = ? order by id"
        return [ref for (ref,) in self._conn.execute(query, [game])]

    def catalogues(self, game: str) -> list[CatalogueRef]:
        return catalogues_of(self._conn, game)

    def contents(self, name: str) -> Contents:
        game = self.game(name)
        return {
            "game": game,
            "books": [
                {**book, "contents": book_tree(self._conn, book["id"])}
                for book in self.books.values()
                if book["game"] == game["id"]
            ],
            "catalogues": self.catalogues(game["id"]),
            "entries": self.listed(game["id"]),
        }

    def long_entry(self, ref: str) -> EntryRef | None:
        row = self.entry_row(ref)
        return entry_ref(row) if len(row["text"]) > _LONG_ENTRY else None

    def entry(self, ref: str) -> Entry:
        return self._entry(self.entry_row(ref))

    def entries(self, game: str) -> Iterator[Entry]:
        for row in self.rows("select * from entries where game = ? order by id", [game]):
            yield self._entry(row)

    def entry_row(self, ref: str) -> sqlite3.Row:
        rows = self.rows(
            "select * from entries where id = coalesce((select id from entries where ref = ?1),"
            " (select entry from redirects where ref = ?1),"
            " (select id from moves join entries on ref = new where old = ?1))",
            [storable(ref)],
        )
        if not rows:
            raise NotFound(f"There is no entry {ref!r}.", "Search for its name to find its id.")
        return rows[0]

    def _entry(self, row: sqlite3.Row) -> Entry:
        def column(sql: str, number: int | None) -> list[str]:
            return [value for (value,) in self._conn.execute(sql, [number])]

        passages, fields = self.passages_of(row), self._fields(row["id"])
        aliases = "select alias from aliases where entry = ?"
        parent = column("select ref from entries where id = ?", row["parent"])
        return {
            "id": row["ref"],
            "game": row["game"],
            "game_name": self._game_names[row["game"]],
            "title": row["title"],
            "qualifier": row["qualifier"],
            "layer": row["layer"],
            "aliases": column(f"{aliases} and not is_inner order by id", row["id"]),
            "defines": column(f"{aliases} and is_inner order by id", row["id"]),
            "summary": row["summary"],
            "text": text_with_parts(self.rows, row) if fields else row["text"],
            "parent": parent[0] if parent else None,
            "children": column("select ref from entries where parent = ? order by id", row["id"]),
            "books": [self.books[book] for book in dict.fromkeys(p["book"] for p in passages)],
            "fields": fields,
            "tags": column("select tag from tags where entry = ? order by id", row["id"]),
            "catalogue": row["catalogue"],
            "doubts": [doubt for passage in passages for doubt in self._doubts(passage)],
            "passages": [self._passage(passage) for passage in passages],
        }

    def passages(self, book: str, start: int, stop: int | None) -> list[Passage]:
        where = "book = ?1 and position >= ?2 and (?3 is null or position < ?3)"
        where += " and kind != 'table-row'"
        rows = self.rows(f"select * from passages where {where} order by id", [book, start, stop])
        return [self._passage(row) for row in rows]

    def passages_of(self, entry: sqlite3.Row) -> list[sqlite3.Row]:
        return self.rows("select * from passages where entry = ? order by rank", [entry["id"]])

    def lineage(self, passage: int | None) -> list[sqlite3.Row]:
        """A passage and its ancestors, the top one first."""
        if passage is None:
            return []
        if passage not in self._lineages:
            # A parent always has the lower id; saying so ends any loop in a damaged binder.
            (row,) = self.rows(
                "select title, position, entry, iif(parent < id, parent, null) as parent"
                " from passages where id = ?",
                [passage],
            )
            self._lineages[passage] = [*self.lineage(row["parent"]), row]
        return self._lineages[passage]

    def _fields(self, entry: int) -> list[Field]:
        rows = self._conn.execute(
            "select name, value from fields where entry = ? order by id", [entry]
        )
        return [Field(name=name, value=text, number=leading_number(text)) for name, text in rows]

    def _doubts(self, passage: sqlite3.Row) -> list[Doubt]:
        rows = self._conn.execute(
            "select code, message, remedy from doubts where passage = ? order by id",
            [passage["id"]],
        )
        place = f"{passage['book']}:{passage['position']}"
        return [Doubt(code=c, message=m, remedy=r, passage=place) for c, m, r in rows]

    def _anchors(self, passage: sqlite3.Row) -> list[Anchor]:
        links = self._conn.execute(
            "select start, l.text, ref, game, mentions"
            " from links l join entries e on e.id = l.target where passage = ? order by start",
            [passage["id"]],
        )
        return [
            Anchor(start, start + len(text), ref, self._is_common(game, mentions))
            for start, text, ref, game, mentions in links
        ]

    def _is_common(self, game: str, mentions: int) -> bool:
        if mentions < _FEWEST_COMMON:
            return False
        if game not in self._sizes:
            count = "select count(*) from entries where game = ?"
            self._sizes[game] = self.rows(count, [game])[0][0]
        return mentions >= _COMMON_SHARE * self._sizes[game]

    def _passage(self, row: sqlite3.Row) -> Passage:
        ancestors, body = self.lineage(row["parent"]), self._body(row["text"], row["layout"])
        return {
            "id": f"{row['book']}:{row['position']}",
            "parent": f"{row['book']}:{ancestors[-1]['position']}" if ancestors else None,
            "position": row["position"],
            "anchor": row["anchor"],
            "in_force": bool(row["in_force"]),
            "effect": row["effect"],
            "book": row["book"],
            "title": row["title"],
            "kind": row["kind"],
            "path": [ancestor["title"] for ancestor in ancestors],
            "file": row["file"],
            "line": row["line"],
            "page": row["page"],
            "printed_page": row["printed_page"],
            "boxes": [cast(Box, box._asdict()) for box in load_boxes(row["boxes"])],
            "markdown": body_markdown(body),
            "text": body.readable,
            "links": [
                {"to": link.to, "text": row["text"][link.start : link.end]}
                for link in self._anchors(row)
            ],
        }

    def refs(self, where: str, *parameters: object) -> list[EntryRef]:
        rows = self.rows(f"select {REF_COLUMNS} from entries e where {where}", parameters)
        return [entry_ref(row) for row in rows]

    def refs_by_row_id(self, numbers: Sequence[int]) -> list[EntryRef]:
        """In the order given, each once."""
        rows = self.rows(
            f"select {REF_COLUMNS} from json_each(?) j join entries e on e.id = j.value"
            " order by j.key",
            [json.dumps(list(dict.fromkeys(numbers)))],
        )
        return [entry_ref(row) for row in rows]

    def section(self, row: sqlite3.Row, entry: str) -> Section:
        run_ins = self.rows(
            "select p.*, e.ref from passages p join entries e on e.id = p.entry"
            " where p.parent = ?1 and p.id > ?1 and p.kind = 'run-in' order by position",
            [row["id"]],
        )
        body = self._body(row["text"], row["layout"])
        return Section(
            entry=entry,
            body=body,
            pictures=list(pictures_of(row, body, self._original)),
            links=self._anchors(row),
            doubts=self._doubts(row),
            boxes=load_boxes(row["boxes"]),
            has_original=(row["book"], row["file"]) in self.originals,
            run_ins=[self.section(run_in, run_in["ref"]) for run_in in run_ins],
            book=self.books[row["book"]],
            path=[ancestor["title"] for ancestor in self.lineage(row["parent"])],
            **{key: row[key] for key in ("title", "kind", "anchor", "file", "line")},
            **{key: row[key] for key in ("page", "printed_page", "position", "effect")},
            in_force=bool(row["in_force"]),
            language=self.languages[row["book"]],
            check=self.checks.get(self.books[row["book"]]["game"]),
            nth=self.rows(
                "select count(*) from passages where entry = ? and +book = ? and position <= ?",
                [row["entry"], row["book"], row["position"]],
            )[0][0],
        )

    def picture(self, book: str, position: int, number: int) -> Picture:
        query = "select * from passages where book = ? and position = ?"
        for row in self.rows(query, [book, position]):
            for each in pictures_of(row, load_body(row["text"], row["layout"]), self._original):
                if each.number == number:
                    return each
        raise NotFound("There is no such picture. Its book may have changed, or lack its original.")

    def _original(self, book: str, file: str) -> Path | None:
        return self._binder and original_path(self._binder, self.originals.get((book, file)))

    def backlinks(self, ref: str, limit: int, offset: int = 0) -> Backlinks:
        """The entries that mention one, general rules first, and without its own parts."""
        mentions = (
            "from links l join passages p on p.id = l.passage join entries e on e.id = p.entry"
            " where l.target = ? and p.in_force and e.id not in (with recursive parts(id) as"
            " (select ? union select c.id from entries c join parts on c.parent = parts.id"
            " where c.local) select id from parts)"
        )
        target = self.entry_row(ref)["id"]
        rows = self.rows(
            f"select {REF_COLUMNS}, p.text, l.start, min(p.rank) {mentions} group by e.id"
            " order by e.local, e.title collate nocase, e.id limit ? offset ?",
            [target, target, limit, min(offset, 1 << 31)],
        )
        page: list[Backlink] = [
            {**entry_ref(row), "sentence": sentence_at(row["text"], row["start"])} for row in rows
        ]
        total = self.rows(f"select count(distinct e.id) {mentions}", [target, target])[0][0]
        return Backlinks(page, total)
