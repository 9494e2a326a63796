"""Picking a line of a printed page, and saying what it is."""

import asyncio
from functools import partial
from urllib.parse import quote

from datasette_rulebinder.manage.fix_jobs import start_fix
from datasette_rulebinder.manage.visit import Answer, Route, Visit
from datasette_rulebinder.views.books import book_id
from glossary.errors import NotFound, RulebinderError
from kb._model.records import Book
from kb._model.urls import MANAGE, with_query
from kb._model.views import PagedFile
from kb._service import Queries, drawing
from kb._service.fixes import lines
from kb._site.manage.fix_lines import FixLinesPage

# Then the page comes without its lines, and asks again.
_SECONDS_TO_WAIT = 3


async def show(visit: Visit) -> Answer:
    book, file = await visit.read(partial(_named, visit=visit))
    number = _number(visit.params.parts["number"])
    if number is None:
        raise NotFound("The book has no such page.")
    try:
        size = await drawing.sizes(visit.binder, file.digest, number)
    except drawing.DrawingError as error:
        raise NotFound(
            f"The lines of this page cannot be fixed. {drawing.explanation(error)}"
        ) from error
    page = await visit.read(lambda queries: FixLinesPage.of(queries, book, file, number, size))
    survey = asyncio.wrap_future(lines.survey(visit.binder, file))
    await asyncio.wait([survey], timeout=_SECONDS_TO_WAIT)
    if not survey.done():
        return page
    chosen = _number(visit.params.text("line"))
    return await visit.read(partial(page.with_lines, printed=survey.result(), chosen=chosen))


async def save(visit: Visit) -> Answer:
    (book, file), form = await visit.read(partial(_named, visit=visit)), visit.form
    printed = await asyncio.wrap_future(lines.survey(visit.binder, file))
    at = _number(form.text("line"))
    if at is None or at >= len(printed) or form.text("original") != file.digest:
        raise RulebinderError(
            "The book has a new version, so nothing was saved. Pick a line again."
        )
    reaches = await asyncio.to_thread(lines.reaches, printed, at)
    if not (reach := next((each for each in reaches if each.name == form.text("reach")), None)):
        raise RulebinderError("Choose which lines you mean.")
    fix = lines.fix_for(printed[at], reach, form.text("role"), form.text("rank"))
    page = quote(f"/lines/{book['id'].replace(':', '/')}/{printed[at].box.page}")
    then = with_query(MANAGE + page, file=visit.params.text("file"))
    return await start_fix(visit, book["id"], fix, then)


def _named(queries: Queries, visit: Visit) -> tuple[Book, PagedFile]:
    named = book_id(queries, visit.params)
    files = queries.paged_files(str(named))
    name = visit.params.text("file") or files[0].name
    if not (file := next((each for each in files if each.name == name), None)):
        raise NotFound(f"This book has no PDF named “{name}”.")
    return next(each for each in queries.books(named.game) if each["id"] == str(named)), file


def _number(text: str) -> int | None:
    return int(text) if text.isascii() and text.isdigit() and len(text) < 10 else None


ROUTES = (Route("/lines/{game}/{book}/{number}", show, save),)
