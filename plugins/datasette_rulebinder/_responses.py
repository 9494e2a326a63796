"""Replies as HTTP responses: HTML or JSON, with `base_url` and the security headers."""

from typing import Any

from datasette import Response

from datasette_rulebinder._replies import Redirect, Reply, problem
from kb._site import assets, render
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
    return Response.html(render(reply.template, links, context), reply.status, headers)


async def static_file(datasette: Any, request: Any) -> Any:
    name = request.url_vars["name"]
    if name not in assets():
        return await respond(datasette, request, problem(404, "There is no such file."))
    return Response(assets()[name], content_type=_TYPES[name.rpartition(".")[2]], headers=_HEADERS)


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
