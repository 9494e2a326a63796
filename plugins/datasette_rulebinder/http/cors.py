"""Which methods and origins are answered under /-/rules.

This wraps the app because Datasette's check for forged posts would answer before any route.
"""

import re
from typing import Any

from datasette import Request

from datasette_rulebinder.http.responses import bodiless, refuse
from kb._model.urls import ROOT

_OURS = re.compile(rf"{ROOT}(?:/|\.json$|$)")
# With "*", a browser sends no cookie, so another site never reads as a visitor who is signed in.
_ANY_ORIGIN = [
    (b"access-control-allow-origin", b"*"),
    (b"access-control-expose-headers", b"Content-Disposition, ETag"),
]
_PREFLIGHT = {
    "Access-Control-Allow-Methods": "GET, HEAD",
    "Access-Control-Allow-Headers": "Authorization, Content-Type, If-None-Match",
    "Access-Control-Max-Age": "3600",
}


def read_only(datasette: Any, app: Any) -> Any:
    async def answer(scope: Any, receive: Any, send: Any) -> None:
        if scope["type"] != "http" or not _is_ours(datasette, scope["path"]):
            await app(scope, receive, send)
            return
        is_open = datasette.cors or (datasette.plugin_config("rulebinder") or {}).get("cors")
        send = _to_any_origin(send) if is_open else send
        if scope["method"] in ("GET", "HEAD"):
            await app(scope, receive, send)
        elif scope["method"] == "OPTIONS" and is_open:
            # A preflight carries no credentials, so it is the same for every path and visitor.
            await bodiless(204, _PREFLIGHT).asgi_send(send)
        else:
            refusal = await refuse(datasette, Request(scope, receive), 405, "Use GET or HEAD.")
            await refusal.asgi_send(send)

    return answer


def _is_ours(datasette: Any, path: str) -> bool:
    prefix = datasette.setting("base_url")
    return bool(_OURS.match(f"/{path[len(prefix) :]}" if path.startswith(prefix) else path))


def _to_any_origin(send: Any) -> Any:
    async def send_openly(message: Any) -> None:
        if message["type"] == "http.response.start":
            given = list(message.get("headers", []))
            # A second Allow-Origin, beside another plugin's, would make a browser refuse both.
            names = {name.lower() for name, _ in given}
            added = [header for header in _ANY_ORIGIN if header[0] not in names]
            message = {**message, "headers": given + added}
        await send(message)

    return send_openly
