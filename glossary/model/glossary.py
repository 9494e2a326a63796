"""What is built from a game's books."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from glossary.model.book import Book, Dangling, Entry, Layer, Link, Passage
from glossary.model.tree import Tree
from glossary.notes import Note

BookNotes = list[tuple[Book, Note]]


class TermUse(NamedTuple):
    """It `is_marked` if the writer chose a capital or emphasis for it, in a sentence."""

    passage: Passage
    start: int
    end: int
    is_marked: bool
    style: str

    @property
    def term(self) -> str:
        return self.passage.body.text[self.start : self.end]


class UndefinedTerm(NamedTuple):
    term: str
    places: list[Passage]


@dataclass(slots=True)
class Glossary:
    """It starts as a tree of passages, and the passes of `glossary.build` fill in the rest.

    `redirects` are the former slugs that now lead to an entry with another. `undefined` has the
    uses of whatever is written like a term, and is no entry's name or inner term, and
    `undefined_terms` those that seem to lack a rule. `changes` are the passages that only change
    another's rule, and `relinked` the others whose links were made after all was learned.
    `snapshot` is what a later build can start from.
    """

    tree: Tree
    entries: list[Entry] = field(default_factory=list)
    entry_of: dict[Passage, Entry] = field(default_factory=dict)
    parents: dict[Entry, Entry] = field(default_factory=dict)
    links: list[Link] = field(default_factory=list)
    redirects: dict[str, Entry] = field(default_factory=dict)
    notes: BookNotes = field(default_factory=list)
    dangling: list[Dangling] = field(default_factory=list)
    undefined: dict[str, list[TermUse]] = field(default_factory=dict)
    undefined_terms: list[UndefinedTerm] = field(default_factory=list)
    owner_aliases: dict[Entry, list[str]] = field(default_factory=dict)
    changes: set[Passage] = field(default_factory=set)
    relinked: set[Passage] = field(default_factory=set)
    snapshot: dict[str, Any] = field(default_factory=dict)

    def add(self, entry: Entry) -> None:
        self.entries.append(entry)
        self.entry_of.update(dict.fromkeys(entry.every_passage, entry))

    def layer(self, entry: Entry) -> Layer:
        return self.tree.book_of[entry.passages[0]].layer
