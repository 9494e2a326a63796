"""Errata that are written as a list or a table, which only the game's own names reveal."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import accumulate

from glossary.layers.apply import GROUPING, PAGE
from glossary.layers.entry_names import split_path
from glossary.layers.near_names import NearNames
from glossary.model.body import Body, Content, Paragraph, Table
from glossary.model.book import RULINGS, Book, Passage
from glossary.model.rich_text import Rich, joined
from glossary.model.tree import Tree
from glossary.text.names import rule_key

_CHANGE = re.compile(
    rf"(?:(?P<before>{PAGE}) ?[,:.–—-] *)?(?P<name>[^:\n]{{2,60}}?)"
    rf"(?:,? \(?(?P<after>{PAGE})\)?)?(?P<mark>:|\.| [-–—]) +(?=\S+ \S)",
    re.IGNORECASE,
)

_NAMES_COLUMN = re.compile(r"rule|name|entry|term", re.IGNORECASE)
# More words than this before a colon are a clause, and not a name.
_LONGEST_NAME = 5

_Change = tuple[str, list[Content]]


class _Rules:
    """The names of a game's printed rules."""

    def __init__(self, books: Iterable[Book]) -> None:
        self.keys = {rule_key(p.title) for b in books if not b.is_overlay for p in b.passages}
        self._near = NearNames(sorted(self.keys))

    def has(self, name: str) -> bool:
        return rule_key(split_path(name)[-1]) in self.keys

    def nearly_has(self, name: str) -> bool:
        return self.has(name) or self._near.nearly_has(rule_key(split_path(name)[-1]))


def split_changes(books: list[Book]) -> None:
    """Make a passage of each line or row that is a change, under a heading that gathers them.

    One with a mistyped name is a passage too, so that it is reported. Errata that come before
    their book are left whole until it is there.
    """
    overlays = [book for book in books if book.is_overlay and book.slug != RULINGS]
    if overlays and (rules := _Rules(books)).keys:
        for book in overlays:
            _split_book(book, rules)


def _split_book(book: Book, rules: _Rules) -> None:
    tree = Tree([book])
    book.passages, waiting = [], [each for each in reversed(book.passages) if not each.parent]
    while waiting:
        passage = waiting.pop()
        book.passages.append(passage)
        children = tree.children(passage)
        if passage.kind == "heading" and not (passage.exported or rules.has(passage.title)):
            children = _split(passage, children, rules)
        waiting += reversed(children)


def _split(owner: Passage, children: list[Passage], rules: _Rules) -> list[Passage]:
    """The owner's children, with the new ones in their places."""
    blocks = owner.body.blocks
    gathers = bool(GROUPING.search(owner.title))
    if not gathers and (owner.parent or children):
        return children
    found = [list(_changes(block, rules, gathers)) for block in blocks]
    # Under any other title, they may be a creature's stats, unless the file has nothing else.
    if not any(found) or not (gathers or all(found)):
        return children
    for at, block in enumerate(blocks[1:], 1):
        # What is indented beneath a line belongs to it.
        if _depth(block) > _depth(blocks[at - 1]) > 0:
            found[at - 1] = []
    fresh = [
        replace(owner, title=name, kind="run-in", body=Body(text), parent=owner, anchor=at)
        for at, changes in enumerate(found)
        for name, text in changes
    ]
    run_ins = [each for each in children if each.kind == "run-in"]
    run_ins = sorted(run_ins + fresh, key=lambda each: each.anchor)
    kept_before = list(accumulate((not changes for changes in found), initial=0))
    for run_in in run_ins:
        run_in.anchor = kept_before[min(run_in.anchor, len(blocks))]
    owner.body = Body(block for block, changes in zip(blocks, found, strict=True) if not changes)
    return run_ins + [each for each in children if each.kind != "run-in"]


def _depth(block: Content) -> int:
    return block.depth if isinstance(block, Paragraph) else 0


def _changes(block: Content, rules: _Rules, gathers: bool) -> Iterator[_Change]:
    if isinstance(block, Table):
        yield from _rows(block, rules, gathers)
    elif found := _CHANGE.match(block.rich.text):
        is_item = (block.marker and found["mark"] != ".") or found["before"] or found["after"]
        is_labelled = is_item and len(found["name"].split()) <= _LONGEST_NAME
        if not ((gathers and is_labelled) or rules.nearly_has(found["name"])):
            return
        page = found["before"] or found["after"]
        text = joined([block.rich.cut(found.end()), Rich(f" ({page})" if page else "")])
        yield found["name"], [Paragraph(text)]


def _rows(table: Table, rules: _Rules, gathers: bool) -> Iterator[_Change]:
    """One column names the rules, and the wordiest says what changes."""
    head, *rows = table.rows
    if not table.header or not rows or any(len(row) != len(head) for row in rows):
        return
    columns = range(len(head))
    known = [sum(rules.nearly_has(row[at].text) for row in rows) for at in columns]
    headed = [gathers and bool(_NAMES_COLUMN.fullmatch(cell.text)) for cell in head]
    names = max(columns, key=lambda at: (known[at], headed[at]))
    others = [at for at in columns if at != names]
    are_names = headed[names] or 2 * known[names] > len(rows)
    if not (others and are_names and all(row[names].text for row in rows)):
        return
    texts = max(others, key=lambda at: sum(len(row[at].text) for row in rows))
    for row in rows:
        filled = (at for at in others if at != texts and row[at].text)
        details = (joined([head[at], row[at]], ": " * bool(head[at].text)) for at in filled)
        yield row[names].text, [Paragraph(each) for each in (row[texts], *details) if each.text]
