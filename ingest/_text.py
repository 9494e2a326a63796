"""Plain text to blocks."""

from collections.abc import Iterator
from itertools import groupby

from glossary._body import Paragraph, Table
from glossary._rich import Rich
from ingest._blocks import Block, Heading
from ingest._lines import LIST_MARKER, Line, logical_lines
from ingest._shapes import is_fragment
from ingest._text_headings import heading_levels
from ingest._text_terms import with_terms_marked


def text_blocks(text: str) -> list[Block]:
    lines = logical_lines(text)
    levels = heading_levels(lines)

    def kind(index: int) -> str:
        line = lines[index]
        if index in levels:
            return "heading"
        return "row" if line.is_row else "item" if line.is_item else "paragraph"

    blocks: list[Block] = []
    for name, indexes in groupby(range(len(lines)), kind):
        if name == "heading":
            blocks += (_heading(lines[index], levels[index]) for index in indexes)
        else:
            run = [lines[index] for index in indexes]
            blocks += {"row": _tables, "item": _items, "paragraph": _paragraphs}[name](run)
    return with_terms_marked(blocks)


def _rich(text: str) -> Rich:
    return Rich(" ".join(text.split()))


def _heading(line: Line, level: int) -> Block:
    return Block(Heading(_rich(line.text).text, level), line.number)


def _paragraphs(lines: list[Line]) -> Iterator[Block]:
    return (Block(Paragraph(_rich(line.text)), line.number) for line in lines)


def _items(lines: list[Line]) -> Iterator[Block]:
    indents: list[int] = []
    for line in lines:
        indent = len(line.indent.expandtabs(4))
        while indents and indents[-1] >= indent:
            indents.pop()
        indents.append(indent)
        found = LIST_MARKER.match(line.text)
        assert found
        marker = f"{found['number']}." if found["number"] else "-"
        item = Paragraph(_rich(line.text[found.end() :]), depth=len(indents), marker=marker)
        yield Block(item, line.number)


def _tables(lines: list[Line]) -> Iterator[Block]:
    """A blank line ends a table only if what follows could start another."""
    groups: list[list[Line]] = []
    for line in lines:
        starts_table = not groups or (
            line.spaced
            and not groups[-1][-1].spaced
            and (_is_header(line) or line.text.count("\t") != groups[-1][-1].text.count("\t"))
        )
        if starts_table:
            groups.append([])
        groups[-1].append(line)
    for group in groups:
        yield from _paragraphs(group) if len(group) == 1 else [_table(group)]


def _table(lines: list[Line]) -> Block:
    width = max(line.text.count("\t") for line in lines) + 1
    rows = tuple(_cells(line, width) for line in lines)
    numbers = tuple(line.number for line in lines)
    return Block(Table(rows, header=_is_header(lines[0])), numbers[0], row_lines=numbers)


def _cells(line: Line, width: int) -> tuple[Rich, ...]:
    cells = line.text.split("\t")
    # Leading tabs are empty cells only as far as the row has room for them.
    cells = [""] * min(line.indent.count("\t"), width - len(cells)) + cells
    return tuple(map(_rich, cells + [""] * (width - len(cells))))


def _is_header(line: Line) -> bool:
    first, *others = cells = [cell.strip() for cell in line.text.split("\t")]
    has_figures = first.isdigit() or all(cell[:1] in "+-−0123456789" for cell in others)
    return all(map(is_fragment, cells)) and not has_figures
