"""A printed page on which the owner picks a line and says what it is."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Self

from glossary.text.names import name_key
from kb._model.records import Book
from kb._model.urls import page_path, with_query
from kb._model.views import PagedFile
from kb._service import Queries
from kb._service.drawing import PageSizes
from kb._service.fixes.lines import PrintedLine, Reach, reaches
from kb._site.pages import Page, frame


@dataclass(frozen=True, kw_only=True)
class FixLinesPage(Page):
    """`lines` are this page's, by their place in the file, or None while they are being read.

    `named` is the file's name, if addresses need it. `titled` are the lines that are titles now.
    """

    template = "manage/fix_lines.html"
    book: Book
    file: PagedFile
    named: str
    number: int
    size: PageSizes
    image: str
    lines: Mapping[int, PrintedLine] | None = None
    chosen: int | None = None
    reaches: list[Reach] = field(default_factory=list)
    titled: frozenset[PrintedLine] = frozenset()

    @classmethod
    def of(
        cls, queries: Queries, book: Book, file: PagedFile, number: int, size: PageSizes
    ) -> Self:
        named = "" if file.name == queries.paged_files(book["id"])[0].name else file.name
        return cls(
            book=book,
            file=file,
            named=named,
            number=number,
            size=size,
            image=with_query(f"{page_path(book['id'], number)}/image", file=named),
            **frame(queries, queries.game(book["game"])),
        )

    def with_lines(self, queries: Queries, printed: list[PrintedLine], chosen: int | None) -> Self:
        lines = {at: line for at, line in enumerate(printed) if line.box.page == self.number}
        chosen = chosen if chosen in lines else None
        found = [] if chosen is None else reaches(printed, chosen)
        titles = {(e.page, name_key(e.read_title)) for e in queries.book_texts(self.book["id"])}
        titled = frozenset(
            line
            for line in (*lines.values(), *(each for reach in found for each in reach.lines))
            if not titles.isdisjoint((line.box.page, name_key(t)) for t in (line.lead, line.text))
        )
        return replace(self, lines=lines, chosen=chosen, reaches=found, titled=titled)
