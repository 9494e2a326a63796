"""Automatic numbers of headings and list items, as a word processor prints them."""

import re
from collections.abc import Mapping
from typing import NamedTuple

_LONGEST_PATTERN = 80  # every item repeats it
_LARGEST_SPELLED = 3999  # Roman numerals end here, and letters would fill a line
_ROMAN = (
    *((1000, "m"), (900, "cm"), (500, "d"), (400, "cd"), (100, "c"), (90, "xc"), (50, "l")),
    *((40, "xl"), (10, "x"), (9, "ix"), (5, "v"), (4, "iv"), (1, "i")),
)
_ALPHABET = "abcdefghijklmnopqrstuvwxyz"
# Each is named by its first number, except that `aa` runs on as aa, bb, and `a` as aa, ab.
_FORMS = frozenset({"", "1", "01", "1st", "a", "A", "aa", "AA", "i", "I"})


class Level(NamedTuple):
    """In `pattern`, `%1` stands for the first level's number.

    It restarts after an item of the first `restarts_after` levels, or of any level above it.
    `in_figures` prints the numbers of the levels above it in figures, whatever their form.
    """

    form: str
    pattern: str
    start: int = 1
    restarts_after: int | None = None
    in_figures: bool = False

    @property
    def is_known(self) -> bool:
        return self.form in _FORMS


class Count:
    """The numbers that one list has reached. Levels count from 0."""

    def __init__(self) -> None:
        self._numbers: dict[int, int] = {}

    def next(self, levels: Mapping[int, Level], index: int, restart: int | None = None) -> str:
        """The label of the next item at a level."""
        level, numbers = levels[index], self._numbers
        numbers[index] = numbers.get(index, level.start - 1) + 1 if restart is None else restart
        self.restart_below(levels, index)

        def numeral(found: re.Match[str]) -> str:
            at = int(found[1]) - 1
            if at > index or (shown := levels.get(at)) is None:
                return ""
            # A level that was skipped counts as begun.
            number = numbers.setdefault(at, shown.start)
            return _numeral(number, "1" if level.in_figures else shown.form)

        return re.sub(r"%(10|\d)", numeral, level.pattern[:_LONGEST_PATTERN]).strip()

    def restart_below(self, levels: Mapping[int, Level], index: int) -> None:
        for deeper in [each for each in self._numbers if each > index]:
            limit = levels[deeper].restarts_after if deeper in levels else None
            if limit is None or index < limit:
                del self._numbers[deeper]


def _numeral(number: int, form: str) -> str:
    if not form:
        return ""
    if form == "1st":
        last = 0 if number % 100 in (11, 12, 13) else number % 10
        return f"{number}{ {1: 'st', 2: 'nd', 3: 'rd'}.get(last, 'th') }"
    if form not in _FORMS or not form.isalpha() or not 0 < number <= _LARGEST_SPELLED:
        return str(number).zfill(2 if form == "01" else 1)
    text = ""
    if form.lower() == "i":
        for amount, letters in _ROMAN:
            times, number = divmod(number, amount)
            text += letters * times
    elif form.lower() == "aa":
        rounds, letter = divmod(number - 1, len(_ALPHABET))
        text = _ALPHABET[letter] * (rounds + 1)
    else:
        while number:
            number, letter = divmod(number - 1, len(_ALPHABET))
            text = _ALPHABET[letter] + text
    return text.upper() if form.isupper() else text
