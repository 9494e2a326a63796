"""Tells a table of data from one that only lays out a page, and squares it up."""

from collections.abc import Callable

from glossary.model.body import Table
from glossary.model.rich_text import Rich
from ingest.blocks import Block
from ingest.readers.html.dom import HEADINGS, Element

_MAX_SPAN = 50  # wider than a real table, and small enough that spans cannot fill memory
_SPAN_DIGITS = 6  # a longer number is over the limit anyway, and slow to convert
# A longer cell is not repeated down the rows that it spans.
_LABEL_LENGTH = 80
# A table of so few rows, with so many paragraphs in one cell, is page layout.
_MOST_LAYOUT_ROWS = 3
_FEWEST_LAYOUT_PARAGRAPHS = 4
_EMPTY = Rich("")


def is_layout(table: Element) -> bool:
    rows = [cells for row, _ in _rows(table) if (cells := _cells(row))]
    cells = [cell for row in rows for cell in row]
    if table.get("role") in ("presentation", "none") or len(cells) < 2:
        return True
    if any(cell.tag == "th" for cell in cells) or any(e.tag == "thead" for e in table.elements):
        return False
    for cell in cells:
        inside = [each.tag for each in cell.descendants()]
        if "table" in inside or not HEADINGS.isdisjoint(inside):
            return True
        paragraphs = inside.count("p") + inside.count("br") // 2
        if len(rows) <= _MOST_LAYOUT_ROWS and paragraphs >= _FEWEST_LAYOUT_PARAGRAPHS:
            return True
    return False


def table_blocks(table: Element, read: Callable[[Element], Rich]) -> tuple[Rich, list[Block]]:
    """The title that spans the table's top, if it has one, and the table, if it has text."""
    source = [(row, head) for row, head in _rows(table) if _cells(row)]
    grid = _grid([row for row, _ in source], read)
    rows = [(cells, *rest) for cells, rest in zip(grid, source, strict=True) if _filled(cells)]
    title = _EMPTY
    if len(rows) > 1 and len(_cells(rows[0][1])) == 1 and len(_cells(rows[1][1])) > 1:
        title = rows.pop(0)[0][0]
    if not rows:
        return title, []
    first, element, in_head = rows[0]
    header = in_head or all(cell.tag == "th" or not cell.text for cell in _cells(element))
    header = header or (len(rows) > 1 and all(map(_is_bold, _filled(first))))
    width = min(max(len(cells) for cells, _, _ in rows), _MAX_SPAN)
    square = tuple((*cells, *[_EMPTY] * (width - len(cells))) for cells, _, _ in rows)
    lines = tuple(row.line for _, row, _ in rows)
    return title, [Block(Table(square, header), table.line, row_lines=lines)]


def _rows(table: Element) -> list[tuple[Element, bool]]:
    groups = sorted(table.elements, key=lambda group: group.tag == "tfoot")
    return [(row, g.tag == "thead") for g in groups for row in g.elements if row.tag == "tr"]


def _cells(row: Element) -> list[Element]:
    return [cell for cell in row.elements if cell.tag in ("td", "th")]


def _filled(cells: list[Rich]) -> list[Rich]:
    return [cell for cell in cells if cell.text]


def _is_bold(cell: Rich) -> bool:
    return any(mark[:3] == (0, len(cell.text), "bold") for mark in cell.marks)


def _grid(rows: list[Element], read: Callable[[Element], Rich]) -> list[list[Rich]]:
    grid = []
    hanging: dict[int, tuple[int, Rich]] = {}  # by column: the last row it reaches, and its text
    for number, row in enumerate(rows):
        cells: list[Rich] = []
        for cell in (*_cells(row), None):
            while (above := hanging.get(len(cells))) and above[0] >= number:
                cells.append(above[1])
            if cell is None:
                break
            spread = [read(cell), *[_EMPTY] * (min(_span(cell, "colspan"), _MAX_SPAN) - 1)]
            last = number + _span(cell, "rowspan") - 1
            for column, rich in enumerate(spread, len(cells)):
                if last > number and column < _MAX_SPAN:
                    repeat = cell.tag == "td" and len(rich.text) <= _LABEL_LENGTH
                    hanging[column] = last, rich if repeat else _EMPTY
            cells += spread
        grid.append(cells)
    return grid


def _span(cell: Element, name: str) -> int:
    value = cell.get(name).strip()[:_SPAN_DIGITS]
    return max(int(value), 1) if value.isdecimal() else 1
