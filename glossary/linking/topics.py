"""Entries whose heading means less than it says, as "Spells" does in a chapter on wands."""

from glossary.entries.definitions import is_in_glossary, subjects
from glossary.linking.term_statistics import TermStatistics
from glossary.memo import memoized
from glossary.model.body import Table
from glossary.model.book import Entry, Passage, without_table_rows
from glossary.model.tree import Tree
from glossary.text.language import stems
from glossary.text.names import fold, rule_key

# Every rule of every game is about these, and any heading may begin with "Making" or "Using".
_EVERYONE = "character creature player game rule play make use take"
_OPENING_WORDS = 3


class Topics:
    def __init__(self, tree: Tree, statistics: TermStatistics) -> None:
        self._tree, self._statistics = tree, statistics
        self._everyone = set(stems(_EVERYONE, "en"))
        self._subjects, self._text = memoized(self._find_subjects), memoized(self._find_text)
        self._opens_with_subject = memoized(self._find_opening)

    def is_narrow(self, entry: Entry) -> bool:
        """A book emphasises its general terms, which outweighs a subject named in passing."""
        if not self._subjects(entry):
            return False
        return self._opens_with_subject(entry) or not self._statistics.terms[entry].emphasised

    def is_foreign(self, passage: Passage, entry: Entry) -> bool:
        """Whether the entry is only about its chapter's subject, and the passage is not."""
        own = self._subjects(entry)
        return self.is_narrow(entry) and not any(map(self._text(passage).__contains__, own))

    def excludes(self, passage: Passage, entry: Entry) -> bool:
        """Surer, since its very first words are of that subject, as in "A wand's spells"."""
        return self._opens_with_subject(entry) and self.is_foreign(passage, entry)

    def _find_opening(self, entry: Entry) -> bool:
        words = entry.definition.body.text.split(maxsplit=_OPENING_WORDS)[:_OPENING_WORDS]
        return any(map(fold(" ".join(words)).__contains__, self._subjects(entry)))

    def _find_subjects(self, entry: Entry) -> set[str]:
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


def explains_column(entry: Entry) -> bool:
    """Beside a table of armour, "Strength" says what that column holds and not what strength is."""
    blocks = entry.home.parent.body.blocks if entry.home.parent else ()
    heads = (
        each.rows[0] for each in blocks if isinstance(each, Table) and each.rows and each.header
    )
    return any(rule_key(cell.text) == rule_key(entry.title) for row in heads for cell in row)
