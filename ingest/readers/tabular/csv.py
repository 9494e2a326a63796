"""Delimited text to rows of cells."""

import csv
import re
from collections import Counter
from collections.abc import Iterator

from glossary.errors import SourceError
from glossary.notes import Note, make_note
from ingest.limits import MAX_PIECES, MAX_TEXT_BYTES
from ingest.readers.tabular.columns import Wanted, names_both
from ingest.readers.tabular.rows import GridRow, split_header

# Many times the largest real table of terms.
MAX_ROWS = 200_000
MAX_COLUMNS = 1_000
_DECLARED = re.compile(r'"?sep=(.)"?[,;\t ]*\n', re.IGNORECASE)
_SAMPLE_LINES = 200  # enough to tell the delimiter, since each candidate parses them all
_HEADER_REACH = 30  # rows, which allows for a title and a preface above the header
_LONGEST_HEADER = 40  # characters; a longer cell is a definition


def too_many_cells(file: str) -> SourceError:
    return SourceError(
        f"{file} has more than {MAX_ROWS:,} rows, {MAX_COLUMNS:,} columns or {MAX_PIECES:,} "
        "cells, or cells spread over a vast range. Copy the glossary alone into a new file."
    )


def delimited_rows(text: str, file: str, wanted: Wanted) -> tuple[list[GridRow], list[Note]]:
    """The notes name the rows that have more cells than the table has columns."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_TEXT_BYTES))
    declared = _DECLARED.match(text)
    lines = (text[declared.end() - 1 :] if declared else text).splitlines(keepends=True)
    sample = lines[:_SAMPLE_LINES]
    delimiter = declared[1] if declared else max("\t;,|", key=lambda each: _fit(sample, each))
    rows, widths, total = [], {}, 0
    for line, cells in _records(lines, delimiter, file):
        if filled := {n: cell.strip() for n, cell in enumerate(cells, 1) if cell.strip()}:
            rows.append(GridRow(line, filled))
            widths[line] = len(cells)
        total += len(filled)
        if len(rows) > MAX_ROWS or len(filled) > MAX_COLUMNS or total > MAX_PIECES:
            raise too_many_cells(file)
    _, header, body = split_header(rows, wanted)
    if not body or not (header or delimiter in ",;"):
        return rows, []
    usual = Counter(widths[row.line] for row in body).most_common(1)[0][0]
    width = widths[header.line] if header else max(usual, 2)
    notes = []
    for row in body:
        if (count := widths[row.line]) <= width:
            continue
        typed, opening = lines[row.line - 1].strip("\r\n"), next(iter(row.cells.values()))
        cells = _apart_from_prose(typed, delimiter)
        if len(cells) == width and (count > usual or max(row.cells) > width):
            row.cells.clear()
            row.cells.update((n, cell.strip()) for n, cell in enumerate(cells, 1) if cell.strip())
        elif max(row.cells) <= width:
            continue
        elif delimiter in ",;":
            _rejoin(row, width, delimiter)
        notes.append(
            make_note(
                "long-row", file, row.line, text=typed, opening=opening, count=count, width=width
            )
        )
    return rows, notes


def _apart_from_prose(line: str, delimiter: str) -> list[str]:
    """The cells, if a comma or semicolon with a space after it is punctuation."""
    return re.split(f"{delimiter}(?! )", line) if delimiter in ",;" and '"' not in line else []


def _fit(lines: list[str], delimiter: str) -> tuple[bool, float, int]:
    """A header settles it; else the most rows split, and then the shortest first cells."""
    rows = [row for row in csv.reader(lines, delimiter=delimiter, skipinitialspace=True) if row]
    split = [row for row in rows if len(row) > 1]
    # Punctuation in prose has a space after it, and a delimiter seldom has.
    tight = sum(bool(re.search(re.escape(delimiter) + "[^ ]", line)) for line in lines)
    named = any(
        names_both(row) and max(map(len, row)) < _LONGEST_HEADER for row in split[:_HEADER_REACH]
    )
    return named, (len(split) + min(tight, len(split))) / max(len(rows), 1), -_opening(rows)


def _opening(rows: list[list[str]]) -> int:
    return sum(len(row[0]) for row in rows)


def _records(lines: list[str], delimiter: str, file: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    while reader.line_num < len(lines):
        start = reader.line_num
        try:
            cells = next(reader)
        except csv.Error as error:
            if reader.line_num > start + 1 or lines[start].count('"') % 2:
                raise SourceError(
                    f"{file}, line {start + 1}: a quotation mark opens a cell and is not closed "
                    "at its end. Close it, and double any inside the cell."
                ) from error
            cells = _loosely(lines[start], delimiter)
        yield start + 1, cells


def _loosely(line: str, delimiter: str) -> list[str]:
    """A line on which quotation marks are punctuation, as in `Hit,"Ouch" is said`."""
    pieces: list[list[str]] = []
    inside = False
    for piece in line.split(delimiter):
        if not inside:
            pieces.append([])
        pieces[-1].append(piece)
        inside ^= bool(piece.count('"') % 2)
    cells = (delimiter.join(each).strip() for each in pieces)
    return [
        cell[1:-1].replace('""', '"') if cell[:1] == cell[-1:] == '"' else cell for cell in cells
    ]


def _rejoin(row: GridRow, width: int, delimiter: str) -> None:
    """Cells beyond the last column are the rest of a sentence that was typed without quotes."""
    extra = [row.cells.pop(number) for number in list(row.cells) if number > width]
    if extra:
        parts = [row.cells[width]] if width in row.cells else []
        for cell in extra:
            if parts:
                in_number = parts[-1][-1].isdigit() and re.match(r"\d{3}\b", cell)
                parts.append(delimiter if in_number else f"{delimiter} ")
            parts.append(cell)
        row.cells[width] = "".join(parts)
