"""Plain text to blocks."""

from collections.abc import Container, Iterator
from dataclasses import replace
from itertools import compress, groupby, pairwise

from glossary.model.body import Paragraph, Table
from glossary.model.rich_text import Rich
from glossary.text.list_markers import BULLET, LETTERED, possible_signs
from ingest.blocks import Block, Heading, HeadingReason
from ingest.readers.text.heading_levels import heading_levels
from ingest.readers.text.headings import headings, is_caption
from ingest.readers.text.stat_lines import stat_lines, with_scores_as_rows
from ingest.readers.text.unwrap import LIST_MARKER, SQUARED, Line, logical_lines
from ingest.structure.text_predicates import is_fragment, is_phrase, leads_in, word_count

# So many close-set short lines are a list even with no colon above them.
_MIN_BARE_LIST = 3
_TAB_WIDTH = 4
# One very long row must not pad every other to its length, so the median row sets a limit.
_MAX_WIDTH_FACTOR, _MAX_WIDTH_MARGIN = 4, 8
# A longer phrase in the second cell is a definition, and no column's name.
_MAX_HEADER_WORDS = 3


def text_blocks(text: str) -> list[Block]:
    lines = with_scores_as_rows(logical_lines(text))
    stats = stat_lines(lines)
    reasons = headings(lines, stats)
    levels = heading_levels(lines, set(reasons))

    def kind(index: int) -> str:
        line = lines[index]
        if index in levels:
            return "heading"
        if is_caption(lines, index):
            return "caption"
        return "row" if line.is_row else "item" if line.is_item else "paragraph"

    blocks: list[Block] = []
    for name, group in groupby(range(len(lines)), kind):
        indexes = list(group)
        run = [lines[index] for index in indexes]
        if name == "heading":
            blocks += (_heading(lines[index], levels[index], reasons[index]) for index in indexes)
        elif name == "caption":
            blocks += (Block(Paragraph(_rich(line.text), "caption"), line.number) for line in run)
        elif name == "paragraph":
            labelled = {lines[index].number for index in indexes if index in stats}
            blocks += _paragraphs(run, _lost_bullets(run, labelled))
        else:
            blocks += _tables(run) if name == "row" else _items(run)
    return [replace(block, plain=True) for block in blocks]


def _lost_bullets(lines: list[Line], stats: set[int]) -> set[int]:
    """The numbers of the lines, among paragraphs, that were list items."""
    items: set[int] = set()

    def is_bare(index: int) -> bool:
        return is_fragment(lines[index].text) and lines[index].number not in stats

    for bare, group in groupby(range(len(lines)), is_bare):
        run = list(group)
        introduced = run[0] > 0 and leads_in(lines[run[0] - 1].text)
        close = not any(lines[index].spaced for index in run[1:])
        if bare and (len(run) > 1 if introduced else len(run) >= _MIN_BARE_LIST and close):
            items.update(lines[index].number for index in run)
    # Where blank lines part paragraphs, the close-set lines after a colon are a list too.
    starts = [index for index, line in enumerate(lines) if line.spaced]
    for start, end in pairwise([*starts, len(lines)]):
        if start and end - start > 1 and leads_in(lines[start - 1].text):
            items.update(line.number for line in lines[start:end])
    return items


def _rich(text: str) -> Rich:
    return Rich(" ".join(text.split()))


def _heading(line: Line, level: int, reason: HeadingReason) -> Block:
    shape = SQUARED.match(line.text)
    title = _rich(line.text[shape.end() if shape else 0 :]).text
    return Block(Heading(title, level, reason=reason), line.number)


def _paragraphs(lines: list[Line], items: Container[int] = ()) -> Iterator[Block]:
    for line in lines:
        text, marker = line.text, BULLET if line.number in items else ""
        if lettered := LETTERED.match(text):
            text, marker = text[lettered.end() :], lettered[1]
        yield Block(Paragraph(_rich(text), depth=int(bool(marker)), marker=marker), line.number)


def _items(lines: list[Line]) -> Iterator[Block]:
    indents: list[int] = []
    signed = _signed(lines)
    for line in lines:
        indent = len(line.indent.expandtabs(_TAB_WIDTH))
        while indents and indents[-1] >= indent:
            indents.pop()
        if line.number in signed:
            yield Block(Paragraph(_rich(line.text), depth=len(indents)), line.number)
            continue
        indents.append(indent)
        marker, text = _marker_and_text(line)
        marker = marker if marker[0].isdigit() else BULLET
        yield Block(Paragraph(_rich(text), depth=len(indents), marker=marker), line.number)


def _marker_and_text(item: Line) -> tuple[str, str]:
    found = LIST_MARKER.match(item.text)
    assert found
    return found[0].rstrip(), item.text[found.end() :]


def _signed(items: list[Line]) -> set[int]:
    """The numbers of the lines whose bullet may be a plus or a minus, and so stays in the text."""
    by_indent: dict[str, list[Line]] = {}
    for line in items:
        by_indent.setdefault(line.indent, []).append(line)
    return {
        line.number
        for lines in by_indent.values()
        for line in compress(lines, possible_signs([_marker_and_text(each) for each in lines]))
    }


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
    widths = sorted(line.text.count("\t") + 1 for line in lines)
    width = min(widths[-1], widths[len(widths) // 2] * _MAX_WIDTH_FACTOR + _MAX_WIDTH_MARGIN)
    rows = tuple(_cells(line, width) for line in lines)
    numbers = tuple(line.number for line in lines)
    return Block(Table(rows, header=_is_header(lines[0])), numbers[0], row_lines=numbers)


def _cells(line: Line, width: int) -> tuple[Rich, ...]:
    cells = line.text.split("\t", width - 1)
    # Leading tabs are empty cells only as far as the row has room for them.
    cells = [""] * min(line.indent.count("\t"), width - len(cells)) + cells
    return tuple(map(_rich, cells + [""] * (width - len(cells))))


def _is_header(line: Line) -> bool:
    first, *others = cells = [cell.strip() for cell in line.text.split("\t")]
    has_figures = first.isdigit() or all(cell[:1] in "+-−0123456789" for cell in others)
    defines = (
        len(others) == 1 and is_phrase(others[0]) and word_count(others[0]) > _MAX_HEADER_WORDS
    )
    return all(map(is_fragment, cells)) and not has_figures and not defines
