"""A book's passages as one tree, for a game's JSON."""

import sqlite3

from kb._model.urls import entry_path
from kb._model.views import ContentsNode


def book_tree(conn: sqlite3.Connection, book: str) -> list[ContentsNode]:
    roots: list[ContentsNode] = []
    children: dict[int, list[ContentsNode]] = {}
    for number, parent, title, ref in conn.execute(
        "select p.id, p.parent, p.title, e.ref from passages p"
        " join entries e on e.id = p.entry where p.book = ? order by position",
        [book],
    ):
        node: ContentsNode = {"id": ref, "title": title, "url": entry_path(ref), "children": []}
        children.get(parent, roots).append(node)
        children[number] = node["children"]
    return roots
