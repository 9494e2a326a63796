"""Spreadsheets with a row for each entry, in which no cell can turn into a formula."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from itertools import zip_longest

from glossary.model.body import readable_text
from glossary.model.tree import interleaved, run_in_lead
from kb._exports.labels import (
    books_shown,
    run_in_label,
    section_label,
    source,
    with_run_ins,
)
from kb._model.catalogues import CatalogueTable
from kb._model.records import Game
from kb._model.views import EntryView, Section
from kb._service import Queries

_COLUMNS = (
    *("id", "game", "title", "qualifier", "aliases", "summary", "text", "parent", "links"),
    *("book", "layer", "source", "licence", "credit", "part"),
)
# Excel's limit, in UTF-16 units, less one for an apostrophe.
_CELL_LIMIT = 32_767 - 1
_FORMULA = re.compile(r"[\t\r]|[\s\x00-\x1f\u200b-\u200f\u2060\ufeff]*[-=+@－＝＋＠]")
# A title such as 3-4 or 1/2 would be shown as a date.
_DATE = re.compile(r"\d+(?:[-/:]\d+)+")
# Without a byte order mark, Excel does not read UTF-8.
_BOM = "\ufeff"


def chunks(queries: Queries, games: list[Game]) -> Iterator[str]:
    yield _BOM + _line(_COLUMNS)
    for game in games:
        for view in queries.views(game["id"]):
            rows = zip_longest(*map(_pieces, _cells(view)), fillvalue="")
            for part, row in enumerate(rows, 1):
                yield _line([view.entry["id"], *row, str(part)])


def catalogue_csv(table: CatalogueTable) -> str:
    """With a column for every field, and not only for those that the page shows."""
    columns = table["columns"]
    lines = [_line(["id", "title", "qualifier", "tags", *(each["name"] for each in columns)])]
    for row in table["entries"]:
        values = {key: field["value"] for key, field in row["fields"].items()}
        cells = (values.get(each["key"], "") for each in columns)
        lines.append(_line([row["id"], row["title"], row["qualifier"], _list(row["tags"]), *cells]))
    return _BOM + "".join(lines)


def _cells(view: EntryView) -> list[str]:
    entry, books = view.entry, books_shown(view.sections)
    layers = dict.fromkeys(section_label(section) or "Rules" for section in view.sections)
    return [
        view.game["name"],
        entry["title"],
        entry["qualifier"],
        _list(entry["aliases"]),
        entry["summary"],
        _layered_text(view) if len(layers) > 1 else entry["text"],
        entry["parent"] or "",
        _list(link.to for section in with_run_ins(view.sections) for link in section.links),
        _list(book["id"] for book in books),
        _list(layers),
        _list(map(source, view.sections)),
        _list(book["licence"] for book in books),
        _list(book["credit"] for book in books),
    ]


def _list(values: Iterable[str | None]) -> str:
    return "\n".join(dict.fromkeys(filter(None, values)))


def _layered_text(view: EntryView) -> str:
    parts = view.entry["text"].removeprefix(view.own_text)
    return "\n\n".join(map(_labelled, view.sections)) + parts


def _labelled(section: Section) -> str:
    return f"{section_label(section) or 'Rules'}: {_text(section)}"


def _text(section: Section) -> str:
    return "\n\n".join(
        f"{run_in_lead(part.title)}{run_in_label(part, section)} {_text(part)}".rstrip()
        if isinstance(part, Section)
        else readable_text(part)
        for part in interleaved(section.body.blocks, section.run_ins)
    )


def _pieces(text: str) -> Iterator[str]:
    """A cell's text in pieces that Excel holds whole, cut after a line or a word if possible."""
    start = 0
    while True:
        units = text[start : start + _CELL_LIMIT].encode("utf-16-le")[: 2 * _CELL_LIMIT]
        piece = units.decode("utf-16-le", errors="ignore")
        if start + len(piece) == len(text):
            yield piece
            return
        half = len(piece) // 2
        piece = piece[: piece.rfind("\n", half) + 1 or piece.rfind(" ", half) + 1 or None]
        yield piece
        start += len(piece)


def _line(cells: Iterable[str]) -> str:
    line = io.StringIO()
    csv.writer(line, quoting=csv.QUOTE_ALL).writerow(
        f"'{cell}" if _FORMULA.match(cell) or _DATE.fullmatch(cell) else cell for cell in cells
    )
    return line.getvalue()
