"""Tables, found where a column's lines stand side by side."""

from collections.abc import Iterator
from itertools import pairwise

from ingest.readers.pdf.lines import make_line
from ingest.readers.pdf.model import Line, Unit
from ingest.readers.pdf.table_cells import (
    WRAPPED_STEP,
    cells_of,
    column_ranges,
    edges_between,
    is_misaligned,
    parted,
    with_marker,
)

Row = list[Line]

# In ems. Lines whose baselines are this close are in one row.
_BASELINE_SLACK = 0.35
# In ems. A longer step down ends the table.
_MAX_ROW_STEP = 3.2
# So does text this much larger than its cells.
_HEADING_SIZE = 1.15
# In ems. Rows whose cells stand exactly beneath one another may be further apart.
_MAX_ALIGNED_STEP = 6
# In ems. A gap wider than any space may part two cells.
_TIGHT_GAP = 0.5
# In ems: how far below the last line a cell may go on. The first cell's might be prose.
_LATER_CELL_STEP = 2.4
_FIRST_CELL_STEP = 1.35
# In points. Justification makes a line's gaps equal to within rounding.
_EVEN_GAPS = 0.7


def tables_and_lines(column: list[Line]) -> Iterator[Unit | Line]:
    rows = _rows(column)
    at = 0
    while at < len(rows):
        is_top = _is_top_of_header(rows[at], rows[at + 1 : at + 3])
        is_top = is_top or _is_tight_header(rows[at], rows[at + 1 : at + 3])
        start = at + (is_top and not (at and _wraps(rows[at - 1][0], rows[at][0])))
        end = _table_end(rows, start) if len(rows[start]) > 1 else start
        table = _table(rows[at:end]) if end - start > 1 else None
        yield table or _as_line(rows[at])
        at = end if table else at + 1


def mark_loose_headers(units: list[Unit]) -> None:
    """Cells just above a table, which could not be fitted to it, are a header of several tiers."""
    loose: Line | None = None
    for unit in units:
        first, last = unit.lines[0], unit.lines[-1]
        if unit.cells and loose and loose.page == first.page:
            unit.is_misaligned |= 0 < first.y - loose.y < _LATER_CELL_STEP * first.style.size
        if not unit.is_text:
            loose = None
        elif last.parts:
            loose = last


def _wraps(above: Line, line: Line) -> bool:
    return above.style == line.style and line.y - above.y < WRAPPED_STEP * line.style.size


def _is_top_of_header(row: Row, below: list[Row]) -> bool:
    """Whether a lone line is the start of one header cell, which wraps where the others do not."""
    if len(row) > 1 or len(below) < 2 or len(below[0]) < 2:
        return False
    line, header = row[0], below[0]
    over = [cell for cell in header if cell.x0 < line.x1 and line.x0 < cell.x1]
    return (
        len(over) == 1
        and _wraps(line, over[0])
        and line.style != below[1][-1].style
        and not (line.text[0].islower() and line.text[-1] == ".")
    )


def _is_tight_header(row: Row, below: list[Row]) -> bool:
    """Whether a lone bold line has a cell over each column, with only narrow gaps between."""
    if len(row) > 1 or len(below) < 2 or not 1 < len(below[0]) == len(below[1]):
        return False
    line, cells = row[0], below[0]
    return (
        line.style.bold > cells[-1].style.bold
        and cells[0].y - line.y < _LATER_CELL_STEP * line.style.size
        and len(line.spans) == len(cells)
        and all(s.x0 < c.x1 and c.x0 < s.x1 for s, c in zip(line.spans, cells, strict=True))
        and all(b.x0 - a.x1 > _TIGHT_GAP * b.style.size for a, b in pairwise(line.spans))
    )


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
        line.spans[0].text = with_marker(line, line.spans[0].text)
    spans = [span for line in row for span in line.spans]
    whole = make_line(spans, row[0].drawn, row[0].page, row[0])
    whole.parts = () if whole.marker else tuple(row)
    return whole


