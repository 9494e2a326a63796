"""Joining a passage's boxes into the pieces of its pages that are shown."""

from collections.abc import Iterable

from glossary.model.book import PageBox

# All are fractions of the page. The margin keeps accents and descenders whole.
_MARGIN = 0.004
# About two lines, which is the most that stands between two paragraphs.
_GAP = 0.03
# Less than joining a column to a heading across the whole page would take in.
_SPARE_AREA = 0.02


def pieces_of(boxes: Iterable[PageBox]) -> list[PageBox]:
    """Boxes that follow one another down a column are one piece. The pieces keep their order."""
    pieces: list[PageBox] = []
    for box in sorted(boxes, key=lambda box: box.page):
        place = len(pieces)
        # A run-in's box may fill the gap between two pieces, and so join them.
        while near := [at for at, piece in enumerate(pieces) if _continues(piece, box)]:
            box, place = _union(pieces.pop(near[0]), box), min(place, near[0])
        pieces.insert(place, box)
    return [_with_margin(piece) for piece in pieces]


def _continues(one: PageBox, other: PageBox) -> bool:
    return (
        one.page == other.page
        and max(one.left, other.left) < min(one.right, other.right)
        and max(one.top, other.top) - min(one.bottom, other.bottom) < _GAP
        and _area(_union(one, other)) - _area(one) - _area(other) < _SPARE_AREA
    )


def _union(one: PageBox, other: PageBox) -> PageBox:
    left, top = min(one.left, other.left), min(one.top, other.top)
    return PageBox(one.page, left, top, max(one.right, other.right), max(one.bottom, other.bottom))


def _area(box: PageBox) -> float:
    return (box.right - box.left) * (box.bottom - box.top)


def _with_margin(box: PageBox) -> PageBox:
    edges = (box.left - _MARGIN, box.top - _MARGIN, box.right + _MARGIN, box.bottom + _MARGIN)
    return PageBox(box.page, *(round(min(1.0, max(0.0, edge)), 4) for edge in edges))
