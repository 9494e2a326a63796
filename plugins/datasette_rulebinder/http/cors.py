"""Which methods and origins are answered under /-/rules.

This wraps the app because Datasette's check for forged posts would answer before any route.
"""

import re
from typing import Any

from datasette import Request

from datasette_rulebinder.http.responses import bodiless, refuse
from kb._model.urls import MANAGE, ROOT

_OURS = re.compile(rf"{ROOT}(?:/|\.json$|$)")
_OWNERS = re.compile(rf"{MANAGE}(?:/|$)")
_FOREIGN = "That form was sent from another site, so nothing was changed."
_EXPIRED = (
    "Nothing was saved. Forms expire when the server is started again. "
    "Go back and copy your text, then sign in again and reload the page."
)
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


def guarded(datasette: Any, app: Any) -> Any:
    async def answer(scope: Any, receive: Any, send: Any) -> None:
        if scope["type"] != "http" or not _OURS.match(path := _path(datasette, scope["path"])):
            await app(scope, receive, send)
            return
        request, is_owners = Request(scope, receive), bool(_OWNERS.match(path))
        is_open = datasette.cors or (datasette.plugin_config("rulebinder") or {}).get("cors")
        is_open = is_open and not is_owners and "ds_actor=" not in request.headers.get("cookie", "")
        send = _to_any_origin(send) if is_open else send
        if scope["method"] in ("GET", "HEAD"):
            await app(scope, receive, send)
        elif scope["method"] == "POST" and is_owners:
            if _is_same_origin(request.headers):
                await app(scope, receive, _explaining_expiry(datasette, request, send))
            else:
                refusal = await refuse(datasette, request, 403, _FOREIGN, title="Refused")
                await refusal.asgi_send(send)
        elif scope["method"] == "OPTIONS" and is_open:
            # A preflight carries no credentials, so it is the same for every path and visitor.
            await bodiless(204, _PREFLIGHT).asgi_send(send)
        else:
            refusal = await refuse(datasette, request, 405, "Use GET or HEAD.")
            await refusal.asgi_send(send)

    return answer


def _is_same_origin(headers: dict[str, str]) -> bool:
    """Datasette 0.65's token is a cookie, which a page on another port of this host can read."""
    if "sec-fetch-site" in headers:
        return headers["sec-fetch-site"] in ("same-origin", "none")
    return "origin" not in headers or headers["origin"].partition("://")[2] == headers.get("host")


def _explaining_expiry(datasette: Any, request: Any, send: Any) -> Any:
    """Datasette 0.65 refuses a form from before a restart in words that help nobody."""
    is_replaced = False

    async def filtered(message: Any) -> None:
        nonlocal is_replaced
        if message.get("status") == 403 and b"vary" not in {
            n.lower() for n, _ in message["headers"]
        }:
            is_replaced = True
            refusal = await refuse(datasette, request, 403, _EXPIRED, title="This form has expired")
            await refusal.asgi_send(send)
        elif not is_replaced:
            await send(message)

    return filtered


def _path(datasette: Any, path: str) -> str:
    prefix = datasette.setting("base_url")
    return f"/{path[len(prefix) :]}" if path.startswith(prefix) else path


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
