"""Makes the text that OCR laid over a scan look like that of an ordinary page.

Whatever program wrote it, its fonts mean nothing, its baselines follow the tilt of the paper, and
its sizes and widths are estimates that differ from line to line.
"""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from statistics import median

from ingest.readers.pdf.model import Notes, Page, Span, Style

_Row = list[Span]

# In ems. The next word of a line stands no further than this above or below the last.
_BASELINE_SLACK = 0.5
# In ems. Some programs draw words too short, so a space may be wider than any in print.
_WIDEST_SPACE = 1.5
_SPACE = 0.25
# In ems. A shorter line says little about the tilt of its page.
_TILT_LENGTH = 8
# In ems. Baselines this close are one, as those of a table's cells are.
_SAME_BASELINE = 0.25
# Estimates of one size differ by up to this ratio, with the letters that a line happens to have.
_SAME_SIZE = 1.22
# A title is short, and ends in a word.
_TITLE = re.compile(r"\w.{0,55}[^\W\d]{2}")
# In lines. A title has more than a line's space above it, and its text close below.
_TITLE_SPACE = 1.4
_TITLE_REACH = 3
# Relative to the body. In a line known for a title, a smaller difference of size is believed.
_LARGER_TITLE = 1.08
# Relative to the body. Nothing smaller is legible in a scan.
_SPECK_SIZE = 0.45
# What OCR makes of dust, and of the edges of boxes and pictures.
_SPECKS = frozenset("|_~`'‘’\"“”.,:;\\^¦ ")
# A picture that covers this share of the page is the scan itself.
_SCAN_SHARE = 0.5
# In ems, roughly as in any Latin face.
_WIDTHS = dict.fromkeys("fijlrtI.,:;!'’()-/ ", 0.3) | dict.fromkeys("mwMW", 0.8)
_CAPITAL_WIDTH, _LETTER_WIDTH = 0.67, 0.52


def normalise_ocr(pages: list[Page], notes: Notes) -> None:
    scans = [(page, list(_rows(page.spans))) for page in pages if page.is_ocr and page.spans]
    if not scans:
        return
    notes.add("ocr", scans[0][0].number)
    every = [row for _, rows in scans for row in rows]
    estimates = _estimated_sizes(every)
    titles = {id(row) for _, rows in scans for row in _titles(rows)}
    letters: Counter[float] = Counter()
    for row, estimate in zip(every, estimates, strict=True):
        letters[estimate] += sum(len(span.text) for span in row)
    sizes = _clustered(letters)
    body = letters.most_common(1)[0][0]
    for row, estimate in zip(every, estimates, strict=True):
        size = sizes[estimate]
        is_title = id(row) in titles and size >= body
        if is_title and size == body and estimate > _LARGER_TITLE * body:
            size = round(_SAME_SIZE * body, 1)
        for span in row:
            span.style = Style("OCR", size, 0, is_title or span.style.bold, False)
    for page, rows in scans:
        rows = [row for row in rows if not _is_speck(row, body)]
        _deskew(rows, page)
        _snap_baselines(rows)
        page.spans = [span for row in rows for span in _respaced(row)]
        page.pictures = [
            box
            for box in page.pictures
            if (box.x1 - box.x0) * (box.bottom - box.top) < _SCAN_SHARE * page.width * page.height
        ]


def _rows(spans: list[Span]) -> Iterator[_Row]:
    """The words of each line, or of each cell. OCR draws them in the order that it read them."""
    row = spans[:1]
    for span in spans[1:]:
        last = row[-1]
        em = max(last.style.size, span.style.size)
        is_level = abs(span.y - last.y) < _BASELINE_SLACK * em
        if not (is_level and last.x0 < span.x0 < last.x1 + _WIDEST_SPACE * em):
            yield row
            row = []
        row.append(span)
    yield row


def _titles(rows: list[_Row]) -> Iterator[_Row]:
    """Short lines set apart above a paragraph. OCR loses the italics or colour that marked them."""
    steps = [below[0].y - row[0].y for row, below in pairwise(rows) if below[0].y > row[0].y + 1]
    leading = median(steps or [0])
    for above, row, below in zip([None, *rows], rows, rows[1:], strict=False):
        first, text = row[0], " ".join(span.text for span in row)
        if (
            _TITLE.fullmatch(text)
            and not text[0].islower()
            and not (above and -leading < first.y - above[0].y < _TITLE_SPACE * leading)
            and leading / 2 < below[0].y - first.y < _TITLE_REACH * leading
            and abs(below[0].x0 - first.x0) < _WIDEST_SPACE * first.style.size
            and below[-1].x1 > row[-1].x1 + _WIDEST_SPACE * first.style.size
            and not below[0].text[0].islower()
        ):
            yield row


def _estimated_sizes(rows: list[_Row]) -> list[float]:
    """OCR goes by a line's height, which ascenders and descenders change. Its width is a check."""
    heights = [median(span.style.size for span in row) for row in rows]
    widths = list(map(_size_by_width, rows))
    ratio = median(width / height for width, height in zip(widths, heights, strict=True))
    return [
        max(round(2 * (height * width / ratio) ** 0.5) / 2, 1)
        for width, height in zip(widths, heights, strict=True)
    ]


def _size_by_width(row: _Row) -> float:
    ems = sum(
        _WIDTHS.get(letter, _CAPITAL_WIDTH if letter.isupper() else _LETTER_WIDTH)
        for span in row
        for letter in span.text
    )
    return max((row[-1].x1 - row[0].x0) / (ems + _SPACE * (len(row) - 1)), 1)


def _clustered(letters: Counter[float]) -> dict[float, float]:
    """The commonest size takes in those near it, and so on with the rest."""
    sizes: dict[float, float] = {}
    for centre, _ in letters.most_common():
        if centre not in sizes:
            near = (size for size in letters if 1 / _SAME_SIZE < size / centre < _SAME_SIZE)
            sizes = dict.fromkeys(near, centre) | sizes
    return sizes


def _is_speck(row: _Row, body: float) -> bool:
    text = "".join(span.text for span in row)
    return _SPECKS.issuperset(text) or (len(text) < 3 and row[0].style.size < _SPECK_SIZE * body)


def _deskew(rows: list[_Row], page: Page) -> None:
    slopes = [
        (row[-1].y - row[0].y) / length
        for row in rows
        if (length := row[-1].x0 - row[0].x0) > _TILT_LENGTH * row[0].style.size
    ]
    page.skew = slope = median(slopes or [0])
    for row in rows:
        for span in row:
            shift = slope * (span.y - page.height / 2)
            span.y -= slope * (span.x0 - page.width / 2)
            span.x0, span.x1 = span.x0 + shift, span.x1 + shift


def _snap_baselines(rows: list[_Row]) -> None:
    baseline = float("-inf")
    for y, at in sorted((median(span.y for span in row), at) for at, row in enumerate(rows)):
        if y - baseline > _SAME_BASELINE * rows[at][0].style.size:
            baseline = y
        for span in rows[at]:
            span.y = baseline


def _respaced(row: _Row) -> _Row:
    """One span for each run of a style, with an ordinary space between them."""
    spans = row[:1]
    for span in row[1:]:
        last, space = spans[-1], _SPACE * span.style.size
        span.spaced = span.spaced or span.x0 - last.x1 > space / 2
        if span.style == last.style:
            last.text, last.x1 = last.text + " " * span.spaced + span.text, span.x1
        else:
            last.x1 = max(last.x0, span.x0 - space * span.spaced)
            spans.append(span)
    return spans
