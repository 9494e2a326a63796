"""Tables, found where a column's lines stand side by side."""

from bisect import bisect
from collections.abc import Iterator
from itertools import pairwise

from ingest.readers.pdf.lines import make_line
from ingest.readers.pdf.model import Line, Unit

Row = list[Line]
_Range = tuple[float, float]

# In ems. Lines whose baselines are this close are in one row.
_BASELINE_SLACK = 0.35
# In ems. A longer step down ends the table.
_MAX_ROW_STEP = 3.2
# So does text this much larger than its cells.
_HEADING_SIZE = 1.15
# In ems. A gap wider than any space may part two cells. At a column's edge, less will do.
_TIGHT_GAP = 0.5
_GAP_AT_EDGE = 0.4
# In ems: how far below the last line a cell may go on. The first cell's might be prose.
_LATER_CELL_STEP = 2.4
_FIRST_CELL_STEP = 1.35
# In points. A line that spans columns belongs to the one that it starts in.
_CELL_OPENING = 15
# In points. Justification makes a line's gaps equal to within rounding.
_EVEN_GAPS = 0.7
# In ems. Rows are padded, so they stand further apart than a cell's wrapped lines.
_NEW_ROW_STEP = 1.6
_WRAPPED_STEP = 1.4


def tables_and_lines(column: list[Line]) -> Iterator[Unit | Line]:
    rows = _rows(column)
    at = 0
    while at < len(rows):
        end = _table_end(rows, at) if len(rows[at]) > 1 else at
        table = _table(rows[at:end]) if end - at > 1 else None
        yield table or _as_line(rows[at])
        at = end if table else at + 1


def _rows(column: list[Line]) -> list[Row]:
    rows: list[Row] = []
    for line in column:
        if rows and line.y - rows[-1][0].y < _BASELINE_SLACK * line.style.size:
            rows[-1].append(line)
        else:
            rows.append([line])
    return [sorted(row, key=lambda line: line.x0) if len(row) > 1 else row for row in rows]


def _as_line(row: Row) -> Line:
    """A justified line can have gaps as wide as a table's."""
    if len(row) == 1:
        return row[0]
    for line in row[1:]:
        line.spans[0].spaced = True
        line.spans[0].text = _with_marker(line, line.spans[0].text)
    return make_line(
        [span for line in row for span in line.spans], row[0].drawn, row[0].page, row[0]
    )


def _with_marker(line: Line, text: str) -> str:
    return f"{line.marker} {text}" if line.marker else text


def _table_end(rows: list[Row], start: int) -> int:
    """A table goes on through rows of several cells, and through lines that fit within one cell."""
    widest, end = rows[start], start + 1
    first_cell_end = rows[start][1].x0
    while end < len(rows):
        row, above = rows[end], rows[end - 1]
        size = above[0].style.size
        step = row[0].y - above[0].y
        if step > _MAX_ROW_STEP * size or row[0].style.size > _HEADING_SIZE * max(
            size, widest[0].style.size
        ):
            break
        if len(row) > 1:
            widest = row if len(row) >= len(widest) else widest
            first_cell_end = widest[1].x0
        elif not (
            _is_in_a_cell(row[0], step, first_cell_end, rows[end + 1 : end + 2])
            or _is_tight_row(row[0], widest)
        ):
            break
        end += 1
    return end


def _is_tight_row(line: Line, cells: Row) -> bool:
    """Whether a line is a whole row, with gaps wider than spaces between its cells."""
    starts = [b.x0 for a, b in pairwise(line.spans) if b.x0 - a.x1 > _TIGHT_GAP * b.style.size]
    if len(starts) != len(cells) - 1:
        return False
    return len(cells) > 2 or abs(starts[0] - cells[1].x0) < 1


def _is_in_a_cell(line: Line, step: float, first_cell_end: float, below: list[Row]) -> bool:
    size = line.style.size
    if line.x0 > first_cell_end - 2 * size and line.x1 > first_cell_end:
        return step < _LATER_CELL_STEP * size
    if line.x1 >= first_cell_end:
        return False
    goes_on = bool(below) and (len(below[0]) > 1 or below[0][0].x0 > first_cell_end - size)
    return step < _FIRST_CELL_STEP * size or (goes_on and step < 2 * size)


