"""What a search reads from the binder for each query. Entries are known by their row ids."""

import json
import sqlite3
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from kb._storage.body_json import HEADERLESS
from kb._storage.search_index import BREAK
from kb._storage.sql import ANY_OF, array

# It takes half the time of `json.loads`, which first looks for white space.
_decode = json.JSONDecoder().raw_decode


class HitRow(NamedTuple):
    ref: str
    game: str
    title: str
    qualifier: str
    layer: str
    path: list[str]
    text: str
    in_force: bool


def hit_rows(conn: sqlite3.Connection, numbers: Iterable[int]) -> dict[int, HitRow]:
    rows = conn.execute(
        "select id, ref, game, title, qualifier, layer, path, text,"
        " text != '' or exists (select 1 from passages where entry = entries.id and in_force)"
        f" from entries where id {ANY_OF}",
        [array(numbers)],
    )
    return {
        number: HitRow(ref, game, title, qualifier, layer, _decode(path)[0], text, bool(in_force))
        for number, ref, game, title, qualifier, layer, path, text, in_force in rows
    }


def _path(stored: str) -> list[str]:
    return list(_parsed(stored))


# Siblings have the same path.
_parsed = lru_cache(maxsize=1 << 12)(json.loads)


class PageRow(NamedTuple):
    """Where a passage starts. It is its entry's `nth` in that book."""

    book: str
    page: int
    printed_page: str | None
    nth: int


def page_rows(conn: sqlite3.Connection, numbers: Iterable[int]) -> dict[int, PageRow]:
    """For each entry that has one, its first passage from a PDF, preferring those in force."""
    rows = conn.execute(
        "select entry, book, page, printed_page, (select count(*) from passages"
        " where entry = p.entry and +book = p.book and position <= p.position)"
        f" from passages p where entry {ANY_OF} and page order by in_force, rank desc",
        [array(numbers)],
    )
    return {number: PageRow(*row) for number, *row in rows}


def tables_have_headers(conn: sqlite3.Connection, number: int) -> bool:
    """Whether all the tables of an entry and its run-ins do, which plain text does not tell."""
    passages = conn.execute("select id, layout from passages where entry = ?", [number]).fetchall()
    # It grows as it is read. A run-in always comes after its parent.
    for passage, layout in passages:
        if HEADERLESS in layout:
            return False
        passages += conn.execute(
            "select id, layout from passages where parent = ?1 and +id > ?1 and +kind = 'run-in'",
            [passage],
        )
    return True


def texts(conn: sqlite3.Connection, numbers: Iterable[int]) -> dict[int, str]:
    return dict(conn.execute(f"select id, text from entries where id {ANY_OF}", [array(numbers)]))


def stemmed_texts(conn: sqlite3.Connection, numbers: Iterable[int]) -> list[tuple[int, str, str]]:
    """Each entry's row id, its stemmed names and its stemmed text."""
    query = f"select entry, names, body from stemmed where entry {ANY_OF}"
    return conn.execute(query, [array(numbers)]).fetchall()


def general_names(conn: sqlite3.Connection, span: tuple[int, int]) -> list[tuple[int, str]]:
    """The stemmed names of the entries that are not local."""
    query = "select id, names from entries join stemmed on entry = id where id between ? and ?"
    return conn.execute(f"{query} and not local", span).fetchall()


def aliases(conn: sqlite3.Connection, number: int) -> list[str]:
    query = "select alias from aliases where entry = ? order by id"
    return [alias for (alias,) in conn.execute(query, [number])]


def entries_with_phrase(
    conn: sqlite3.Connection, numbers: Iterable[int], phrase: str, *, in_title: bool
) -> list[int]:
    """Those of the entries in which the phrase's stems stand side by side."""
    # A phrase may run over a sentence's end, which an abbreviation's stop looks like.
    rows = conn.execute(
        f"select entry from stemmed where entry {ANY_OF}"
        " and (instr(names, ?2) or not ?3 and instr(replace(body, ?4, ' '), ?2))",
        (array(numbers), f" {phrase} ", in_title, BREAK),
    )
    return [number for (number,) in rows]


def entries_in_books(conn: sqlite3.Connection, books: Iterable[str]) -> list[int]:
    query = f"select entry from passages where in_force and book {ANY_OF}"
    return [number for (number,) in conn.execute(query, [array(books)])]


def field_keys(conn: sqlite3.Connection, span: tuple[int, int]) -> list[str]:
    """`span` is the first and the last row id of a game's entries."""
    rows = conn.execute("select distinct key from fields where entry between ? and ?", span)
    return [key for (key,) in rows]


def field_values(
    conn: sqlite3.Connection, keys: Iterable[str], span: tuple[int, int]
) -> list[tuple[int, str, float | None]]:
    query = (
        f"select entry, value, number from fields where key {ANY_OF} and +entry between ?2 and ?3"
    )
    return conn.execute(query, [array(keys), *span]).fetchall()


def tags(conn: sqlite3.Connection, span: tuple[int, int]) -> list[tuple[int, str]]:
    query = "select entry, tag from tags where entry between ? and ? order by id"
    return conn.execute(query, span).fetchall()


def places(conn: sqlite3.Connection, game: str) -> Iterator[tuple[int, str, list[str]]]:
    """Each entry's row id and id, with the names of its ancestors and of its catalogue."""
    for number, ref, path, catalogue, title in conn.execute(
        "select e.id, ref, path, c.id, c.title from entries e"
        " left join catalogues c on c.id = catalogue where e.game = ?",
        [game],
    ):
        own = [title, catalogue.partition("/")[2]] if catalogue else []
        yield number, ref, [*_path(path), *own]


def catalogue_values(conn: sqlite3.Connection, catalogue: str) -> list[tuple[str, str]]:
    query = "select key, value from entries e join fields on entry = e.id where catalogue = ?"
    return conn.execute(query, [catalogue]).fetchall()


def catalogue_tags(conn: sqlite3.Connection, catalogue: str) -> list[str]:
    query = "select distinct tag from entries e join tags on entry = e.id where catalogue = ?"
    return [tag for (tag,) in conn.execute(query, [catalogue])]
