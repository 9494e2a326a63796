"""Handing an upload's CSRF token to Datasette in a header, where it checks it as any other.

Datasette's CSRF layer would otherwise look for it in the body. That holds the body in memory if
the token is missing, and asgi-csrf 0.11 fails on every such body with today's python-multipart.
"""

import re
from typing import Any

from kb._model.urls import MANAGE

# The scope's key for the true content type.
CONTENT_TYPE = "rulebinder.content_type"

_TOKEN = re.compile(rb'name="csrftoken"\r\n\r\n([\w.-]+)\r\n')
_OPENING = 4096  # bytes; the token is the first field of a form


def in_header(app: Any) -> Any:
    async def wrapped(scope: Any, receive: Any, send: Any) -> None:
        kind = dict(scope.get("headers", ())).get(b"content-type", b"")
        if not (kind.startswith(b"multipart/form-data") and f"{MANAGE}/" in scope["path"]):
            await app(scope, receive, send)
            return
        held, opening, has_more = [], b"", True
        while has_more and len(opening) < _OPENING and not _TOKEN.search(opening):
            held.append(await receive())
            opening += held[-1].get("body", b"")[:_OPENING]
            has_more = held[-1].get("more_body", False)

        async def replay() -> Any:
            return held.pop(0) if held else await receive()

        # With this type, a request whose header is wrong is refused unread.
        headers = [each for each in scope["headers"] if each[0] != b"content-type"]
        headers.append((b"content-type", b"application/octet-stream"))
        if token := _TOKEN.search(opening):
            headers.append((b"x-csrftoken", token[1]))
        await app(scope | {"headers": headers, CONTENT_TYPE: kind}, replay, send)

    return wrapped
