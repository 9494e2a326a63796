"""Reading a book's outline, and a stretch of its text."""

from glossary.errors import NotFound
from kb._model.outline import Heading, Outline, OutlineRow, Stretch
from kb._model.views import Section
from kb._queries.catalog import Catalog


def load_outline(catalog: Catalog, book: str) -> Outline:
    if book not in catalog.books:
        raise NotFound(f"There is no book {book!r}.")
    rows = catalog.rows(
        "select p.id, p.parent, position, p.title, p.kind, length(p.text), ref from passages p"
        " join entries e on e.id = p.entry where p.book = ? order by position",
        [book],
    )
    return Outline(catalog.books[book], map(OutlineRow._make, rows))


def load_stretch(catalog: Catalog, outline: Outline, position: int) -> Stretch:
    def sections(headings: list[Heading]) -> list[Section]:
        rows = catalog.rows(
            "select * from passages where book = ? and position between ? and ?",
            [outline.book["id"], headings[0].position, headings[-1].position],
        )
        passages = {row["position"]: row for row in rows}
        return [catalog.section(passages[each.position], each.entry) for each in headings]

    return outline.stretch(position, sections)
