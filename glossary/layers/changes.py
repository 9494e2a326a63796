"""Errata and house rules that only change a rule, and the game as it reads without them.

All that is learned from a game's text is learned without these. So one more of them alters nothing
but its own rule, and a binder need not be built again to take it.
"""

from collections.abc import Container, Iterator
from contextlib import contextmanager
from dataclasses import replace

from glossary.model.book import Passage
from glossary.model.glossary import Glossary
from glossary.model.tree import Tree


def find_changes(glossary: Glossary) -> set[Passage]:
    """Those laid on an entry, and bare headings, unless a new rule stands beneath them."""
    changes: set[Passage] = set()
    for book in glossary.tree.books:
        for passage in reversed(book.passages) if book.is_overlay else ():
            entry = glossary.entry_of[passage]
            is_bare = entry.every_passage == [passage] and not entry.listed and not entry.withdrawn
            is_laid = entry.home is not passage
            if (is_bare or is_laid) and changes.issuperset(glossary.tree.children(passage)):
                changes.add(passage)
    return changes


def tree_without(tree: Tree, left_out: Container[Passage]) -> Tree:
    """Every book stays, since its corrections hold for the whole game."""
    if not any(book.is_overlay for book in tree.books):
        return tree
    return Tree(
        replace(book, passages=[each for each in book.passages if each not in left_out])
        if book.is_overlay
        else book
        for book in tree.books
    )


@contextmanager
def as_printed(glossary: Glossary) -> Iterator[Glossary]:
    """The same entries, which for the while have the passages that they had before any layer."""
    changes = glossary.changes
    laid_on = {each: (each.passages, each.covered) for each in glossary.entries if each.printed}
    for entry in laid_on:
        others = (each for each in entry.every_passage if each not in changes)
        entry.covered = [each for each in others if each not in entry.printed]
        entry.passages = list(entry.printed)
    tree = tree_without(glossary.tree, changes)
    try:
        yield Glossary(
            tree,
            entries=[entry for entry in glossary.entries if entry.home not in changes],
            entry_of=glossary.entry_of,
        )
    finally:
        for entry, (passages, covered) in laid_on.items():
            entry.passages, entry.covered = passages, covered
