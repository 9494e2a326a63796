"""Where each passage of a PDF is printed.

Blocks are split, joined and moved on their way to being passages. So the finished passages are
found again in the printed text, and no other pass has to keep track of places.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from itertools import accumulate

from glossary.model.body import Body
from glossary.model.book import PageBox, Passage
from glossary.model.pictures import caption_of
from ingest.blocks import HeadingReason, Printing, shown_box
from ingest.gc_tuning import relaxed_gc
from ingest.structure.alignment import Range, aligned, letters_of

# In heights of a line. Boxes that are further apart stay apart.
_NEIGHBOURING = 2.5
# In heights of a line. The boxes of lines that are set close may overlap by this much.
_GRAZE = 0.25
# In letters. What a title loses, such as its colon, is still printed with it.
_PUNCTUATION = 2


@relaxed_gc()
def add_boxes(passages: list[Passage], printing: Printing) -> None:
    """`passages` are those of one file, in order."""
    texts = list(_in_reading_order(passages))
    letters = [letters_of(piece.text) for piece in printing.pieces]
    starts = [0, *accumulate(map(len, letters))]
    places = aligned([text for _, text in texts], "".join(letters))
    owned = sorted(
        ((each, owner) for (owner, _), found in zip(texts, places, strict=True) for each in found),
        key=lambda pair: pair[0],
    )
    on_page: dict[int, dict[Passage, list[PageBox]]] = defaultdict(lambda: defaultdict(list))
    for (start, end), passage in _joined(owned):
        for box in _boxes(start, end, starts, printing):
            on_page[box.page][passage].append(box)
    for page, owners in sorted(on_page.items()):
        extents = {passage: _around(boxes) for passage, boxes in owners.items()}
        for passage, boxes in owners.items():
            others = [
                box
                for other, extent in extents.items()
                if other is not passage and _overlap(extent, extents[passage])
                for box in owners[other]
                if _intrudes(box, extents[passage])
            ]
            turn = printing.turns[page]
            passage.boxes += tuple(shown_box(box, turn) for box in _merged(boxes, others))


def _in_reading_order(passages: list[Passage]) -> Iterator[tuple[Passage, str]]:
    """Titles, paragraphs and cells. A section's own text may go on after its run-in terms."""
    inside: dict[tuple[Passage | None, int], list[Passage]] = defaultdict(list)
    for passage in passages:
        if passage.kind != "heading":
            inside[passage.parent, passage.anchor].append(passage)

    def texts(passage: Passage) -> Iterator[tuple[Passage, str]]:
        if passage.reason != HeadingReason.OPENING_TEXT:
            yield passage, passage.title
        for at in range(len(passage.body.blocks) + 1):
            for term in inside.get((passage, at), ()):
                yield from texts(term)
            for _, rich in Body(passage.body.blocks[at : at + 1]).pieces:
                yield passage, caption_of(rich.text)

    for passage in passages:
        if passage.kind == "heading" or not passage.parent:
            yield from texts(passage)


def _joined(owned: list[tuple[Range, Passage]]) -> list[tuple[Range, Passage]]:
    joined: list[tuple[Range, Passage]] = []
    for (start, end), passage in owned:
        if joined and joined[-1][1] is passage and start - joined[-1][0][1] <= _PUNCTUATION:
            start = joined.pop()[0][0]
        joined.append(((start, end), passage))
    return joined


def _boxes(start: int, end: int, starts: list[int], printing: Printing) -> Iterator[PageBox]:
    """A range that starts or ends inside a piece takes its share of the piece's width."""
    for at in range(bisect_right(starts, start) - 1, bisect_right(starts, end - 1)):
        box, first, last = printing.pieces[at].box, starts[at], starts[at + 1]
        skipped, spare = start - first, last - end
        if max(skipped, spare) > _PUNCTUATION:
            letter = (box.right - box.left) / (last - first)
            left, right = box.left + letter * max(skipped, 0), box.right - letter * max(spare, 0)
            box = box._replace(left=left, right=right)
        yield box


def _merged(boxes: list[PageBox], others: list[PageBox]) -> list[PageBox]:
    """Pieces to lines, and lines to blocks, wherever that takes in none of `others`."""
    height = min(box.bottom - box.top for box in boxes)
    for reach in (-height / 2, _NEIGHBOURING * height):
        merged = boxes[:1]
        for box in boxes[1:]:
            last = merged[-1]
            is_near = box.top - last.bottom < reach and last.top - box.bottom < reach
            # The top of the next column is no neighbour, however far down this one reaches.
            if is_near and (box.bottom > last.bottom - height or box.left < last.right):
                both = _both(last, box)
                if not (others and any(_intrudes(other, both) for other in others)):
                    merged[-1] = both
                    continue
            merged.append(box)
        boxes = merged
    return boxes


def _around(boxes: list[PageBox]) -> PageBox:
    pages, lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return PageBox(pages[0], min(lefts), min(tops), max(rights), max(bottoms))


def _both(one: PageBox, other: PageBox) -> PageBox:
    """The same as `_around` for two, in half the time."""
    page, left, top, right, bottom = one
    return PageBox(
        page,
        left if left <= other.left else other.left,
        top if top <= other.top else other.top,
        right if right >= other.right else other.right,
        bottom if bottom >= other.bottom else other.bottom,
    )


def _overlap(one: PageBox, other: PageBox) -> bool:
    is_level = one.top < other.bottom and other.top < one.bottom
    return is_level and one.left < other.right and other.left < one.right


def _intrudes(other: PageBox, box: PageBox) -> bool:
    slack = _GRAZE * (other.bottom - other.top)
    return (
        other.top + slack < box.bottom
        and box.top < other.bottom - slack
        and other.left + slack < box.right
        and box.left < other.right - slack
    )
