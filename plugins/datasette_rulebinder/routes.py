"""The site's addresses, and the checks that every request passes on the way to its page."""

import asyncio
import logging
import sqlite3
from collections.abc import Awaitable, Callable
from contextlib import nullcontext
from dataclasses import replace
from typing import Any, TypeVar

from datasette import Forbidden
from datasette.utils import sqlite_timelimit

from datasette_rulebinder.copies import binder_path, visible_queries
from datasette_rulebinder.http import caching
from datasette_rulebinder.http.request import RequestParams
from datasette_rulebinder.http.responses import (
    attachment,
    not_modified,
    refuse,
    respond,
    response_to,
    static_file,
)
from datasette_rulebinder.http.results import Drawn, Later, Ready, Redirect, Reply
from datasette_rulebinder.http.spool import Spool, spooled, turn
from datasette_rulebinder.journal_recovery import recover
from datasette_rulebinder.manage import routes as manage
from datasette_rulebinder.manage.owner_view import owner_view
from datasette_rulebinder.permissions import PRIVATE, Access, access_to, may_edit, visible_binder
from datasette_rulebinder.views import (
    books,
    catalogues,
    dice,
    downloads,
    entries,
    fragments,
    openapi,
    pictures,
    printed_pages,
)
from kb import BinderError, NotFound, RulebinderError
from kb._exports import Export
from kb._model.urls import ROOT
from kb._server import turns
from kb._service import Queries, drawing
from kb._site.pages import Page, ProblemPage

Handler = Callable[[Any, Any], Awaitable[Any]]
_Read = TypeVar("_Read")

# "-" is never a game: /-/rules/-/ is kept for other pages.
_GAME = r"/(?!-(?:/|$))(?P<game>[^/]+?)"
_PASSAGE = r"/(?P<game>[^/]+)/(?P<book>[^/]+)/(?P<position>[0-9]{1,9})"
_SPOT = r"/(?P<game>[^/]+)/(?P<book>[^/]+)/at/(?P<spot>[^/]+?)"
_PAGE = r"/-/page/(?P<game>[^/]+)/(?P<book>[^/]+)/(?P<number>[0-9]{1,9})"
_CATALOGUE = r"/-/catalogue/(?P<game>[^/]+)/(?P<slug>[^/]+?)"

_PAGES: tuple[tuple[str, entries.View], ...] = (
    ("", entries.home),
    ("/search", entries.search),
    ("/lookup", entries.lookup),
    ("/-/check", entries.check),
    (r"/-/openapi\.json", openapi.openapi),
    ("/-/entries/(?P<game>[^/]+?)", entries.entries),
    ("/-/download/(?P<game>[^/]+)/(?P<format>[^/]+?)", downloads.download),
    (_CATALOGUE + r"\.csv", catalogues.spreadsheet),
    (_CATALOGUE, catalogues.catalogue),
    ("/-/house-rules/(?P<game>[^/]+?)", books.house_rules),
    ("/-/dice", dice.dice),
    ("/-/dice/(?P<check>[^/]+?)", dice.game_dice),
    ("/-/card", fragments.card),
    ("/-/screen", fragments.screen),
    (r"/-/opensearch\.xml", fragments.opensearch),
    ("/-/index/(?P<game>[^/]+)/(?P<letter>[^/]+?)", books.letter),
    ("/-/contents" + _PASSAGE, books.contents),
    ("/-/read" + _PASSAGE, books.read),
    ("/-/contents" + _SPOT, books.contents),
    ("/-/read" + _SPOT, books.read),
    (_PAGE, printed_pages.page),
    (_PAGE + "/image", printed_pages.image),
    ("/-/picture" + _PASSAGE + "/(?P<number>[0-9]{1,9})", pictures.picture),
    ("/-/compare/(?P<game>[^/]+)/(?P<slug>[^/]+?)", entries.compare),
    (_GAME, books.game),
    (_GAME + "/(?P<slug>[^/]+?)", entries.entry),
    ("/.*", entries.unknown),
)
# No proxy may keep these even briefly, since they show more of a book than its rules.
_FROM_ORIGINALS = (printed_pages.page, printed_pages.image, pictures.picture)

_NO_BINDER = (
    "This Datasette has no binder attached. Make one with “rulebinder add”, "
    "then start Datasette with that file."
)
_UNEXPECTED = (
    "Rulebinder could not make this page. Other pages may still work. "
    "Whoever runs this site will find the details in the server's log."
)


def routes(*, home_at_root: bool) -> list[tuple[str, Handler]]:
    found = [(rf"^{ROOT}{path}(?:\.json|/)?$", _handler(view)) for path, view in _PAGES]
    found = [*manage.routes(), *found]
    found.insert(0, (rf"^{ROOT}/-/static/(?P<name>[^/]+)$", static_file))
    return [*found, ("^/$", _handler(entries.home))] if home_at_root else found


