"""The markers of list items: how they are numbered, and how they are told from signs."""

import re
from collections.abc import Sequence

BULLET = "-"
# The markers that both HTML and Markdown can draw by themselves.
DECIMAL = re.compile(r"(0|[1-9][0-9]{0,8})\.")
# CommonMark's way to end one list where another follows.
LIST_BREAK = "<!-- -->"
# `(a)`, `b.` and `iv)`. A bare capital is as often an initial or a heading's letter.
LETTERED = re.compile(r"(\((?:[a-zA-Z]|[ivx]{2,5}|\d{1,2})\)|(?:[a-z]|[ivx]{2,5})[.)])[ \t]+(?=\S)")

_DASHES = frozenset("-–")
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


def opens_with_amount(text: str) -> bool:
    return bool(_AMOUNT.match(text))


def possible_signs(items: Sequence[tuple[str, str]]) -> list[bool]:
    """For each marker and text of one list, whether the marker may be a plus or a minus.

    In a list that has both, all may be. Otherwise a dash is a bullet if it stands before words
    anywhere in the list, and a plus is one where it stands before words, in a list of several.
    """
    markers = {marker for marker, _ in items}
    if "+" in markers and (len(items) == 1 or markers & _DASHES):
        return [marker == "+" or marker in _DASHES for marker, _ in items]
    bullets = {marker for marker, text in items if not opens_with_amount(text)}
    signs = {"+"} | (_DASHES - bullets)
    return [marker in signs and opens_with_amount(text) for marker, text in items]
