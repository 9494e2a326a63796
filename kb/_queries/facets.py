"""Choosing a catalogue's columns and facets from its rows, and filtering and sorting by them."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from statistics import mean, median

from glossary.errors import RulebinderError
from glossary.model.fields import leading_number
from glossary.text.names import fold, slugify
from kb._model.catalogues import (
    BY_TAGS,
    BY_TITLE,
    CatalogueQuery,
    CatalogueRow,
    Column,
    Facet,
    FacetValue,
    is_common,
)
from kb._model.records import Field

# In characters. A longer value is prose, which belongs in the preview.
_LONGEST_VALUE = 40
# The characters that a desktop's width leaves for fields.
_TABLE_WIDTH = 110
_COLUMN_GAP = 2
# More than these take longer to read through than the table does.
_MOST_FACETS = 16
_MOST_VALUES = 40
# The values on offer must be most of those printed, or the facet would mislead.
_LEAST_OFFERED_SHARE = 0.9
# A field that fewer have is an oddity of some entries, and no way to divide the list.
_LEAST_FACET_SHARE = 0.1
# A value that few entries share, on average, names an entry rather than a kind.
_LEAST_ENTRIES_PER_VALUE = 2

_BRACKETED = re.compile(r"\s*(?:\([^()]*\)|\[[^][]*\])")
_SEPARATOR = re.compile(r"[,;]\s+|[、，；]")
_DIGITS = re.compile(r"(\d{1,15})")

# A field's key, or None for the tags.
_Key = str | None
_Order = tuple[float, list[str | int]]


def columns_of(rows: Sequence[CatalogueRow]) -> list[Column]:
    """Every field, in about the order in which they are printed."""
    places: dict[str, list[float]] = {}
    for row in rows:
        for place, key in enumerate(row["fields"]):
            places.setdefault(key, []).append(place / len(row["fields"]))
    fields = {key: [row["fields"][key] for row in rows if key in row["fields"]] for key in places}
    widths = {
        key: max(len(key), median(len(each["value"]) for each in found))
        for key, found in fields.items()
        if is_common(len(found), len(rows))
    }
    shown, room = set(), float(_TABLE_WIDTH)
    # Numbers are what people sort by, so they are given room first.
    for key in sorted(widths, key=lambda key: (not _is_numeric(fields[key]), widths[key])):
        if widths[key] <= min(room, _LONGEST_VALUE):
            shown.add(key)
            room -= widths[key] + _COLUMN_GAP
    return [
        {"key": key, "name": fields[key][0]["name"], "shown": key in shown}
        for key in sorted(places, key=lambda key: mean(places[key]))
    ]


class Facets:
    """A row fits if it has all the selected tags, and one of each field's selected values."""

    def __init__(
        self, rows: Sequence[CatalogueRow], columns: Sequence[Column], query: CatalogueQuery
    ) -> None:
        self._total = len(rows)
        self._names: dict[_Key, str] = {None: "Tags"} | {c["key"]: c["name"] for c in columns}
        # For each key, the values of the rows that have any, by the rows' ids.
        self._values: dict[_Key, dict[str, dict[str, str]]] = {key: {} for key in self._names}
        for row in rows:
            if row["tags"]:
                self._values[None][row["id"]] = _by_folded(row["tags"])
            for key, field in row["fields"].items():
                if values := _by_folded(_facet_values(field["value"])):
                    self._values[key][row["id"]] = values
        self._selected: dict[_Key, dict[str, str]] = {}
        if query.tags:
            self._selected[None] = _by_folded(query.tags)
        for each in query.fields:
            label, _, value = each.partition(":")
            if not value.strip():
                raise RulebinderError(f"Write the field filter {each!r} as NAME:VALUE.")
            self._selected.setdefault(_key_of(label, columns), {}).update(_by_folded([value]))

    def fitting(
        self, rows: Iterable[CatalogueRow], ignoring: str | None = None
    ) -> list[CatalogueRow]:
        def fits(row: CatalogueRow, key: _Key) -> bool:
            own, wanted = self._values[key].get(row["id"], {}).keys(), self._selected[key].keys()
            return own >= wanted if key is None else key == ignoring or bool(own & wanted)

        return [row for row in rows if all(fits(row, key) for key in self._selected)]

    def counted(self, rows: Sequence[CatalogueRow]) -> list[Facet]:
        """The facets are chosen from the whole catalogue, so that filtering does not move them."""
        useful = [key for key in self._names if self._divides(key)]
        commonest = sorted(useful, key=lambda key: -len(self._values[key]))
        offered = {*commonest[:_MOST_FACETS], *self._selected, *({None} & {*useful})}
        facets = (self._facet(key, rows) for key in self._names if key in offered)
        return [facet for facet in facets if facet["values"]]

    def _divides(self, key: _Key) -> bool:
        by_row = self._values[key].values()
        counts = Counter(value for own in by_row for value in own)
        if all(count == self._total for count in counts.values()):
            return False
        offered = sum(count for _, count in counts.most_common(_MOST_VALUES))
        return key is None or (
            len(by_row) >= _LEAST_FACET_SHARE * self._total
            and offered >= _LEAST_OFFERED_SHARE * counts.total()
            and counts.total() >= _LEAST_ENTRIES_PER_VALUE * len(counts)
        )

    def _facet(self, key: _Key, rows: Sequence[CatalogueRow]) -> Facet:
        by_row, selected = self._values[key], self._selected.get(key, {})
        fitting = self.fitting(rows, key)
        counts = Counter(value for row in fitting for value in by_row.get(row["id"], ()))
        printed = selected | {
            k: text for own in reversed(by_row.values()) for k, text in own.items()
        }
        offered = {*dict(counts.most_common(_MOST_VALUES)), *selected}
        values: list[FacetValue] = [
            {"value": printed[each], "count": counts[each], "selected": each in selected}
            for each in sorted(offered, key=_order)
        ]
        return {"key": key, "name": self._names[key], "values": values}


