"""The picture file that an address in a book means. Only those within the source count."""

import posixpath
import re
import unicodedata
from collections import defaultdict
from urllib.parse import unquote

from ingest.sources.discover import PICTURE_SUFFIXES, File, Source

_ELSEWHERE = re.compile(r"/|[a-z][a-z\d+.-]*:", re.IGNORECASE)
_EMBED = re.compile(r"\[\[(.*)\]\]")


class PictureFiles:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._by_base_name: dict[str, list[str]] = defaultdict(list)
        for name in sorted(source.pictures, key=lambda name: (name.count("/"), name)):
            self._by_base_name[_folded(posixpath.basename(name))].append(name)

    def find(self, address: str, seen_from: str) -> File | None:
        """A `[[name]]` may also be anywhere else in the source, as in Obsidian."""
        embed = _EMBED.fullmatch(address)
        path = embed[1] if embed else unquote(re.split("[?#]", address.strip())[0])
        path = path.replace("\\", "/")
        if _ELSEWHERE.match(path) or not path.lower().endswith(PICTURE_SUFFIXES):
            return None
        near = posixpath.normpath(posixpath.join(posixpath.dirname(seen_from), path))
        # The author's disk may have ignored case, or stored accents apart from their letters.
        alike = self._by_base_name[_folded(posixpath.basename(path))]
        names = [near, *(name for name in alike if _folded(name) == _folded(near))]
        # Editors of linked notes also write a path from the top of the folder.
        names += [posixpath.normpath(path)] * ("/" in path)
        if embed:
            names += (name for name in alike if _folded(f"/{name}").endswith(_folded(f"/{path}")))
        inside = (name for name in names if not name.startswith("../"))
        return next(filter(None, map(self._source.picture, inside)), None)


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()
