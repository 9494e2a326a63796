"""Which styles a book uses for headings, and in what rank."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from itertools import pairwise, takewhile
from typing import NamedTuple

from glossary.text.names import WORD, name_key
from glossary.text.sentences import ends_sentence
from ingest.blocks import HeadingReason
from ingest.readers.pdf.dehyphenate import SYMBOL
from ingest.readers.pdf.model import Style, Unit
from ingest.structure.text_predicates import is_short

_LONGEST = 110
_MOST_LINES = 3
_DATE = re.compile(r"(?:\d\d?\w{0,2}\.? )?[^\W\d]+\.? (?:\d\d?\w{0,2}, )?(?:19|20)\d\d")


class _TextStyle(NamedTuple):
    style: Style
    capitals: bool


@dataclass(slots=True)
class _Uses:
    """The units that are wholly in one text style."""

    titles: list[Unit] = field(default_factory=list)
    prose: int = 0
    under_a_title: int = 0
    sizes_below: Counter[float] = field(default_factory=Counter)


def mark_headings(
    units: list[Unit], body: Style, bookmarks: dict[int, list[tuple[str, int]]]
) -> None:
    text_styles = {unit: text_style for unit in units if (text_style := _text_style(unit, body))}
    uses: dict[_TextStyle, _Uses] = defaultdict(_Uses)
    for at, unit in enumerate(units):
        if unit not in text_styles:
            continue
        found = uses[text_styles[unit]]
        if not _is_title(unit):
            # A few words that lead in to a box ("For example,") may look like its title.
            found.prose += 0 if len(unit.lines) == 1 and is_short(unit.text) else len(unit.lines)
            continue
        found.titles.append(unit)
        above = units[at - 1]
        found.under_a_title += at > 0 and above in text_styles and _is_title(above)
        below = next((each for each in units[at + 1 : at + 4] if not _is_title(each)), None)
        found.sizes_below[below.lines[0].style.size if below else body.size] += 1
    reasons = {
        text_style: why
        for text_style in uses
        if (why := _heading_reason(text_style, uses[text_style], body))
    }
    ranked = sorted(reasons, key=_rank)
    ranks = list(dict.fromkeys(map(_rank, ranked)))
    for text_style in ranked:
        for unit in uses[text_style].titles:
            larger = text_style.style.size > 1.1 * body.size
            if larger or not _is_remark(unit):
                unit.level, unit.reason = ranks.index(_rank(text_style)) + 1, reasons[text_style]
    _unmark_bylines(units)
    _follow_bookmarks(units, bookmarks)


def _unmark_bylines(units: list[Unit]) -> None:
    """Under a book's title, its author and date are set large, but head nothing."""
    opening = list(takewhile(lambda unit: unit.level, (u for u in units if not u.is_picture)))
    for unit, below in pairwise(opening[1:]):
        if unit.lines[0].page == opening[0].lines[0].page and below.level <= unit.level:
            unit.level = 0
    # `Season 2020` could head a section, but not under a byline.
    if len(opening) > 2 and not opening[-2].level and _DATE.fullmatch(opening[-1].text):
        opening[-1].level = 0


def _text_style(unit: Unit, body: Style) -> _TextStyle | None:
    """The one text style of a unit, unless that is the main text's."""
    style = unit.lines[0].style
    # An icon before a sidebar's title looks like a bullet, but no list is set larger than the text.
    if not unit.is_text or (unit.lines[0].marker == "-" and style.size < 1.07 * body.size):
        return None
    capitals = len(unit.lines) == 1 and SYMBOL.sub("", unit.lines[0].text).isupper()
    if style == body and not capitals:
        return None
    # A tag may trail a large heading in a smaller style.
    if style.size >= 1.12 * body.size:
        return _TextStyle(style, False)
    return None if _is_mixed(unit, style) else _TextStyle(style, capitals)


def _is_mixed(unit: Unit, style: Style) -> bool:
    """Whether it has words in another style. Symbols, footnote marks and bolder words may."""
    return any(
        span.style != style
        and span.style.bold <= style.bold
        and abs(span.y - line.y) < 1
        and WORD.search(SYMBOL.sub("", span.text))
        for line in unit.lines
        for span in line.spans
    )


def _is_title(unit: Unit) -> bool:
    if len(unit.lines) > _MOST_LINES or not unit.is_text:
        return False
    text = unit.text
    letters = sum(map(str.isalpha, text))
    return (
        len(text) <= _LONGEST
        and letters >= 2
        and text[-1] not in ",;"
        and not (text[-1] == "." and text.count(" ") > 5)
    )


def _is_remark(unit: Unit) -> bool:
    text = unit.text
    return text[0].islower() or text[-1] in ".:" or (ends_sentence(text) and text.count(" ") > 7)


def _heading_reason(text_style: _TextStyle, uses: _Uses, body: Style) -> HeadingReason | None:
    style, count = text_style.style, len(uses.titles)
    if not count or uses.prose > 1.5 * count:
        return None
    below = uses.sizes_below.most_common(1)[0][0]
    if style.size >= 1.07 * max(below, 0.9 * body.size):
        return HeadingReason.LARGER_TYPE
    if style.size < 0.93 * below or style.size < 0.8 * body.size:
        return None
    # No larger than its text. It needs weight, colour or a face of its own, and it must not be
    # the line that follows every title, as a spell's level does.
    is_subtitle = uses.under_a_title > 0.7 * count and (count > 2 or not style.bold)
    if is_subtitle or uses.prose > 0.5 * count:
        return None
    plain = [unit for unit in uses.titles if not _is_remark(unit)]
    spaced = sum(unit.space_above > 1.5 * style.size or unit.opens_column for unit in plain)
    if style.bold or (style.font != body.font and not style.italic and style.size >= body.size):
        reason = HeadingReason.BOLD_TYPE if style.bold else HeadingReason.OTHER_FONT
        return reason if 2 * len(plain) > count else None
    return HeadingReason.SPACE_ABOVE if count >= 2 and spaced > 0.8 * count else None


def _rank(text_style: _TextStyle) -> tuple[float, bool, bool, bool]:
    return (
        -round(text_style.style.size * 2) / 2,
        not text_style.capitals,
        not text_style.style.bold,
        text_style.style.italic,
    )


def _follow_bookmarks(units: list[Unit], bookmarks: dict[int, list[tuple[str, int]]]) -> None:
    """A bookmark makes a heading of a line with its words, and ranks headings that look alike."""
    depths = {
        (page, name_key(title)): depth for page in bookmarks for title, depth in bookmarks[page]
    }
    marked: dict[Unit, int] = {}
    for unit in sorted(units, key=lambda unit: not unit.level) if depths else ():
        if len(unit.lines) <= _MOST_LINES and not unit.cells and unit.lines[0].marker != "-":
            depth = depths.pop((unit.lines[0].page, name_key(unit.text)), None)
            if depth is not None and not unit.is_picture:
                marked[unit] = depth
    lowest = max((unit.level for unit in units), default=0) + 1
    usual = {depth: unit.level for unit, depth in marked.items() if unit.level}
    for unit, depth in marked.items():
        if not unit.level:
            unit.level, unit.reason = usual.get(depth, lowest), HeadingReason.BOOKMARK
    # Depths only count where they cover every heading of a text style.
    unmarked = {unit.level for unit in units if unit not in marked}
    keys = {
        unit: (unit.level, 0 if unit.level in unmarked else marked[unit])
        for unit in units
        if unit.level
    }
    ranks = {key: rank for rank, key in enumerate(sorted(set(keys.values())), 1)}
    for unit, key in keys.items():
        unit.level = ranks[key]
