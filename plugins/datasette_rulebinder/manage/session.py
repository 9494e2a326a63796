"""Signing in and out, and viewing the site as a player."""

from typing import Any

from datasette import Response

from datasette_rulebinder.http import caching
from datasette_rulebinder.http.responses import refuse
from datasette_rulebinder.manage.visit import Answer, Route, Visit
from datasette_rulebinder.permissions import owner_of
from glossary.errors import NotFound
from kb._model.urls import MANAGE, ROOT
from kb._server.owner import ACTOR_COOKIE, PLAYER_COOKIE, Owner

# A phone forgets a cookie with no age whenever it closes the browser.
_COOKIE_SECONDS = 30 * 24 * 3600
_WRONG_LINK = (
    "This sign-in link is wrong or has expired. Rulebinder prints a new one in the terminal "
    "each time it starts."
)


async def sign_in(datasette: Any, request: Any) -> Any:
    owner = owner_of(datasette)
    actor = owner and request.method == "GET" and owner.sign_in(request.args.get("token", ""))
    if not actor:
        return await refuse(datasette, request, 403, _WRONG_LINK, title="You are not signed in")
    # At once, so that the secret stays out of the history and of any Referer.
    response = see_other(datasette, ROOT)
    set_cookie(request, response, ACTOR_COOKIE, datasette.sign({"a": actor}, "actor"))
    set_cookie(request, response, PLAYER_COOKIE, "")
    return caching.finished(request, response, caching.OWNERS)


async def sign_out(visit: Visit) -> Answer:
    served_owner(visit).sign_out(visit.request.actor)
    response = see_other(visit.datasette, ROOT)
    for name in (ACTOR_COOKIE, PLAYER_COOKIE):
        set_cookie(visit.request, response, name, "")
    return response


async def switch_view(visit: Visit) -> Answer:
    here = visit.form.text("here")
    is_page = here.startswith(ROOT) and not here.startswith(MANAGE)
    is_safe = here.isascii() and here.isprintable()
    response = see_other(visit.datasette, here if is_page and is_safe else ROOT)
    as_player = visit.form.text("view") == "player"
    set_cookie(visit.request, response, PLAYER_COOKIE, "yes" if as_player else "")
    return response


def served_owner(visit: Visit) -> Owner:
    if owner := owner_of(visit.datasette):
        return owner
    raise NotFound("This Datasette has its own address and its own way of signing in and out.")


def see_other(datasette: Any, path: str) -> Any:
    return Response.redirect(datasette.urls.path(path), status=303)


def set_cookie(request: Any, response: Any, name: str, value: str) -> None:
    """An empty value removes it."""
    age = _COOKIE_SECONDS if value else 0
    is_secure = request.scheme == "https"
    response.set_cookie(name, value, max_age=age, httponly=True, samesite="lax", secure=is_secure)


ROUTES = (Route("/sign-out", save=sign_out), Route("/view", save=switch_view))
