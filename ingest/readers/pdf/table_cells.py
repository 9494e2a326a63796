"""The lines of a table, sorted into its columns and rows."""

import re
from bisect import bisect
from collections import Counter
from collections.abc import Iterator
from itertools import groupby, pairwise

from ingest.readers.pdf.lines import make_line
from ingest.readers.pdf.model import Line, Style

Cell = list[Line]
Range = tuple[float, float]

# In ems. At a column's edge, a gap little wider than a space parts two cells.
_GAP_AT_EDGE = 0.4
# In points. A line that spans columns belongs to the one that it starts in.
_CELL_OPENING = 15
# In ems. Rows are padded, so they stand further apart than a cell's wrapped lines.
_NEW_ROW_STEP = 1.6
WRAPPED_STEP = 1.4
# A number, a range or a die. It fills a cell, and never wraps on to another.
_FIGURE = re.compile(r"[-+−–d]?\d[-+−–\d.,%d]*")


def styles(row: list[Cell]) -> set[Style]:
    return {line.style for cell in row for line in cell}


def column_ranges(rows: list[list[Line]]) -> list[Range]:
    """From the fullest rows. One that would run two columns together is passed over."""
    counts = Counter(map(len, rows))
    # A single row with more lines than the first may only have a loosely justified cell.
    most = max(n for n, uses in counts.items() if uses > 1 or n == len(rows[0]) or len(rows) < 4)
    usual = max(counts, key=lambda n: (counts[n], n))
    ranges = _ranges([row for row in rows if len(row) == usual])
    fuller = [row for row in rows if len(row) > usual]
    # So may a few rows, if they reach into no column that the others leave empty.
    is_few = len(rows[0]) <= usual and counts[usual] >= 2 * len(fuller)
    if fuller and is_few and all(_is_loose(row, ranges) for row in fuller):
        return ranges
    return _ranges([row for row in rows if len(row) == most])


def _is_loose(row: list[Line], ranges: list[Range]) -> bool:
    """Whether all its lines stand in these columns, and those that share one run on as words do."""
    places = [[x0 < line.x1 and line.x0 < x1 for x0, x1 in ranges] for line in row]
    return all(map(any, places)) and all(
        line.text[0].islower() and not _FIGURE.fullmatch(line.text)
        for line, (before, here) in zip(row[1:], pairwise(places), strict=True)
        if before == here
    )


def _ranges(rows: list[list[Line]]) -> list[Range]:
    ranges: list[Range] = []
    for row in rows:
        wider = _merged([*ranges, *((line.x0, line.x1) for line in row)])
        if len(wider) >= len(ranges):
            ranges = wider
    return ranges


def _merged(ranges: list[Range]) -> list[Range]:
    merged: list[Range] = []
    for start, end in sorted(ranges):
        if merged and start < merged[-1][1]:
            merged[-1] = (merged[-1][0], max(merged[-1][1], end))
        else:
            merged.append((start, end))
    return merged


def edges_between(ranges: list[Range]) -> list[float]:
    return [(before[1] + after[0]) / 2 for before, after in pairwise(ranges)]


def with_marker(line: Line, text: str) -> str:
    return f"{line.marker} {text}" if line.marker else text


def parted(line: Line, ranges: list[Range]) -> Iterator[Line]:
    """Cells that nearly touch were taken for one line. Part it where it enters another column."""
    if line.marker:
        line.spans[0].text, line.text = (
            with_marker(line, t) for t in (line.spans[0].text, line.text)
        )
        line.marker = ""
    start = 0
    for at, (before, span) in enumerate(pairwise(line.spans), 1):
        # Text that is set flush left ends with its column. Centred text spreads to both sides.
        if span.x0 - before.x1 > _GAP_AT_EDGE * span.style.size and any(
            bisect(edges, (before.x0 + before.x1) / 2) < bisect(edges, (span.x0 + span.x1) / 2)
            for edges in ([end for _, end in ranges], edges_between(ranges))
        ):
            yield make_line(line.spans[start:at], line.drawn, line.page)
            start = at
    yield make_line(line.spans[start:], line.drawn, line.page) if start else line


def cells_of(lines: list[Line], ranges: list[Range]) -> list[list[Cell]]:
    """In drawing order where that runs down the table. `lines` are in order of place."""
    edges = edges_between(ranges)
    column_of = {
        line: bisect(edges, min(line.x0 + _CELL_OPENING, (line.x0 + line.x1) / 2)) for line in lines
    }
    for _, group in groupby(lines, lambda line: round(line.y)):
        # A row with a line for each column keeps them apart, even if it is set a little askew.
        row = list(group)
        is_near = all(0 <= at - column_of[line] < 2 for at, line in enumerate(row))
        if len(row) == len(ranges) and is_near:
            column_of.update((line, at) for at, line in enumerate(row))
    rows = _rows(sorted(lines, key=lambda line: (line.drawn, line.x0)), column_of, len(ranges))
    tops = [next(cell for cell in row if cell)[0].y for row in rows]
    if len(rows) < 2 or any(above > below + 3 for above, below in pairwise(tops)):
        rows = _rows(lines, column_of, len(ranges))
    return _with_one_header(rows, ranges)


