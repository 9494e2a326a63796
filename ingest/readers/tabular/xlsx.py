"""A workbook's sheets as rows of cells, with values as the spreadsheet shows them."""

import datetime
import io
import re
import warnings
import zipfile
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
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
# Strict workbooks differ from the usual kind in these names, which openpyxl does not know.
_STRICT = re.compile(rb"http://purl\.oclc\.org/ooxml/(spreadsheetml|officeDocument)/")
_USUAL = rb"http://schemas.openxmlformats.org/\1/2006/"
_LITERAL = re.compile(r'"[^"]*"|\\.|\[[^\]]*\]|[_*].|general|e[+-]', re.IGNORECASE)
_LOCAL_DATE = "mm-dd-yy"  # stands for the reader's own short date, which the file does not record


def read_sheets(data: bytes, file: str) -> tuple[dict[str, list[GridRow]], list[Note]]:
    """The visible sheets that hold anything, by name."""
    if data.startswith(_OLD_OFFICE):
        raise SourceError(
            f"{file} has a password, or is in the old .xls format. "
            "Save it as .xlsx with no password."
        )
    archive = Archive(data, file)
    has_bare_formulas = _inspect(archive)
    if "xl/workbook.xml" in archive.members and _STRICT.search(archive.read("xl/workbook.xml")):
        data = _from_strict(archive)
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
            sheets, hidden = _load(data, file, notes, values=True)
            written = _load(data, file, [], values=False)[0] if has_bare_formulas else {}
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


def _from_strict(archive: Archive) -> bytes:
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as copy:
        for name in archive.members:
            if name.endswith((".xml", ".rels")):
                copy.writestr(name, _STRICT.sub(_USUAL, archive.read(name)))
    return data.getvalue()


def _load(
    data: bytes, file: str, notes: list[Note], values: bool
) -> tuple[dict[str, list[GridRow]], list[str]]:
    from openpyxl import load_workbook
    from openpyxl.utils.escape import unescape

    def text_of(cell: Any) -> str:
        pattern = cell.number_format or "General"
        if (text := _shown(cell.value, pattern)) is None:
            text = str(cell.value)
            notes.append(
                make_note("number-format", file, cell.row, pattern=pattern, cell=cell.coordinate)
            )
        return cell_text(unescape(text))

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
                if cell.value is not None and (text := text_of(cell))
            }
            if filled:
                rows.append(GridRow(line, filled))
            if area > _MAX_AREA or len(rows) > MAX_ROWS or len(filled) > MAX_COLUMNS:
                raise too_many_cells(file)
    return sheets, [sheet.title for sheet in book.worksheets if sheet.sheet_state != "visible"]


def _shown(value: object, pattern: str) -> str | None:
    """None if the format cannot be shown as text, or would read as another amount."""
    from xlfmt import format_value

    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, str) and "@" not in pattern:
        return value
    is_number = isinstance(value, int | float)
    if is_number and pattern in ("General", "@"):
        return f"{value:.15g}"  # a spreadsheet shortens it only to fit the column
    if is_number and re.search("[a-zA-Z]", _LITERAL.sub("", pattern)):
        return None
    if isinstance(value, datetime.date):
        pattern = pattern.replace(_LOCAL_DATE, "yyyy-mm-dd")
    if isinstance(value, datetime.timedelta):
        value = value / datetime.timedelta(days=1)
    try:
        text = str(format_value(value, pattern))
    except (ValueError, TypeError, ArithmeticError):
        return None
    if isinstance(value, str):
        return text
    # A format may hide a value, or show by colour alone that it is negative.
    is_negative = isinstance(value, int | float) and value < 0
    lacks_sign = is_negative and re.search("[1-9]", text) and not re.search("[-−–(]", text)
    is_hidden = value != 0 and not text.strip("# ")
    return None if lacks_sign or is_hidden else " ".join(text.split())
