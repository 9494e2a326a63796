"""Plain text to whole paragraphs, whatever the line breaks that wrapping or copying put in."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from ingest._shapes import ends_sentence, is_short, leads_in

LIST_MARKER = re.compile(r"(?:(?P<number>\d{1,3})[.)]|[-*+–])[ \t]+(?=\S)|[•◦▪▫‣●○■□·][ \t]*(?=\S)")

_RULE = re.compile(r"([-=_*~─━])(?: ?\1){2,}")
_WIDEST_WRAP = 130
_NARROWEST_WRAP = 35


@dataclass(slots=True)
class Line:
    """`spaced` says that a blank line stands above; `underline` is the character ruled below."""

    text: str
    number: int
    indent: str
    spaced: bool
    underline: str = ""

    @property
    def is_item(self) -> bool:
        return LIST_MARKER.match(self.text) is not None

    @property
    def is_row(self) -> bool:
        return "\t" in self.text and not self.is_item


def logical_lines(text: str) -> list[Line]:
    """One line for each paragraph, heading, list item or table row."""
    lines = list(_filled_lines(text))
    width = _wrap_width(lines)
    groups: list[list[Line]] = []
    for line in lines:
        if groups and _continues(groups[-1], line, width):
            groups[-1].append(line)
        else:
            groups.append([line])
    for group in groups:
        group[0].text = " ".join(line.text for line in group)
    return [group[0] for group in groups]


def _filled_lines(text: str) -> Iterator[Line]:
    above: Line | None = None
    for number, raw in enumerate(text.split("\n"), 1):
        content = raw.strip()
        if _RULE.fullmatch(content):
            if above and is_short(above.text):
                above.underline = content[0]
            above = None
        elif content:
            above = Line(content, number, raw[: len(raw) - len(raw.lstrip())], above is None)
            yield above
        else:
            above = None


def _wrap_width(lines: list[Line]) -> int | None:
    """The column at which the text is hard-wrapped, if it is."""
    lengths = sorted(len(line.text) for line in lines if not line.is_row)
    if not lengths:
        return None
    width = lengths[len(lengths) * 95 // 100]
    if not _NARROWEST_WRAP <= width <= _WIDEST_WRAP:
        return None
    full = [(a, b) for a, b in pairwise(lines) if len(a.text) > width * 0.75 and not a.is_row]
    broken = sum(not b.spaced and b.text[0].islower() and not b.is_row for _, b in full)
    return width if broken >= max(1, len(full) / 4) else None


def _continues(group: list[Line], line: Line, width: int | None) -> bool:
    above = group[-1]
    if line.is_item or line.is_row or line.underline or above.underline:
        return False
    if width and not line.spaced and not group[0].is_row and _was_wrapped(above, line, width):
        return True
    unfinished = not ends_sentence(above.text) and not leads_in(above.text)
    resumes = line.text[0].islower() or line.text[0] in "(),;"
    return unfinished and resumes and not is_short(above.text)


def _was_wrapped(above: Line, line: Line, width: int) -> bool:
    """Whether the line's first word would not have fitted on the line above."""
    needed = len(above.indent) + len(above.text) + 1 + len(line.text.split(maxsplit=1)[0])
    return needed > width * (0.97 if ends_sentence(above.text) or leads_in(above.text) else 0.75)
