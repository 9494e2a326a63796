"""A run of plain text with its formatting kept beside it, as ranges."""

import re
from collections.abc import Iterable
from typing import Literal, NamedTuple

Style = Literal["bold", "italic", "code", "link", "picture"]

# Struck-out text keeps these around it, so that in plain text it cannot pass for a rule in force.
TILDES = "~~"
_STRUCK = re.compile(r"(?<!~)~~(?=[^\s~])(?:[^~]|~(?!~))++(?<=\S)~~(?!~)")


class Mark(NamedTuple):
    """Formatting on `text[start:end]`. A link's `target` is its address as the author wrote it."""

    start: int
    end: int
    style: Style
    target: str = ""


class Rich(NamedTuple):
    """Text that holds no markup. A newline in it is a line break that the author meant."""

    text: str
    marks: tuple[Mark, ...] = ()

    def cut(self, start: int, end: int | None = None) -> "Rich":
        end = len(self.text) if end is None else end
        marks = tuple(
            Mark(max(mark.start, start) - start, min(mark.end, end) - start, *mark[2:])
            for mark in self.marks
            if max(mark.start, start) < min(mark.end, end)
        )
        return Rich(self.text[start:end], marks)

    def stripped(self) -> "Rich":
        text = self.text.strip()
        if len(text) == len(self.text):
            return self
        start = len(self.text) - len(self.text.lstrip())
        return self.cut(start, start + len(text))


def struck_ranges(rich: Rich) -> list[tuple[int, int]]:
    """Where the text is struck out, tildes included. In code, tildes are only themselves."""
    if TILDES not in rich.text:
        return []
    code = {at for mark in rich.marks if mark.style == "code" for at in range(*mark[:2])}
    spans = (found.span() for found in _STRUCK.finditer(rich.text))
    return [(start, end) for start, end in spans if start not in code and end - 1 not in code]


def excerpt(text: str, start: int, end: int) -> str:
    """`text[start:end]`, in which struck-out text still has its tildes where it was cut."""
    before = after = ""
    for first, last in struck_ranges(Rich(text)):
        if first < start < last:
            start = min(max(start, first + len(TILDES)), last - len(TILDES))
            before = TILDES
        if first < end < last:
            end = min(max(end, first + len(TILDES)), last - len(TILDES))
            after = TILDES
    return before + text[start:end].strip() + after


def joined(parts: Iterable[Rich], separator: str = "") -> Rich:
    texts: list[str] = []
    marks: list[Mark] = []
    offset = 0
    for part in parts:
        texts.append(part.text)
        marks += (Mark(m.start + offset, m.end + offset, m.style, m.target) for m in part.marks)
        offset += len(part.text) + len(separator)
    return Rich(separator.join(texts), tuple(marks))
