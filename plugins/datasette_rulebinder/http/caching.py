"""Validators, cache headers and compression, for a response of any type."""

import gzip
import hashlib
import re
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

import glossary
import kb
from kb._service import Queries

FOR_GOOD = "public, max-age=31536000, immutable"
ASK_FIRST = "public, no-cache"
PRIVATE = "private, no-cache"
NEVER = "no-store"
OWNERS = "private, no-store"

# Below this, gzip's own header eats the saving.
_WORTH_COMPRESSING = 256
_CODING = re.compile(r"\s*(gzip|\*)\s*(?:;\s*q=([01](?:\.[0-9]*)?)\s*)?", re.IGNORECASE)
_PACKAGES = (Path(__file__).parent.parent, Path(kb.__file__).parent, Path(glossary.__file__).parent)


@cache
def release() -> str:
    """Changes with the code, templates and assets, even between two installs of one version."""
    digest = hashlib.sha256(version("rulebinder").encode())
    for package in _PACKAGES:
        for path in sorted(package.rglob("*")):
            if path.is_file() and "__pycache__" not in path.parts:
                digest.update(path.read_bytes())
    return digest.hexdigest()


def page_tag(queries: Queries, address: object) -> str:
    """The ETag of whatever is at `address`. Weak, since it serves for gzip and plain alike."""
    whole = ascii((release(), address, queries.state()))
    return f'W/"{hashlib.sha256(whole.encode()).hexdigest()[:20]}"'


def etag_matches(request: Any, tag: str) -> bool:
    """Whether the client already has the response with this ETag."""
    held = request.headers.get("if-none-match", "").split(",")
    return tag.removeprefix("W/") in (each.strip().removeprefix("W/") for each in held)


def page_caching(datasette: Any, request: Any) -> str:
    """A browser always asks first. A proxy may briefly keep what anyone at all may read."""
    if request.actor is not None or {"cookie", "authorization"} & request.headers.keys():
        return PRIVATE
    return f"public, max-age=0, s-maxage={datasette.setting('default_cache_ttl')}"


def finished(request: Any, response: Any, caching: str = NEVER, tag: str | None = None) -> Any:
    """`response`, ready for the wire. Errors and redirects are never cached."""
    headers = response.headers = dict(response.headers)
    is_cacheable = response.status in (200, 304)
    headers["Cache-Control"] = caching if is_cacheable or caching == OWNERS else NEVER
    is_static = caching in (FOR_GOOD, ASK_FIRST)
    headers["Vary"] = "Accept-Encoding" + ("" if is_static else ", Cookie, Authorization")
    if tag and is_cacheable:
        headers["ETag"] = tag
    if response.status == 304:
        return response
    body = response.body if isinstance(response.body, bytes) else response.body.encode()
    is_packed = response.content_type.startswith("image/") and "svg" not in response.content_type
    if len(body) >= _WORTH_COMPRESSING and not is_packed and accepts_gzip(request):
        body = gzip.compress(body, compresslevel=5, mtime=0)
        headers["Content-Encoding"] = "gzip"
    headers["Content-Length"] = str(len(body))
    response.body = b"" if request.method == "HEAD" else body
    return response


def accepts_gzip(request: Any) -> bool:
    codings = map(_CODING.fullmatch, request.headers.get("accept-encoding", "").split(","))
    weights = {found[1].lower(): float(found[2] or 1) for found in codings if found}
    return weights.get("gzip", weights.get("*", 0)) > 0
