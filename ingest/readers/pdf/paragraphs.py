"""Lines to paragraphs, within a column and then across columns and pages."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import pairwise

from glossary.text.sentences import ends_sentence
from ingest.readers.pdf.model import Line, Page, Style, Unit
from ingest.readers.pdf.tables import tables_and_lines

# In characters. Shorter lines say nothing of where the right margin is.
_PROSE_LENGTH = 30
# How many units may stand between the two halves of a sentence.
_LONGEST_INTERRUPTION = 25
# A name of a few words that only a colon or a dash sets off from its text.
_NAMED = re.compile(r"[^\W\d_][^\s.,:]*(?: [^\s.,:]+){0,3}?(?::| [-–—]) \S")
# Leaders and a figure end a row of a price list or an index, though it fills its line.
_LED_FIGURE = re.compile(r"(?:\. ?){4}\s*\d[\d,.]*(?: ?[^\W\d]{1,3})?$")
# A bullet typed with no space. It stays in the text, since it may also be a minus.
_TIGHT_DASH = re.compile(r"-[A-Z]")
_LEAD_END = re.compile(r"[.:!?]$")

# In ems. Steps outside this range are not from one line of a paragraph to the next.
_MIN_LEADING = 0.8
_MAX_LEADING = 2.4
# A line that is surely within a paragraph counts for this many, which is enough to decide.
_SURE_WEIGHT = 10
# In ems: what to assume of a size with no evidence, and what to allow one with little.
_USUAL_LEADING = 1.3
_LOOSE_LEADING = 1.35
# In ems. A first line's indent is in this range, and centred text starts further in.
_MIN_INDENT = 0.5
_MAX_INDENT = 4
# In ems. A ragged margin leaves less room than this.
_SHORT_BY = 5
# Sizes that differ by less than this share are one size, rounded differently.
_SIZE_SLACK = 0.06
# The least extra space that parts two paragraphs.
_MIN_SPACE_POINTS = 1.8
_MIN_SPACE_EMS = 0.2
# In ems. Less is the difference between two letters' edges.
_MIN_SHIFT = 0.4
# A line that leaves this share of its width empty has ended, even with no full stop.
_UNFILLED_SHARE = 0.35
# In ems. A wider gap after a number is a list's tab, and no space.
_MARKER_TAB = 1.6
# A word's letters may be this much wider than the line's average.
_WIDE_LETTERS = 1.2


@dataclass(frozen=True, slots=True)
class Setting:
    """How the book sets its text: the main style, a full line's width, and each size's spacing."""

    body: Style
    measure: float
    leading: dict[float, float]


def learn_setting(pages: list[Page]) -> Setting:
    letters: Counter[Style] = Counter()
    steps: dict[float, Counter[float]] = defaultdict(Counter)
    for page in pages:
        for line in page.lines:
            letters[line.style] += len(line.text)
        for above, line in pairwise(page.lines):
            size, step = line.style.size, line.y - above.y
            if above.style.size == size and _MIN_LEADING * size < step < _MAX_LEADING * size:
                # A line that starts in lower case is surely within a paragraph.
                steps[size][round(step * 2) / 2] += _SURE_WEIGHT if line.text[0].islower() else 1
    body = letters.most_common(1)[0][0]
    widths = sorted(
        line.x1 - line.x0 for page in pages for line in page.lines if line.style == body
    )
    # A book with wide spacing sets its headings so too.
    usual = [step for step, weight in steps[body.size].most_common(1) if weight >= _SURE_WEIGHT]
    spacing = max([_LOOSE_LEADING, *(step / body.size for step in usual)])
    leading = {
        size: step if weight >= _SURE_WEIGHT else min(step, spacing * size)
        for size, counts in steps.items()
        for step, weight in counts.most_common(1)
    }
    return Setting(body, widths[len(widths) * 4 // 5], leading)


def column_units(column: list[Line], setting: Setting) -> list[Unit]:
    parts = list(tables_and_lines(column))
    lines = [part for part in parts if isinstance(part, Line)]
    left = min((line.x0 for line in lines), default=0)
    rights = sorted(line.x1 for line in lines if len(line.text) >= _PROSE_LENGTH)
    right = (
        rights[len(rights) * 9 // 10] if len(rights) > 2 else max([left + setting.measure, *rights])
    )
    units: list[Unit] = []
    for part in parts:
        last = units[-1] if units else None
        if isinstance(part, Unit):
            units.append(part)
        elif last and not last.cells and not _starts_paragraph(part, last, right, setting):
            last.lines.append(part)
        else:
            space = part.y - last.lines[-1].y if last else 0
            indented = _MIN_INDENT < (part.x0 - left) / part.style.size < _MAX_INDENT
            units.append(Unit([part], indented=indented, space_above=space))
    for unit in units:
        unit.ends_short = right - unit.lines[-1].x1 > _SHORT_BY * unit.lines[-1].style.size
    units[0].opens_column = True
    return units


def _starts_paragraph(line: Line, unit: Unit, right: float, setting: Setting) -> bool:
    above, size = unit.lines[-1], line.style.size
    leading = setting.leading.get(size, _USUAL_LEADING * size)
    if abs(size - above.style.size) > _SIZE_SLACK * size and not _shares_style(above, line):
        return True
    if line.y - above.y > leading + max(_MIN_SPACE_POINTS, _MIN_SPACE_EMS * size):
        return True
    if _LED_FIGURE.search(above.text) or (
        _TIGHT_DASH.match(line.text) and ends_sentence(above.text)
    ):
        return True
    finished = ends_sentence(above.text) or above.text.endswith(":")
    room = _had_room(above, line, right)
    if line.marker:
        return _is_item(line, unit, finished or room)
    if above.text[-1] == "-" or (
        line.text[0].islower() and not finished and not _stands_out(unit, line, room)
    ):
        return False
    if _stands_out(unit, line, room) or (finished and _opens_with_lead(line, above)):
        return True
    return _ends_label(unit, line, room) or _is_set_apart(line, unit, right, finished, room)


def _ends_label(unit: Unit, line: Line, room: bool) -> bool:
    """A stat has no full stop. It ends at the next label, or where it leaves its line unfilled."""
    label = _label_style(unit.lines[0])
    if label is None or not line.text[0].isupper():
        return False
    if _label_style(line) == label and unit.lines[-1].spans[-1].style != label:
        return True
    return room and len(unit.lines) == 1 and unit.lines[0].text[-1] != ","


def _label_style(line: Line) -> Style | None:
    """The style of the words that open a line, if they end in a stop and other words follow."""
    style = line.spans[0].style
    for before, span in pairwise(line.spans):
        if span.style != style:
            stops = before.text[-1] in ".:" or span.text[0] == ":"
            return style if stops and style != line.spans[-1].style else None
    return None


def _is_set_apart(line: Line, unit: Unit, right: float, finished: bool, room: bool) -> bool:
    """By an indent, or by the room left on the line above."""
    above = unit.lines[-1]
    shift = (line.x0 - above.x0) / line.style.size
    if len(unit.lines) == 1 and abs(shift) > _MIN_SHIFT:
        # A first line may stand further out than the rest, or further in.
        may_hang = bool(above.marker or _NAMED.match(above.text)) or _opens_with_lead(above, None)
        return room or (finished and shift > 0 and not may_hang)
    if len(unit.lines) == 1 and finished and _NAMED.match(above.text) and _NAMED.match(line.text):
        return True  # a definition that just fills its line, and then the next
    if abs(shift) > _MIN_SHIFT and (finished or room or shift < 0):
        return not _is_centred(above, line) or (room and finished)
    return room and (
        finished
        or _opens_with_lead(line, above)
        or right - above.x1 > _UNFILLED_SHARE * (right - above.x0)
    )


def _is_item(line: Line, unit: Unit, after_break: bool) -> bool:
    """A sentence can end in a number that wraps to the next line, and a dash can start one."""
    first = unit.lines[0]
    if (
        after_break
        or (first.marker and line.x0 < first.spans[0].x0 - 1)
        or line.spans[0].x0 - line.x0 > _MARKER_TAB * line.style.size
    ):
        return True
    if line.marker == "-":
        return not line.text[0].islower()
    line.spans[0].text = f"{line.marker} {line.spans[0].text}"
    line.text, line.marker = f"{line.marker} {line.text}", ""
    return False


def _shares_style(above: Line, line: Line) -> bool:
    return above.spans[-1].style == line.spans[0].style


def _had_room(above: Line, line: Line, right: float) -> bool:
    """Whether the line's first word would have fitted on the line above."""
    word = len(line.text.partition(" ")[0]) + 1
    letter = (line.x1 - line.spans[0].x0) / len(line.text)
    return above.x1 + (word * _WIDE_LETTERS + 1) * letter < right


