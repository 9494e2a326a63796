"""Table cells that are centred in their row's height. Later stages know a row by its first line."""

from itertools import pairwise

from ingest.readers.pdf.model import Line

_TALLEST_CELL = 8  # in lines

_Cell = list[Line]

# In ems, from one line of a cell to the next.
_MIN_LINE_STEP = 0.5
_MAX_LINE_STEP = 1.75
# In ems, and doubled, since the sums of tops and bottoms are compared.
_CENTRE_SLACK = 0.4
# The cells of one row are of about one size.
_SIZE_SLACK = 0.2
# Lines that open with one this much larger are a heading and its text, and no cell.
_TITLE_SIZE = 1.1


def align_centred_cells(lines: list[Line]) -> None:
    """Move each such cell up to the top of its row. `lines` are in drawing order."""
    rows: list[list[_Cell]] = []
    for cell in _cells(lines):
        if rows and _is_centred_beside(rows[-1][-1], cell):
            rows[-1].append(cell)
        else:
            rows.append([cell])
    for row in (row for row in rows if len(set(map(len, row))) > 1):
        top = min(cell[0].y for cell in row)
        for cell in row:
            rise = cell[0].y - top
            for line in cell:
                line.y -= rise
                for span in line.spans:
                    span.y, span.raised = span.y - rise, rise


def _cells(lines: list[Line]) -> list[_Cell]:
    """Lines that are drawn one after another, each close beneath the last."""
    cells = [lines[:1]] if lines else []
    for above, line in pairwise(lines):
        size = line.style.size
        is_beneath = _MIN_LINE_STEP * size < line.y - above.y < _MAX_LINE_STEP * size
        is_aligned = abs(line.x0 - above.x0) < 1 or abs(_middle(line) - _middle(above)) < 2
        if is_beneath and is_aligned:
            cells[-1].append(line)
        else:
            cells.append([line])
    return cells


def _middle(line: Line) -> float:
    return (line.x0 + line.x1) / 2


def _is_centred_beside(left: _Cell, right: _Cell) -> bool:
    size = right[0].style.size
    return (
        abs(left[0].y + left[-1].y - right[0].y - right[-1].y) < _CENTRE_SLACK * size
        and max(len(left), len(right)) <= _TALLEST_CELL
        and abs(left[0].style.size - size) < _SIZE_SLACK * size
        and all(cell[0].style.size < _TITLE_SIZE * cell[-1].style.size for cell in (left, right))
        and max(line.x1 for line in left) < min(line.x0 for line in right)
    )
