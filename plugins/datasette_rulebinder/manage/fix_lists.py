"""A game's doubts, its icons and its fixes; undoing one, and downloading them."""

from urllib.parse import quote

from datasette_rulebinder.http.results import File
from datasette_rulebinder.manage.fix_jobs import start_fix, start_undoing
from datasette_rulebinder.manage.visit import Answer, Done, Route, Visit
from datasette_rulebinder.views.books import book_id
from glossary.model.book import SETTINGS_FILE
from kb._model.records import Game
from kb._model.urls import MANAGE
from kb._service.fixes import words
from kb._site.manage.fix_lists import DoubtsPage, FixesPage, IconsPage

_ICON = "icon-"


async def doubts(visit: Visit) -> Answer:
    game, offset = await _game(visit), visit.params.number("offset", 0)
    return await visit.read(lambda queries: DoubtsPage.of(queries, game, offset))


async def icons(visit: Visit) -> Answer:
    game = await _game(visit)
    return await visit.read(lambda queries: IconsPage.of(queries, game))


async def name_icons(visit: Visit) -> Answer:
    game, form = await _game(visit), visit.form
    [book] = await visit.read(lambda queries: queries.book_ids([form.text("book")], game["id"]))
    fields = (name for name in form.values if name.startswith(_ICON))
    fix = words.icon_texts({form.text(f"key.{name}"): form.text(name) for name in fields})
    return await start_fix(visit, book, fix, f"{MANAGE}/icons/{quote(game['id'])}")


async def made(visit: Visit) -> Answer:
    game = await _game(visit)
    return await visit.read(lambda queries: FixesPage.of(queries, game))


async def undo(visit: Visit) -> Answer:
    from kb._service.fixes import commands

    game = (await _game(visit))["id"]
    here, fix_id = f"{MANAGE}/fixes/{quote(game)}", visit.form.text("fix")
    listed = await visit.read(lambda queries: queries.fixes(game))
    if not (found := next((each for each in listed if each.fix.id == fix_id), None)):
        return Done(here, "That fix has been undone already.")
    if found.needs_reading:
        return await start_undoing(visit, found.book, fix_id, here)
    await visit.change(lambda binder: commands.undo(binder, game, fix_id))
    return Done(here, f"Undone: {found.fix.said}.")


async def download(visit: Visit) -> Answer:
    text = await visit.read(lambda asked: asked.settings_file(str(book_id(asked, visit.params))))
    return File(SETTINGS_FILE, "application/toml; charset=utf-8", text)


async def _game(visit: Visit) -> Game:
    return await visit.read(lambda queries: queries.game(visit.params.parts["game"]))


ROUTES = (
    Route("/doubts/{game}", doubts),
    Route("/icons/{game}", icons, name_icons),
    Route("/fixes/{game}", made, undo),
    Route(f"/fixes/{{game}}/{{book}}/{SETTINGS_FILE}", download),
)
