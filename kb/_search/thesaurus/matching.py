"""Which concepts a query is about, whatever the game."""

import math
from collections import defaultdict
from functools import cache, lru_cache
from heapq import nlargest
from itertools import chain, pairwise
from operator import itemgetter

from glossary.text.language import function_words, stemmer
from kb._search.index_cache import starting_with
from kb._search.synonyms import QUESTION_WORDS
from kb._search.thesaurus.data import Concept, concepts

# A word of a question says less of its concept than one that is listed for it.
_IN_QUESTION = 0.4
# BM25's `k1`: a word's first use in a concept counts for most.
_SATURATION = 0.6
# Two words side by side, as in "level up", are looked for in this many of the best concepts.
_PHRASE_WEIGHT, _SHORTLIST = 0.5, 12
# A query has this much weight besides its words', so that one common word is a weak match.
_BASE_WEIGHT = 4.0
# The concepts that are kept. A runner-up counts for its share of the best score, to this power.
_MAX_MATCHES, _SHARPNESS, _MIN_SHARE = 5, 3, 0.5
_CACHED_WORDS = 1 << 13


class Thesaurus:
    """It stems words only as queries ask for them, so that a first search need not wait."""

    def __init__(self) -> None:
        self.concepts = concepts()
        self.stopwords = function_words("en") | QUESTION_WORDS
        self._stem = stemmer("en")
        # For each concept, how often it has each word.
        self.counts = list(map(_word_counts, self.concepts))
        self._concepts_with: dict[str, list[int]] = defaultdict(list)
        for number, counts in enumerate(self.counts):
            for word in counts:
                self._concepts_with[word].append(number)
        # For each word, how many concepts have it.
        self.frequencies = {word: len(found) for word, found in self._concepts_with.items()}
        self.sorted_words = sorted(self.frequencies)
        self._phrases = [f" {' ; '.join(chain(*each[1:]))} " for each in self.concepts]
        self._postings = lru_cache(_CACHED_WORDS)(self._find_postings)
        self.spellings = lru_cache(_CACHED_WORDS)(self._find_spellings)

    def idf(self, word: str) -> float:
        return math.log(len(self.concepts) / self.frequencies.get(word, 1))

    def matching(self, words: list[str]) -> list[tuple[int, float]]:
        """The best concepts' numbers, each with about the share of the words that it explains."""
        scores: dict[int, float] = defaultdict(float)
        total = _BASE_WEIGHT
        for word in dict.fromkeys(words):
            if word not in self.stopwords:
                idf, postings = self._postings(word)
                total += idf
                for number, weight in postings:
                    scores[number] += weight
        shortlist = dict(nlargest(_SHORTLIST, scores.items(), key=itemgetter(1)))
        for first, second in pairwise(words):
            phrase, weight = f" {first} {second} ", math.sqrt(self.idf(first) * self.idf(second))
            for number in shortlist:
                if phrase in self._phrases[number]:
                    shortlist[number] += _PHRASE_WEIGHT * weight
        best = max(shortlist.values(), default=0)
        return [
            (number, (score / best) ** _SHARPNESS * best / total)
            for number, score in nlargest(_MAX_MATCHES, shortlist.items(), key=itemgetter(1))
            if score > _MIN_SHARE * best
        ]

    def _find_spellings(self, word: str) -> list[str]:
        """Its words with the same stem, of which stemming may have changed the last letter."""
        stem = self._stem(word)
        alike = starting_with(self.sorted_words, stem[: max(3, len(stem) - 1)])
        found = {each for each in alike if self._stem(each) == stem}
        return sorted(found | ({word} if word in self.frequencies else set()))

    def _find_postings(self, word: str) -> tuple[float, list[tuple[int, float]]]:
        found: dict[int, float] = defaultdict(float)
        for spelling in self.spellings(word):
            for number in self._concepts_with[spelling]:
                found[number] += self.counts[number][spelling]
        idf = math.log(len(self.concepts) / (len(found) or 1))
        return idf, [(number, idf * saturated(count)) for number, count in found.items()]


def saturated(count: float) -> float:
    return count / (count + _SATURATION)


def _word_counts(concept: Concept) -> dict[str, float]:
    counts: dict[str, float] = defaultdict(float)
    for phrase in chain(concept.titles, concept.words):
        words = phrase.split()
        for word in words:
            counts[word] += 1 / len(words)
    for word in " ".join(concept.questions).split():
        counts[word] += _IN_QUESTION
    return dict(counts)


@cache
def thesaurus() -> Thesaurus:
    return Thesaurus()
