"""An entry's tags: the descriptors that it shares with others."""

from collections import Counter
from itertools import pairwise

from glossary.model.book import Entry
from glossary.model.glossary import Glossary
from glossary.templates.descriptors import descriptors

# A descriptor is a word that the lines of this many entries share.
_USES = 3
# Fewer entries may well share two descriptors by chance.
_PHRASE_USES = 20


def assign_tags(glossary: Glossary) -> None:
    lines = {entry: words for entry in glossary.entries if (words := _descriptors(entry, glossary))}
    uses = Counter(word.casefold() for words in lines.values() for word in words)
    pairs = Counter(pair for words in lines.values() for pair in pairwise(map(str.casefold, words)))
    phrases = {(a, b) for (a, b), n in pairs.items() if _PHRASE_USES <= n == uses[a] == uses[b]}
    for entry, words in lines.items():
        shared = sum(uses[word.casefold()] >= _USES for word in words)
        if 2 * shared > len(words) or (shared and entry.fields):
            entry.tags = _joined(words, phrases)


def _joined(words: list[str], phrases: set[tuple[str, str]]) -> list[str]:
    """Words that never stand apart are one tag, as in `Requires Attunement`."""
    tags = words[:1]
    for before, word in pairwise(words):
        if (before.casefold(), word.casefold()) in phrases:
            tags[-1] += f" {word}"
        else:
            tags.append(word)
    return tags


def _descriptors(entry: Entry, glossary: Glossary) -> list[str]:
    for passage in entry.printed or entry.passages:
        if words := descriptors(passage, glossary.tree, has_fields=bool(entry.fields)):
            return words
    return []
