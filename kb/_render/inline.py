"""Overlapping ranges of formatting, as the properly nested spans that markup needs."""

import re
from collections.abc import Container, Iterator, Sequence
from itertools import pairwise
from typing import Literal, get_args

from glossary.dice.notation import find_dice, may_hold_dice
from glossary.model.rich_text import Mark, Rich, Style
from glossary.text.struck import TILDES, struck_ranges
from kb._model.views import Anchor

_WEB_ADDRESS = re.compile(r"https?://[^\s<>]+", re.IGNORECASE)
# Outermost first. A link must not be cut in two by the emphasis inside it.
_NESTING = ("term", "link", "dice", "bold", "italic", "struck", "picture", "code", "image")

# The style, and the entry or address that it leads to, or the dice that it holds.
Span = tuple[str, str]
# "tildes" are those around struck-out text, which only plain text and Markdown show.
Event = (
    tuple[Literal["open", "close"], Span]
    | tuple[Literal["text"], str]
    | tuple[Literal["tildes"], str]
)


def events(
    rich: Rich,
    offset: int = 0,
    links: Sequence[Anchor] = (),
    *,
    dice: bool = False,
    names: Sequence[str] = (),
    images: Container[int] = (),
) -> Iterator[Event]:
    """Text, between the opening and closing of spans. `offset` places `rich` among the `links`.

    A picture whose mark starts at one of `images` is an "image" span, which nothing divides.
    Dice that open one of the `names` are words, and no span.
    """
    if rich.marks or links or TILDES in rich.text or (dice and may_hold_dice(rich.text)):
        yield from _events(rich, offset, links, dice, names, images)
    elif rich.text:
        # Most of a table's cells are plain.
        yield "text", rich.text


def _events(
    rich: Rich,
    offset: int,
    links: Sequence[Anchor],
    dice: bool,
    names: Sequence[str],
    images: Container[int],
) -> Iterator[Event]:
    length = len(rich.text)
    ranges = [
        (link.start - offset, link.end - offset, ("term", link.to))
        for link in links
        if offset <= link.start < offset + length
    ]
    terms = list(ranges)
    for mark in rich.marks:
        text = rich.text[mark.start : mark.end]
        if text.strip() and _is_shown(mark, terms):
            start, end = mark.end - len(text.lstrip()), mark.start + len(text.rstrip())
            ranges.append((start, end, (mark.style, mark.target if mark.style == "link" else "")))
    tildes: set[int] = set()
    for start, end in _struck(rich):
        inner = start + len(TILDES), end - len(TILDES)
        ranges += [(start, end, ("struck", "")), (*inner, ("struck", ""))]
        tildes.update(range(start, inner[0]), range(inner[1], end))
    if dice:
        ranges += [
            (start, end, span)
            for start, end, span in _dice(rich.text, ranges)
            if not any(rich.text[start : start + len(name)].lower() == name for name in names)
        ]
    for mark in rich.marks:
        if mark.style == "picture" and offset + mark.start in images:
            ranges = [each for each in _outside(ranges, mark) if each[0] < each[1]]
            ranges.append((mark.start, mark.end, ("image", str(offset + mark.start))))
    ranges.sort(reverse=True)
    edges = {min(max(edge, 0), length) for start, end, _ in ranges for edge in (start, end)}
    active: list[tuple[int, int, Span]] = []
    stack: list[Span] = []
    for start, end in pairwise(sorted(edges | {0, length})):
        while ranges and ranges[-1][0] <= start:
            active.append(ranges.pop())
        active = [each for each in active if each[1] > start]
        styles = dict(span for _, _, span in active)
        wanted = [(style, styles[style]) for style in _NESTING if style in styles]
        while stack != wanted[: len(stack)]:
            yield "close", stack.pop()
        for span in wanted[len(stack) :]:
            stack.append(span)
            yield "open", span
        text = rich.text[start:end]
        yield ("tildes", text) if start in tildes else ("text", text)
    while stack:
        yield "close", stack.pop()


def _struck(rich: Rich) -> Iterator[tuple[int, int]]:
    """In code, tildes are only themselves."""
    spans = struck_ranges(rich.text)
    code = {at for m in rich.marks if spans and m.style == "code" for at in range(m.start, m.end)}
    return ((start, end) for start, end in spans if start not in code and end - 1 not in code)


def _outside(ranges: list[tuple[int, int, Span]], mark: Mark) -> Iterator[tuple[int, int, Span]]:
    for start, end, span in ranges:
        if start < mark.end and mark.start < end:
            yield from ((start, mark.start, span), (mark.end, end, span))
        else:
            yield start, end, span


def _dice(text: str, ranges: list[tuple[int, int, Span]]) -> list[tuple[int, int, Span]]:
    """Dice can be rolled only in prose that does nothing else when it is clicked."""
    found = [(start, end, ("dice", text[start:end])) for start, end, _ in find_dice(text)]
    taken = bytearray(len(text))
    for start, end, (style, _) in ranges if found else ():
        if style not in ("bold", "italic"):
            taken[start:end] = b"\1" * len(taken[start:end])
    return [(start, end, span) for start, end, span in found if not any(taken[start:end])]


def _is_shown(mark: Mark, terms: list[tuple[int, int, Span]]) -> bool:
    """An author's link stays only if it leads to the web, and gives way to a link to an entry."""
    if mark.style != "link":
        return mark.style in get_args(Style)
    overlaps = any(start < mark.end and mark.start < end for start, end, _ in terms)
    return not overlaps and bool(_WEB_ADDRESS.fullmatch(mark.target))
