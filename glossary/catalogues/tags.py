"""An entry's tags: the descriptors that it shares with others."""

from collections import Counter

from glossary.model.book import Entry
from glossary.model.glossary import Glossary
from glossary.templates.descriptors import descriptors

# A descriptor is a word that the lines of this many entries share.
_USES = 3


def assign_tags(glossary: Glossary) -> None:
    lines = {entry: words for entry in glossary.entries if (words := _descriptors(entry, glossary))}
    uses = Counter(word.casefold() for words in lines.values() for word in words)
    for entry, words in lines.items():
        shared = sum(uses[word.casefold()] >= _USES for word in words)
        if 2 * shared > len(words) or (shared and entry.fields):
            entry.tags = words


def _descriptors(entry: Entry, glossary: Glossary) -> list[str]:
    for passage in entry.printed or entry.passages:
        if words := descriptors(passage, glossary.tree, has_fields=bool(entry.fields)):
            return words
    return []
