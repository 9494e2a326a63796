"""Reading order: a page's lines, cut into columns.

The gap between two columns looks like the gap between two cells. What tells them apart is the
drawing order, since a table is drawn row by row, and failing that, whether both sides are prose.
"""

from bisect import bisect
from collections import Counter
from collections.abc import Iterator
from itertools import groupby, pairwise
from operator import attrgetter
from statistics import median

from ingest.readers.pdf.model import Line

# In points. Text that starts nearer the left edge is indented, and no second column.
_NARROWEST_COLUMN = 60
# Enough for a few columns with a table among them.
_GUTTERS_TRIED = 5
# In characters. A shorter line may be a table's cell.
_PROSE_LENGTH = 22
# A limit on recursion, far beyond any real layout.
_DEEPEST = 12
# In points, between a box's edge and its text.
_WIDEST_PADDING = 15
_WIDEST_ROW_GAP = 3.5  # in ems

_Y, _DRAWN = attrgetter("y"), attrgetter("drawn")

# The lines left of a gutter, and those right of it.
_Row = tuple[list[Line], list[Line]]

# Two columns need two lines each.
_MIN_LINES = 4
# In points. Bullets, cells and first lines may start this far left of their column.
_WIDEST_OUTDENT = 30
# A title is this much larger than the line above it.
_TITLE_SIZE = 1.1
# In ems. A title stands further below the line above than a line of text does.
_TITLE_STEP = 1.5
# No row has more lines, and searching no further back keeps the time linear.
_ROW_LINES = 40
# In ems. The cells of one row start within about half a line of each other.
_ROW_SLACK = 0.6
# In ems. A cell may reach this far below its neighbour.
_CELL_OVERHANG = 6
# In ems. Anything taller is a column.
_TALLEST_CELL = 14
# The lines of one cell are of about one size.
_CELL_SIZE_RATIO = 0.75
# So are the cells of one row.
_ROW_SIZE_SLACK = 0.25
# Text this much larger than usual is a heading, and no cell.
_HEADING_SIZE = 1.3
# Two columns of prose are about as wide as each other, unlike two of a table.
_MIN_WIDTH_RATIO = 0.7
_MAX_WIDTH_RATIO = 1.43
# In ems. More than a line's spacing parts one pair of columns from the next.
_BAND_GAP = 1.6


def columns(lines: list[Line], depth: int = 0) -> list[list[Line]]:
    """Runs of lines that are each read from top to bottom, in the order they are read."""
    for gutter in _gutters(lines) if depth < _DEEPEST else ():
        parts = list(_cut(lines, gutter))
        if len(parts) > 1:
            return [column for part in parts for column in columns(part, depth + 1)]
    return [sorted(lines, key=_Y)] if lines else []


def _gutters(lines: list[Line]) -> list[float]:
    """Just left of where much text starts, and little crosses."""
    if len(lines) < _MIN_LINES:
        return []
    left = min(line.x0 for line in lines) + _NARROWEST_COLUMN
    starts: Counter[int] = Counter()
    for line in lines:
        if line.x0 > left:
            starts[int(line.x0)] += len(line.text)
    found: list[float] = []
    for start, _ in starts.most_common(_GUTTERS_TRIED):
        edge = min(line.x0 for line in lines if start - _WIDEST_OUTDENT < line.x0 < start + 1)
        edges = dict.fromkeys((_beyond_padding(lines, edge), edge, start))
        found += [x - 2 for x in edges if all(abs(x - 2 - g) > 1 for g in found)]
    return _least_crossed_first(lines, found) if len(found) > 1 else found


def _least_crossed_first(lines: list[Line], gutters: list[float]) -> list[float]:
    """By lines and by steps of the drawing. A gap between cells is stepped over in every row."""
    drawn = sorted(lines, key=_DRAWN)
    moves = [(a.x0, b.x0) for a, b in pairwise(drawn) if a.x0 < b.x0]
    moves += [(line.x0, line.x1) for line in lines]
    starts, ends = map(sorted, zip(*moves, strict=True))
    return sorted(gutters, key=lambda gutter: bisect(starts, gutter) - bisect(ends, gutter))


def _beyond_padding(lines: list[Line], edge: float) -> float:
    """Where a column is mostly boxes and tables, its plain text starts left of most of its text."""
    outer = {line.x0 for line in lines if edge - _WIDEST_PADDING < line.x0 < edge - 2 < line.x1}
    if not outer:
        return edge
    return min([edge, *sorted(outer)], key=lambda x: sum(e.x0 < x - 2 < e.x1 for e in lines))


