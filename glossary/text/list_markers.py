"""The markers of list items: how they are numbered, and how they are told from signs."""

import re
from collections.abc import Sequence

BULLET = "-"
# The markers that both HTML and Markdown can draw by themselves.
DECIMAL = re.compile(r"(0|[1-9][0-9]{0,8})\.")
# CommonMark's way to end one list where another follows.
LIST_BREAK = "<!-- -->"

_ROMAN = (
    *((1000, "m"), (900, "cm"), (500, "d"), (400, "cd"), (100, "c"), (90, "xc")),
    *((50, "l"), (40, "xl"), (10, "x"), (9, "ix"), (5, "v"), (4, "iv"), (1, "i")),
)
_LARGEST_ROMAN = 3999
_LETTERS = "abcdefghijklmnopqrstuvwxyz"
# `2 if you flank`, `1d4 to hit` and `10%`, but not `1st`, `2: Rain` or `3-4`.
_AMOUNT = re.compile(r"[*_]*(?:\d+(?:[.,/]\d+)?|\d*[dD]\d+|[¼½¾])%?[*_]*(?:\s|[.,;]?$)")


def numeral(number: int, kind: str) -> str:
    """The number as a list of that kind counts: "1", "a", "A", "i" or "I"."""
    written = ""
    if kind in ("a", "A"):
        while number > 0:
            number, letter = divmod(number - 1, len(_LETTERS))
            written = _LETTERS[letter] + written
    elif kind in ("i", "I") and 0 < number <= _LARGEST_ROMAN:
        for value, letters in _ROMAN:
            times, number = divmod(number, value)
            written += letters * times
    return (written.upper() if kind.isupper() else written) or str(number)


def possible_signs(items: Sequence[tuple[str, str]]) -> list[bool]:
    """For each marker and text of one list, whether the marker may be the sign of an amount.

    A dash is surely a bullet only if it also stands before words, in a list with no plus.
    """
    amounts = [bool(_AMOUNT.match(text)) for _, text in items]
    markers = [marker for marker, _ in items]
    bullets = {marker for marker, amount in zip(markers, amounts, strict=True) if not amount}
    signs = {"+", "-", "–"} - (set() if "+" in markers else bullets)
    return [amount and marker in signs for marker, amount in zip(markers, amounts, strict=True)]
