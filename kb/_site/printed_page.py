"""The context of a PDF's page. The binder gives most of it, and the original the rest."""

from dataclasses import dataclass, replace
from typing import Self

from glossary.model.ids import BookId
from kb._model import responses
from kb._model.urls import page_path, with_query
from kb._model.views import PagedFile, Section
from kb._service import Queries
from kb._service.drawing import PageSizes
from kb._site.pages import Page, frame


@dataclass(frozen=True, kw_only=True)
class PrintedPage(Page):
    """`section` is the passage to highlight. `named` is the file's name, if addresses need it.

    `not_found` is a printed number that was asked for, and that the book does not have.
    """

    template = "printed_page.html"
    data: responses.PrintedPage
    file: PagedFile
    named: str
    section: Section | None
    last: int
    size: PageSizes | None = None
    not_found: str = ""

    @classmethod
    def of(
        cls,
        queries: Queries,
        book: BookId,
        files: list[PagedFile],
        file: PagedFile,
        number: int,
        section: Section | None,
    ) -> Self:
        data: responses.PrintedPage = {
            "book": next(each for each in queries.books(book.game) if each["id"] == str(book)),
            "file": file.name,
            "page": number,
            "printed_page": file.numbers.printed(number),
            "pages": None,
            "image": None,
            "problem": None,
            "rules": queries.rules_on_page(str(book), file.name, number),
        }
        return cls(
            data=data,
            file=file,
            named="" if file is files[0] else file.name,
            section=section,
            last=max([file.last, *(section.pages if section else ())]),
            **frame(queries, queries.game(book.game)),
        )

    def drawn(self, size: PageSizes) -> Self:
        path = page_path(self.data["book"]["id"], self.data["page"])
        data = self.data.copy()
        data["pages"], data["image"] = size.pages, with_query(f"{path}/image", file=self.named)
        return replace(self, data=data, size=size, last=size.pages)

    def undrawn(self, problem: str) -> Self:
        data = self.data.copy()
        data["problem"] = problem
        return replace(self, data=data)

    def lacking(self, typed: str) -> Self:
        return replace(self, not_found=typed, status=404)
