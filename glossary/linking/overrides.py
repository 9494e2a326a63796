"""The links that a book's owner forces or bars."""

import re
from collections import defaultdict

from glossary.entries.passage_lookup import PassageLookup, unused_correction
from glossary.entries.slugs import generality
from glossary.model.book import Book, Entry, Link, LinkReason, Passage
from glossary.model.glossary import BookNotes, Glossary
from glossary.text.names import rule_key


def unlinked(books: list[Book]) -> set[tuple[str, str]]:
    """Each name that must not link to another, with that other."""
    return {
        (source, target)
        for book in books
        for source, targets in book.corrections.unlink.items()
        for target in targets
    }


class LinkOverrides:
    def __init__(self, glossary: Glossary, lookup: PassageLookup, notes: BookNotes) -> None:
        tree, entry_of = glossary.tree, glossary.entry_of
        self._entry_of = entry_of
        self.forced: dict[Passage, list[Link]] = defaultdict(list)
        self._barred_words = {
            rule_key(name) for book in tree.books for name in book.corrections.never_link
        }
        self._barred: set[tuple[Passage | None, Entry]] = set()
        for book in tree.books:
            for name in book.corrections.never_link:
                self._barred.update((None, entry_of[each]) for each in lookup.named(name))
            for source, targets in book.corrections.unlink.items():
                self._barred.update(
                    (passage, entry_of[target])
                    for passage in lookup.find(source, book, "unlink", notes)
                    for name in targets
                    for target in lookup.find(name, book, "unlink", notes)
                )
            for source, wanted in book.corrections.link.items():
                for words, name in wanted.items():
                    sources, targets_ = (
                        lookup.find(each, book, "link", notes) for each in (source, name)
                    )
                    if sources and targets_ and not self._force(sources, words, targets_):
                        notes.append((book, unused_correction("link", words)))

    def _force(self, sources: list[Passage], words: str, targets: list[Passage]) -> bool:
        target = min((self._entry_of[each] for each in targets), key=generality)
        pattern = re.compile(re.sub("['’]", "['’]", re.escape(words.strip())), re.IGNORECASE)
        found = {each: at for each in sources if (at := pattern.search(each.body.text)) and at[0]}
        for passage, at in found.items():
            self.forced[passage].append(
                Link(passage, *at.span(), target, LinkReason.LINK_CORRECTION)
            )
        return bool(found)

    def allows(self, link: Link) -> bool:
        if not (self._barred or self._barred_words):
            return True
        said = rule_key(link.passage.body.text[link.start : link.end])
        pairs = {(None, link.target), (link.passage, link.target)}
        return said not in self._barred_words and self._barred.isdisjoint(pairs)
