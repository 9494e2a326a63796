"""Sidebars and margin notes, which are kept whole and out of the main text's way."""

from collections.abc import Iterator
from itertools import count

from ingest.readers.pdf.columns import columns
from ingest.readers.pdf.model import Box, Line, Page, Unit
from ingest.readers.pdf.paragraphs import Setting, column_units
from ingest.readers.pdf.table_cells import WRAPPED_STEP, is_fragment
from ingest.readers.pdf.table_joins import with_tables_joined

_Extent = tuple[float, float]
_MARGIN_NOTE_GAP = 2.2  # in ems, between one note and the next

# Lines of this share of the usual width show where the main text is.
_FULL_LINE = 0.7
# One such line in this many may stray into the margin.
_OUTLIERS = 50
# In points. Punctuation may hang this far outside the text.
_MARGIN_SLACK = 3
# Margin notes are narrower than this share of the main text.
_COLUMN_WIDTH = 0.6
# A sidebar has room for a few words (in points) and for two lines (in ems).
_NARROWEST_BOX = 80
_LOWEST_BOX = 2.2
# A box with this share of the page's lines, or of its height, is the page's own frame.
_PAGE_FRAME_LINES = 0.8
_PAGE_FRAME_HEIGHT = 0.7
# Prose fills this share of its box's width, with more characters than a label has.
_PROSE_WIDTH = 0.65
_PROSE_LENGTH = 15
# Wide text this much larger than the body is a chapter's title.
_BANNER_SIZE = 1.2
# In points. The side of a frame is thin, and taller than a table's row.
_THICKEST_RULE = 3
_SHORTEST_SIDE = 20


def units_in_order(pages: list[Page], setting: Setting) -> list[Unit]:
    return with_tables_joined(list(_page_units(pages, setting)))


def _page_units(pages: list[Page], setting: Setting) -> Iterator[Unit]:
    extents = [_text_extent(pages[parity::2], setting) for parity in (0, 1)]
    numbers = count(1)
    for at, page in enumerate(pages):
        boxes = _boxed(page, setting)
        taken = {line for lines in boxes for line in lines}
        sidebars = boxes + _margin_notes(
            [each for each in page.lines if each not in taken], extents[at % 2]
        )
        taken = {line for lines in sidebars for line in lines}
        main = [line for line in page.lines if line not in taken]
        units = [unit for column in columns(main) for unit in column_units(column, setting)]
        for unit in units if page.is_ocr else ():
            unit.is_misaligned |= bool(unit.cells) and is_fragment(unit.cells)
        hosts = list(units)
        after: dict[Unit | None, list[Unit]] = {}
        for lines in sorted(sidebars, key=lambda lines: lines[0].y):
            sidebar = column_units(sorted(lines, key=lambda line: line.y), setting)
            number = next(numbers)
            for unit in sidebar:
                unit.sidebar = number
            host = _host(hosts, lines[0])
            if lines not in boxes:
                host = _table_under(_text_under(host, hosts, lines, setting), hosts)
            after.setdefault(host, []).extend(sidebar)
        for figure in sorted(page.figures, key=lambda figure: figure.box.top):
            x0, top, x1, _ = figure.box
            place = Line([], "", setting.body, x0, x1, top, -1, page.number)
            after.setdefault(_host(hosts, place), []).append(Unit([place], figure=figure))
        yield from after.get(None, [])
        for unit in units:
            yield unit
            yield from after.get(unit, [])


def _host(units: list[Unit], line: Line) -> Unit | None:
    """The unit that a sidebar stands beside or beneath."""
    for column in (True, False):
        near = [u for u in units if not column or any(_overlap(each, line) for each in u.lines[:2])]
        above = [unit for unit in near if unit.lines[0].y <= line.y + line.style.size]
        if above:
            return max(above, key=lambda unit: unit.lines[0].y)
        if near and column:
            at = units.index(near[0])
            return units[at - 1] if at else None
    return None


def _text_under(
    host: Unit | None, units: list[Unit], note: list[Line], setting: Setting
) -> Unit | None:
    """A note that starts beside a title is about the text below, which it also stands beside."""
    if host is None or host is units[-1] or len(host.lines) > 1:
        return host
    title, below = host.lines[0], units[units.index(host) + 1]
    first = below.lines[0]
    is_beside = title.y < first.y <= note[-1].y and not _overlap(first, note[0])
    return below if is_beside and title.style.size > setting.body.size and below.is_text else host


def _table_under(host: Unit | None, units: list[Unit]) -> Unit | None:
    """A note does not part a table from the words that announce it."""
    if host is None or host is units[-1] or not host.text.endswith(":"):
        return host
    below = units[units.index(host) + 1]
    return below if below.cells else host


def _overlap(one: Line, other: Line) -> bool:
    return one.x0 < other.x1 and other.x0 < one.x1


