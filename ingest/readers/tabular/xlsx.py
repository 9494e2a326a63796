"""A workbook's sheets as rows of cells, with values as the spreadsheet shows them."""

import datetime
import io
import re
import warnings
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from typing import Any

from glossary.errors import SourceError
from glossary.notes import Note, make_note
from ingest.readers.tabular.csv import MAX_COLUMNS, MAX_ROWS, too_many_cells
from ingest.readers.tabular.rows import GridRow
from ingest.readers.tabular.terms import cell_text
from ingest.sources.archive import Archive

_MAX_AREA = 10_000_000  # cells visited in one workbook, empty ones too
_ROW_COST = 3  # in cells, so that a million empty rows count too
_MAX_CELLS = MAX_ROWS * 10  # written in one sheet
_PICTURE_COMPRESSION = 20  # a real picture shrinks far less, so it need not be unpacked to check
_UNCALCULATED = re.compile(rb"</f>(?:<v ?/>|<v></v>)?</c>")
_DECORATION = re.compile(r'"([^"]*)"|\\(.)|\[\$([^\]-]*)[^\]]*\]|\[[^\]]*\]|[_*].')
_DIGITS = re.compile(r"[#0][#0,]*(?:\.([#0]+))?")
_DATE_PART = re.compile(r'"[^"]*"|\\.|\[[^\]]*\]|am/pm|y+|m+|d+|h+|s+', re.IGNORECASE)
_LOCAL_DATE = "mm-dd-yy"  # stands for the reader's own short date, which the file does not record


def read_sheets(data: bytes, file: str) -> tuple[dict[str, list[GridRow]], list[Note]]:
    """The visible sheets that hold anything, by name."""
    archive = Archive(data, file)
    has_bare_formulas = _inspect(archive)
    notes = [
        make_note("unread-data", file, None, text=text)
        for name in archive.members
        if re.fullmatch(r"xl/comments[\w/]*\.xml", name)
        for comment in archive.xml(name).iterfind(".//{*}comment")
        if (text := cell_text("".join(comment.itertext())))
    ]
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            sheets, hidden = _load(data, file, values=True)
            written = _load(data, file, values=False)[0] if has_bare_formulas else {}
    except SourceError:
        raise
    except Exception as error:  # openpyxl lets every kind of error out of a damaged file
        raise archive.damaged() from error
    for name, rows in written.items():
        shown = {row.line: row.cells for row in sheets[name]}
        notes += (
            make_note("formula", file, row.line, text=text)
            for row in rows
            for number, text in row.cells.items()
            if number not in shown.get(row.line, ())
        )
    for name in hidden:
        if rows := sheets.pop(name):
            text = "\n".join(row.text for row in rows)
            notes.append(make_note("unread-sheet.hidden", file, 1, text=text, sheet=name))
    return {name: rows for name, rows in sheets.items() if rows}, notes


def _inspect(archive: Archive) -> bool:
    """Holds every part to the archive's limits. True if some formula was never calculated."""
    found = False
    for name, member in archive.members.items():
        if "/media/" in name and member.file_size < member.compress_size * _PICTURE_COMPRESSION:
            continue
        part = archive.read(name)
        if b"<!ENTITY" in part.replace(b"\0", b""):
            archive.xml(name)
        if part.count(b"<c ") > _MAX_CELLS:
            raise too_many_cells(archive.file)
        found = found or bool(_UNCALCULATED.search(part))
    return found


def _load(data: bytes, file: str, values: bool) -> tuple[dict[str, list[GridRow]], list[str]]:
    from openpyxl import load_workbook
    from openpyxl.utils.escape import unescape

    book: Any = load_workbook(io.BytesIO(data), read_only=True, data_only=values, keep_links=False)
    sheets: dict[str, list[GridRow]] = {}
    area = 0
    for sheet in book.worksheets:
        rows = sheets[sheet.title] = []
        # The size that a sheet declares is often wrong, in either direction.
        sheet.reset_dimensions()
        for line, cells in enumerate(sheet.iter_rows(), 1):
            area += len(cells) + _ROW_COST
            filled = {
                number: text
                for number, cell in enumerate(cells, 1)
                if cell.value is not None
                and (text := cell_text(unescape(_shown(cell.value, cell.number_format or ""))))
            }
            if filled:
                rows.append(GridRow(line, filled))
            if area > _MAX_AREA or len(rows) > MAX_ROWS or len(filled) > MAX_COLUMNS:
                raise too_many_cells(file)
    return sheets, [sheet.title for sheet in book.worksheets if sheet.sheet_state != "visible"]


def _shown(value: object, pattern: str) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        return _number(value, pattern)
    if isinstance(value, datetime.time):
        value = datetime.datetime.combine(datetime.date(1900, 1, 1), value)
    if isinstance(value, datetime.datetime):
        return _date(value, "yyyy-mm-dd" if pattern == _LOCAL_DATE else pattern.split(";")[0])
    return str(value)


def _number(value: float, pattern: str) -> str:
    sections = pattern.split(";")
    index = 1 if value < 0 else 2 if value == 0 else 0
    section = sections[index if index < len(sections) else 0]
    sign = "-" if value < 0 and len(sections) == 1 else ""
    bare = _DECORATION.sub(lambda match: "\0" * len(match[0]), section)
    if "?/" in bare:
        whole, part = divmod(Fraction(abs(value)).limit_denominator(100), 1)
        return "-" * (value < 0) + (" ".join(str(each) for each in (whole, part) if each) or "0")
    digits = _DIGITS.search(bare)
    if not digits or "E" in bare.upper():
        return f"{value:.15g}"
    amount = Decimal(str(abs(value))) * (100 if "%" in bare else 1)
    places = Decimal(10) ** -len(digits[1] or "")
    amount = amount.quantize(places, ROUND_HALF_UP, Context(prec=400))
    figure = f"{amount:,f}" if "," in digits[0] else f"{amount:f}".zfill(digits[0].count("0"))
    before, after = (
        _DECORATION.sub(lambda match: match[1] or match[2] or match[3] or "", side)
        for side in (section[: digits.start()], section[digits.end() :])
    )
    return sign + before + figure + after


def _date(moment: datetime.datetime, pattern: str) -> str:
    hour = (moment.hour % 12 or 12) if "am/pm" in pattern.lower() else moment.hour
    numbers = {"m": moment.month, "d": moment.day, "h": hour, "s": moment.second}
    names = {"yy": "%y", "yyyy": "%Y", "mmm": "%b", "mmmm": "%B", "ddd": "%a", "dddd": "%A"}
    names["am/pm"] = "%p"

    def part(match: re.Match[str]) -> str:
        code = match[0].lower()
        if code[0] in '"\\[':
            return "" if code[0] == "[" else match[0].strip('"\\')
        if code in names:
            return moment.strftime(names[code])
        beside = pattern[max(match.start() - 1, 0) : match.end() + 1]
        is_minute = code[0] == "m" and ":" in beside
        return str(moment.minute if is_minute else numbers.get(code[0], "")).zfill(len(code))

    return _DATE_PART.sub(part, pattern)
