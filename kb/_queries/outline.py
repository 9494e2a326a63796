"""Reading a book's outline, and a stretch of its text."""

from glossary.errors import NotFound
from kb._model.outline import Heading, Outline, OutlineRow, Stretch
from kb._model.views import Section
from kb._queries.repository import Repository


def load_outline(repo: Repository, book: str) -> Outline:
    if book not in repo.books:
        raise NotFound(f"There is no book {book!r}.")
    rows = repo.rows(
        "select p.id, p.parent, position, p.title, p.kind, length(p.text), ref from passages p"
        " join entries e on e.id = p.entry where p.book = ? order by position",
        [book],
    )
    return Outline(repo.books[book], map(OutlineRow._make, rows))


def load_stretch(repo: Repository, outline: Outline, position: int) -> Stretch:
    def sections(headings: list[Heading]) -> list[Section]:
        rows = repo.rows(
            "select * from passages where book = ? and position between ? and ?",
            [outline.book["id"], headings[0].position, headings[-1].position],
        )
        passages = {row["position"]: row for row in rows}
        return [repo.section(passages[each.position], each.entry) for each in headings]

    return outline.stretch(position, sections)
