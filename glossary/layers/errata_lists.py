"""Errata that are written as a list or a table, which only the game's own names reveal."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import accumulate

from glossary.layers.apply import GROUPING, PAGE
from glossary.model.body import Body, Content, Paragraph, Table
from glossary.model.book import Book, Passage
from glossary.model.rich_text import Rich, joined
from glossary.model.tree import Tree
from glossary.text.names import rule_key

_CHANGE = re.compile(
    rf"(?:(?P<before>{PAGE}) ?[,:.–—-] *)?(?P<name>[^:\n]{{2,60}}?)"
    rf"(?:,? \(?(?P<after>{PAGE})\)?)?(?::|\.| [-–—]) +(?=\S+ \S)",
    re.IGNORECASE,
)

_IsRule = Callable[[str], bool]
_Change = tuple[str, list[Content]]


def split_changes(book: Book, books: Iterable[Book]) -> None:
    """Make a passage of each line or row that names a rule, under a heading that gathers them."""
    names = {rule_key(p.title) for each in books if not each.is_overlay for p in each.passages}

    def is_rule(name: str) -> bool:
        return rule_key(name) in names

    tree = Tree([book])
    book.passages, waiting = [], [each for each in reversed(book.passages) if not each.parent]
    while waiting:
        passage = waiting.pop()
        book.passages.append(passage)
        children = tree.children(passage)
        if passage.kind == "heading" and not (passage.exported or is_rule(passage.title)):
            children = _split(passage, children, is_rule)
        waiting += reversed(children)


def _split(owner: Passage, children: list[Passage], is_rule: _IsRule) -> list[Passage]:
    """The owner's children, with the new ones in their places."""
    blocks = owner.body.blocks
    found = [list(_changes(block, is_rule)) for block in blocks]
    # Under any other title, they may be a creature's stats.
    is_whole_file = not owner.parent and not children and len(blocks) == 1
    if not any(found) or not (GROUPING.search(owner.title) or is_whole_file):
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


def _changes(block: Content, is_rule: _IsRule) -> Iterator[_Change]:
    if isinstance(block, Table):
        yield from _rows(block, is_rule)
    elif (found := _CHANGE.match(block.rich.text)) and is_rule(found["name"]):
        page = found["before"] or found["after"]
        text = joined([block.rich.cut(found.end()), Rich(f" ({page})" if page else "")])
        yield found["name"], [Paragraph(text)]


def _rows(table: Table, is_rule: _IsRule) -> Iterator[_Change]:
    """One column names the rules, and the wordiest says what changes."""
    head, *rows = table.rows
    if not table.header or not rows or any(len(row) != len(head) for row in rows):
        return
    columns = range(len(head))
    names = max(columns, key=lambda at: sum(is_rule(row[at].text) for row in rows))
    texts = max(columns, key=lambda at: sum(len(row[at].text) for row in rows))
    known = sum(is_rule(row[names].text) for row in rows)
    if names == texts or 2 * known <= len(rows) or not all(row[names].text for row in rows):
        return
    for row in rows:
        others = (at for at in columns if at not in (names, texts) and row[at].text)
        details = (joined([head[at], row[at]], ": " * bool(head[at].text)) for at in others)
        yield row[names].text, [Paragraph(each) for each in (row[texts], *details) if each.text]
