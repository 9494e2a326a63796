"""Spans to lines, with their typography undone: small caps, letter-spacing, drop caps, bullets."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from statistics import median

from ingest.readers.pdf.centred_cells import align_centred_cells
from ingest.readers.pdf.model import Line, Page, Span, Style
from ingest.readers.superscripts import scripted

# In ems. A wider gap parts two cells or two columns.
_WIDEST_SPACE = 0.95
_LONGEST_REPEAT = 60  # in spans
_BULLETS = "•◦▪▫■□●○◆◇♦‣⁃∙·➢➤►▶❖✦✧✓✔☐"
_DASHES = ("-", "–")
_MARKER = re.compile(rf"(?:[{_BULLETS}]|[-–*](?= [^\d])|(?P<number>\d{{1,3}})[.)](?= |$)) ?")
_BULLET_FONT = re.compile("symbol|wingding|webding|dingbat", re.IGNORECASE)
_PRIVATE = re.compile("[\ue000-\uf8ff]")

# In ems. A shadow or an outline is drawn this close to its letters.
_SHADOW_OFFSET = 0.12
# In ems. Superscripts and subscripts stay within this of their line.
_BASELINE_SLACK = 0.55
# In characters, as in `100.`
_LONGEST_MARKER = 4
# In ems, from a list's marker to its text. A dash or a dot might be something else.
_MARKER_TAB = 3.5
_BULLET_TAB = 1.6
# A drop cap is at least two lines tall.
_DROP_CAP_SIZE = 1.9
# In ems. Pieces of a line that are drawn apart have a gap of a space at most.
_MIN_REJOINED_SPACE = 0.12
_MAX_REJOINED_SPACE = 0.5
# In ems. A gap this wide is a space, and one within `_NO_SPACE` of nothing is none.
_SURE_SPACE = 0.2
_NO_SPACE = 0.03
# In ems, beyond the letter-spacing. Less will do where PDFium also saw a space.
_TRACKED_SPACE = 0.14
_TRACKED_SPACE_SEEN = 0.08
# Relative to the text beside them. Small capitals and superscripts are plainly smaller.
_MIN_SMALL_CAPS = 0.6
_SMALLER = 0.9
# In ems.
_SUPERSCRIPT_RISE = 0.2
# In points. A drawn bullet is a small shape, as wide as it is tall.
_MIN_DOT = 1.5
_MAX_DOT = 7
_DOT_SLACK = 0.6


def page_lines(page: Page) -> list[Line]:
    """In drawing order."""
    # Cropping hides a printer's marks, or the other half of a spread, and leaves them in the file.
    shown = [s for s in page.spans if s.x1 > 0 and s.x0 < page.width and 0 < s.y < page.height + 2]
    lines = [make_line(spans, at, page.number) for at, spans in enumerate(_runs(_once(shown)))]
    lines = _with_drop_caps(_rejoined(lines))
    lines = _with_raised_bullets(lines)
    _find_drawn_bullets(page, lines)
    align_centred_cells(lines)
    return lines


def _once(spans: list[Span]) -> list[Span]:
    """An outline or a shadow may be the same letters, drawn again in another font."""
    kept = spans[:1]
    for span in spans[1:]:
        steps_back = span.x0 < kept[-1].x1 - 1 and abs(span.y - kept[-1].y) < 2
        if not (steps_back and any(_repeats(span, other) for other in kept[-_LONGEST_REPEAT:])):
            kept.append(span)
    return kept


def _repeats(span: Span, other: Span) -> bool:
    slack = _SHADOW_OFFSET * span.style.size
    is_within = other.x0 - slack < span.x0 and span.x1 < other.x1 + slack
    return is_within and abs(span.y - other.y) < slack and span.text in other.text


def _runs(spans: list[Span]) -> Iterator[list[Span]]:
    run: list[Span] = []
    for span in spans:
        if run and not _adjoins(run[-1], span, len(run) == 1):
            yield run
            run = []
        run.append(span)
    if run:
        yield run


def _adjoins(before: Span, span: Span, opens_line: bool) -> bool:
    small, large = before.style.size, span.style.size
    if small > large:
        small, large = large, small
    gap = span.x0 - before.x1
    if abs(span.y - before.y) > _BASELINE_SLACK * large or gap < -large:
        return False
    if opens_line and len(before.text) <= _LONGEST_MARKER and _is_marker(before.text):
        return gap < _MARKER_TAB * large
    if opens_line and before.text in _DASHES and span.text[0].isalpha():
        # Further off, it is a table's empty cell.
        return gap < _BULLET_TAB * large
    is_drop_cap = (
        opens_line
        and len(before.text) == 1
        and before.style.size > _DROP_CAP_SIZE * span.style.size
    )
    return gap < _WIDEST_SPACE * small and not is_drop_cap


def _is_marker(text: str) -> bool:
    return bool(_MARKER.fullmatch(text) or _PRIVATE.fullmatch(text))


def _rejoined(lines: list[Line]) -> list[Line]:
    """Some programs draw a line's bold words, or its bullet, apart from the rest of it."""
    rows: dict[int, list[Line]] = {}
    for line in lines:
        rows.setdefault(round(line.y), []).append(line)
    joined = []
    for row in rows.values():
        row.sort(key=lambda line: line.x0)
        joined.append(row[0])
        for line in row[1:]:
            last = joined[-1]
            alone = len(last.spans) == 1
            close = line.x0 - last.x1 < _MAX_REJOINED_SPACE * line.style.size or (
                alone and _is_marker(last.text)
            )
            if close and line.spans and _adjoins(last.spans[-1], line.spans[0], alone):
                line.spans[0].spaced = line.x0 - last.x1 > _MIN_REJOINED_SPACE * line.style.size
                joined[-1] = make_line(last.spans + line.spans, last.drawn, last.page, last)
            else:
                joined.append(line)
    return sorted(joined, key=lambda line: line.drawn)