def _rows(lines: list[Line], column_of: dict[Line, int], width: int) -> list[list[Cell]]:
    """A row ends where the lines go back to an earlier column."""
    rows: list[list[Cell]] = []
    last = width
    for line in lines:
        column = column_of[line]
        above = rows[-1][column][-1] if column == last else None
        # A line in a style of its own, alone in its row, heads the rows below.
        under_subhead = above and column == 0 and above.style != line.style and len(rows) > 1
        if column < last or under_subhead or (above and not _may_wrap(above, line, _NEW_ROW_STEP)):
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


def _may_wrap(above: Line, line: Line, longest_step: float) -> bool:
    step = (line.y - above.y) / line.style.size
    figures = _FIGURE.fullmatch(above.text) and _FIGURE.fullmatch(line.text)
    return step < longest_step and not (figures and step > 0.5)


def _continues(above: list[Cell], row: list[Cell]) -> bool:
    """Whether a row is only the wrapped ends of the cells above it."""
    pairs = [(before, cell) for before, cell in zip(above, row, strict=True) if cell]
    if not all(before and _may_wrap(before[-1], cell[0], WRAPPED_STEP) for before, cell in pairs):
        return False
    hyphenated = any(
        before[-1].text[-2:-1].isalpha() and before[-1].text[-1] == "-" for before, _ in pairs
    )
    return hyphenated or not row[0] or (len(pairs) < len(row) and row[0][0].text[0].islower())


def _with_one_header(rows: list[list[Cell]], ranges: list[Range]) -> list[list[Cell]]:
    """A header on two lines has gaps in the upper one, and a style that the rows below lack."""
    if len(rows) < 3:
        return rows
    upper, lower, *body = rows
    if all(upper) or not all(lower[1:]) or not styles(upper) <= styles(lower):
        return rows
    if styles(lower) <= styles(body[-1]):
        return rows
    header = [list(cell) for cell in lower]
    for at, cell in enumerate(upper):
        if cell:
            header[_first_spanned(upper, at, ranges)][:0] = cell
    return [header, *body]


def _first_spanned(row: list[Cell], at: int, ranges: list[Range]) -> int:
    """A label that is centred over several columns goes to the first of them."""
    label = row[at][0]
    if at + 1 == len(row) or label.x1 < ranges[at + 1][0]:
        return at
    first = max((n + 1 for n in range(at) if row[n]), default=0)
    last = next((n for n in range(at + 1, len(row)) if row[n]), len(row)) - 1
    start = label.x0 + label.x1 - ranges[last][1]
    return min(range(first, at + 1), key=lambda n: abs(ranges[n][0] - start))


def is_misaligned(rows: list[list[Cell]], ranges: list[Range]) -> bool:
    return _has_overrun(rows, ranges) or _has_stray_column(rows) or _has_merged_figures(rows)


def _has_stray_column(rows: list[list[Cell]]) -> bool:
    """Whether a header, in a style of its own, has a gap over values. Its corner may be empty."""
    header, *body = rows
    is_header = bool(body) and styles(header).isdisjoint(styles(body[-1][1:]))
    return is_header and any(
        header[at - 1] and not header[at] and any(row[at] for row in body)
        for at in range(1, len(header))
    )


def _has_merged_figures(rows: list[list[Cell]]) -> bool:
    """Whether two figures that stand well apart were put in one cell."""
    return any(
        abs(a.y - b.y) < 1 and _FIGURE.fullmatch(a.text) and _FIGURE.fullmatch(b.text)
        for row in rows
        for cell in row
        for a, b in pairwise(cell)
    )


def is_fragment(rows: list[list[Cell]]) -> bool:
    """Whether a table has lost its header or some cells, as OCR often does."""
    return not all(map(all, rows[1:])) or any(
        _FIGURE.fullmatch(line.text) for cell in rows[0] for line in cell
    )


def _has_overrun(rows: list[list[Cell]], ranges: list[Range]) -> bool:
    """Whether, in a row of several cells, one runs over the middle of its empty neighbour."""
    return any(
        not row[at + 1] and line.x1 > sum(ranges[at + 1]) / 2
        for row in rows[1:]
        if sum(map(bool, row)) > 1
        for at, cell in enumerate(row[:-1])
        for line in cell
    )
