"""Mentions of entries in passages."""

from collections import defaultdict
from collections.abc import Iterator

from glossary._ids import generality
from glossary._language import singular
from glossary._model import Entry, Link, Passage
from glossary._names import WORD, fold, words
from glossary._tree import Tree


def find_links(entries: list[Entry], tree: Tree) -> list[Link]:
    """The first mention of each other entry in each passage. The longest name wins."""
    named: dict[tuple[str, ...], list[Entry]] = defaultdict(list)
    for entry in sorted(entries, key=generality):
        if entry.listed and not entry.local:
            for name in (entry.title, *entry.aliases):
                named[tuple(map(singular, words(name)))].append(entry)
    prefixes = {key[:n] for key in named for n in range(1, len(key) + 1)}

    def mentions(passage: Passage) -> Iterator[Link]:
        for offset, rich in passage.body.pieces:
            tokens = list(WORD.finditer(rich.text))
            keys = [singular(fold(token[0])) for token in tokens]
            at = 0
            while at < len(keys):
                end = longest = at
                while end < len(keys) and tuple(keys[at : end + 1]) in prefixes:
                    end += 1
                    longest = end if tuple(keys[at:end]) in named else longest
                if longest > at:
                    start, stop = tokens[at].start(), tokens[longest - 1].end()
                    target = named[tuple(keys[at:longest])][0]
                    yield Link(passage, offset + start, offset + stop, target)
                at = max(longest, at + 1)

    return [
        link
        for entry in entries
        for passage in entry.every_passage
        for link in _first_of_each(mentions(passage), entry)
    ]


def _first_of_each(links: Iterator[Link], source: Entry) -> Iterator[Link]:
    seen = {source}
    for link in links:
        if link.target not in seen:
            seen.add(link.target)
            yield link