def make_line(spans: list[Span], drawn: int, page: int, extends: Line | None = None) -> Line:
    x0 = extends.x0 if extends else spans[0].x0
    marker = extends.marker if extends else ""
    if not marker and len(spans[0].text) and not spans[0].text[0].isalpha():
        marker, spans = _split_marker(spans)
    if len(spans) == 1:
        return Line(
            spans, spans[0].text, spans[0].style, x0, spans[0].x1, spans[0].y, drawn, page, marker
        )
    _mend_spaces(spans)
    _mend_small_caps(spans)
    _mend_superscripts(spans)
    weights: dict[Style, int] = {}
    for span in spans:
        weights[span.style] = weights.get(span.style, 0) + len(span.text)
    style = max(weights, key=weights.__getitem__)
    y = next(span.y for span in spans if span.style == style)
    return Line(spans, spans_text(spans), style, x0, spans[-1].x1, y, drawn, page, marker)


def spans_text(spans: list[Span]) -> str:
    return "".join([f" {span.text}" if span.spaced else span.text for span in spans]).lstrip()


def _split_marker(spans: list[Span]) -> tuple[str, list[Span]]:
    first = spans[0]
    if len(spans) > 1 and _PRIVATE.fullmatch(first.text):
        # Word's and LibreOffice's bullets are private characters too. Others are a book's icons.
        is_bullet = first.text in "\uf0b7\uf0a7" or _BULLET_FONT.search(first.style.font)
        return ("-", spans[1:]) if is_bullet else ("", spans)
    found = _MARKER.match(spans_text(spans[: _LONGEST_MARKER + 1]))
    rest = first.text[found.end() :] if found else ""
    if not found or not (rest or spans[1:]):
        return "", spans
    marker = f"{found['number']}." if found["number"] else "-"
    if found["number"] and found["number"].startswith(first.text):
        # The number is drawn digit by digit, or apart from its stop.
        spans = [replace(spans[1], text=first.text + spans[1].text, x0=first.x0), *spans[2:]]
        return _split_marker(spans)
    if not rest:
        return marker, spans[1:]
    x0 = first.x0 + (first.x1 - first.x0) * found.end() / len(first.text)
    return marker, [Span(rest, first.style, x0, first.x1, first.y), *spans[1:]]


