"""A game's glossary, built again from some of its books so that it tells nothing of the rest."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from glossary.build import build_glossary
from glossary.entries.previous_build import PreviousBuild
from glossary.model.book import Book, Entry
from glossary.model.fixes import Fixes
from glossary.model.glossary import Glossary
from glossary.model.tree import Tree
from glossary.subset.corrections import visible_corrections
from glossary.subset.names import Names, Secrets
from glossary.subset.overlays import Overlays, Sight

__all__ = ["Secrets", "Subset", "build_subset"]


class Subset(NamedTuple):
    """`histories` gives the entry that takes the earlier wordings of a book's slug, if any does."""

    glossary: Glossary
    secrets: Secrets
    histories: dict[tuple[str, str], Entry]


def build_subset(whole: PreviousBuild, sight: Sight, earlier: Sequence[tuple[str, str]]) -> Subset:
    """`earlier` are the earlier wordings, each after its book's slug. This changes `whole`."""
    overlays = Overlays(whole, sight)
    while True:
        books = overlays.visible_books()
        names = Names(whole, books, earlier)
        glossary = _build(books, names, whole)
        if not overlays.correct(glossary):
            break
    histories = {
        (book.slug, whole.slugs[passage]): glossary.entry_of[passage]
        for book in glossary.tree.books
        for passage in book.passages
        if overlays.shows_history(passage)
    }
    return Subset(glossary, names.secrets, histories)


def _build(books: list[Book], names: Names, whole: PreviousBuild) -> Glossary:
    tree = Tree(books)
    for passage in tree:
        passage.exported = names.exported_state(passage)
        if tree.book_of[passage].is_overlay:
            passage.as_read = None
    cleaned = [_cleaned(book, tree) for book in books]
    previous = PreviousBuild(Tree(cleaned), names.slugs, names.redirects, whole.local)
    return build_glossary(cleaned, previous)


def _cleaned(book: Book, visible: Tree) -> Book:
    """A book also holds notes, options and corrections that concern its folder's other files."""
    files = {passage.file for passage in book.passages}
    given = book.corrections
    if book.is_overlay:
        # Its passages stay as they are now, since their other titles may name a hidden rule.
        given = replace(given, retitle={}, move={}, checked=[])
    return replace(
        book,
        notes=[note for note in book.notes if note.file in files],
        corrections=visible_corrections(given, visible),
        fixes=Fixes(),
        options={},
        source={},
    )
