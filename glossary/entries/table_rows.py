"""The rows of a book's tables that name things, as passages with a line for each column."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from statistics import mean
from typing import NamedTuple

from glossary.entries.local_passages import chapters
from glossary.model.body import Body, Paragraph, Table
from glossary.model.book import TABLE_ROW, Book, Passage
from glossary.model.fields import Field
from glossary.model.rich_text import Mark, Rich, joined
from glossary.model.tree import Tree
from glossary.text.names import bare_title, name_key, rule_key
from glossary.text.sentences import ends_sentence

# What holds for this share of a table's rows is true of the table.
MOST = 0.65
# A longer cell, brackets aside, describes a case and names no thing.
_LONGEST_NAME_WORDS = 5
_LONGEST_NAME = 60
# A header over a single row labels the values of the passage itself.
_FEWEST_ROWS = 2
# A column that a book prints this often is part of a template.
_TEMPLATE_USES = 4
# With no header, fewer names and figures may be one thing's stats.
_FEWEST_OF_PRICE_LIST = 6
_FOOTNOTE_MARKS = " *†‡⁰¹²³⁴⁵⁶⁷⁸⁹"
# What a cell holds when it has no value.
_BLANKS = " -–—−"
_AFTER_LABEL = ": "
# A name may follow an amount, as in `20 arrows`.
_NAME_START = re.compile(r"(?:\d+ )?[\"“'‘«]?[^\W\d_]")
_DIGIT = re.compile(r"\d")
_FIGURE = re.compile(r"[$£€]?\d")
# A header that is a figure is a row that was taken for one, or a point on a scale.
_LABEL = re.compile(r"\W*(?:[^\W\d]|\d+(?:st|nd|rd|th)\b|\d*d\d)")


class Row(NamedTuple):
    """`cell` is the one that holds the name, and `values` have their columns' headers."""

    name: str
    cell: Rich
    values: list[tuple[str, Rich]]


def row_passages(passages: list[Passage]) -> list[Passage]:
    """Each one's parent holds its table, and its `anchor` is the table's place in that parent."""
    tables = [
        (passage, at, rows)
        for passage in passages
        for at, block in enumerate(passage.body.blocks)
        if isinstance(block, Table) and (rows := named_rows(block))
    ]
    uses = Counter(tuple(row.name for row in rows) for _, _, rows in tables)
    layouts = Counter(rows[0].values[0][0] for _, _, rows in tables)
    names = Counter(row.name for _, _, rows in tables for row in rows)
    chapter_of = chapters(Tree([Book("", "", passages)]))
    sections: dict[str, set[Passage]] = defaultdict(set)
    for passage in (each for each in passages if each.kind == "heading"):
        sections[rule_key(passage.title)].add(chapter_of[passage])

    def is_list_of_references(rows: list[Row], chapter: Passage) -> bool:
        """Like the spells of each class or staff. Its columns are about the list's owner."""
        homes = [sections[rule_key(row.name)] for row in rows]
        elsewhere = sum(bool(each) and chapter not in each for each in homes)
        return layouts[rows[0].values[0][0]] >= _TEMPLATE_USES and elsewhere >= MOST * len(rows)

    found: dict[tuple[str, str], Passage] = {}
    for parent, at, rows in tables:
        is_template = uses[tuple(row.name for row in rows)] >= _TEMPLATE_USES
        if not rows[0].values[0][0]:
            # The labels of a stat block come back in the next, though some may be left out.
            is_template |= sum(names[row.name] > 1 for row in rows) >= MOST * len(rows)
        if not (is_template or is_list_of_references(rows, chapter_of[parent])):
            for row in rows:
                passage = _passage(row, parent, at)
                found.setdefault((row.name, passage.body.text), passage)
    return list(found.values())


def row_fields(row: Passage) -> Iterator[Field]:
    for _, line in row.body.pieces:
        name, _, value = line.text.partition(_AFTER_LABEL)
        is_labelled = any(mark.style == "bold" for mark in line.marks)
        if is_labelled and (field := Field(name, " ".join(value.split()))).key and field.value:
            yield field


