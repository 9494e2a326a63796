"""A PDF's page with the rules on it, and its image."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

from datasette_rulebinder.http.request import RequestParams
from datasette_rulebinder.http.results import Drawn, Redirect, Reply
from datasette_rulebinder.views.books import book_id, spot_parts
from glossary.model.ids import BookId
from kb import NotFound
from kb._model.urls import PASSAGE_FRAGMENT, page_path
from kb._model.views import PagedFile, Section
from kb._service import Queries, drawing
from kb._site import pages
from kb._site.printed_page import PrintedPage


@dataclass(frozen=True, slots=True)
class _Asked:
    """What an address names. A passage that has gone is simply not highlighted."""

    book: BookId
    files: list[PagedFile]
    file: PagedFile
    number: int
    section: Section | None

    @classmethod
    def of(cls, queries: Queries, params: RequestParams) -> Self:
        book = book_id(queries, params)
        files = queries.paged_files(str(book))
        entry, nth = spot_parts(params.parts["game"], params.text("at"))
        section = queries.section_at(str(book), entry, nth) if params.text("at") else None
        section = section if section and section.page else None
        name = section.file if section else params.text("file") or files[0].name
        if not (file := next((each for each in files if each.name == name), None)):
            raise NotFound(f"This book has no PDF named “{name}”.")
        return cls(book, files, file, int(params.parts["number"]), section)

    def redirect(self, file: PagedFile, number: int, section: Section | None = None) -> Redirect:
        path = page_path(str(self.book), number)
        if section:
            return Redirect(path, False, PASSAGE_FRAGMENT, {"at": section.spot})
        return Redirect(path, False, query={} if file is self.files[0] else {"file": file.name})

    def find(self, typed: str, pages: int) -> Redirect | None:
        """A printed number is looked for in this PDF first, and then in the book's others."""
        for file, last in [(self.file, pages), *((each, each.last) for each in self.files)]:
            if number := file.numbers.find(typed, last):
                return self.redirect(file, number)
        return None


def page(queries: Queries, params: RequestParams) -> Reply:
    asked = _Asked.of(queries, params)
    file, number, section = asked.file, asked.number, asked.section
    if section and section.page and number not in section.pages:
        return asked.redirect(file, section.page, section)
    if asked.book != BookId(params.parts["game"], params.parts["book"]):
        return asked.redirect(file, number, section)
    draft = PrintedPage.of(queries, asked.book, asked.files, file, number, section)
    typed = params.text("printed").strip()

    async def finish(binder: Path) -> pages.Page | Redirect:
        try:
            shown = draft.drawn(await drawing.sizes(binder, file.digest, number))
        except drawing.DrawingError as error:
            is_unknown = number > file.last and not draft.data["rules"]
            if error.cause is drawing.Cause.NO_SUCH_PAGE or is_unknown or not number:
                raise
            shown = draft.undrawn(drawing.explanation(error))
        if not typed:
            return shown
        found = asked.find(typed, shown.last)
        if not found and params.json:
            return pages.ProblemPage.of(404, f"This book has no page “{typed}”.")
        return found or shown.lacking(typed)

    return Drawn(finish)


def image(queries: Queries, params: RequestParams) -> Reply:
    """The whole page, or one `piece` of the passage that `at` names."""
    asked = _Asked.of(queries, params)
    digest = asked.file.digest
    if not params.text("piece"):
        return Drawn(lambda binder: drawing.page(binder, digest, asked.number))
    pieces, nth = asked.section.pieces if asked.section else [], params.number("piece", 1, least=1)
    if nth > len(pieces) or pieces[nth - 1].page != asked.number:
        raise NotFound("This page has no such piece of a rule.")
    return Drawn(lambda binder: drawing.area(binder, digest, pieces[nth - 1]))
