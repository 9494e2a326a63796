"""What a binder knows of a book's PDF pages: their numbers, and the rules on them."""

from glossary.errors import NotFound
from kb._model.page_numbers import PageNumbers
from kb._model.records import Box
from kb._model.responses import PageRule
from kb._model.views import PagedFile, Section
from kb._queries.repository import REF_COLUMNS, Repository, entry_ref
from kb._storage.body_json import load_boxes


def paged_files(repo: Repository, book: str) -> list[PagedFile]:
    """In the book's order. A book of several PDFs counts the pages of each from 1."""
    if book not in repo.books:
        raise NotFound(f"There is no book {book!r}.")
    rows = repo.rows(
        "select file, page, printed_page from passages where book = ? and page > 0"
        " and typeof(page) = 'integer' group by file, page order by min(position)",
        [book],
    )
    pages: dict[str, dict[int, str | None]] = {}
    for file, page, printed in rows:
        pages.setdefault(file, {})[page] = printed
    if not pages:
        raise NotFound(f"{repo.books[book]['title']} is not a PDF, so it has no printed pages.")
    return [
        PagedFile(
            file,
            repo.originals.get((book, file)),
            PageNumbers({page: str(printed) for page, printed in known.items() if printed}),
            max(known),
        )
        for file, known in pages.items()
    ]


def rules_on_page(repo: Repository, book: str, file: str, page: int) -> list[PageRule]:
    """One for each passage that starts on the page or runs on to it, in the book's order."""
    rows = repo.rows(
        f"select {REF_COLUMNS}, p.boxes from passages p join entries e on e.id = p.entry"
        " where p.book = ? and p.file = ? and (p.page = ? or instr(p.boxes, ?)) order by position",
        [book, file, page, f"[{page},"],
    )
    return [
        {
            **entry_ref(row),
            "boxes": [
                Box(page=page, left=left, top=top, right=right, bottom=bottom)
                for number, left, top, right, bottom in load_boxes(row["boxes"])
                if number == page
            ],
        }
        for row in rows
    ]


def section_at(repo: Repository, book: str, entry_id: str, nth: int) -> Section | None:
    """An entry's nth passage in a book, or its last if it has fewer now."""
    try:
        entry = repo.entry_row(entry_id)
    except NotFound:
        return None
    rows = repo.rows(
        "select * from passages where entry = ? and +book = ? order by position limit ?",
        [entry["id"], book, nth],
    )
    return repo.section(rows[-1], entry["ref"]) if rows else None
