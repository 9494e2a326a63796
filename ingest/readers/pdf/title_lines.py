"""The lines that could be titles, each with its look and what stands around it."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise, takewhile
from statistics import median
from typing import NamedTuple

from glossary.text.names import WORD
from glossary.text.sentences import ends_sentence
from ingest.readers.pdf.dehyphenate import SYMBOL
from ingest.readers.pdf.model import Box, Line, Notes, Page, Span, Style, Unit

MOST_LINES = 3
# In points. Type this large fits a word or two on a line, so a title may take many.
_DISPLAY_SIZE = 28
# Relative to the text. Less is a difference between fonts, and not meant to be seen.
LARGER = 1.07
# Sizes within this share of a commoner one are that size, scaled or rounded differently.
_JITTER = 0.035
# In characters, and in words: a title, and a name that needs no large type to be one.
_LONGEST, _LONGEST_NAME = 110, 8
# Relative to the step between a paragraph's lines. More than this is space above a line.
_SPACED = 1.15
# In ems: that step, in a book with no paragraph of two lines.
_USUAL_LEADING = 1.3
# A title on a tight line leaves at least a fifth of its column empty.
_UNFILLED = 0.8
# In ems. A centred line stands in from its text's edge, and near its middle.
_INSET, _OFF_CENTRE = 2, 1
# In ems. An underline is this near its baseline, and a band is no taller than this.
_UNDERLINE_REACH, _TALLEST_BAND = 0.6, 2.5
_LEADERS = re.compile(r"(?:[.·…] ?){4,}\s*\d+$")
_STEP = re.compile(r"(?:\d\d?(?:st|nd|rd|th)|(?:Step|Phase) \d\d?)[:.] [A-Z]")
_FIELD = re.compile(r"[:=] .*\d|\s[|=]\s")


class Look(NamedTuple):
    """A class of lines. Type that is the main text's can be centred, underlined or a step."""

    style: Style
    capitals: bool = False
    placed: bool = False
    tagged: bool = False


@dataclass(slots=True, eq=False)
class Candidate:
    """`title` is the unit at index `at`, or the start of it. `rest` is what then remains."""

    at: int
    title: Unit
    rest: list[Unit]
    look: Look
    is_spaced: bool


def candidates(units: list[Unit], body: Style, pages: list[Page]) -> list[Candidate]:
    """Every unit that opens with a line, or with a name, in a look that the main text lacks."""
    shapes = {page.number: page.shapes for page in pages}
    sizes = _steady_sizes(units, body)
    steps = [
        (unit.lines[1].y - unit.lines[0].y) / unit.lines[1].style.size
        for unit in units
        if unit.is_text and len(unit.lines) > 1
    ]
    leading = median(steps or [_USUAL_LEADING])
    found = []
    for at, (unit, below) in enumerate(zip(units, [*units[1:], None], strict=False)):
        first = unit.lines[0]
        # An icon before a title looks like a bullet, but no list is set larger than the text.
        if not unit.is_text or (first.marker == "-" and first.style.size < LARGER * body.size):
            continue
        title, rest = _without_tight_text(unit, body)
        title, tags = _without_tags(title, body)
        line = title.lines[0]
        style = line.style._replace(size=sizes.get(line.style.size, line.style.size))
        look = Look(style, tagged=bool(tags))
        if style.size >= LARGER * body.size:
            look = Look(style)
        elif _is_step(title) and (style == body or _is_mixed(title)):
            look = Look(body, placed=True)
            title, number = _without_step_number(title)
            title, remark = _without_tags(title, body)
            tags = number + remark + tags
        elif _is_mixed(title):
            continue
        elif len(title.lines) == 1:
            placed = style == body and is_name(title)
            placed = placed and (_is_centred(line, below) or _is_ruled(line, shapes[line.page]))
            look = look._replace(capitals=SYMBOL.sub("", line.text).isupper(), placed=placed)
        if look.style != body or look.capitals or look.placed:
            spaced = unit.opens_column or unit.space_above > _SPACED * leading * style.size
            found.append(Candidate(at, title, tags + rest, look, spaced))
    return found