def named_rows(table: Table) -> list[Row]:
    """None, unless the first column is one of names, and not of rolls, levels or sentences."""
    if listed := _price_list(table):
        return listed
    if not (table.header and table.rows and table.rows[0]):
        return []
    header, *body = table.rows[bool(title_row(table)) :]
    headers = [_plain(cell).replace(":", "") for cell in header]
    width = _width(headers)
    uses = Counter(headers[:width])
    rows = []
    for start in range(0, len(headers), width or 1):
        for cells in body:
            # Of two columns under one header, nothing says which is which.
            values = [
                (header, cell)
                for header, cell in zip(headers[1:width], cells[start + 1 :], strict=False)
                if uses[header] == 1 and _LABEL.match(header) and cell.text.strip(_BLANKS)
            ]
            if values and (name := _plain(cells[start])) and name != headers[0]:
                rows.append(Row(name, cells[start], values))
    return _of_things(rows)


def _price_list(table: Table) -> list[Row]:
    """Names beside figures, with no header. The book gives the figures no label, so nor do we."""
    if len(table.rows) < _FEWEST_OF_PRICE_LIST or any(len(row) != 2 for row in table.rows):
        return []
    figures = [bool(_FIGURE.match(cell.text)) for _, cell in table.rows]
    has_header = not figures[0] or _LABEL.match(table.rows[0][1].text)
    # Under one letter of an index, the figures are pages.
    initials = Counter(name.text[:1].casefold() for name, _ in table.rows)
    if has_header or max(initials.values()) >= MOST * len(figures) or mean(figures) < MOST:
        return []
    rows = (Row(_plain(name), name, [("", value)]) for name, value in table.rows)
    return _of_things([row for row in rows if row.values[0][1].text.strip(_BLANKS)])


def _of_things(rows: list[Row]) -> list[Row]:
    # A name that heads several rows only groups them.
    names = Counter(row.name for row in rows)
    named = [row for row in rows if names[row.name] == 1 and _is_name(row.name)]
    unnumbered = sum(not _DIGIT.search(bare_title(row.name)) for row in named)
    return named if unnumbered >= _FEWEST_ROWS and unnumbered >= MOST * len(rows) else []


def title_row(table: Table) -> str:
    """The table's title, if its top row holds that, and the headers stand in the next."""
    if len(table.rows) <= _FEWEST_ROWS:
        return ""
    top, second = ([_plain(cell) for cell in row] for row in table.rows[:2])
    # A title leaves cells empty, or runs on through them.
    is_title = top[0][:1].isupper() and not all(text[:1].isupper() for text in top[1:])
    is_header = all(text and not _DIGIT.search(bare_title(text)) for text in second)
    is_header = is_header and sum(text[0].isupper() for text in second) >= MOST * len(second)
    has_figures = any(_DIGIT.search(cell.text) for cell in table.rows[2][1:])
    return " ".join(filter(None, top)) if is_title and is_header and has_figures else ""


def _width(headers: list[str]) -> int:
    """A long, narrow table may be printed as halves side by side, each with the same headers."""
    repeats = (at for at in range(2, len(headers)) if headers[at:] == headers[:-at])
    return next(repeats, len(headers))


def _plain(cell: Rich) -> str:
    return " ".join(cell.text.split()).strip(_FOOTNOTE_MARKS).removesuffix(":")


def _is_name(text: str) -> bool:
    is_short = len(name_key(bare_title(text)).split()) <= _LONGEST_NAME_WORDS
    fits = is_short and 1 < len(text) <= _LONGEST_NAME
    return fits and bool(_NAME_START.match(text)) and not ends_sentence(bare_title(text))


def _passage(row: Row, parent: Passage, at: int) -> Passage:
    def line(header: str, cell: Rich) -> Paragraph:
        bold = Mark(0, len(header) + 1, "bold")
        label = Rich(header + _AFTER_LABEL, (bold,)) if header else Rich("")
        marks = tuple(mark for mark in cell.marks if mark.style not in ("bold", "picture"))
        return Paragraph(joined([label, Rich(cell.text, marks).stripped()]))

    return Passage(
        title=row.name,
        kind=TABLE_ROW,
        body=Body(line(*value) for value in row.values),
        file=parent.file,
        line=parent.line,
        parent=parent,
        anchor=at,
        page=parent.page,
        printed_page=parent.printed_page,
    )
