"""What a game's books lack, and what was left out of them."""

import sqlite3
from collections import Counter
from dataclasses import asdict
from typing import cast

from glossary.build import build_glossary
from glossary.lint.checks import findings
from glossary.lint.undefined_terms import MOST_FINDINGS
from glossary.model.ids import BookId
from glossary.notes import Severity, severity_of
from kb._model.records import Finding, Report
from kb._queries.doubts import doubts_of
from kb._queries.repository import Repository
from kb._storage.load_game import load_game


def check(conn: sqlite3.Connection, game: str | None = None) -> Report:
    """Findings depend on all of a game's books, so they are worked out when asked for."""
    repo = Repository(conn)
    games = [repo.game(game)] if game else repo.games()
    doubts = [doubt for each in games for doubt in doubts_of(repo, each["id"])]
    report: Report = {"doubts": doubts, "findings": [], "more": 0, "left_out": []}
    # All the reading comes first, since a caller may have put a time limit on the database.
    for each, previous in [(each, load_game(conn, each["id"])) for each in games]:
        glossary = build_glossary(previous.tree.books, previous)
        stored = [(book, note) for book in previous.tree.books for note in book.notes]
        counts: Counter[str] = Counter()
        for book, note in [*findings(glossary, each["name"]), *glossary.notes, *stored]:
            place = {"game": each["id"], "book": str(BookId(each["id"], book.slug))}
            finding = cast(Finding, place | asdict(note))
            counts[note.code] += 1
            severity = severity_of(note.code)
            if severity is Severity.INFO:
                continue
            if severity is Severity.LEFT_OUT:
                report["left_out"].append(finding)
            elif counts[note.code] <= MOST_FINDINGS:
                report["findings"].append(finding)
            else:
                report["more"] += 1
    return report