def remove_chapter_numbers(units: list[Unit], notes: Notes) -> None:
    """A huge number over a chapter's title is no part of the title, nor of the chapter before."""
    for at in reversed(range(len(units))):
        unit = units[at]
        opening, *lines = unit.lines
        if not unit.is_text or opening.spans[0].style.size < _DISPLAY_SIZE:
            continue
        # The number is so tall that the title's first line may have been read as its own.
        style = opening.spans[0].style
        digits = list(takewhile(lambda span: span.text.isdigit(), opening.spans))
        if not digits:
            continue
        number = _part(opening, digits, style, "")
        if words := opening.spans[len(digits) :]:
            lines.insert(0, replace(_part(opening, words, words[0].style, ""), y=words[0].y))
        end = at + 1
        while end < len(units) and units[end].is_text:
            first = units[end].lines[0]
            is_title_line = _DISPLAY_SIZE <= first.style.size < number.style.size
            is_alike = not lines or first.style == lines[0].style
            if not (is_title_line and is_alike and first.page == number.page):
                break
            lines += units[end].lines
            end += 1
        if lines and lines[0].style.size < number.style.size:
            notes.add("running-head", number.page, number.text)
            units[at:end] = [replace(unit, lines=lines)]


def is_title(unit: Unit) -> bool:
    """Whether it is brief enough to be a title, if its type says that it is one."""
    is_long = len(unit.lines) > MOST_LINES and unit.lines[-1].style.size < _DISPLAY_SIZE
    if is_long or not unit.is_text:
        return False
    text = unit.text
    return len(text) <= _LONGEST and _is_title_text(text)


@lru_cache(maxsize=1 << 14)
def _is_title_text(text: str) -> bool:
    return (
        sum(map(str.isalpha, SYMBOL.sub("", text))) >= 2
        and text[-1] not in ",;"
        and not (text[-1] == "." and text.count(" ") > 5)
        and not _LEADERS.search(text)
    )


def is_remark(unit: Unit) -> bool:
    text = unit.text
    return text[0].islower() or text[-1] in ".:" or (ends_sentence(text) and text.count(" ") > 7)


def is_name(unit: Unit) -> bool:
    """Whether it is worded as a title, and not as a sentence, a label or a stat."""
    return is_title(unit) and not is_remark(unit) and _is_name_text(unit.text)


@lru_cache(maxsize=1 << 14)
def _is_name_text(text: str) -> bool:
    text = SYMBOL.sub("", text).strip()
    return (
        len(text.split()) <= _LONGEST_NAME
        and 2 * sum(map(str.isalpha, text)) > len(text)
        and text[0] not in '(“"—–'
        and not _FIELD.search(text)
    )


def _is_step(unit: Unit) -> bool:
    """As in `2nd: Cast Off`, where the number is often set apart from the name."""
    return len(unit.lines) == 1 and bool(_STEP.match(unit.text)) and is_name(unit)


def _without_step_number(unit: Unit) -> tuple[Unit, list[Unit]]:
    """A number in other type than the name opens the text, as a chapter's label does."""
    line = unit.lines[0]
    style = line.spans[0].style
    at = next((at for at, span in enumerate(line.spans) if span.style != style), 0)
    number = _part(line, line.spans[:at], style, "") if at else line
    if not number.text.endswith((":", ".")):
        return unit, []
    name = _part(line, line.spans[at:], line.spans[at].style, "")
    return replace(unit, lines=[name]), [_remainder(unit, [number])]


def _steady_sizes(units: list[Unit], body: Style) -> dict[float, float]:
    """Each size, as the commonest size that cannot be told from it."""
    used = [unit.lines[0].style.size for unit in units]
    steady: dict[float, float] = {}
    for size in [body.size, *sorted(sorted(set(used)), key=used.count, reverse=True)]:
        near = (each for each in steady.values() if abs(each - size) < _JITTER * each)
        steady[size] = next(near, size)
    return steady


def _worded(spans: list[Span]) -> list[Span]:
    return list(filter(_has_words, spans))


def _has_words(span: Span) -> bool:
    return span.text[:1].isalpha() or bool(WORD.search(SYMBOL.sub("", span.text)))


