"""The pictures and diagrams that belong to the text, with their captions and callouts."""

import re
from collections import Counter
from collections.abc import Iterator

from ingest.readers.pdf.model import Box, Figure, Line, Page, Style
from ingest.readers.pdf.places import page_target

# In points. Anything smaller is an icon or a divider.
_SMALLEST = 70
# What covers this share of the page is a cover, a plate, a background or a scan.
_FULL_PAGE = 0.7
# What has the same size and height on more pages than this is an ornament.
_MOST_REPEATS = 2
# In points. Parts this close make one picture, and a shape this thin is a rule.
_TOUCHING = 3
# A drawing with no callouts has at least so many sizes of shape. A form or a table has fewer.
_FEWEST_SHAPES = 8
# A callout has a few characters, and all of them leave most of the picture free.
_LONGEST_CALLOUT = 20
_CALLOUT_SHARE = 0.06
# Words this much larger than the body are a title, and what is behind them is its banner.
_TITLE_SIZE = 1.15
_LONGEST_KEY = 2
# In ems, from a picture to its caption's baseline, and from there to the next.
_CAPTION_GAP, _CAPTION_STEP = 2.4, 1.45
# A label leaves no doubt, so it may stand further off.
_LABEL_GAP = 5
_CAPTION_LINES = 3
_CAPTION_LABEL = re.compile(r"(?:fig(?:ur[ae])?|abb(?:ildung)?|map|diagram)\.? ?\d", re.IGNORECASE)


def take_figures(pages: list[Page], body: Style) -> None:
    """Fill in each page's `figures`, whose captions and callouts then leave its `lines`."""
    repeats = Counter(
        place for page in pages for place in set(map(_place, (*page.pictures, *page.shapes)))
    )
    for page in pages:
        for box in _candidates(page, repeats, body):
            callouts = [line for line in page.lines if _covers(box, line)]
            caption = _caption(box, page.lines, body)
            page.figures.append(Figure(box, page_target(box, page), caption, callouts))
            page.lines = [line for line in page.lines if line not in (*caption, *callouts)]


def _place(box: Box) -> tuple[int, int, int]:
    """Left and right pages mirror their ornaments, so the distance from the left is left out."""
    return round(box.x1 - box.x0), round(box.top), round(box.bottom)


def _candidates(page: Page, repeats: Counter[tuple[int, int, int]], body: Style) -> Iterator[Box]:
    def is_clear(box: Box) -> bool:
        return _area(box) < _FULL_PAGE * page.width * page.height and _are_callouts(
            [line for line in page.lines if _covers(box, line)], box, body
        )

    parts = [
        shown
        for box in (*page.pictures, *page.shapes)
        if repeats[_place(box)] <= _MOST_REPEATS
        and (shown := _cropped(box, page))
        and (not _is_large(shown) or is_clear(shown))
    ]
    rasters = {_cropped(box, page) for box in page.pictures}
    for whole, members in _clusters(parts):
        pictures = [box for box in members if box in rasters]
        if not _is_large(whole):
            continue
        if not is_clear(whole):
            # A rule or a frame has tied it to the text.
            yield from (
                box for box, _ in _clusters(list(filter(_is_large, pictures))) if is_clear(box)
            )
        elif 2 * sum(map(_area, pictures)) > _area(whole) or _is_diagram(whole, members, page):
            yield whole


def _is_diagram(whole: Box, shapes: list[Box], page: Page) -> bool:
    sizes = {(round(box.x1 - box.x0), round(box.bottom - box.top)) for box in shapes}
    solid = sum(min(size) > _TOUCHING for size in sizes)
    # Words that line up at the left are a list or a form in a frame.
    starts = {round(line.x0) for line in page.lines if _covers(whole, line)}
    return solid >= _FEWEST_SHAPES or (solid > 0 and len(starts) > 2)


def _are_callouts(lines: list[Line], box: Box, body: Style) -> bool:
    """Whether the words on a picture label it. Otherwise it is their background, or their grid."""
    inked = sum((line.x1 - line.x0) * line.style.size for line in lines)
    are_short = all(
        len(line.text) <= (_LONGEST_KEY if _is_title_size(line, body) else _LONGEST_CALLOUT)
        for line in lines
    )
    return are_short and inked < _CALLOUT_SHARE * _area(box) and not _is_table(lines)


def _is_table(lines: list[Line]) -> bool:
    """Most cells share both a row and a column. The labels on a chart's axes share only one."""
    rows = Counter(round(line.y) for line in lines)
    edges = [{(0, round(e.x0)), (1, round(e.x1)), (2, round((e.x0 + e.x1) / 2))} for e in lines]
    columns = Counter(edge for each in edges for edge in each)
    cells = sum(
        rows[round(line.y)] > 1 and any(columns[edge] > 1 for edge in each)
        for line, each in zip(lines, edges, strict=True)
    )
    return 2 * cells > len(lines)


def _is_title_size(line: Line, body: Style) -> bool:
    return line.style.size > _TITLE_SIZE * body.size


def _caption(box: Box, lines: list[Line], body: Style) -> list[Line]:
    """The few lines close beneath a picture, if they are labelled or in a quieter style."""
    below = (
        line for line in lines if line.y > box.bottom and box.x0 < line.x1 and line.x0 < box.x1
    )
    caption: list[Line] = []
    for line in sorted(below, key=lambda line: line.y):
        above, reach = (caption[-1].y, _CAPTION_STEP) if caption else (box.bottom, _CAPTION_GAP)
        if not caption and _CAPTION_LABEL.match(line.text):
            reach = _LABEL_GAP
        if line.y - above > reach * line.style.size:
            break
        caption.append(line)
    if not 0 < len(caption) <= _CAPTION_LINES:
        return []
    is_quiet = all(
        not (line.style.bold or line.marker)
        and (line.style.size, not line.style.italic) < (body.size, True)
        for line in caption
    )
    return caption if is_quiet or _CAPTION_LABEL.match(caption[0].text) else []


def _clusters(parts: list[Box]) -> list[tuple[Box, list[Box]]]:
    """Parts that touch, and the box around them."""
    clusters: list[tuple[Box, list[Box]]] = []
    for part in parts:
        whole, members = part, [part]
        while touched := [at for at, (box, _) in enumerate(clusters) if _touch(box, whole)]:
            for box, others in [clusters.pop(at) for at in reversed(touched)]:
                others += members
                whole = Box(*map(min, whole[:2], box[:2]), *map(max, whole[2:], box[2:]))
                members = others
        clusters.append((whole, members))
    return clusters


def _touch(one: Box, other: Box) -> bool:
    return (
        one.top - _TOUCHING < other.bottom
        and other.top - _TOUCHING < one.bottom
        and one.x0 - _TOUCHING < other.x1
        and other.x0 - _TOUCHING < one.x1
    )


def _cropped(box: Box, page: Page) -> Box | None:
    x0, x1 = max(box.x0, 0), min(box.x1, page.width)
    top, bottom = max(box.top, 0), min(box.bottom, page.height)
    return Box(x0, top, x1, bottom) if x0 <= x1 and top <= bottom else None


def _covers(box: Box, line: Line) -> bool:
    return box.top < line.y <= box.bottom and box.x0 < (line.x0 + line.x1) / 2 < box.x1


def _is_large(box: Box) -> bool:
    return min(box.x1 - box.x0, box.bottom - box.top) > _SMALLEST


def _area(box: Box) -> float:
    return (box.x1 - box.x0) * (box.bottom - box.top)
