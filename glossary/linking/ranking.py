"""Which of several entries with one name a mention means."""

import re
from statistics import median_high

from glossary.entries.similarity import PassageSimilarity
from glossary.linking.mentions import Mention
from glossary.linking.names import form_of
from glossary.linking.term_statistics import TermStatistics
from glossary.linking.topics import Topics
from glossary.memo import memoized
from glossary.model.book import Entry, Passage, without_table_rows
from glossary.model.tree import Tree
from glossary.text.language import function_words
from glossary.text.names import bare_title, fold, title_tag, words

# A candidate's score is a sum of these weights. What the author wrote here outweighs any prior.
_LABEL = 3  # The next word says what kind of thing it is.
_ITALICS = 3  # For or against, where the entries of its kind are set in italics.
_NEAR_RUN_IN = 2.5  # It is a run-in of the same section.
_FOREIGN = 1.5  # Against, where it is only about a subject that this passage is not.
_SAME_FORM = 0.5  # It has the title's own form, and is no plural or alias.
_CITED_EXACTLY = 1  # A citation gives a title letter for letter.
_CITED_SIBLING = 0.4  # A citation more often points to a neighbour.
_SIMILARITY = 2  # Times the cosine of the two passages.
# The prior says how much an entry looks like the general rule.
_KIND = {"row": 1.5, "heading": 1, "run-in": 0, "table-row": -0.5}
_DEFINED = 0.7  # Its text opens by defining its name.
_PER_RESTATEMENT, _MOST_RESTATEMENTS = 0.4, 2  # The books define a general rule more than once.
# Its siblings are much mentioned: up to 1 at this median, if there are enough to have a median.
_OFTEN_MENTIONED, _FEWEST_SIBLINGS = 8, 5
# Comparing texts is slow, so it only decides between scores that are this close.
_CLOSE_SCORE = 0.3
# This many of the nearest headings above an entry may say what kind of thing it is.
_LABELLING_ANCESTORS = 2
_LINE_LABEL = re.compile(r"(?:\w+ )?(\w+): ")


class CandidateRanker:
    def __init__(
        self, tree: Tree, statistics: TermStatistics, similarity: PassageSimilarity, topics: Topics
    ) -> None:
        self._topics = topics
        self._tree, self._statistics, self._similarity = tree, statistics, similarity
        self._prior, self._labels = memoized(self._find_prior), memoized(self._find_labels)

    def best(self, mention: Mention, entries: list[Entry], cited: bool) -> Entry:
        if len(entries) == 1:
            return entries[0]
        scores = {entry: self._score(mention, entry, cited) for entry in entries}
        close = [entry for entry in scores if scores[entry] > max(scores.values()) - _CLOSE_SCORE]
        if len(close) == 1:
            return close[0]

        def with_similarity(entry: Entry) -> float:
            return scores[entry] + _SIMILARITY * self._similarity(mention.passage, entry.definition)

        return max(close, key=with_similarity)

    def is_labelled(self, mention: Mention, entry: Entry) -> bool:
        """Whether its kind is named beside it, as in "the Light spell" and "Properties: Light"."""
        labels = self._labels(entry)
        if form_of(mention.after) in labels or self._statistics.is_framed(mention, entry):
            return True
        if mention.before or mention.after:
            return False
        text = mention.passage.body.text
        found = _LINE_LABEL.match(text, text.rfind("\n", 0, mention.start) + 1, mention.start)
        return found is not None and form_of(found[1]) in labels

    def _score(self, mention: Mention, entry: Entry, cited: bool) -> float:
        home, title, written = entry.home, bare_title(entry.title), " ".join(mention.words)
        score = self._prior(entry) + _LABEL * self.is_labelled(mention, entry)
        if home.kind == "run-in" and not cited and is_near(mention.passage, entry):
            score += _NEAR_RUN_IN
        score -= _FOREIGN * self._topics.is_foreign(mention.passage, entry)
        score += _SAME_FORM * (fold(title) == fold(written))
        if self._statistics.siblings(entry).italicises:
            score += _ITALICS if mention.italic else -_ITALICS
        if cited:
            is_exact = title == written and not title_tag(entry.title)
            # A citation more often points to a chapter than to something deep inside one.
            score += 1 / (1 + self._tree.depth[home]) + _CITED_EXACTLY * is_exact
            score += _CITED_SIBLING * (home.parent is mention.passage.parent)
        return score

    def _find_prior(self, entry: Entry) -> float:
        siblings = self._statistics.siblings(entry)
        usual = median_high(siblings.mentions or [0]) if siblings.members >= _FEWEST_SIBLINGS else 0
        restatements = len(without_table_rows(entry.passages)) - 1
        return (
            _KIND[entry.definition.kind]
            + _DEFINED * self._statistics.terms[entry].is_defined
            + _PER_RESTATEMENT * min(restatements, _MOST_RESTATEMENTS)
            + min(usual, _OFTEN_MENTIONED) / _OFTEN_MENTIONED
        )

    def _find_labels(self, entry: Entry) -> set[str]:
        titles = [title_tag(entry.title), *entry.home.path[-_LABELLING_ANCESTORS:]]
        common = function_words(self._tree.book_of[entry.home].language)
        return {form_of(word) for title in titles for word in words(title)} - common


def is_near(passage: Passage, entry: Entry) -> bool:
    """Whether the passage is the entry's parent or its sibling."""
    parent = entry.home.parent
    return parent is not None and (parent is passage or parent is passage.parent)
