"""Which of a game's entries each concept stands for. It is worked out when first needed."""

import math
import sqlite3
from collections import defaultdict
from functools import cache
from heapq import nlargest
from itertools import islice
from operator import itemgetter
from typing import NamedTuple
from weakref import WeakKeyDictionary

from kb._search import sql
from kb._search.bitsets import Bitsets
from kb._search.index_cache import GameIndex
from kb._search.thesaurus.matching import saturated, thesaurus
from kb._storage.search_index import BREAK, IN_NAME, IN_OPENING, STRENGTH

# Each later title of a concept counts for this much less.
_TITLE_DECAY = 0.1
# A name that shares less of a title than this has only a common word of it.
_MIN_OVERLAP = 0.3
# How many of a concept's words are looked for in the text.
_MAX_TERMS = 30
_NAME_WEIGHT, _OPENING_WEIGHT = 0.25, 0.2
# The most that an entry's terms add up to, with room in its byte for each to be rounded up.
_MAX_SCORE = 255 - _MAX_TERMS // 2
# How many entries a concept puts forward by their titles, and by their text.
_BEST = 5
# What a title counts for beside the text, about as the reranker has it.
_TITLE_SHARE = 0.2

Stems = frozenset[str]


class Fit(NamedTuple):
    """From 0 to 1. `by_text` has a byte for each entry, to be multiplied by `scale`."""

    by_title: dict[int, float]
    by_text: bytes
    scale: float
    # The entries that it puts forward, each with its fit in both ways.
    best: dict[int, float]


class _Fits:
    def __init__(self, conn: sqlite3.Connection, index: GameIndex) -> None:
        self.known: dict[int, Fit] = {}
        self._stopwords = {stem for word in index.stopwords for stem in index.stems(word)}
        self._idf = {
            stem: min(map(thesaurus().idf, index.spellings(stem)))
            for stem in {index.words[word] for word in index.name_words if word in index.words}
        }
        self._names: dict[str, dict[Stems, float]] = defaultdict(dict)
        self._entries: dict[Stems, list[int]] = defaultdict(list)
        for number, names in sql.general_names(conn, index.span):
            for name in names.split(BREAK):
                self._entries[self._keywords(name.split())].append(number)
        for stems in self._entries:
            weight = self._weight(stems)
            for stem in stems:
                self._names[stem][stems] = weight

    def _keywords(self, stems: list[str]) -> Stems:
        return frozenset(each for each in stems if not (each in self._stopwords or each.isdigit()))

    def _weight(self, stems: Stems) -> float:
        return sum([self._idf.get(stem) or thesaurus().idf(stem) for stem in stems])

    def by_title(self, index: GameIndex, concept: int) -> dict[int, float]:
        """By the weighted Jaccard index of a name and the title most like it."""
        found: dict[int, float] = {}
        for rank, title in enumerate(thesaurus().concepts[concept].titles):
            words = (word for word in title.split() if word not in index.stopwords)
            ours = self._keywords([_stem(index, word) for word in words])
            weight, shared = self._weight(ours), defaultdict[tuple[Stems, float], float](float)
            for stem in ours:
                for name in self._names.get(stem, {}).items():
                    shared[name] += self._idf.get(stem, 0)
            for (stems, theirs), both in shared.items():
                if both > _MIN_OVERLAP * (either := weight + theirs - both):
                    fit = (both / either) ** 2 / (1 + _TITLE_DECAY * rank)
                    for number in self._entries[stems]:
                        found[number] = max(fit, found.get(number, 0))
        return found


def _stem(index: GameIndex, word: str) -> str:
    """A word that the game lacks stands for itself, which saves stemming most of a concept."""
    return index.words.get(word) or index.words.get(word.removesuffix("s")) or word


def _terms(index: GameIndex, concept: int) -> list[tuple[str, float]]:
    counts: dict[str, float] = defaultdict(float)
    idf: dict[str, float] = {}
    for word, count in thesaurus().counts[concept].items():
        if word not in thesaurus().stopwords and index.frequency(stem := _stem(index, word)):
            counts[stem] += count
            idf[stem] = min(thesaurus().idf(word), idf.get(stem, math.inf))
    weights = ((stem, saturated(n) * idf[stem] * index.idf(stem)) for stem, n in counts.items())
    return nlargest(_MAX_TERMS, weights, key=itemgetter(1))


def _value(code: int) -> float:
    places = _NAME_WEIGHT * bool(code & IN_NAME) + _OPENING_WEIGHT * bool(code & IN_OPENING)
    return ((code & STRENGTH) / STRENGTH + places) / (1 + _NAME_WEIGHT + _OPENING_WEIGHT)


_VALUES = list(map(_value, range(256)))


@cache
def _posting_scores(most: int) -> bytes:
    """For `bytes.translate`: from a posting to what it scores, out of `most`."""
    return bytes([round(most * value) for value in _VALUES])


_cache: WeakKeyDictionary[GameIndex, _Fits] = WeakKeyDictionary()


def fit_of(conn: sqlite3.Connection, index: GameIndex, concept: int) -> Fit:
    fits = _cache.get(index) or _cache.setdefault(index, _Fits(conn, index))
    if concept not in fits.known:
        bitsets, terms = Bitsets(conn, index), _terms(index, concept)
        total, scores = sum(weight for _, weight in terms) or 1, 0
        for stem, weight in terms:
            table = _posting_scores(int(_MAX_SCORE * weight / total))
            scores += int.from_bytes(index.postings(conn, stem).translate(table))
        by_title, by_text = fits.by_title(index, concept), bitsets.unpacked(scores)
        ranked = list(islice(bitsets.best_first(by_text), _BEST))
        # Midway between an entry's share of the concept's words, and of the best entry's score.
        scale = 1 / math.sqrt(_MAX_SCORE * ranked[0][1]) if ranked else 0
        best = {
            number: _TITLE_SHARE * by_title.get(number, 0) + by_text[number - index.first] * scale
            for number in [*nlargest(_BEST, by_title, key=by_title.__getitem__), *dict(ranked)]
            if index.entries[number].listed
        }
        fits.known[concept] = Fit(by_title, by_text, scale, best)
    return fits.known[concept]