async def forbidden(datasette: Any, request: Any) -> Any:
    message = f"{PRIVATE} Sign in, or ask whoever runs this site."
    return await refuse(datasette, request, 403, message)


def _handler(view: entries.View) -> Handler:
    async def handle(datasette: Any, request: Any) -> Any:
        try:
            return await _answer(datasette, request, view)
        except Forbidden:
            raise
        except Exception:
            # Datasette's own page would quote the exception.
            logging.getLogger(__name__).exception("Could not answer %r", request.path)
            return await refuse(datasette, request, 500, _UNEXPECTED)

    return handle


async def _answer(datasette: Any, request: Any, view: entries.View) -> Any:
    if request.method not in ("GET", "HEAD"):
        return await refuse(datasette, request, 405, "Use GET or HEAD.")
    database = await visible_binder(datasette, request.actor)
    if database is None:
        return await refuse(datasette, request, 404, _NO_BINDER)
    params = RequestParams.of(request, datasette.setting("base_url"))
    access = await access_to(datasette, request.actor, database.name)
    is_owner = await may_edit(datasette, request.actor, database)
    owner = owner_view(datasette, request) if is_owner else None
    if owner and owner.as_player:
        access = access._replace(gm_only=False)
    address = (database.name, access, is_owner, params.base_url, request.url)
    tag = None

    def unless_held(queries: Queries) -> Reply | None:
        nonlocal tag, owner
        if owner:
            owner = replace(owner, hidden=queries.hidden_entries())
        if owner or dice.is_roll(view, params):
            return view(queries, params)
        tag = caching.page_tag(queries, address)
        return None if caching.etag_matches(request, tag) else view(queries, params)

    def written(reply: Ready | Later | None) -> Any:
        ready = reply.page() if isinstance(reply, Later) else reply
        if ready is None:
            response = not_modified()
        else:
            response = response_to(datasette, request, ready, database.name, owner)
        if owner:
            return caching.finished(request, response, caching.OWNERS)
        is_private = view in _FROM_ORIGINALS
        usual = caching.PRIVATE if is_private else caching.page_caching(datasette, request)
        return caching.finished(request, response, usual if tag else caching.NEVER, tag)

    limit = datasette.setting("sql_time_limit_ms")
    async with turns.turn(view, request.url):
        reply = await database.execute_fn(
            lambda connection: _read(database, connection, access, unless_held, limit)
        )
        if not isinstance(reply, Export | Drawn):
            return await asyncio.to_thread(written, reply)
    if isinstance(reply, Export):
        return await _download(datasette, request, database, access, reply, address)
    drawn = await _drawn(reply, database)
    # An original can come back with no change to the binder.
    tag = None if isinstance(drawn, Page) and drawn.data.get("problem") else tag
    return written(drawn)


async def _drawn(reply: Drawn, database: Any) -> Page | Redirect | drawing.Image:
    try:
        return await reply.finish(binder_path(database))
    except drawing.DrawingError as error:
        may_pass = error.cause in (drawing.Cause.BUSY, drawing.Cause.TOO_SLOW)
        return ProblemPage.of(503 if may_pass else 404, drawing.explanation(error))


async def _download(
    datasette: Any, request: Any, database: Any, access: Access, wanted: Export, address: object
) -> Any:
    def write(queries: Queries) -> Spool:
        # The tag is read again, since the binder may have changed while this waited its turn.
        tag = caching.page_tag(queries, address)
        spool = spooled(queries, wanted, compress=caching.accepts_gzip(request))
        return attachment(datasette, request, spool, tag)

    async with turn():
        written = await database.execute_fn(
            lambda connection: _read(database, connection, access, write, None)
        )
    if isinstance(written, Page):
        return caching.finished(request, await respond(datasette, request, written, database.name))
    return written


def _read(
    database: Any,
    connection: sqlite3.Connection,
    access: Access,
    read: Callable[[Queries], _Read],
    limit: int | None,
    tries: int = 5,
) -> _Read | Page:
    try:
        # The limit is innermost, so that it cannot interrupt the transaction's rollback.
        with (
            visible_queries(database, connection, access) as (queries, used),
            nullcontext() if limit is None else sqlite_timelimit(used, limit),
        ):
            try:
                return read(queries)
            except NotFound as error:
                return ProblemPage.of(404, str(error), queries.games())
    except BinderError as error:
        return ProblemPage.of(503, str(error))
    except RulebinderError as error:
        return ProblemPage.of(400, str(error))
    except sqlite3.DatabaseError as error:
        if tries and getattr(error, "sqlite_errorname", "") == "SQLITE_READONLY_ROLLBACK":
            # The writer died while this request was waiting for it.
            recover(database)
            return _read(database, connection, access, read, limit, tries - 1)
        if str(error) == "interrupted":
            return ProblemPage.of(503, "That took too long. Try again, or raise sql_time_limit_ms.")
        return ProblemPage.of(
            503, f"SQLite says: {error}. Try again, or add the books to a new binder."
        )
