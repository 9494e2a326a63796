"""The entries that a mention could mean, going by its spelling alone."""

from dataclasses import replace
from typing import NamedTuple

from glossary.entries.slugs import generality
from glossary.linking.mentions import Mention, opens_alike
from glossary.linking.names import Name
from glossary.linking.wordings import may_be_action
from glossary.model.book import Entry, Passage
from glossary.model.tree import Tree

# No real name has more general meanings than this.
MOST_MEANINGS = 12
# Outside English, a case or plural ending adds up to this many letters to a name.
_LONGEST_ENDING = 2


class Candidates(NamedTuple):
    """The names of general entries, and the local entries by the passage that they belong to."""

    general: list[Name]
    local: dict[Passage | None, Entry]


class CandidateFinder:
    """The names that fit a mention letter for letter, or as a plural. Remembered by spelling."""

    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._found: dict[tuple[object, ...], Candidates] = {}

    def __call__(self, mention: Mention) -> Candidates:
        key = (mention.node, *mention.words)
        if key not in self._found:
            english = self._tree.book_of[mention.passage].language == "en"
            names = [name for name in mention.node.names if _fits(mention, name, english)]
            if english and not names and len(mention.words) > 1:
                names = [
                    replace(name, reworded=True)
                    for name in mention.node.names
                    if mention.forms[-1] == name.forms[-1]
                    and opens_alike(mention.forms[:-1], name.forms[:-1])
                    and may_be_action(name.entry)
                ]
            names = [name for name in names if not name.reworded] or names
            is_titled = any(not (name.part or name.entry.is_table_row) for name in names)
            names = [name for name in names if not name.part or not is_titled]
            general = sorted(
                (n for n in names if not n.entry.local), key=lambda n: generality(n.entry)
            )
            local = {n.entry.owner: n.entry for n in names if n.entry.local and n.entry.listed}
            self._found[key] = Candidates(general[:MOST_MEANINGS], local)
        return self._found[key]


def _fits(mention: Mention, name: Name, english: bool) -> bool:
    if name.is_abbreviation:
        return mention.words[0].startswith(name.written)
    if english or mention.forms == name.forms:
        return mention.forms == name.forms
    # Endings vary more elsewhere, and the stems have matched already.
    pairs = zip(mention.forms, name.forms, strict=False)
    return all(
        one[: len(other) - 1] == other[:-1] and len(one) - len(other) <= _LONGEST_ENDING
        for one, other in pairs
    )
