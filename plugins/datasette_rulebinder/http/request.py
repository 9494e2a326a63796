"""What a request asks for: the parts of its path and its query string."""

import re
from dataclasses import dataclass
from typing import Any, NamedTuple, Self
from urllib.parse import parse_qs, unquote

from kb import RulebinderError

# Few enough digits that the number always fits an SQLite integer.
_NUMBER = re.compile(r"[0-9]{1,9}")


class PageSize(NamedTuple):
    usual: int
    most: int


HITS = PageSize(20, 200)
BACKLINKS = PageSize(50, 200)
ENTRIES = PageSize(100, 1000)
CATALOGUE_ROWS = PageSize(500, 1000)
MOST_NAMES = 200


@dataclass(frozen=True, slots=True)
class RequestParams:
    parts: dict[str, str]
    arguments: dict[str, list[str]]
    json: bool
    base_url: str

    @classmethod
    def of(cls, request: Any, base_url: str) -> Self:
        parts = {name: unquote(part or "") for name, part in request.url_vars.items()}
        arguments = parse_qs(request.query_string, keep_blank_values=True)
        return cls(parts, arguments, request.path.endswith(".json"), base_url)

    def text(self, name: str) -> str:
        return self.arguments.get(name, [""])[0]

    def limit(self, size: PageSize) -> int:
        return min(self.number("limit", size.usual, least=1), size.most)

    def number(self, name: str, default: int, *, least: int = 0) -> int:
        given = self.text(name).strip()
        if not given:
            return default
        if not _NUMBER.fullmatch(given) or int(given) < least:
            raise RulebinderError(f"{name} must be a whole number from {least} to 999999999.")
        return int(given)
