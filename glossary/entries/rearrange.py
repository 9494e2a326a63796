"""The owner's `retitle`, `move` and `checked`, applied to a book as it was read.

A passage that is changed remembers how it was read. So a correction can be taken back, or put in
force, without reading the book again.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from glossary.entries.passage_lookup import PassageLookup, unused_correction
from glossary.model.book import TABLE_ROW, AsRead, Book, Passage
from glossary.model.glossary import BookNotes

# These are about a title, so they go when it does.
_TITLE_DOUBTS = ("data-title", "recurring-title")


def rearrange(book: Book, notes: BookNotes) -> None:
    _restore(book)
    given = book.corrections
    as_read = PassageLookup(book.passages)
    titles = {
        passage: title.strip()
        for name, title in given.retitle.items()
        for passage in as_read.find(name, book, "retitle", notes)
        if title.strip()
    }
    for passage, title in titles.items():
        _remember(passage)
        passage.title = title
        passage.doubts = tuple(d for d in passage.doubts if d.code not in _TITLE_DOUBTS)
    lookup = PassageLookup(book.passages)
    for name in given.checked:
        for passage in lookup.find(name, book, "checked", notes):
            _remember(passage)
            passage.doubts = ()
    if given.move:
        _move(book, lookup, notes)


def can_move(passage: Passage, home: Passage | None) -> bool:
    """`home` is None for the top of the book."""
    if home is None:
        return passage.kind == "heading"
    is_inside = passage is home or passage in home.ancestors()
    return passage.kind != TABLE_ROW and home.kind == "heading" and not is_inside


def _remember(passage: Passage) -> AsRead:
    passage.as_read = passage.as_read or AsRead(
        passage.title, tuple(passage.read_path), passage.anchor, passage.doubts
    )
    return passage.as_read


def _restore(book: Book) -> None:
    changed = {each: each.as_read for each in book.passages if each.as_read}
    moved = {each: was.position for each, was in changed.items() if was.position is not None}
    for passage, was in changed.items():
        passage.title, passage.doubts, passage.as_read = was.title, was.doubts, None
    if not moved:
        return
    book.passages = [each for each in book.passages if each not in moved]
    for passage in sorted(moved, key=moved.__getitem__):
        book.passages.insert(moved[passage], passage)
    latest: dict[tuple[str, ...], Passage] = {}
    for passage in book.passages:
        if passage in moved:
            passage.parent = latest.get(changed[passage].path)
            passage.anchor = changed[passage].anchor
        if passage.kind == "heading":
            latest[*passage.path, passage.title] = passage


def _move(book: Book, lookup: PassageLookup, notes: BookNotes) -> None:
    printed = book.printed
    order = {passage: at for at, passage in enumerate(printed)}
    homes: dict[Passage, tuple[str, Passage | None]] = {}
    for name, under in book.corrections.move.items():
        found = lookup.find(under, book, "move", notes) if under.strip() else []
        headings = [each for each in found if each.kind == "heading"]
        for passage in filter(order.__contains__, lookup.find(name, book, "move", notes)):
            # Of several headings with the name, the nearest before it is meant.
            before = [each for each in headings if order[each] < order[passage]]
            if headings or not under.strip():
                homes.pop(passage, None)
                homes[passage] = name, [*before[-1:], *headings, None][0]
    for passage in printed:
        if passage in homes or not homes.keys().isdisjoint(passage.ancestors()):
            passage.as_read = replace(_remember(passage), position=order[passage])
    for passage, (name, home) in homes.items():
        if can_move(passage, home):
            passage.parent, passage.anchor = home, len(home.body.blocks) if home else 0
        else:
            notes.append((book, unused_correction("move", name)))

    def place(passage: Passage) -> tuple[bool, int]:
        """Siblings stay in their printed order, but a term cannot stand among headings."""
        is_heading = passage.kind == "heading"
        return (is_heading, 0 if is_heading else passage.anchor) if passage.parent else (True, 0)

    children: dict[Passage | None, list[Passage]] = defaultdict(list)
    for passage in sorted(printed, key=place):
        children[passage.parent].append(passage)
    rows = [each for each in book.passages if each not in order]
    book.passages = [*_in_order(children), *rows]


def _in_order(children: dict[Passage | None, list[Passage]]) -> Iterator[Passage]:
    waiting = children[None][::-1]
    while waiting:
        yield (passage := waiting.pop())
        waiting += reversed(children[passage])
