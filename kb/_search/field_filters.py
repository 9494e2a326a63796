"""Filters on fields, tags and catalogues: `speed:fly`, `cost<5`, `tag:huge` and `in:spells`.

The exports' filters.js does the same, and tests/kb/search_cases.yaml keeps the two in step.
"""

import operator
import re
import sqlite3
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cache
from typing import NamedTuple
from weakref import WeakKeyDictionary

from glossary.model.fields import leading_number
from glossary.text.names import UNSPACED_OR_THAI, WORD, name_key, rule_key, words
from kb._search import sql
from kb._search.index_cache import GameIndex
from kb._search.query_syntax import OPERATOR_NAMES, straightened

TAG, PLACE = "tag", "in"

# A phrase is matched too, so that nothing inside its quotes is taken for a filter.
_FILTER_OR_PHRASE = re.compile(
    r'(?<!\S)(?P<minus>-?)(?P<label>[^\s":<>=≤≥-][^\s":<>=≤≥]*)'
    r'(?::?(?P<sign>[<>]=?|[=≤≥])|:)(?P<value>"[^"]*"|[^\s"]+)|"[^"]*"'
)
_SIGN = re.compile("[:<>=≤≥]")
_NUMBER = re.compile(r"[-+−–$£€]?(?:\d+(?:[.,/⁄]\d+)*[½⅓⅔¼¾⅛]?|[½⅓⅔¼¾⅛])")
# Before the unit of `5gp`, but not inside `1d6`.
_BEFORE_UNIT = re.compile(r"(?<=\d)(?=[^\W\d_]+\b)")
_COMPARISONS: dict[str, Callable[[float, float], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    "≤": operator.le,
    "=": operator.eq,
    "≥": operator.ge,
    ">=": operator.ge,
    ">": operator.gt,
}


class FieldFilter(NamedTuple):
    """`label` is folded. `sign` is a comparison, or empty for a colon."""

    label: str
    sign: str
    value: str
    negated: bool = False

    @property
    def number(self) -> float | None:
        return leading_number(self.value) if _NUMBER.fullmatch(self.value) else None

    def __str__(self) -> str:
        value = self.value.replace(" ", "-")
        return f"{'-' * self.negated}{self.label.replace(' ', '-')}{self.sign or ':'}{value}"


def split_filters(
    conn: sqlite3.Connection, indexes: list[GameIndex], typed: str
) -> tuple[str, list[FieldFilter]]:
    """The rest of the query, and its filters. A label that none of the games has is no filter."""
    if not _SIGN.search(typed):
        return typed, []
    filters: list[FieldFilter] = []

    @cache
    def labels() -> set[str]:
        return {name_key(key) for index in indexes for key in sql.field_keys(conn, index.span)}

    def take(match: re.Match[str]) -> str:
        if not match["label"] or (match["label"] in OPERATOR_NAMES and not match["sign"]):
            return match[0]
        value = match["value"].strip('"')
        found = FieldFilter(
            name_key(match["label"]), match["sign"] or "", value, bool(match["minus"])
        )
        is_valid = found.number is not None if found.sign else WORD.search(value)
        is_known = (found.label in (TAG, PLACE) and not found.sign) or found.label in labels()
        if not (is_valid and is_known):
            return match[0]
        filters.append(found)
        return ""

    rest = _FILTER_OR_PHRASE.sub(take, straightened(typed))
    return (" ".join(rest.split()), filters) if filters else (typed, [])


def fitting(conn: sqlite3.Connection, index: GameIndex, filters: list[FieldFilter]) -> set[int]:
    """The row ids of the game's entries that pass every filter."""
    found = set(index.entries)
    for each in dict.fromkeys(filters):
        if not found:
            break
        having = _by_field(conn, index, each)
        # A book may also print a field called "Tag" or "In".
        if each.label in (TAG, PLACE) and not each.sign:
            having |= (_by_tag if each.label == TAG else _by_place)(conn, index, each.value)
        found = found - having if each.negated else found & having
    return found


def value_words(text: str) -> list[str]:
    return words(_BEFORE_UNIT.sub(" ", text))


def place_keys(names: Iterable[str]) -> list[str]:
    """What `in:` compares: names without their numbering and plurals."""
    return list(dict.fromkeys(map(rule_key, names)))


def _has_words(wanted: str) -> Callable[[str], bool]:
    phrase = " ".join(value_words(wanted))
    needle = phrase if UNSPACED_OR_THAI.search(phrase) else f" {phrase} "
    return cache(lambda text: needle in f" {' '.join(value_words(text))} ")


def _by_field(conn: sqlite3.Connection, index: GameIndex, wanted: FieldFilter) -> set[int]:
    keys = [key for key in sql.field_keys(conn, index.span) if name_key(key) == wanted.label]
    rows = sql.field_values(conn, keys, index.span)
    if (bound := wanted.number) is None:
        has_words = _has_words(wanted.value)
        return {entry for entry, value, _ in rows if has_words(value)}
    compare = _COMPARISONS[wanted.sign or "="]
    return {entry for entry, _, number in rows if number is not None and compare(number, bound)}


def _by_tag(conn: sqlite3.Connection, index: GameIndex, wanted: str) -> set[int]:
    # Joined, since "chaotic evil" may be two tags.
    tags: dict[int, str] = defaultdict(str)
    for entry, tag in sql.tags(conn, index.span):
        tags[entry] += f" {tag}"
    has_words = _has_words(wanted)
    return {entry for entry, text in tags.items() if has_words(text)}


_places: WeakKeyDictionary[GameIndex, dict[str, set[int]]] = WeakKeyDictionary()


def _by_place(conn: sqlite3.Connection, index: GameIndex, wanted: str) -> set[int]:
    if index not in _places:
        places = defaultdict(set)
        for entry, _, names in sql.places(conn, index.game):
            for key in place_keys(names):
                places[key].add(entry)
        _places[index] = dict(places)
    return _places[index].get(rule_key(wanted), set())
