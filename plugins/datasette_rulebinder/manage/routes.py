"""The one table of the owner's routes, and the checks that each of them passes."""

import logging
import re
from collections.abc import Awaitable, Callable
from dataclasses import replace
from typing import Any

from datasette import Forbidden, Response

from datasette_rulebinder.http import caching
from datasette_rulebinder.http.request import RequestParams
from datasette_rulebinder.http.responses import refuse, respond
from datasette_rulebinder.manage import (
    adding,
    books,
    devices,
    findings,
    fix_entry,
    fix_lines,
    fix_lists,
    jobs,
    rulings,
    session,
)
from datasette_rulebinder.manage.owner_view import owner_view
from datasette_rulebinder.manage.saving import read_form, save_once
from datasette_rulebinder.manage.visit import Answer, Done, Route, Visit
from datasette_rulebinder.permissions import may_edit, owner_of, visible_binder
from glossary.errors import BinderError, Conflict, NotFound, RulebinderError
from kb._model.urls import MANAGE
from kb._server.owner import PLAYER_COOKIE, SIGN_IN
from kb._site.pages import Page, ProblemPage, Status

ROUTES: tuple[Route, ...] = (
    *session.ROUTES,
    *adding.ROUTES,
    *jobs.ROUTES,
    *devices.ROUTES,
    *books.ROUTES,
    *rulings.ROUTES,
    *findings.ROUTES,
    *fix_entry.ROUTES,
    *fix_lines.ROUTES,
    *fix_lists.ROUTES,
)

_Handler = Callable[[Any, Any], Awaitable[Any]]
_SIGN_IN = (
    "Only the owner can change this binder. If that is you, open the sign-in link that "
    "Rulebinder printed in the terminal. It prints a new one each time it starts."
)
_NOT_GRANTED = "You do not have permission to change this binder. Ask whoever runs this site."
_UNEXPECTED = "Something went wrong in Rulebinder itself. The server's log has the details."


def routes() -> list[tuple[str, _Handler]]:
    patterns = [(re.sub(r"\\{(\w+)\\}", r"(?P<\1>[^/]+)", re.escape(r.path)), r) for r in ROUTES]
    return [
        (f"^{MANAGE}{SIGN_IN}$", session.sign_in),
        *((f"^{MANAGE}{path}/?$", _handler(route)) for path, route in patterns),
        (f"^{MANAGE}/", _handler(Route("", _unknown, _unknown))),
    ]


def _handler(route: Route) -> _Handler:
    async def handle(datasette: Any, request: Any) -> Any:
        database = await visible_binder(datasette, request.actor)
        if database is None or not await may_edit(datasette, request.actor, database):
            message = _SIGN_IN if owner_of(datasette) else _NOT_GRANTED
            return await refuse(datasette, request, 403, message, title="This page is the owner's")
        params = RequestParams.of(request, datasette.setting("base_url"))
        response = await _answer(route, Visit(datasette, request, database, params))
        return caching.finished(request, response, caching.OWNERS)

    return handle


async def _answer(route: Route, visit: Visit) -> Any:
    is_post = visit.request.method == "POST"
    view = route.save if is_post else route.show
    if view is None:
        refusal = ProblemPage.of(405, "Go back, and use a button.", title="No page here")
        return await _response(visit, refusal)
    try:
        if not is_post or route.streams:
            return await _response(visit, await view(visit))
        visit = replace(visit, form=await read_form(visit.request))
        return await _response(visit, await save_once(view, visit))
    except Forbidden:
        raise
    except RulebinderError as error:
        status, message = _status(error), error.on_site
    except Exception:
        logging.getLogger(__name__).exception("Could not answer %r", visit.request.path)
        status, message = 500, _UNEXPECTED
    if is_post and route.show:
        try:
            if isinstance(page := await route.show(visit), Page):
                return await _response(visit, replace(page, status=status), message)
        except RulebinderError:
            pass  # What the form was about has gone. The problem's page keeps what was typed.
    return await _response(visit, ProblemPage.of(status, message))


async def _response(visit: Visit, answer: Answer, error: str = "") -> Any:
    datasette, request = visit.datasette, visit.request
    if isinstance(answer, Response):
        return answer
    if isinstance(answer, Done):
        path, mark, fragment = answer.path.partition("#")
        if answer.notice:
            path += f"{'&' if '?' in path else '?'}done={visit.key}"
        return session.see_other(datasette, path + mark + fragment)
    owner = replace(owner_view(datasette, request), form=visit.form, error=error)
    if isinstance(answer, Page) and not isinstance(answer, ProblemPage):
        owner = replace(owner, hidden=await visit.read(lambda queries: queries.hidden_entries()))
    response = await respond(datasette, request, answer, owner=replace(owner, as_player=False))
    if owner.as_player and isinstance(answer, Page):
        # This page is never a player's, and its links must lead to what it shows.
        session.set_cookie(request, response, PLAYER_COOKIE, "")
    return response


def _status(error: RulebinderError) -> Status:
    statuses: dict[type, Status] = {Conflict: 409, NotFound: 404, BinderError: 503}
    return next((status for kind, status in statuses.items() if isinstance(error, kind)), 400)


async def _unknown(visit: Visit) -> Answer:
    raise NotFound("There is no page at this address.")