def _is_centred(above: Line, line: Line) -> bool:
    return abs(above.x0 + above.x1 - line.x0 - line.x1) < 4 and abs(above.x0 - line.x0) > 2


def _stands_out(unit: Unit, line: Line, room: bool) -> bool:
    """Whether the lines so far, or this one, are wholly in a style that the other lacks."""
    above = unit.lines[-1]
    if _shares_style(above, line):
        return False
    apart = not {span.style for span in above.spans} & {span.style for span in line.spans}
    return apart and (room or (ends_sentence(above.text) and not line.text[0].islower()))


def _opens_with_lead(line: Line, above: Line | None) -> bool:
    """Whether it starts with words in a style of their own: a run-in term or a stat's label."""
    style = line.spans[0].style
    if line.text[0].islower() or (above and above.spans[-1].style == style):
        return False
    rest = next((at for at, span in enumerate(line.spans) if span.style != style), 0)
    if not rest:
        return style.bold
    stop = _LEAD_END.search(line.spans[rest - 1].text) or line.spans[rest].text[0] in ".:"
    return bool(stop) or (above is not None and style.bold and not ends_sentence(above.text))


def joined(units: list[Unit]) -> list[Unit]:
    """Join what a column's end, a sidebar or a table cut in two. The interruption goes after it."""
    result: list[Unit] = []
    for unit in units:
        starts = unit.lines[0].marker or (unit.stated_term is not None and not unit.opens_column)
        at = _continued(result, unit) if unit.is_text and not starts else None
        if at is not None:
            result[at].lines += unit.lines
            result[at].ends_short = unit.ends_short
            _mark_as_sidebar(result[at + 1 :], result[at])
        else:
            result.append(unit)
    return result


