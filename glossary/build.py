"""From a game's books to its glossary."""

import re
from dataclasses import dataclass

from glossary.entries.aliases import find_aliases
from glossary.entries.merge import merge
from glossary.entries.passage_lookup import Finder
from glossary.entries.slugs import PreviousBuild, name_entries
from glossary.layers.apply import lay_over
from glossary.linking import find_links
from glossary.model.book import (
    AS_PRINTED,
    LAYER_LABELS,
    Book,
    Dangling,
    Entry,
    Layer,
    Link,
    Passage,
)
from glossary.model.tree import Tree
from glossary.notes import Note

SUMMARY_LENGTH = 300
# A first paragraph shorter than this is more likely a subtitle than a definition.
_SHORTEST_SUMMARY = 60
_PARAGRAPH_END = re.compile(r"(?<=[.!?。)”\"])\n\n")
_SENTENCE_END = re.compile(r"[.!?][)”\"]?(?=\s)|。")


@dataclass(frozen=True, slots=True)
class Glossary:
    tree: Tree
    entries: list[Entry]
    entry_of: dict[Passage, Entry]
    parents: dict[Entry, Entry]
    links: list[Link]
    redirects: dict[str, Entry]
    notes: list[tuple[Book, Note]]
    dangling: list[Dangling]

    def text(self, entry: Entry) -> str:
        """The whole rule: each passage in force with its run-ins, and nothing said twice."""
        if entry.withdrawn:
            return ""
        passages = [
            passage
            for passage in entry.passages
            if not (passage.kind == "run-in" and passage.parent in entry.passages)
        ]
        return self._joined(passages, labelled=passages[0].effect == "amends")

    def layer(self, entry: Entry) -> Layer:
        return self.tree.book_of[entry.passages[0]].layer

    def _joined(self, passages: list[Passage], labelled: bool) -> str:
        texts: dict[str, str] = {}
        for passage in passages:
            if text := self.tree.whole_text(passage, self._run_in_text):
                label = LAYER_LABELS.get(self.tree.book_of[passage].layer, AS_PRINTED)
                texts.setdefault(text, f"{label}: {text}" if labelled else text)
        return "\n\n".join(texts.values())

    def _run_in_text(self, run_in: Passage) -> str:
        """Within its parent's rule too, a run-in leads with whatever is laid over it."""
        entry = self.entry_of[run_in]
        is_plain = self.tree.book_of[run_in].is_overlay and run_in is entry.passages[0]
        if is_plain or not entry.passages[0].effect:
            return self.tree.whole_text(run_in)
        return self._joined([p for p in entry.passages if p.effect or p is run_in], labelled=True)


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


def summarize(text: str) -> str:
    """The opening of a text: its first paragraph, or as many whole sentences as fit."""
    if end := _PARAGRAPH_END.search(text, _SHORTEST_SUMMARY // 3, SUMMARY_LENGTH + 2):
        return text[: end.start()]
    if len(text) <= SUMMARY_LENGTH:
        return text
    ends = [end.end() for end in _SENTENCE_END.finditer(text, _SHORTEST_SUMMARY, SUMMARY_LENGTH)]
    if ends:
        return text[: ends[-1]]
    opening = text[: SUMMARY_LENGTH - 1]
    return (opening.rpartition(" ")[0] or opening).rstrip() + "…"
