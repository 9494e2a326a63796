"""Entries whose heading means less than it says, as "Spells" does in a chapter on wands."""

from functools import cache

from glossary.entries.definitions import is_in_glossary, subjects
from glossary.linking.term_statistics import TermStatistics
from glossary.model.book import Entry, Passage, without_table_rows
from glossary.model.tree import Tree
from glossary.text.language import stems
from glossary.text.names import fold

# Every rule of every game is about these.
_EVERYONE = "character player game rule play"


class Topics:
    def __init__(self, tree: Tree, statistics: TermStatistics) -> None:
        self._tree, self._statistics = tree, statistics
        self._everyone = set(stems(_EVERYONE, "en"))
        self._subjects, self._text = cache(self._find_subjects), cache(self._find_text)

    def is_foreign(self, passage: Passage, entry: Entry) -> bool:
        """Whether the entry is only about its chapter's subject, and the passage is not."""
        own = self._subjects(entry)
        return bool(own) and not any(map(self._text(passage).__contains__, own))

    def _find_subjects(self, entry: Entry) -> set[str]:
        stats = self._statistics.terms[entry]
        if stats.is_defined or stats.emphasised:
            return set()
        found: set[str] = set()
        for passage in without_table_rows(entry.passages):
            own = subjects(passage, self._tree) - self._everyone
            if not own or is_in_glossary(passage):
                return set()
            found |= own
        # The stem of "enemy" is "enemi".
        return {stem.removesuffix("i") for stem in found}

    def _find_text(self, passage: Passage) -> str:
        return fold(" ".join([*passage.path, passage.title])) + passage.body.text.lower()
