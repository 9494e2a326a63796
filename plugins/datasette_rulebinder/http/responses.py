"""Replies as HTTP responses: HTML or JSON, with `base_url` and the security headers."""

import asyncio
import mimetypes
from functools import partial
from typing import Any
from urllib.parse import quote

from datasette import Response

from datasette_rulebinder.http import caching
from datasette_rulebinder.http.results import Data, File, Ready, Redirect
from datasette_rulebinder.http.spool import Spool
from kb._exports import DOWNLOADS
from kb._model.urls import ROOT, with_query
from kb._service.drawing import Image
from kb._site import assets, fingerprint, render
from kb._site.links import Links, ServedLinks
from kb._site.owner import OwnerView
from kb._site.pages import ProblemPage, Status

_TYPES = {
    "css": "text/css; charset=utf-8",
    "js": "text/javascript; charset=utf-8",
    "svg": "image/svg+xml",
}
_ADDRESSES = ("url", "next", "backlinks_next", "page_url", "image")
_FOR_PROGRAMS = (f"{ROOT}/-/download/", f"{ROOT}/-/entries/")
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; style-src 'self'; img-src 'self'; "
        "script-src 'self'; connect-src 'self'; "
        "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Allow": "GET, HEAD",
}


async def respond(
    datasette: Any,
    request: Any,
    reply: Ready,
    database: str | None = None,
    owner: OwnerView | None = None,
) -> Any:
    """In a thread, since filling a template would stop the event loop."""
    return await asyncio.to_thread(response_to, datasette, request, reply, database, owner)


def response_to(
    datasette: Any,
    request: Any,
    reply: Ready,
    database: str | None = None,
    owner: OwnerView | None = None,
) -> Any:
    """`database` is the binder's name, given only when the visitor may see it."""
    base_url = datasette.setting("base_url")
    links = ServedLinks(
        # What `datasette.urls.path` gives is a kind of string that is very slow to escape.
        lambda path: base_url + path.removeprefix("/"),
        tables=datasette.urls.database(database) if database else None,
        downloads={name: form.label for name, form in DOWNLOADS.items()},
        absolute=partial(datasette.absolute_url, request),
    )
    as_json = request.path.endswith(".json")
    headers = dict(_HEADERS)
    if isinstance(reply, Redirect):
        location = with_query(links.path(reply.path) + (".json" if as_json else ""), **reply.query)
        if reply.keep_query and request.query_string:
            location += f"?{request.query_string}"
        # Not permanent: removing a book can part two merged entries again.
        return Response.redirect(location + reply.fragment, headers=headers)
    if isinstance(reply, Image):
        return Response(reply.data, 200, headers, reply.media_type)
    if isinstance(reply, File):
        headers["Content-Disposition"] = f"attachment; filename*=UTF-8''{quote(reply.name)}"
        return Response(reply.text, 200, headers, f"{reply.media_type}; charset=utf-8")
    if isinstance(reply, Data):
        data = reply.data if reply.verbatim else _prefixed(reply.data, links)
        return Response.json(data, 200, headers)
    if as_json or ("error" in reply.data and _prefers_json(request)):
        return Response.json(_prefixed(reply.data, links), reply.status, headers)
    return Response(render(reply, links, owner), reply.status, headers, reply.content_type)


def _prefers_json(request: Any) -> bool:
    """For an error on a path without `.json`. Errors are never cached, so this needs no Vary."""
    accepted = request.headers.get("accept", "").lower()
    is_for_programs = request.path.endswith(".csv") or any(
        route in request.path for route in _FOR_PROGRAMS
    )
    return "text/html" not in accepted and (is_for_programs or "application/json" in accepted)


def attachment(datasette: Any, request: Any, spool: Spool, tag: str) -> Spool:
    spool.headers |= _HEADERS | {
        "Cache-Control": caching.page_caching(datasette, request),
        "Vary": "Accept-Encoding, Cookie, Authorization",
        "ETag": tag,
    }
    spool.has_body = request.method != "HEAD"
    return spool


def not_modified() -> Any:
    # A cache copies a 304's headers onto its own copy, so this must name no content type.
    return bodiless(304, {})


def bodiless(status: int, headers: dict[str, str]) -> Any:
    return _Untyped(b"", status, dict(headers))


class _Untyped(Response):  # type: ignore[misc]
    async def asgi_send(self, send: Any) -> None:
        headers = [(name.lower().encode(), value.encode()) for name, value in self.headers.items()]
        await send({"type": "http.response.start", "status": self.status, "headers": headers})
        await send({"type": "http.response.body", "body": b""})


async def refuse(
    datasette: Any, request: Any, status: Status, message: str, title: str = ""
) -> Any:
    page = ProblemPage.of(status, message, title=title)
    return caching.finished(request, await respond(datasette, request, page))


async def static_file(datasette: Any, request: Any) -> Any:
    name = request.url_vars["name"]
    if name not in assets():
        return await refuse(datasette, request, 404, "There is no such file.")
    tag = f'W/"{fingerprint(name)}"'
    if caching.etag_matches(request, tag):
        response = not_modified()
    else:
        kind = _TYPES.get(name.rpartition(".")[2]) or mimetypes.guess_type(name)[0]
        response = Response(assets()[name], 200, _HEADERS, kind or "application/octet-stream")
    is_current = request.args.get("v") == fingerprint(name)
    return caching.finished(
        request, response, caching.FOR_GOOD if is_current else caching.ASK_FIRST, tag
    )


# Without this mark, Datasette forbids caching for any visitor who has a cookie.
static_file._datasette_static = True  # type: ignore[attr-defined]


def _prefixed(data: object, links: Links) -> object:
    """A copy of `data` with `base_url` before every address in it."""
    if isinstance(data, list):
        return [_prefixed(item, links) for item in data]
    if isinstance(data, dict):
        return {
            key: links.path(value)
            if key in _ADDRESSES and isinstance(value, str)
            else _prefixed(value, links)
            for key, value in data.items()
        }
    return data
