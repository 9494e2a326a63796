"""What a game's books lack, and what was left out of them, as it was stored with the game."""

import sqlite3
from collections import Counter
from collections.abc import Collection
from typing import cast

from glossary.notes import Severity, severity_of
from kb._model.records import Finding, FindingPlace, ListedFinding, Note, Report
from kb._model.urls import spot, spot_fragment, spot_path
from kb._queries.doubts import doubts_of
from kb._queries.repository import Repository

# Findings of each kind for each game, and places for each. A longer list would not be acted on.
_MOST_FINDINGS, _MOST_PLACES = 30, 50


def check(conn: sqlite3.Connection, game: str | None = None) -> Report:
    repo = Repository(conn)
    report: Report = {"doubts": [], "findings": [], "more": 0, "dismissed": [], "left_out": []}
    for each in [repo.game(game)] if game else repo.games():
        report["doubts"] += doubts_of(repo, each["id"])
        counts: Counter[str] = Counter()
        for row in _rows(repo, "findings", each["id"]):
            counts[row["code"]] += not row["dismissed"]
            if row["dismissed"]:
                report["dismissed"].append(_listed(repo, row))
            elif counts[row["code"]] <= _MOST_FINDINGS:
                report["findings"].append(_listed(repo, row))
            else:
                report["more"] += 1
        notes = _rows(repo, "notes", each["id"])
        left_out = (row for row in notes if severity_of(row["code"]) is Severity.LEFT_OUT)
        report["left_out"] += map(_note, left_out)
    return report


def findings_with_keys(repo: Repository, game: str, keys: Collection[str]) -> list[ListedFinding]:
    return [_listed(repo, row) for row in _rows(repo, "findings", game) if row["key"] in keys]


def is_dismissed(conn: sqlite3.Connection, entry: int, key: str) -> bool:
    """In the game of the entry with that row id."""
    query = (
        "select 1 from findings f join books b on b.id = f.book join entries e on e.game = b.game"
        " where f.key = ? and e.id = ? and dismissed is not null"
    )
    return bool(conn.execute(query, [key, entry]).fetchone())


def _rows(repo: Repository, table: str, game: str) -> list[sqlite3.Row]:
    return repo.rows(
        f"select t.*, game from books b join {table} t on t.book = b.id where game = ?"
        " order by t.id",
        [game],
    )


def _note(row: sqlite3.Row) -> Finding:
    return cast(Finding, {key: row[key] for key in ("game", "book", *Note.__annotations__)})


def _listed(repo: Repository, row: sqlite3.Row) -> ListedFinding:
    places = repo.rows(
        "select p.book, p.file, p.line, p.page, p.printed_page, p.title, e.ref,"
        " (select count(*) from passages where entry = p.entry and +book = p.book"
        " and position <= p.position) as nth,"
        " (select count(*) from finding_places where finding = ?1) as count"
        " from finding_places f join passages p on p.id = f.passage"
        " join entries e on e.id = p.entry where finding = ?1 order by f.id limit ?2",
        [row["id"], _MOST_PLACES],
    )
    count = places[0]["count"] if places else 0
    return {"id": row["ref"], **_note(row), "count": count, "places": list(map(_place, places))}


def _place(row: sqlite3.Row) -> FindingPlace:
    book, name = row["book"], spot(row["ref"], row["nth"])
    return {
        "entry": row["ref"],
        "title": row["title"],
        "book": book,
        "spot": name,
        "url": spot_path("read", book, name) + spot_fragment(name),
        "file": row["file"],
        "line": row["line"],
        "page": row["page"],
        "printed_page": row["printed_page"],
    }
