"""Tables that the end of a column or a page cut in two."""

from ingest.readers.pdf.model import Line, Unit
from ingest.readers.pdf.table_cells import Cell, styles

# In ems. The parts of a table's remainder follow one another as closely as rows do.
_ROW_STEP = 2.4
# In ems. A column is in the same place in both parts, give or take its alignment.
_COLUMN_SLACK = 2.5


def with_tables_joined(units: list[Unit]) -> list[Unit]:
    """This comes before headings are marked, so that a stranded header never becomes one."""
    result: list[Unit] = []
    resumed = False
    for unit, following in zip(units, [*units[1:], None], strict=False):
        last = result[-1] if result else None
        resumed = bool(
            last
            and not unit.is_picture
            and last.sidebar == unit.sidebar
            and (unit.opens_column or (resumed and _is_close_below(last, unit)))
            and (_add_rest(last, unit, following) if last.cells else _add_header(last, unit))
        )
        if not resumed:
            result.append(unit)
    return result


def _is_close_below(table: Unit, unit: Unit) -> bool:
    first = unit.lines[0]
    return 0 < first.y - table.lines[-1].y < _ROW_STEP * first.style.size


def _add_rest(table: Unit, unit: Unit, following: Unit | None) -> bool:
    width = len(table.cells[0])
    body = {
        span.style for row in table.cells[1:] for cell in row for at in cell for span in at.spans
    }
    rows = unit.cells or _lone_row(unit)
    if rows and _texts(rows[0]) == _texts(table.cells[0]):
        table.cells += rows[1:]
    elif not (styles(rows[0]) if rows else {line.style for line in unit.lines}) <= body:
        return False
    elif rows and len(rows[0]) == width and (unit.cells or _is_aligned(table.cells[-1], rows[0])):
        # A row that was itself cut in two goes on with its first cell empty.
        if not rows[0][0] and table.cells[-1][0]:
            for cell, more in zip(table.cells[-1], rows[0], strict=True):
                cell += more
            rows = rows[1:]
        table.cells += rows
    elif not rows and unit.opens_column and (cut := _cut_cell(table, unit, following)):
        cut += unit.lines
    else:
        return False
    table.lines += unit.lines
    table.is_misaligned |= unit.is_misaligned
    return True


def _lone_row(unit: Unit) -> list[list[Cell]]:
    """A single row is no table, so it was read as a paragraph."""
    first, *wrapped = unit.lines
    if not first.parts:
        return []
    row = [[part] for part in first.parts]
    for line in (part for each in wrapped for part in each.parts or [each]):
        _nearest(row, line).append(line)
    return [row]


def _nearest(row: list[Cell], line: Line) -> Cell:
    return min(filter(None, row), key=lambda cell: abs(cell[0].x0 - line.x0))


def _is_aligned(above: list[Cell], row: list[Cell]) -> bool:
    shifts = [b[0].x0 - a[0].x0 for a, b in zip(above, row, strict=True) if a and b]
    size = row[-1][0].style.size if row[-1] else 0
    return bool(shifts) and max(shifts) - min(shifts) < _COLUMN_SLACK * size


def _cut_cell(table: Unit, unit: Unit, following: Unit | None) -> Cell | None:
    """The cell of the last row that a paragraph is the rest of."""
    row, first = table.cells[-1], unit.lines[0]
    below = following.cells or _lone_row(following) if following else []
    if following and below and len(below[0]) == len(row) and _is_close_below(unit, following):
        cell = _nearest(below[0], first)
        at = below[0].index(cell)
        # A paragraph that runs over several columns is no cell.
        right = min((each[0].x0 for each in below[0][at + 1 :] if each), default=float("inf"))
        if (at or first.text[0].islower()) and first.x1 < right:
            return row[at]
    return row[-1] if first.text[0].islower() and len(table.cells) > 2 else None


def _add_header(header: Unit, table: Unit) -> bool:
    """Turn a header that stands alone at a column's foot into the table that follows it."""
    if not (table.cells and header.lines[0].parts):
        return False
    first, *subheadings = header.lines
    row = [[part] for part in first.parts]
    if len(row) != len(table.cells[0]) or not _is_aligned(table.cells[0], row):
        return False
    if not styles(table.cells[0]) <= {line.style for line in table.lines[len(row) :]}:
        return False  # It has a header of its own.
    header.cells = [row, *([[line], *([] for _ in row[1:])] for line in subheadings), *table.cells]
    header.lines += table.lines
    header.is_misaligned = table.is_misaligned
    return True


def _texts(row: list[Cell]) -> list[str]:
    return " ".join(line.text for cell in row for line in cell).split()