def _text_extent(pages: list[Page], setting: Setting) -> _Extent:
    """From the left to the right of the main text, on the odd pages or on the even ones."""
    full = [
        line
        for page in pages
        for line in page.lines
        if line.style == setting.body and line.x1 - line.x0 > _FULL_LINE * setting.measure
    ]
    if len(full) < 3:
        return 0, float("inf")
    lefts, rights = sorted(line.x0 for line in full), sorted(line.x1 for line in full)
    return lefts[len(full) // _OUTLIERS], rights[-1 - len(full) // _OUTLIERS]


def _margin_notes(lines: list[Line], extent: _Extent) -> list[list[Line]]:
    left, right = extent
    outside: list[Line] = []
    for before, line in zip([None, *lines], lines, strict=False):
        if line.x0 > right + _MARGIN_SLACK or line.x1 < left - _MARGIN_SLACK:
            # A wide table's last cells reach into the margin too.
            in_row = before and abs(before.y - line.y) < 1 and before.style.size == line.style.size
            in_row = in_row or (before and _wraps_on(before, line))
            if not in_row or (outside and before is outside[-1]):
                outside.append(line)
    inside = [
        line
        for line in lines
        if left - _MARGIN_SLACK <= line.x1 and line.x0 <= right + _MARGIN_SLACK
    ]
    if not outside or not inside or _is_a_column(outside, inside):
        return []
    notes: list[list[Line]] = []
    for line in sorted(outside, key=lambda line: (line.x0 > right, line.y)):
        if notes and 0 <= line.y - notes[-1][-1].y < _MARGIN_NOTE_GAP * line.style.size:
            notes[-1].append(line)
        else:
            notes.append([line])
    largest = max(line.style.size for line in inside if len(line.text) > 3 or line is inside[0])
    # A heading may hang in the margin, and a note has more to say than a heading.
    return [n for n in notes if n[0].style.size < largest and (len(n) > 1 or not n[0].style.bold)]


def _wraps_on(above: Line, line: Line) -> bool:
    return abs(above.x0 - line.x0) < 1 and 0 < line.y - above.y < WRAPPED_STEP * line.style.size


def _is_a_column(outside: list[Line], inside: list[Line]) -> bool:
    def width(lines: list[Line]) -> float:
        return max(line.x1 - line.x0 for line in lines)

    same_size = {line.style.size for line in outside} >= {
        max(inside, key=lambda each: len(each.text)).style.size
    }
    return same_size and width(outside) > _COLUMN_WIDTH * width(inside)


def _boxed(page: Page, setting: Setting) -> list[list[Line]]:
    """The lines within each frame or panel that holds prose. A table's shaded row holds cells."""
    found: list[list[Line]] = []
    taken: set[Line] = set()
    panels = [
        box
        for box in (*page.shapes, *page.pictures, *_frames(page.shapes))
        if box.x1 - box.x0 > _NARROWEST_BOX
        and box.bottom - box.top > _LOWEST_BOX * setting.body.size
    ]
    for box in sorted(panels, key=lambda box: (box.x0 - box.x1) * (box.bottom - box.top)):
        inside = [line for line in page.lines if _holds(box, line)]
        if (
            len(inside) < 2
            or len(inside) > _PAGE_FRAME_LINES * len(page.lines)
            or taken.intersection(inside)
        ):
            continue
        wide = [line for line in inside if line.x1 - line.x0 > _PROSE_WIDTH * (box.x1 - box.x0)]
        beside = {round(line.y) for line in page.lines if line.drawn == inside[0].drawn - 1}
        heights = {round(line.y) for line in inside}
        in_row = round(inside[0].y) in beside or len(heights) < len(inside)
        is_column = box.bottom - box.top > _PAGE_FRAME_HEIGHT * page.height
        is_prose = any(len(line.text) > _PROSE_LENGTH for line in wide)
        is_banner = any(line.style.size >= _BANNER_SIZE * setting.body.size for line in wide)
        if is_prose and not (in_row or is_column or is_banner or _is_a_cell(box, page)):
            found.append(inside)
            taken.update(inside)
    return found


def _is_a_cell(box: Box, page: Page) -> bool:
    """A shaded or ruled cell touches another of its height, which has text of its own."""
    return any(
        abs(other.top - box.top) + abs(other.bottom - box.bottom) < _THICKEST_RULE
        and min(abs(other.x1 - box.x0), abs(other.x0 - box.x1)) < _THICKEST_RULE
        and any(_holds(other, line) for line in page.lines)
        for other in page.shapes
    )


def _frames(shapes: list[Box]) -> Iterator[Box]:
    """Boxes drawn as four separate rules."""
    uprights = [
        box
        for box in shapes
        if box.x1 - box.x0 < _THICKEST_RULE and box.bottom - box.top > _SHORTEST_SIDE
    ]
    sides: dict[tuple[int, int], list[Box]] = {}
    for box in uprights:
        sides.setdefault((round(box.top), round(box.bottom)), []).append(box)
    for pair in sides.values():
        if len(pair) == 2:
            yield Box(min(b.x0 for b in pair), pair[0].top, max(b.x1 for b in pair), pair[0].bottom)


def _holds(box: Box, line: Line) -> bool:
    return box.top < line.y <= box.bottom and box.x0 - 2 <= line.x0 and line.x1 <= box.x1 + 2
