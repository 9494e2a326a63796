"""Replies as HTTP responses: HTML or JSON, with `base_url` and the security headers."""

import mimetypes
from typing import Any

from datasette import Response

from datasette_rulebinder import _http
from datasette_rulebinder._replies import Redirect, Reply, problem
from kb._site import assets, fingerprint, render
from kb._site._layout import Links

_TYPES = {
    "css": "text/css; charset=utf-8",
    "js": "text/javascript; charset=utf-8",
    "svg": "image/svg+xml",
}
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


async def respond(datasette: Any, request: Any, reply: Reply, database: str | None = None) -> Any:
    """`database` is the binder's name, given only when the visitor may see it."""
    links = Links(datasette.urls.path)
    as_json = request.path.endswith(".json")
    headers = dict(_HEADERS)
    if isinstance(reply, Redirect):
        location = links.path(reply.path) + (".json" if as_json else "")
        if reply.keep_query and request.query_string:
            location += f"?{request.query_string}"
        # Not permanent: removing a book can part two merged entries again.
        return Response.redirect(location, headers=headers)
    if as_json:
        return Response.json(_prefixed(reply.data, links), reply.status, headers)
    tables_url = datasette.urls.database(database) if database else None
    context = {"data": reply.data, "tables_url": tables_url, **reply.context}
    context["absolute"] = lambda path: datasette.absolute_url(request, path)
    body = render(reply.template, links, context)
    return Response(body, reply.status, headers, reply.content_type)


def not_modified() -> Any:
    # A cache copies a 304's headers onto its own copy, so this must name no content type.
    return _Untyped(b"", 304)


class _Untyped(Response):  # type: ignore[misc]
    async def asgi_send(self, send: Any) -> None:
        headers = [(name.lower().encode(), value.encode()) for name, value in self.headers.items()]
        await send({"type": "http.response.start", "status": self.status, "headers": headers})
        await send({"type": "http.response.body", "body": b""})


async def refuse(datasette: Any, request: Any, status: int, message: str) -> Any:
    return _http.finished(request, await respond(datasette, request, problem(status, message)))


async def static_file(datasette: Any, request: Any) -> Any:
    name = request.url_vars["name"]
    if request.method not in ("GET", "HEAD"):
        return await refuse(datasette, request, 405, "Use GET or HEAD.")
    if name not in assets():
        return await refuse(datasette, request, 404, "There is no such file.")
    tag = f'W/"{fingerprint(name)}"'
    if _http.is_held(request, tag):
        response = not_modified()
    else:
        kind = _TYPES.get(name.rpartition(".")[2]) or mimetypes.guess_type(name)[0]
        response = Response(assets()[name], 200, _HEADERS, kind or "application/octet-stream")
    is_current = request.args.get("v") == fingerprint(name)
    return _http.finished(request, response, _http.FOR_GOOD if is_current else _http.ASK_FIRST, tag)


# Without this mark, Datasette forbids caching for any visitor who has a cookie.
static_file._datasette_static = True  # type: ignore[attr-defined]


def _prefixed(data: object, links: Links) -> object:
    """A copy of `data` with `base_url` before every `url` in it."""
    if isinstance(data, list):
        return [_prefixed(item, links) for item in data]
    if isinstance(data, dict):
        return {
            key: links.path(value) if key == "url" else _prefixed(value, links)
            for key, value in data.items()
        }
    return data
