"""Units to the blocks that every reader produces."""

from collections.abc import Iterator

from glossary.model.body import Paragraph, Table
from glossary.model.pictures import picture_label
from glossary.model.rich_text import Mark, Rich
from glossary.notes import Note, make_note
from ingest.blocks import Block, Heading, Run
from ingest.readers.pdf.dehyphenate import SYMBOL, Words
from ingest.readers.pdf.model import Figure, Line, Unit

# A nested list is indented by this many times its font size. Further off is another column.
_MIN_NESTING, _MAX_NESTING = 0.8, 6


def blocks_of(units: list[Unit], words: Words, printed: dict[int, str], file: str) -> list[Block]:
    return [
        Block(
            content,
            page=unit.lines[0].page,
            printed_page=printed.get(unit.lines[0].page),
            doubts=_doubts(unit, file),
            runs=_runs(unit, content),
            stated_term=unit.stated_term,
        )
        for unit, content in zip(units, _contents(units, words), strict=True)
    ]


def _doubts(unit: Unit, file: str) -> tuple[Note, ...]:
    if not unit.is_misaligned:
        return ()
    return (make_note("misaligned-table", file, page=unit.lines[0].page),)


def _runs(unit: Unit, content: Heading | Paragraph | Table) -> tuple[Run, ...]:
    """The styles of the first line, as far as its words can be found in the finished text."""
    if isinstance(content, Table) or unit.is_picture:
        return ()
    text = content.title if isinstance(content, Heading) else content.rich.text
    runs: list[Run] = []
    end = 0
    for span in unit.lines[0].spans:
        printed = span.text.removesuffix("-")  # a broken word has since been joined
        start = end + text.startswith(" ", end)
        if not text.startswith(printed, start):
            break
        end = start + len(printed)
        if runs and runs[-1].style == span.style:
            runs.pop()
        runs.append(Run(end, span.style))
    return tuple(runs)


def _contents(units: list[Unit], words: Words) -> Iterator[Heading | Paragraph | Table]:
    items: list[Line] = []
    for unit in units:
        first = unit.lines[0]
        if unit.figure:
            yield _picture(unit.figure, words)
        elif unit.level:
            items = []
            yield Heading(_title(unit, words), unit.level, reason=unit.reason)
        elif unit.cells:
            yield _table(unit, words)
        else:
            items = _open_items(items, unit)
            depth = len(items) if first.marker else 0
            yield Paragraph(words.rich(unit.lines), "text", depth, first.marker, bool(unit.sidebar))


def _picture(figure: Figure, words: Words) -> Paragraph:
    callouts = ", ".join(
        f"{line.marker.strip('-')} {line.text}".strip() for line in figure.callouts
    )
    label = picture_label(words.rich(figure.caption).text, callouts)
    return Paragraph(Rich(label, (Mark(0, len(label), "picture", figure.target),)))


def _title(unit: Unit, words: Words) -> str:
    """An icon before a title is an ornament. One after it may be a cost, and stays."""
    text = words.rich(unit.lines).text
    if icon := SYMBOL.match(text):
        text = text[icon.end() :].strip() or text
    return f"{unit.lines[0].marker.strip('-')} {text}".strip()


def _open_items(items: list[Line], unit: Unit) -> list[Line]:
    """The first lines of the list items around a unit, itself included."""
    line = unit.lines[0]
    if not line.marker:
        return items if unit.sidebar else []
    if unit.opens_column:
        # Indents cannot be compared between columns.
        return [line]
    # The texts are compared, since numbers may be set flush right.
    start, size = line.spans[0].x0, line.style.size
    least, most = _MIN_NESTING * size, _MAX_NESTING * size
    return [*(item for item in items if least < start - item.spans[0].x0 < most), line]


def _table(unit: Unit, words: Words) -> Table:
    head, rest = (
        {line.style for cell in row for line in cell} for row in (unit.cells[0], unit.cells[-1])
    )
    rows = [tuple(words.rich(cell) for cell in row) for row in unit.cells]
    figures = any(cell.text[:1].isdigit() for cell in rows[0][:1])
    header = len(rows) > 1 and (head != rest or not figures)
    if header:
        rows[0] = tuple(Rich(cell.text) for cell in rows[0])
    return Table(tuple(rows), header)
