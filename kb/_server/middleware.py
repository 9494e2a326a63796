"""What `serve` does with a request before Datasette sees it."""

import ipaddress
import re
from collections.abc import Awaitable, Callable, Collection
from dataclasses import dataclass
from typing import Any

from datasette import Response

from kb._server.turns import in_turns

# A list of what is open, so that a page which a later Datasette adds is closed.
_OPEN_TO_GUESTS = re.compile(r"/-/(rules|static|static-plugins|settings)([/.]|$)")
_HOST = re.compile(r"(?:\[(?P<v6>[^\]]+)\]|(?P<name>[^:]+?)\.?)(?::[0-9]*)?")

_FOREIGN_HOST = (
    "This server does not answer to that name. Open it as localhost, "
    "or start it with --allow-host and the name."
)
_CLOSED = "This page is off on a network. The rules are at /."
_BROKEN = "Something went wrong. The terminal that runs this server has the details."
_NOT_KEPT = {"Cache-Control": "no-store"}


@dataclass(frozen=True, slots=True)
class Gate:
    """`names` are the host names to answer to besides localhost, or None for any.

    `refresh` brings what is served up to date, and says whether it could. The request
    does not wait for that if it `reads_whole_binder`.
    """

    names: Collection[str] | None
    for_guests: bool
    refresh: Callable[[], Awaitable[bool]]
    reads_whole_binder: Callable[[Any], bool]

    def around(self, app: Any) -> Any:
        async def gated(scope: Any, receive: Any, send: Any) -> None:
            if scope["type"] == "http":
                if refusal := self._refusal(scope):
                    await Response.text(refusal, 403).asgi_send(send)
                    return
                if not (self.reads_whole_binder(scope) or await self.refresh()):
                    await Response.text(_BROKEN, 503, _NOT_KEPT).asgi_send(send)
                    return
                if self.for_guests and not scope["path"].startswith("/-/rules"):
                    send = _without_error_text(send)
                if scope["path"].startswith("/binder") and scope["method"] in ("GET", "HEAD"):
                    await in_turns(app, scope, receive, send)
                    return
            await app(scope, receive, send)

        return gated

    def _refusal(self, scope: Any) -> str | None:
        hosts = (value.decode("latin-1") for key, value in scope["headers"] if key == b"host")
        if self.names is not None and not all(_is_ours(host, self.names) for host in hosts):
            return _FOREIGN_HOST
        path = scope["path"]
        if self.for_guests and path.startswith("/-/") and not _OPEN_TO_GUESTS.match(path):
            return _CLOSED
        return None


def _is_ours(host: str, names: Collection[str]) -> bool:
    """A web page can point its own name at this computer, but not a bare address or localhost."""
    found = _HOST.fullmatch(host.lower())
    if not found:
        return False
    name = found["v6"] or found["name"]
    try:
        ipaddress.ip_address(name)
    except ValueError:
        return name in names or name.rpartition(".")[2] == "localhost"
    return True


def _without_error_text(send: Any) -> Any:
    """Datasette's own 500 page quotes the exception, which may name a file."""
    is_replaced = False

    async def filtered(message: Any) -> None:
        nonlocal is_replaced
        if message["type"] == "http.response.start" and message["status"] == 500:
            is_replaced = True
            await Response.text(_BROKEN, 500).asgi_send(send)
        elif not is_replaced:
            await send(message)

    return filtered