def _table(rows: list[Row]) -> Unit | None:
    full = [row for row in rows if len(row) > 1]
    most = max(map(len, full))
    ranges = _column_ranges([line for row in full if len(row) == most for line in row])
    if len(ranges) < 2 or _is_justified(rows):
        return None
    edges = [(before[1] + after[0]) / 2 for before, after in pairwise(ranges)]
    lines = [part for row in rows for line in row for part in _parted(line, ranges)]
    if len(full) < 2 and len({round(line.y) for line in lines if line.x0 > edges[0]}) < 2:
        return None
    column_of = {
        line: bisect(edges, min(line.x0 + _CELL_OPENING, (line.x0 + line.x1) / 2)) for line in lines
    }
    drawn = sorted(lines, key=lambda line: (line.drawn, line.x0))
    cells = _cells(drawn, column_of, len(ranges))
    if len(cells) < 2 or any(a[0].y > b[0].y + 3 for a, b in zip(*_firsts(cells), strict=False)):
        cells = _cells(lines, column_of, len(ranges))
    return Unit([line for row in cells for cell in row for line in cell], cells)


def _firsts(cells: list[list[Row]]) -> tuple[list[Row], list[Row]]:
    firsts = [next(cell for cell in row if cell) for row in cells]
    return firsts, firsts[1:]


def _is_justified(rows: list[Row]) -> bool:
    """Loose lines of justified text: single words, whose gaps are even within each line."""
    loose = 0
    for row in rows:
        gaps = [after.x0 - before.x1 for before, after in pairwise(row)]
        words = sum(line.text[0].islower() for line in row[1:])
        loose += len(gaps) > 1 and max(gaps) - min(gaps) < _EVEN_GAPS and words > 0
    return loose == sum(len(row) > 1 for row in rows)


def _column_ranges(lines: list[Line]) -> list[_Range]:
    ranges: list[_Range] = []
    for line in sorted(lines, key=lambda line: line.x0):
        if ranges and line.x0 < ranges[-1][1]:
            ranges[-1] = (ranges[-1][0], max(ranges[-1][1], line.x1))
        else:
            ranges.append((line.x0, line.x1))
    return ranges


def _parted(line: Line, ranges: list[_Range]) -> Iterator[Line]:
    """Cells that nearly touch were taken for one line. Part it where it enters another column."""
    if line.marker:
        line.spans[0].text, line.text = (
            _with_marker(line, t) for t in (line.spans[0].text, line.text)
        )
        line.marker = ""
    ends = [end for _, end in ranges]
    middles = [(before[1] + after[0]) / 2 for before, after in pairwise(ranges)]
    start = 0
    for at in range(1, len(line.spans)):
        before, span = line.spans[at - 1], line.spans[at]
        # Text that is set flush left ends with its column. Centred text spreads to both sides.
        apart = any(
            bisect(edges, (before.x0 + before.x1) / 2) < bisect(edges, (span.x0 + span.x1) / 2)
            for edges in (ends, middles)
        )
        if apart and span.x0 - before.x1 > _GAP_AT_EDGE * span.style.size:
            yield make_line(line.spans[start:at], line.drawn, line.page)
            start = at
    yield make_line(line.spans[start:], line.drawn, line.page) if start else line


def _cells(lines: list[Line], column_of: dict[Line, int], width: int) -> list[list[Row]]:
    """A row ends where the lines go back to an earlier column."""
    rows: list[list[Row]] = []
    last = width
    for line in lines:
        column = column_of[line]
        step = line.y - rows[-1][column][-1].y if column == last else 0
        # A line in a style of its own, alone in its row, heads the rows below.
        under_subhead = column == last == 0 and rows[-1][0][-1].style != line.style
        if (
            column < last
            or step > _NEW_ROW_STEP * line.style.size
            or (under_subhead and len(rows) > 1)
        ):
            rows.append([[] for _ in range(width)])
        rows[-1][column].append(line)
        last = column
    joined = rows[:1]
    for row in rows[1:]:
        if _continues(joined[-1], row):
            for cell, more in zip(joined[-1], row, strict=True):
                cell += more
        else:
            joined.append(row)
    return joined


def _continues(above: list[Row], row: list[Row]) -> bool:
    """Whether a row is only the wrapped ends of the cells above it."""
    pairs = [(before, cell) for before, cell in zip(above, row, strict=True) if cell]
    if not all(
        before and cell[0].y - before[-1].y < _WRAPPED_STEP * cell[0].style.size
        for before, cell in pairs
    ):
        return False
    hyphenated = any(
        before[-1].text[-2:-1].isalpha() and before[-1].text[-1] == "-" for before, _ in pairs
    )
    return hyphenated or not row[0] or (len(pairs) < len(row) and row[0][0].text[0].islower())
