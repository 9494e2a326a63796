"""A game's contents: each book's passages as one tree, and its catalogues."""

import sqlite3

from glossary.text.names import name_key
from kb._model.catalogues import CatalogueRef
from kb._model.urls import catalogue_path, entry_path
from kb._model.views import ContentsNode


def book_tree(conn: sqlite3.Connection, book: str) -> list[ContentsNode]:
    roots: list[ContentsNode] = []
    children: dict[int, list[ContentsNode]] = {}
    for number, parent, title, ref in conn.execute(
        "select p.id, p.parent, p.title, e.ref from passages p"
        " join entries e on e.id = p.entry where p.book = ? and p.kind != 'table-row'"
        " order by position",
        [book],
    ):
        node: ContentsNode = {"id": ref, "title": title, "url": entry_path(ref), "children": []}
        children.get(parent, roots).append(node)
        children[number] = node["children"]
    return roots


def catalogues_of(conn: sqlite3.Connection, game: str) -> list[CatalogueRef]:
    """In alphabetical order."""
    rows = conn.execute(
        "select c.id, c.title, count(*) from catalogues c join entries e on e.catalogue = c.id"
        " where c.game = ? group by c.id",
        [game],
    )
    return [
        {"id": key, "game": game, "title": title, "total": total, "url": catalogue_path(key)}
        for key, title, total in sorted(rows, key=lambda row: name_key(row[1]))
    ]
