"""Errata and house rules that players miss only because the rule that they change is hidden.

When that rule goes, such a change would become a rule of its own, which anyone could read.
"""

from collections.abc import Iterator

from glossary.entries.previous_build import PreviousBuild
from glossary.model.book import Book, Passage
from glossary.model.glossary import Glossary


class HiddenChanges:
    def __init__(self) -> None:
        self._hidden: set[Book] = set()
        self._changes: set[Passage] = set()

    def __bool__(self) -> bool:
        return bool(self._changes)

    def add_game(self, stored: PreviousBuild) -> None:
        """Before anything in it is changed."""
        tree, slugs = stored.tree, stored.slugs
        # A rule comes before the changes to it.
        first = {slugs[passage]: book for book in tree.books[::-1] for passage in book.passages}
        shown = [book for book in tree.books if not book.gm_only]
        secret = {slug for slug, book in first.items() if book.gm_only}
        secret -= {slugs[p] for book in shown if not book.is_overlay for p in book.passages}
        self._hidden.update(book for book in tree.books if book.gm_only)
        self._changes.update(p for book in shown for p in book.passages if slugs[p] in secret)

    def revealed(self, built: Glossary) -> Iterator[Book]:
        """The visible books in which one has lost its rule. Showing that rule's book is no loss."""

        def has_its_rule(change: Passage) -> bool:
            books = (built.tree.book_of[p] for p in built.entry_of[change].every_passage)
            return any(book.gm_only or book in self._hidden for book in books)

        for book in built.tree.books:
            changes = self._changes.intersection(book.passages)
            if not book.gm_only and not all(map(has_its_rule, changes)):
                yield book