def _is_mixed(unit: Unit) -> bool:
    """Whether it has words in another style. Symbols and footnote marks may be."""
    style = unit.lines[0].style
    return any(
        span.style != style and abs(span.y - line.y) < 1 and _has_words(span)
        for line in unit.lines
        for span in line.spans
    )


def _without_tight_text(unit: Unit, body: Style) -> tuple[Unit, list[Unit]]:
    """Part a name from the text that follows on the next line with no space between."""
    if len(unit.lines) < 2 or unit.lines[0].spans[0].style == body:
        return unit, []
    first, second = unit.lines[:2]
    style = first.spans[0].style
    unfilled = first.x1 - first.x0 < _UNFILLED * max(line.x1 - line.x0 for line in unit.lines)
    # Tags may be set flush right, and so fill the line.
    unlike = not {span.style for span in first.spans} & {span.style for span in second.spans}
    if (
        any(span.style != style for span in _worded(second.spans))
        and second.style.size <= style.size < second.style.size * LARGER
        and not second.text[0].islower()
        and (unfilled or unlike)
        and is_name(title := replace(unit, lines=[first], ends_short=True))
    ):
        return title, [_remainder(unit, unit.lines[1:])]
    return unit, []


def _without_tags(unit: Unit, body: Style) -> tuple[Unit, list[Unit]]:
    """Part a name from the level, cost or tags that trail it in lesser type."""
    line = unit.lines[0]
    if len(unit.lines) > 1 or len(line.spans) == 1:
        return unit, []
    words = [span for span in _worded(line.spans) if abs(span.y - line.y) < line.style.size / 4]
    tag = next((after for span, after in pairwise(words) if after.style != span.style), None)
    if tag is None or words[-1].style == words[0].style:
        return unit, []
    style, at = words[0].style, line.spans.index(tag)
    at -= line.spans[at - 1].text == "("  # a bracket may be set in the name's weight
    if not line.spans[at].spaced:
        return unit, []
    name = replace(unit, lines=[_part(line, line.spans[:at], style, line.marker)])
    # On a line of their own, bold tags would pass for another title.
    plain = [replace(span, style=body) if span.style.bold else span for span in line.spans[at:]]
    tags = _remainder(unit, [_part(line, plain, body, "")])
    smaller = style.size >= LARGER * max(tag.style.size, body.size)
    lighter = style.size >= tag.style.size and style.bold
    lighter = lighter and (not tag.style.bold or tag.style.colour != style.colour)
    if style.size >= LARGER * body.size:
        # Brackets make a tag part of the title, as in other formats.
        is_tag = smaller and tags.text[0] not in "(["
    else:
        is_tag = lighter and tags.text[0] not in ":–—-="
    is_tag = is_tag and tags.text[-1] not in ".:,;" and len(tags.text.split()) <= _LONGEST_NAME
    is_tag = is_tag and name.text[-1] not in "–—-="
    return (name, [tags]) if is_tag and is_name(name) else (unit, [])


def _part(line: Line, spans: list[Span], style: Style, marker: str) -> Line:
    text = "".join(" " * span.spaced + span.text for span in spans).strip()
    x0, x1 = spans[0].x0, spans[-1].x1
    return replace(line, spans=spans, text=text, style=style, x0=x0, x1=x1, marker=marker)


def _remainder(unit: Unit, lines: list[Line]) -> Unit:
    return replace(unit, lines=lines, opens_column=False, space_above=0)


def _is_centred(line: Line, below: Unit | None) -> bool:
    if below is None or not below.is_text:
        return False
    left, right = min(each.x0 for each in below.lines), max(each.x1 for each in below.lines)
    off_centre, size = abs(line.x0 + line.x1 - left - right) / 2, line.style.size
    return line.x0 - left > _INSET * size and off_centre < _OFF_CENTRE * size


def _is_ruled(line: Line, shapes: list[Box]) -> bool:
    """Whether a rule runs under the whole line, or a band behind it."""
    size = line.style.size
    return any(
        box.x0 < line.x0 + size / 2
        and box.x1 > line.x1 - size / 2
        and line.y <= box.bottom < line.y + _UNDERLINE_REACH * size
        and box.bottom - box.top < _TALLEST_BAND * size
        for box in shapes
    )