def _cut(lines: list[Line], gutter: float) -> Iterator[list[Line]]:
    """Bands of two columns, each as its two sides, and what stands across the page between them."""
    sides = [line for line in lines if not line.x0 < gutter < line.x1]
    sides.sort(key=_DRAWN)
    runs = [list(run) for _, run in groupby(sides, lambda line: line.x0 >= gutter)]
    across = {line for line in lines if line.x0 < gutter < line.x1}
    usual_size = median(line.style.size for line in lines)
    drawn_across = False
    for rows in _stretches(_table_rows(runs, gutter)):
        if _are_prose(rows) or _are_lists(rows):
            drawn_across = True
        elif _are_cells(rows, usual_size):
            across.update(line for row in rows for side in row for line in side)
    if not drawn_across:
        _add_rest_of_rows(across, lines)
    bottom = max(line.y for line in lines)
    whole: list[Line] = []
    for is_across, run in groupby(sorted(lines, key=_Y), across.__contains__):
        band = list(run)
        if is_across or all(line.x0 < gutter for line in band):
            whole += band
            continue
        for part in [band] if drawn_across else _stacked(band, gutter):
            title = _opening_of_next(part, gutter) if part[-1].y < bottom else []
            left = [line for line in part if line.x0 < gutter and line not in title]
            right = [line for line in part if line.x0 >= gutter and line not in title]
            if _are_columns(left, right):
                yield from filter(None, (whole, left, right))
                whole = title
            else:
                whole += part
    if whole:
        yield whole


def _add_rest_of_rows(across: set[Line], lines: list[Line]) -> None:
    """A cell may lie over the gutter. Those drawn with it, on its baseline, are in its row."""
    pairs = [
        (before, line)
        for before, line in pairwise(sorted(lines, key=_DRAWN))
        if abs(before.y - line.y) < 1 and before.x1 < line.x0
    ]
    for cell, neighbour in [*pairs, *(pair[::-1] for pair in reversed(pairs))]:
        if cell in across:
            across.add(neighbour)


def _opening_of_next(band: list[Line], gutter: float) -> list[Line]:
    """A title or a table's header beneath both columns, which belongs to what follows them."""
    last = band[-1]
    row = [line for line in band[-_ROW_LINES:] if last.y - line.y < 1]
    if 1 < len(row) < len(band) and all(line.x0 < gutter for line in row):
        return row if _is_far_below(last, band[-len(row) - 1].y) else []
    return [last] if _ends_in_title(band) else []


def _ends_in_title(band: list[Line]) -> bool:
    """A heading beneath both columns belongs to what stands across the page below it."""
    if len(band) < _MIN_LINES:
        return False
    above, last = band[-2:]
    stands_out = (
        last.style.size > _TITLE_SIZE * above.style.size or last.style.bold > above.style.bold
    )
    return stands_out and last.y - above.y > _TITLE_STEP * last.style.size


def _table_rows(runs: list[list[Line]], gutter: float) -> list[_Row]:
    """Where drawing steps over the gutter and soon comes back: the two halves of a row."""
    rows = []
    for before, run in pairwise(runs):
        if run[0].x0 < gutter:
            continue
        right = _opening(run)
        top, size = min(line.y for line in right), right[0].style.size
        height = max(line.y for line in right) - top
        left = [
            line
            for line in before[-_ROW_LINES:]
            if top - _ROW_SLACK * size <= line.y <= top + height + _CELL_OVERHANG * size
        ]
        # A cell holds no headings, so a side whose sizes differ is a short column.
        is_cell = (
            height < _TALLEST_CELL * size
            and min(line.style.size for line in right) > _CELL_SIZE_RATIO * size
        )
        if before[-1] in left and is_cell:
            if _opens_with_title(left) and _opens_with_title(right):
                continue
            first = min(line.y for line in left)
            if (
                first <= top + height + _ROW_SLACK * size
                and abs(left[0].style.size - size) < _ROW_SIZE_SLACK * size
            ):
                rows.append((left, right))
    return rows


def _opens_with_title(lines: list[Line]) -> bool:
    return lines[0].style.size > _TITLE_SIZE * lines[-1].style.size