def sorted_rows(
    rows: Iterable[CatalogueRow], columns: Sequence[Column], sort: str
) -> list[CatalogueRow]:
    """Ties stay in the order of their titles, and rows with no value come last either way."""
    label, descending = sort.removeprefix("-") or BY_TITLE, sort.startswith("-")
    by_title = sorted(rows, key=lambda row: _natural(f"{row['title']} {row['qualifier']}"))
    if label == BY_TITLE:
        return by_title[::-1] if descending else by_title
    key = None if label == BY_TAGS else _key_of(label, columns)

    def text(row: CatalogueRow) -> str:
        if key is None:
            return " ".join(row["tags"])
        return row["fields"][key]["value"] if key in row["fields"] else ""

    ordered = sorted(by_title, key=lambda row: _order(text(row)), reverse=descending)
    return sorted(ordered, key=lambda row: (not text(row), leading_number(text(row)) is None))


def _is_numeric(fields: Sequence[Field]) -> bool:
    return 2 * sum(each["number"] is not None for each in fields) > len(fields)


def _key_of(label: str, columns: Sequence[Column]) -> str:
    keys = [column["key"] for column in columns]
    if slugify(label) not in keys:
        known = ", ".join(keys) or "none"
        raise RulebinderError(f"This catalogue has no field {label!r}. It has: {known}.")
    return slugify(label)


def _facet_values(value: str) -> list[str]:
    """`Light, Thrown (20/60)` has the values `Light` and `Thrown`. Prose has none."""
    parts = _SEPARATOR.split(_BRACKETED.sub("", value).strip() or value)
    return [part for part in parts if len(part) <= _LONGEST_VALUE]


def _by_folded(values: Iterable[str]) -> dict[str, str]:
    return {fold(value.strip()): value.strip() for value in values if value.strip()}


def _order(value: str) -> _Order:
    number = leading_number(value)
    return math.inf if number is None else number, _natural(value)


def _natural(text: str) -> list[str | int]:
    """Puts `Level 2` before `Level 10`."""
    return [int(part) if n % 2 else part for n, part in enumerate(_DIGITS.split(fold(text)))]
