"""Adding books: receiving the files, and confirming each book's title and game."""

import asyncio
from functools import partial

from datasette_rulebinder.manage import jobs
from datasette_rulebinder.manage.multipart import Receiver
from datasette_rulebinder.manage.visit import Answer, Done, Route, Visit
from glossary.errors import RulebinderError
from glossary.model.book import Layer
from glossary.model.ids import game_id
from kb._model.urls import MANAGE, ROOT, game_path
from kb._service.jobs import Job, work
from kb._service.jobs.upload import Upload
from kb._site.manage.adding import AddPage, added_books

# With none, a new version keeps the layer of the old.
_LAYERS: dict[str, Layer] = {"errata": "errata", "house": "house"}


async def show_form(visit: Visit) -> Answer:
    return await visit.read(partial(AddPage.of, jobs=jobs.of(visit.datasette).all()))


async def receive(visit: Visit) -> Answer:
    upload = Upload()
    try:
        receiver = Receiver(upload)
        await receiver.receive(visit.request)
        form = visit.form
        form.values.update(receiver.fields)
        if receiver.refusal:
            raise receiver.refusal
        if form.text("text"):
            await asyncio.to_thread(upload.paste, form.all("text")[0])
        if not upload.names:
            raise RulebinderError("There is nothing to add yet. Choose a file, or paste some text.")
    except BaseException:
        upload.discard()
        raise
    wishes = work.Wishes(
        form.text("game") or None, _LAYERS.get(form.text("layer")), bool(form.text("gm_only"))
    )
    adding = partial(work.add, visit.binder.absolute(), wishes)
    job_id = receiver.digest.hexdigest()[:32]
    return jobs.start(visit, Job(job_id, f"Adding {upload.describe()}", adding, "", upload.folder))


async def add_starter(visit: Visit) -> Answer:
    adding = partial(work.add_starter, visit.binder.absolute())
    return jobs.start(visit, Job(visit.key, "Adding the starter library", adding, ROOT))


async def confirm(visit: Visit) -> Answer:
    job, form = jobs.named_by(visit), visit.form
    books = await visit.read(partial(added_books, job=job))
    if not books:
        raise RulebinderError("The book is no longer in the binder.")
    for book in books:
        if not (form.shown(book.title_field, "-") and form.shown(book.game_field, "-")):
            raise RulebinderError("A book needs a title and a game. Fill in both.")
        form.refuse_clashes({book.title_field: book.record["title"], book.game_field: book.game})
    games = {form.changed(book.game_field) or book.record["game"] for book in books}
    then = game_path(game_id(games.pop())) if len(games) == 1 else ROOT
    names = {
        book.record["id"]: work.Names(form.changed(book.title_field), form.changed(book.game_field))
        for book in books
        if form.is_changed(book.title_field) or form.is_changed(book.game_field)
    }
    if not names:
        return Done(then)
    # A book that changes its game is linked again, which is too slow to wait for here.
    naming = partial(work.name_books, visit.binder.absolute(), names)
    back = f"{MANAGE}/jobs/{job.id}"
    return jobs.start(visit, Job(visit.key, "Saving the title and game", naming, then, back=back))


ROUTES = (
    Route("/add", show_form, receive, streams=True),
    Route("/add/starter", save=add_starter),
    Route("/jobs/{job}/confirm", jobs.show, confirm),
)
