"""What a game's books lack, and what was left out of them."""

import sqlite3
from dataclasses import asdict
from typing import cast

from glossary._build import build_glossary
from kb._catalog import Catalog
from kb._store import load_game
from kb._types import Finding, Report


def check(conn: sqlite3.Connection, game: str | None = None) -> Report:
    catalog = Catalog(conn)
    report: Report = {"findings": [], "left_out": []}
    for each in [catalog.game(game)] if game else catalog.games():
        former = load_game(conn, each["id"])
        stored = [(book, note) for book in former.tree.books for note in book.notes]
        for book, note in [*build_glossary(former.tree.books, former).notes, *stored]:
            place = {"game": each["id"], "book": f"{each['id']}:{book.slug}"}
            finding = cast(Finding, place | asdict(note))
            is_left_out = note.text or note.code == "skipped-file"
            (report["left_out"] if is_left_out else report["findings"]).append(finding)
    return report
