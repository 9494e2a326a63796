"""Struck-out text, as it stands in plain text."""

import re

# Struck-out text keeps these around it, so that in plain text it cannot pass for a rule in force.
TILDES = "~~"
_STRUCK = re.compile(r"(?<!~)~~(?=[^\s~])(?:[^~]|~(?!~))++(?<=\S)~~(?!~)")


def struck_ranges(text: str) -> list[tuple[int, int]]:
    """Where the text is struck out, tildes included."""
    return [found.span() for found in _STRUCK.finditer(text)] if TILDES in text else []


def excerpt(text: str, start: int, end: int) -> str:
    """`text[start:end]`, in which struck-out text still has its tildes where it was cut."""
    before = after = ""
    for first, last in struck_ranges(text):
        if first < start < last:
            start = min(max(start, first + len(TILDES)), last - len(TILDES))
            before = TILDES
        if first < end < last:
            end = min(max(end, first + len(TILDES)), last - len(TILDES))
            after = TILDES
    return before + text[start:end].strip() + after
