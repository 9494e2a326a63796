"""From a game's books to its glossary."""

from glossary.entries.aliases import find_aliases
from glossary.entries.merge import merge
from glossary.entries.passage_lookup import Finder
from glossary.entries.previous_build import PreviousBuild
from glossary.entries.slugs import name_entries
from glossary.layers.apply import lay_over
from glossary.linking import find_links
from glossary.model.book import (
    Book,
    Entry,
    Passage,
)
from glossary.model.glossary import Glossary
from glossary.model.tree import Tree


def build_glossary(books: list[Book], previous: PreviousBuild) -> Glossary:
    tree = Tree(books)
    finder = Finder(tree)
    entries = merge(tree, finder)
    if any(book.is_overlay for book in books):
        # An erratum may use any name of its rule. Notes on aliases come from the second pass.
        find_aliases(entries, _owners(entries), tree, Finder(tree))
        lay_over(entries, tree, finder)
    entry_of = _owners(entries)
    redirects = name_entries(entries, tree, previous)
    find_aliases(entries, entry_of, tree, finder)
    links, dangling = find_links(entries, entry_of, tree, finder)
    parents = _parents(entries, entry_of)
    return Glossary(tree, entries, entry_of, parents, links, redirects, finder.notes, dangling)


def _owners(entries: list[Entry]) -> dict[Passage, Entry]:
    return {passage: entry for entry in entries for passage in entry.every_passage}


def _parents(entries: list[Entry], entry_of: dict[Passage, Entry]) -> dict[Entry, Entry]:
    parents: dict[Entry, Entry] = {}

    def descends(entry: Entry | None, ancestor: Entry) -> bool:
        while entry and entry is not ancestor:
            entry = parents.get(entry)
        return entry is ancestor

    for entry in entries:
        # Two merged entries can each stand under the other, in different chapters.
        for owner in (entry_of[passage] for passage in entry.home.ancestors()):
            if not descends(owner, entry):
                parents[entry] = owner
                break
    return parents
