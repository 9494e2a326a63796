"""Managing books and games."""

from functools import partial
from typing import cast

from datasette_rulebinder.manage import jobs
from datasette_rulebinder.manage.visit import Answer, Done, Route, Visit
from glossary.errors import Conflict
from glossary.model.book import Layer
from glossary.model.ids import BookId
from kb._model.urls import MANAGE
from kb._service import Queries, forms
from kb._service.jobs import Job, work
from kb._site.manage.books import BookPage, GameNamePage, ManagePage, RemovalPage
from kb._site.pages import frame


async def overview(visit: Visit) -> Answer:
    is_stand_in = not forms.holds_anything(visit.binder)
    return await visit.read(lambda queries: ManagePage.of(queries, is_stand_in))


async def show_book(visit: Visit) -> Answer:
    return await visit.read(lambda queries: BookPage.of(queries, _book_id(visit)))


async def save_book(visit: Visit) -> Answer:
    from kb._service import commands

    form, book = visit.form, _book_id(visit)
    hidden = form.changed("hidden")
    change = commands.BookEdit(
        title=form.changed("title"),
        game=form.changed("game"),
        layer=cast(Layer | None, form.changed("layer")),
        licence=form.changed("licence"),
        credit=form.changed("credit"),
        gm_only=None if hidden is None else bool(hidden),
    )
    if change == commands.BookEdit():
        return Done(MANAGE, "Nothing was changed.")
    edited = await visit.change(
        lambda binder: commands.edit(binder, book, change),
        lambda queries: form.refuse_clashes(BookPage.of(queries, book).saved),
    )
    said = [f"“{edited['book']['title']}” is saved."]
    if edited["moved"]:
        said.append(f"It is now in {edited['game']['name']}.")
    if len(edited["moved"]) > 1:
        said.append("The books that belong with it have moved too.")
    if hidden is not None:
        said.append("Players cannot see it." if hidden else "Players can see it.")
    return Done(MANAGE, " ".join(said))


async def reread(visit: Visit) -> Answer:
    book = await visit.read(lambda queries: queries.book(_book_id(visit)))
    reading = partial(work.reread, visit.binder.absolute(), [book["id"]])
    return jobs.start(visit, Job(visit.key, f"Reading {book['title']} again", reading, MANAGE))


async def show_removal(visit: Visit) -> Answer:
    return await visit.read(lambda queries: RemovalPage.of(queries, _book_id(visit)))


async def remove(visit: Visit) -> Answer:
    from kb._service import commands

    book = _book_id(visit)

    def check(queries: Queries) -> None:
        if queries.book_version(book) != visit.form.text("version"):
            raise Conflict("This book has changed since you were asked, so it was not removed.")

    reveal = visit.form.text("changes") == "show"
    hidden = [] if reveal else await visit.read(lambda q: q.books_revealed_without(book))
    removed = await visit.change(lambda binder: commands.remove(binder, book, reveal), check)
    said = "".join(f" Players cannot see “{each['title']}”." for each in hidden)
    return Done(MANAGE, f"“{removed['title']}” is removed.{said}")


async def show_game(visit: Visit) -> Answer:
    game = visit.params.parts["game"]
    return await visit.read(lambda queries: GameNamePage(**frame(queries, queries.game(game))))


async def rename_game(visit: Visit) -> Answer:
    from kb._service import commands

    game, name = visit.params.parts["game"], visit.form.changed("name")
    if name is None:
        return Done(MANAGE, "Nothing was changed.")
    renamed = await visit.change(
        lambda binder: commands.rename(binder, game, name),
        lambda queries: visit.form.refuse_clashes({"name": queries.game(game)["name"]}),
    )
    return Done(MANAGE, f"The game is now called “{renamed['name']}”.")


def _book_id(visit: Visit) -> str:
    return str(BookId(visit.params.parts["game"], visit.params.parts["book"]))


ROUTES = (
    Route("", overview),
    Route("/book/{game}/{book}", show_book, save_book),
    Route("/book/{game}/{book}/reread", save=reread),
    Route("/book/{game}/{book}/remove", show_removal, remove),
    Route("/game/{game}", show_game, rename_game),
)
