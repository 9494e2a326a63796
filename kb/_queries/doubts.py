"""The doubts of a game's passages, by cause."""

from glossary.notes import DOUBT_TITLES
from kb._model.records import DoubtFinding
from kb._model.urls import spot
from kb._queries.repository import Repository


def doubts_of(repo: Repository, game: str) -> list[DoubtFinding]:
    rows = repo.rows(
        "select d.*, p.book, p.file, p.line, p.page, p.printed_page, p.title, e.ref,"
        " (select count(*) from passages where entry = p.entry and +book = p.book"
        " and position <= p.position) as nth"
        " from entries e join passages p on p.entry = e.id join doubts d on d.passage = p.id"
        " where e.game = ? order by p.id",
        [game],
    )
    ranks = {code: rank for rank, code in enumerate(DOUBT_TITLES)}
    return [
        {
            "game": game,
            "book": row["book"],
            "entry": row["ref"],
            "spot": spot(row["ref"], row["nth"]),
            "code": row["code"],
            "message": row["message"],
            "remedy": row["remedy"],
            "file": row["file"],
            "line": row["line"],
            "page": row["page"],
            "printed_page": row["printed_page"],
            "text": row["title"],
        }
        for row in sorted(rows, key=lambda row: (ranks.get(row["code"], len(ranks)), row["code"]))
    ]
