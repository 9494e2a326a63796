"""Where on its page each piece of the text is printed."""

from collections.abc import Iterator

from glossary.model.book import PageBox
from glossary.model.pictures import PAGE
from ingest.blocks import Printed, Printing, shown_box
from ingest.readers.pdf.lines import DROPPED
from ingest.readers.pdf.model import Box, Line, Page, Span, Unit

# In ems from the baseline. Together they are less than the tightest step between two lines.
_ASCENT, _DESCENT = 0.76, 0.2


def page_target(box: Box, page: Page) -> str:
    """A picture mark's target for a part of a page."""
    number, *edges = shown_box(_fractions(box, page), page.turn)
    return f"{PAGE}{number}:{','.join(map(str, edges))}"


def printing_of(units: list[Unit], pages: list[Page], icons: dict[str, str]) -> Printing:
    by_number = {page.number: page for page in pages}
    pieces = [
        piece
        for unit in units
        for line in _lines(unit)
        for piece in _pieces(line, by_number[line.page], bool(unit.level) and line is unit.lines[0])
    ]
    return Printing(pieces, {page.number: page.turn for page in pages}, icons)


def _lines(unit: Unit) -> list[Line]:
    if unit.figure:
        return unit.figure.caption + unit.figure.callouts
    return [line for row in unit.cells for cell in row for line in cell] or unit.lines


def _pieces(line: Line, page: Page, is_title: bool) -> Iterator[Printed]:
    for at, span in enumerate(line.spans):
        text, box = span.text.replace(DROPPED, ""), span_box(span)
        if at == 0:
            # A bullet, a number or a drop cap stands before the first span.
            text, box = line.marker * is_title + text, Box(min(line.x0, span.x0), *box[1:])
        yield Printed(text, _fractions(box, page))


def line_box(line: Line, page: Page) -> PageBox:
    """As the page is shown."""
    boxes = list(map(span_box, line.spans))
    box = Box(line.x0, min(b.top for b in boxes), line.x1, max(b.bottom for b in boxes))
    return shown_box(_fractions(box, page), page.turn)


def span_box(span: Span) -> Box:
    y, size = span.y + span.raised, span.style.size
    return Box(span.x0, y - _ASCENT * size, span.x1, y + _DESCENT * size)


def _fractions(box: Box, page: Page) -> PageBox:
    x0, top, x1, bottom = box
    if page.skew:
        shift = page.skew * (bottom - page.height / 2)
        drops = [page.skew * (x - page.width / 2) for x in (x0, x1)]
        x0, top, x1, bottom = x0 - shift, top + min(drops), x1 - shift, bottom + max(drops)
    width, height = page.width, page.height
    return PageBox(page.number, x0 / width, top / height, x1 / width, bottom / height)