def _opening(run: list[Line]) -> list[Line]:
    """The lines until drawing leaps down the page, or up to the head of the next column."""
    for at, (before, line) in enumerate(pairwise(run), 1):
        if _is_far_below(line, before.y) or _is_far_below(run[0], line.y):
            return run[:at]
    return run


def _is_far_below(line: Line, y: float) -> bool:
    return line.y - y > _WIDEST_ROW_GAP * line.style.size


def _stretches(rows: list[_Row]) -> list[list[_Row]]:
    """Rows that follow closely on one another. A page may hold both a table and columns."""
    stretches: list[list[_Row]] = []
    bottom = 0.0
    for left, right in sorted(rows, key=lambda row: row[1][0].y):
        if not stretches or _is_far_below(min(left + right, key=_Y), bottom):
            stretches.append([])
        stretches[-1].append((left, right))
        bottom = max(bottom, *(line.y for line in left + right))
    return stretches


def _are_cells(rows: list[_Row], usual_size: float) -> bool:
    """One step over the gutter is a column's end, unless it is within a single line."""
    # Headings that are drawn apart from their text may stand side by side by chance.
    largest = (_HEADING_SIZE if len(rows) > 1 else _TITLE_SIZE) * usual_size
    rows = [row for row in rows if row[1][0].style.size < largest]
    return len(rows) > 1 or any(
        abs(left[-1].y - right[-1].y) < 2 and len({round(line.y) for line in right}) < 3
        for left, right in rows
    )


def _are_lists(rows: list[_Row]) -> bool:
    """Whether the halves are one-line items of two lists, which are read one after the other."""
    return len(rows) > 1 and all(len(side) == 1 and side[0].marker for row in rows for side in row)


def _are_prose(rows: list[_Row]) -> bool:
    """Whether the halves are single lines of two columns of like width."""
    long = [
        (left[-1], right[0])
        for left, right in rows
        if min(len(left[-1].text), len(right[0].text)) >= _PROSE_LENGTH
        and abs(left[-1].y - right[0].y) < right[0].style.size
    ]
    if len(long) < 2 or 3 * len(long) < len(rows):
        return False
    left_width, right_width = (
        max(line.x1 - line.x0 for line in side) for side in zip(*long, strict=True)
    )
    runs_on = sum(line.text[0].islower() for pair in long for line in pair)
    return _MIN_WIDTH_RATIO < left_width / (
        right_width or 1
    ) < _MAX_WIDTH_RATIO and 2 * runs_on >= len(long)


def _stacked(band: list[Line], gutter: float) -> Iterator[list[Line]]:
    """Two columns may end, and two more begin beneath them. Only the drawing order shows it."""
    earliest_below = [0] * len(band)
    earliest = 1 << 30
    for at in reversed(range(len(band))):
        earliest_below[at] = earliest = min(earliest, band[at].drawn)
    sides: set[bool] = set()
    start, latest = 0, -1
    for at, line in enumerate(band):
        gap = line.y - band[at - 1].y
        if (
            len(sides) == 2
            and not (at - start == 2 and _opens_with_title([band[at - 1], line]))
            and latest < earliest_below[at]
            and line.x0 < gutter
            and gap > _BAND_GAP * line.style.size
        ):
            yield band[start:at]
            start, sides = at, set()
        latest = max(latest, line.drawn)
        sides.add(line.x0 < gutter)
    yield band[start:]


def _are_columns(left: list[Line], right: list[Line]) -> bool:
    if not left or not right or len(left) + len(right) < 3:
        return False
    if left[0].y > right[-1].y and left[0].drawn > right[-1].drawn:
        return False  # something centred, and what follows it
    # A table that is drawn column by column has short cells that pair off exactly.
    heights = {round(line.y) for line in left}
    rows = {round(line.y) for line in right}
    if len(rows) < min(3, len(right)) and all(len(line.text) < _PROSE_LENGTH for line in right):
        return False  # the last cells of a row or two
    if len(heights) < 3 and all(len(line.text) < _PROSE_LENGTH for line in left):
        last = max(line.drawn for line in left)
        if any(line.drawn == last + 1 and round(line.y) in heights for line in right):
            return False  # the first cells of a row
    paired = len(left) == len(right) and all(round(line.y) in heights for line in right)
    short = min(max(len(line.text) for line in side) for side in (left, right)) < _PROSE_LENGTH
    return not (paired and short and not any(line.marker for line in right))