def _mend_spaces(spans: list[Span]) -> None:
    """PDFium guesses at spaces. The gaps say where they are, measured against the letters' own."""
    letters = [b.x0 - a.x1 for a, b in pairwise(spans) if len(a.text) == len(b.text) == 1]
    spaced_out = len(letters) >= 3 and 2 * len(letters) > len(spans)
    if spaced_out and any(span.text.isdigit() for span in spans[1:-1]):
        # Figures with room between them are a row of numbers.
        spaced_out = median(letters) < 0.1 * spans[0].style.size
    tracking = max(median(letters), 0) if spaced_out else 0
    for before, span in pairwise(spans):
        gap = (span.x0 - before.x1 - tracking) / span.style.size
        if spaced_out:
            # An italic letter leans into the space after it.
            span.spaced = gap > (
                _TRACKED_SPACE_SEEN if span.spaced and tracking < 0.1 else _TRACKED_SPACE
            )
        elif gap > _SURE_SPACE or (
            gap < _NO_SPACE and before.style.size != span.style.size and gap > -_NO_SPACE
        ):
            span.spaced = gap > _SURE_SPACE
        elif _is_superscript(span, before):
            span.spaced = False  # PDFium takes the rise for a new line


def _mend_small_caps(spans: list[Span]) -> None:
    """Faked small capitals are letters in a smaller size, set close to a full-sized capital."""
    pairs = (
        (before.style, span.style, span.text.isupper())
        for before, span in pairwise(spans)
        if _MIN_SMALL_CAPS < span.style.size / before.style.size < _SMALLER
        and not span.spaced
        and (span.text.isupper() or (span.text.islower() and span.style.font == before.style.font))
        and before.text[-1].isupper()
        and abs(span.y - before.y) < 0.5
    )
    if pair := next(pairs, None):
        full, small, are_capitals = pair
        for span in spans:
            if span.style == small:
                span.text, span.style = span.text.lower() if are_capitals else span.text, full


def _mend_superscripts(spans: list[Span]) -> None:
    for before, span in pairwise(spans):
        if _is_superscript(span, before):
            span.text = scripted(span.text, "sup")


def _is_superscript(span: Span, before: Span) -> bool:
    size = before.style.size
    return span.style.size < _SMALLER * size and before.y - span.y > _SUPERSCRIPT_RISE * size


def _with_drop_caps(lines: list[Line]) -> list[Line]:
    for cap in [line for line in lines if len(line.text) <= 2 and line.text[-1].isupper()]:
        size = cap.style.size
        beside = [
            line
            for line in lines
            if line.style.size * _DROP_CAP_SIZE < size
            and cap.y - size < line.y < cap.y + 0.6 * line.style.size
            and -0.2 * size < line.x0 - cap.x1 < 1.5 * line.style.size
        ]
        if not beside:
            continue
        first = min(beside, key=lambda line: line.y)
        # "A" and "I" may be words of their own, which only the rest of the book can tell.
        first.spans[0].text = cap.text + DROPPED + first.spans[0].text
        first.text = spans_text(first.spans)
        for line in beside:
            line.x0 = cap.x0
        lines.remove(cap)
    return lines


# Stands between a drop cap and the letters after it, until the two are joined or parted.
DROPPED = "\x01"


def _with_raised_bullets(lines: list[Line]) -> list[Line]:
    """A bullet that is drawn apart from its item may also be off its baseline."""
    placed = set()
    for bullet in (line for line in lines if len(line.text) == 1 and line.text in _BULLETS):
        for line in lines:
            size = line.style.size
            is_beside = 0 < line.x0 - bullet.x1 < _BULLET_TAB * size
            if is_beside and abs(line.y - bullet.y) < _BASELINE_SLACK * size and len(line.text) > 1:
                line.marker, line.x0 = line.marker or "-", bullet.x0
                placed.add(bullet)
                break
    return [line for line in lines if line not in placed]


def _find_drawn_bullets(page: Page, lines: list[Line]) -> None:
    """Browsers draw bullets as shapes."""
    for dot in page.shapes:
        width, height = dot.x1 - dot.x0, dot.bottom - dot.top
        if not (_MIN_DOT < width < _MAX_DOT and abs(width - height) < _DOT_SLACK):
            continue
        for line in lines:
            size = line.style.size
            if (
                0.2 * size < line.x0 - dot.x1 < _BULLET_TAB * size
                and 0 < line.y - dot.top < 0.8 * size
            ):
                line.marker, line.x0 = line.marker or "-", dot.x0
