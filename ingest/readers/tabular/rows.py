"""Rows of cells, from a text file or a sheet, to terms and their definitions."""

import re
from collections import defaultdict
from itertools import pairwise
from typing import NamedTuple

from glossary.notes import Note, make_note
from glossary.text.sentences import ends_sentence
from ingest.readers.tabular.columns import (
    ALIASES,
    CATEGORIES,
    FEWEST_PROSE_WORDS,
    Column,
    NoGlossary,
    Wanted,
    choose,
    header_key,
    mean_words,
    names_both,
    rank,
    word_count,
)
from ingest.readers.tabular.terms import Entry, aliases_of, labelled, title_of
from ingest.structure.column_names import DEFINITIONS, TERMS
from ingest.structure.text_predicates import is_short

_HEADER_REACH = 30  # rows, which allows for a title and a preface above the header
_GUESSED_HEADER_REACH = 3  # with no known names, a header must stand at the table's very top
# A header's cells are brief. One that has a known name is allowed a word more.
_MOST_HEADER_WORDS = 3
_MOST_KNOWN_HEADER_WORDS = 4
_PROSE_TO_HEADER = 4  # cells with so many times the words of the one above them are its prose
_FIGURE = re.compile(r"[\d.,]+")


class GridRow(NamedTuple):
    """`cells` holds those that are not empty, by column number from 1."""

    line: int
    cells: dict[int, str]

    @property
    def text(self) -> str:
        return "\t".join(self.cells.values())


def grid_entries(
    rows: list[GridRow], wanted: Wanted, file: str, place: str
) -> tuple[list[Entry], list[Note]]:
    """`place` names the file, and the sheet if there are several."""
    titles, header, body = split_header([row for row in rows if row.cells], wanted)
    if not body:
        raise NoGlossary(f"{place} has no row with a term and a definition. Add some.")
    notes = [make_note("table-title", file, row.line, text=row.text) for row in titles]
    names = header.cells if header else {}
    if header:
        repeats = [header, *(row for row in body if row.cells == names)]
        notes += (
            make_note("table-header.tabular", file, row.line, text=row.text) for row in repeats
        )
        body = [row for row in body if row.cells != names]
    terms, definitions = choose(_columns(names, body), wanted, place)
    term, definition = terms.number, definitions.number
    # In a table of figures, the wordiest column is one more figure, and needs its name.
    is_figure = len(names) > 2 and mean_words(definitions.values) < FEWEST_PROSE_WORDS
    label = definitions.name if is_figure and rank(definitions.name, DEFINITIONS) is None else ""
    others = {n: header_key(name) for n, name in names.items() if n not in (term, definition)}
    aliases = {number for number, key in others.items() if key in ALIASES}
    category = next((number for number, key in others.items() if key in CATEGORIES), 0)
    entries = []
    for row, group in _grouped(body, term, category):
        rest = {n: text for n, text in row.cells.items() if n not in (term, definition, category)}
        content = labelled(label, row.cells.get(definition, ""), file)
        for number, text in rest.items():
            if number not in aliases:
                content += labelled(names.get(number, ""), text, file)
        # Figures alone, as in a row of totals, define nothing.
        says_more = definition in row.cells or not all(map(_FIGURE.fullmatch, rest.values()))
        if term in row.cells and content and says_more:
            also = aliases_of(text for number, text in rest.items() if number in aliases)
            entries.append(Entry(title_of(row.cells[term]), row.line, content, also, group))
        else:
            code = "no-definition" if term in row.cells else "no-term"
            notes.append(make_note(code, file, row.line, text=row.text))
    return entries, notes


def split_header(
    rows: list[GridRow], wanted: Wanted
) -> tuple[list[GridRow], GridRow | None, list[GridRow]]:
    """The rows above the table, its header if it has one, and its body."""
    told = {header_key(name) for name in wanted if name and not name.strip().isdecimal()}
    for index, row in enumerate(rows[:_HEADER_REACH]):
        cells = list(row.cells.values())
        is_told = len(cells) > 1 and told and told <= set(map(header_key, cells))
        if is_told or (names_both(cells) and not _is_amid_entries(rows, index)):
            return rows[:index], row, rows[index + 1 :]
    first = next((index for index, row in enumerate(rows) if len(row.cells) > 1), len(rows))
    for index in range(first, min(first + _GUESSED_HEADER_REACH, len(rows))):
        below = rows[index + 1 : index + _HEADER_REACH]
        # Only a narrower row can be a title: one as wide as the table is an entry.
        if any(len(row.cells) >= len(rows[index].cells) for row in rows[first:index]):
            break
        if _looks_like_header(rows[index], below):
            return rows[:index], rows[index], rows[index + 1 :]
    if first and _has_dividers(rows[first - 1 :]) and sum(map(_is_lone, rows[first:])):
        first -= 1
    return rows[:first], None, rows[first:]


def _is_amid_entries(rows: list[GridRow], index: int) -> bool:
    """Whether the rows above are a table already, and this one only defines `Name` or `Rule`."""
    width = len(rows[index].cells)
    plain = all(word_count(text) <= 2 for text in rows[index].cells.values())
    return not plain and any(len(row.cells) >= width for row in rows[:index])


def _looks_like_header(row: GridRow, below: list[GridRow]) -> bool:
    cells = row.cells.values()
    if any((ends_sentence(text) and word_count(text) > 1) or not is_short(text) for text in cells):
        return False
    known = ALIASES.union(TERMS[0], TERMS[1], *DEFINITIONS[:3])
    if (
        any(header_key(text) in known for text in cells)
        and max(map(word_count, cells)) <= _MOST_KNOWN_HEADER_WORDS
    ):
        return True
    if any(map(_FIGURE.fullmatch, cells)):
        return False
    for number, text in row.cells.items():
        values = [each.cells[number] for each in below if number in each.cells]
        if len(values) > 1 and (
            all(map(_FIGURE.fullmatch, values))
            or (word_count(text) <= _MOST_HEADER_WORDS and all(map(ends_sentence, values)))
            or word_count(text) * _PROSE_TO_HEADER <= mean_words(values)
        ):
            return True
    return False


def _columns(names: dict[int, str], body: list[GridRow]) -> list[Column]:
    values: dict[int, list[str]] = defaultdict(list, {number: [] for number in names})
    for row in body:
        if not _is_lone(row):
            for number, text in row.cells.items():
                values[number].append(text)
    return [Column(number, names.get(number, ""), values[number]) for number in sorted(values)]


def _is_lone(row: GridRow) -> bool:
    return len(row.cells) == 1


def _has_dividers(body: list[GridRow]) -> bool:
    """Whether the table is parted by rows that hold only the name of a category."""
    pairs = [(row, after) for row, after in pairwise(body) if _is_lone(row)]
    opens = bool(pairs) and pairs[0][0] is body[0]
    return opens and all(is_short(row.text) and not _is_lone(after) for row, after in pairs)


def _grouped(body: list[GridRow], term: int, category: int) -> list[tuple[GridRow, str]]:
    """Each row with its category."""
    given = [row.cells[category] for row in body if category in row.cells]
    # In a leading column, a category written once (or in a merged cell) holds until the next.
    carries = 0 < category < term and category in body[0].cells and len(set(given)) == len(given)
    dividers = not category and _has_dividers(body)
    grouped, group = [], ""
    for row in body:
        if dividers and _is_lone(row) and min(row.cells) <= term and row is not body[-1]:
            group = title_of(row.text)
            continue
        if category:
            group = title_of(row.cells.get(category, group if carries else ""))
        grouped.append((row, group))
    return grouped
