"""A run of plain text with its formatting kept beside it, as ranges."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

Style = Literal["bold", "italic", "code", "link", "picture"]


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
        if not self.marks:
            return Rich(self.text[start:end])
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


def joined(parts: Iterable[Rich], separator: str = "") -> Rich:
    texts: list[str] = []
    marks: list[Mark] = []
    offset = 0
    for part in parts:
        texts.append(part.text)
        marks += (Mark(m.start + offset, m.end + offset, m.style, m.target) for m in part.marks)
        offset += len(part.text) + len(separator)
    return Rich(separator.join(texts), tuple(marks))
