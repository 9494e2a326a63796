"""What makes an entry a thing to filter and sort: its fields, and the catalogue that it is in."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from glossary.text.names import slugify

_VULGAR = {"½": 0.5, "⅓": 1 / 3, "⅔": 2 / 3, "¼": 0.25, "¾": 0.75, "⅛": 0.125}
_NUMBER = re.compile(
    r"(?P<sign>[-+−–]?)"
    r"(?:(?P<grouped>\d{1,3}(?P<gap>[,\u00a0\u202f])\d{3}(?:(?P=gap)\d{3})*(?!\d)(?:\.\d+)?)"
    r"|(?P<over>\d{1,9})[/⁄](?P<under>[1-9]\d{0,8})"
    r"|(?P<plain>\d{1,15}(?:[.,]\d{1,9})?)?"
    r"(?: ?(?P<vulgar>[½⅓⅔¼¾⅛])| (?P<top>[1-9])/(?P<bottom>[2-9])\b)?)"
)


class Field(NamedTuple):
    """A labelled value, both as printed."""

    name: str
    value: str

    @property
    def key(self) -> str:
        """The name as a filter writes it: `armor-class`."""
        return slugify(self.name)

    @property
    def number(self) -> float | None:
        return leading_number(self.value)


@dataclass(slots=True, eq=False)
class Catalogue:
    """Entries that share a template or a table. Each of them names it as its `catalogue`."""

    slug: str
    title: str


def leading_number(value: str) -> float | None:
    """15 for `15 (leather)`, 0.25 for `1/4`, 1500 for `1,500`. A whole number is an `int`."""
    found = _NUMBER.match(value.lstrip("$£€ "))
    if not found or not any(found.group("grouped", "over", "plain", "vulgar")):
        return None
    if found["grouped"]:
        number = float(found["grouped"].replace(found["gap"], ""))
    elif found["over"]:
        number = int(found["over"]) / int(found["under"])
    else:
        number = float((found["plain"] or "0").replace(",", ".")) + _VULGAR.get(found["vulgar"], 0)
        number += int(found["top"]) / int(found["bottom"]) if found["top"] else 0
    number = -number if found["sign"] not in ("", "+") else number
    return int(number) if number.is_integer() else number