def _table_end(rows: list[Row], start: int) -> int:
    """A table goes on through rows of several cells, and through lines that fit within one cell."""
    widest, end = rows[start], start + 1
    while end < len(rows):
        row, above = rows[end], rows[end - 1]
        size = above[0].style.size
        step = row[0].y - above[0].y
        longest = _MAX_ALIGNED_STEP if _is_beneath(row, above) else _MAX_ROW_STEP
        if (
            step > longest * size
            or row[0].style.size > _HEADING_SIZE * max(size, widest[0].style.size)
            or _is_tight_header(row, rows[end + 1 : end + 3])
            or _is_another_header(rows[start], above, row, rows[end + 1 : end + 2])
        ):
            break
        if len(row) > 1:
            widest = row if len(row) >= len(widest) else widest
        elif not (
            _is_in_a_cell(row[0], step, widest, rows[end + 1 : end + 2])
            or _is_tight_row(row[0], widest)
        ):
            break
        end += 1
    return end


def _is_beneath(row: Row, above: Row) -> bool:
    """Whether three cells or more share their style, and their left edge or centre, with those."""
    return len(row) == len(above) > 2 and all(
        a.style == b.style and min(abs(a.x0 - b.x0), abs(a.x0 + a.x1 - b.x0 - b.x1) / 2) < 1
        for a, b in zip(above, row, strict=True)
    )


def _is_another_header(header: Row, above: Row, row: Row, below: list[Row]) -> bool:
    """One table may stand directly on the next, which opens with words in the header's style."""
    style = header[-1].style
    return (
        len(row) > 1
        and all(line.style == style and line.text[0].isalpha() for line in row)
        and bool(below)
        and all(len(each) > 1 for each in (above, below[0]))
        and all(line.style != style for line in above[1:] + below[0][1:])
        and all(line.style == style for line in header)
        and style.bold
    )


def _is_tight_row(line: Line, cells: Row) -> bool:
    """Whether a line is a whole row, with gaps wider than spaces between its cells."""
    starts = [b.x0 for a, b in pairwise(line.spans) if b.x0 - a.x1 > _TIGHT_GAP * b.style.size]
    if len(starts) != len(cells) - 1:
        return False
    return len(cells) > 2 or abs(starts[0] - cells[1].x0) < 1


def _is_in_a_cell(line: Line, step: float, cells: Row, below: list[Row]) -> bool:
    size, first_cell_end = line.style.size, cells[1].x0
    if line.x0 > max(first_cell_end - 2 * size, cells[0].x0 + 1) and line.x1 > first_cell_end:
        return step < _LATER_CELL_STEP * size
    if line.x1 >= first_cell_end:
        return False
    goes_on = bool(below) and (len(below[0]) > 1 or below[0][0].x0 > first_cell_end - size)
    return step < _FIRST_CELL_STEP * size or (goes_on and step < 2 * size)


def _table(rows: list[Row]) -> Unit | None:
    full = [row for row in rows if len(row) > 1]
    ranges = column_ranges(full)
    if len(ranges) < 2 or _is_justified(rows) or _are_sentences(full):
        return None
    edges = edges_between(ranges)
    lines = [part for row in rows for line in row for part in parted(line, ranges)]
    if len(full) < 2 and len({round(line.y) for line in lines if line.x0 > edges[0]}) < 2:
        return None
    cells = cells_of(lines, ranges)
    in_order = [line for row in cells for cell in row for line in cell]
    return Unit(in_order, cells, is_misaligned=is_misaligned(cells, ranges))


def _are_sentences(rows: list[Row]) -> bool:
    """Justified text with wide gaps after its full stops, which do not line up as columns do."""
    starts = sorted(line.x0 for row in rows for line in row[1:])
    return (
        all(line.text[-1] in ".:!?" for row in rows for line in row[:-1])
        and any(row[0].text[0].islower() or row[-1].text[-1].isalpha() for row in rows)
        and all(after - before > _EVEN_GAPS for before, after in pairwise(starts))
        and not any(row[-1].text[-1].isdigit() for row in rows)
    )


def _is_justified(rows: list[Row]) -> bool:
    """Loose lines of justified text: single words, whose gaps are even within each line."""
    loose = 0
    for row in rows:
        gaps = [after.x0 - before.x1 for before, after in pairwise(row)]
        words = sum(line.text[0].islower() for line in row[1:])
        loose += len(gaps) > 1 and max(gaps) - min(gaps) < _EVEN_GAPS and words > 0
    return loose == sum(len(row) > 1 for row in rows)
