"""Replies as HTTP responses: HTML or JSON, with `base_url` and the security headers."""

import hashlib
from functools import cache
from pathlib import Path
from typing import Any

from datasette import Response

from datasette_rulebinder._layout import Links, by_initial, marked
from datasette_rulebinder._replies import Page, Redirect, Reply

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; style-src 'self'; img-src 'self'; "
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
    html = await _html(datasette, request, reply, database, links)
    return Response.html(html, reply.status, headers)


async def _html(
    datasette: Any, request: Any, page: Page, database: str | None, links: Links
) -> Any:
    context = {
        "data": page.data,
        "game": None,
        "links": links,
        "marked": marked,
        "by_initial": by_initial,
        "tables_url": datasette.urls.database(database) if database else None,
        "asset": lambda name: (
            f"{datasette.urls.static_plugins('rulebinder', name)}?v={_fingerprint(name)}"
        ),
        **page.context,
    }
    template = f"rulebinder/{page.template}.html"
    return await datasette.render_template(template, context, request=request)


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


@cache
def _fingerprint(name: str) -> str:
    """Changes with a static file, so that a browser never pairs new pages with old styles."""
    return hashlib.sha256((Path(__file__).parent / "static" / name).read_bytes()).hexdigest()[:8]