def _continued(before: list[Unit], unit: Unit) -> int | None:
    """The index of the unit that this one is the rest of."""
    first = unit.lines[0]
    # A blank to fill in may leave a question mark alone on its line.
    lower = first.text[0].islower() or first.text == "?"
    for at in reversed(range(max(0, len(before) - _LONGEST_INTERRUPTION), len(before))):
        other = before[at]
        last = other.lines[-1]
        alike = other.is_text and other.sidebar == unit.sidebar and _in_like_style(other, first)
        if not alike:
            if not (lower or other.sidebar or other.is_picture):
                return None
            continue
        adjacent = at == len(before) - 1
        if first.page - last.page > 2 or (adjacent and not unit.opens_column):
            return None
        if _opens_next_section(before, at, first):
            return None
        if ends_sentence(last.text) or last.text.endswith(":"):
            return at if lower and adjacent and not other.ends_short else None
        runs_on = not (other.ends_short or _opens_with_lead(first, last))
        return at if lower or runs_on else None
    return None


def _opens_next_section(before: list[Unit], at: int, line: Line) -> bool:
    """Whether a heading like that of the unit at `at` stands between it and a line below."""
    last = before[at].lines[-1]
    between = {
        unit.lines[0].style
        for unit in before[at + 1 :]
        if unit.level and not unit.sidebar and last.y < unit.lines[0].y < line.y
    }
    if not between or last.page != line.page:
        return False
    headings = (before[each] for each in reversed(range(at)) if before[each].level)
    return next((unit.lines[0].style in between for unit in headings), False)


def _in_like_style(unit: Unit, line: Line) -> bool:
    styles = {span.style for each in unit.lines[-2:] for span in each.spans}
    return line.style in styles or line.spans[0].style in styles


def _mark_as_sidebar(interruption: list[Unit], host: Unit) -> None:
    """Whatever stood in the middle of a sentence is a sidebar, if it has text of its own."""
    if any(unit.is_text for unit in interruption):
        for unit in interruption:
            unit.sidebar = unit.sidebar or -host.lines[0].page
