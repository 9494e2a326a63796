"""Sending an export. It goes to a temporary file first, so that a slow client locks nothing."""

import asyncio
import gzip
import re
from contextlib import ExitStack
from dataclasses import dataclass
from tempfile import SpooledTemporaryFile
from typing import IO, Any
from urllib.parse import quote
from weakref import WeakKeyDictionary

from kb._exports import DOWNLOADS, Export
from kb._service import Queries

_KEPT_IN_MEMORY = 1 << 20
_PIECE = 1 << 16
# Fifty characters of any script, with a suffix, fit the 255 bytes that file systems allow.
_LONGEST_STEM = 50

_turns: WeakKeyDictionary[asyncio.AbstractEventLoop, asyncio.Lock] = WeakKeyDictionary()


def turn() -> asyncio.Lock:
    """One export is written at a time, which leaves Datasette's other threads to the pages."""
    return _turns.setdefault(asyncio.get_running_loop(), asyncio.Lock())


@dataclass(slots=True)
class Spool:
    """A finished export, which `asgi_send` sends and then discards."""

    file: IO[bytes]
    headers: dict[str, str]
    has_body: bool = True

    async def asgi_send(self, send: Any) -> None:
        with self.file:
            headers = [(key.lower().encode(), text.encode()) for key, text in self.headers.items()]
            await send({"type": "http.response.start", "status": 200, "headers": headers})
            while self.has_body and (piece := await asyncio.to_thread(self.file.read, _PIECE)):
                await send({"type": "http.response.body", "body": piece, "more_body": True})
            await send({"type": "http.response.body", "body": b""})

    def set_cookie(self, *args: object, **options: object) -> None:
        """Datasette clears its messages through this. A download shows none, so they stay."""


def spooled(queries: Queries, wanted: Export, *, compress: bool) -> Spool:
    form = DOWNLOADS[wanted.format]
    with ExitStack() as on_failure:
        file = on_failure.enter_context(SpooledTemporaryFile(_KEPT_IN_MEMORY))
        with ExitStack() as stack:
            packed = compress and stack.enter_context(gzip.GzipFile("", "wb", 5, file, mtime=0))
            for chunk in wanted.chunks(queries):
                (packed or file).write(chunk.encode())
        headers = {
            "Content-Type": f"{form.media_type}; charset=utf-8",
            "Content-Length": str(file.tell()),
            "Content-Disposition": _attachment((wanted.game or "")[:_LONGEST_STEM], form.suffix),
        }
        file.seek(0)
        on_failure.pop_all()
    return Spool(file, headers | ({"Content-Encoding": "gzip"} if compress else {}))


def _attachment(stem: str, suffix: str) -> str:
    """The plain name is for clients that cannot read the encoded one (RFC 6266)."""
    plain = stem if re.fullmatch(r"[a-z0-9][a-z0-9.-]*", stem) else "rules"
    encoded = quote(stem + suffix, safe="")
    return f"attachment; filename=\"{plain}{suffix}\"; filename*=UTF-8''{encoded}"
