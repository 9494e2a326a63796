"""The site's addresses, and the checks that every request passes on the way to its page."""

import sqlite3
from collections.abc import Awaitable, Callable
from typing import Any

from datasette.utils import sqlite_timelimit

from datasette_rulebinder import _pages
from datasette_rulebinder._access import PRIVATE, visible_binder
from datasette_rulebinder._asked import Asked
from datasette_rulebinder._replies import Reply, problem
from datasette_rulebinder._responses import respond, static_file
from glossary._errors import BinderError, NotFound, RulebinderError
from kb._catalog import Catalog
from kb._connection import reading
from kb._urls import ROOT

Handler = Callable[[Any, Any], Awaitable[Any]]

# "-" is never a game: /-/rules/-/ is kept for other pages.
_GAME = r"/(?!-(?:/|$))(?P<game>[^/]+?)"

_PAGES: tuple[tuple[str, _pages.View], ...] = (
    ("", _pages.home),
    ("/search", _pages.search),
    ("/lookup", _pages.lookup),
    ("/-/check", _pages.check),
    (_GAME, _pages.contents),
    (_GAME + "/(?P<slug>[^/]+?)", _pages.entry),
    ("/.*", _pages.unknown),
)

_NO_BINDER = (
    "This Datasette has no binder attached. Make one with “rulebinder add”, "
    "then start Datasette with that file."
)


def routes(*, home_at_root: bool) -> list[tuple[str, Handler]]:
    found = [(rf"^{ROOT}{path}(?:\.json|/)?$", _handler(view)) for path, view in _PAGES]
    found.insert(0, (rf"^{ROOT}/-/static/(?P<name>[^/]+)$", static_file))
    return [*found, ("^/$", _handler(_pages.home))] if home_at_root else found


async def forbidden(datasette: Any, request: Any) -> Any:
    page = problem(403, f"{PRIVATE} Sign in, or ask whoever runs this site.")
    return await respond(datasette, request, page)


def _handler(view: _pages.View) -> Handler:
    async def handle(datasette: Any, request: Any) -> Any:
        if request.method not in ("GET", "HEAD"):
            return await respond(datasette, request, problem(405, "Use GET or HEAD."))
        database = await visible_binder(datasette, request.actor)
        if database is None:
            return await respond(datasette, request, problem(404, _NO_BINDER))
        asked = Asked.of(request)
        limit = datasette.setting("sql_time_limit_ms")
        reply = await database.execute_fn(lambda connection: _read(connection, view, asked, limit))
        return await respond(datasette, request, reply, database.name)

    return handle


def _read(connection: sqlite3.Connection, view: _pages.View, asked: Asked, limit: int) -> Reply:
    try:
        # The limit is innermost, so that it cannot interrupt the transaction's rollback.
        with reading(connection), sqlite_timelimit(connection, limit):
            try:
                return view(connection, asked)
            except NotFound as error:
                return problem(404, str(error), games=Catalog(connection).games())
    except BinderError as error:
        return problem(503, str(error))
    except RulebinderError as error:
        return problem(400, str(error))
    except sqlite3.DatabaseError as error:
        if str(error) == "interrupted":
            return problem(503, "That took too long. Try again, or raise sql_time_limit_ms.")
        return problem(503, f"SQLite says: {error}. Try again, or add the books to a new binder.")
