"""A rough score for every entry of a game at once, from the postings alone.

Each entry's score is one byte of a long integer, so one addition scores a term for a whole game.
"""

from collections.abc import Iterator
from functools import cache

from kb._search.bitsets import PRESENT, Bitsets
from kb._search.index_cache import PRIOR_RANGE, GameIndex
from kb._search.query_terms import Terms
from kb._search.ranking.weights import WEIGHTS
from kb._storage.search_index import IN_NAME, IN_OPENING, IN_PATH, STRENGTH

_WEIGHTS = WEIGHTS.words_only
# These stand in for the features that a posting cannot tell.
_NAME_WEIGHT, _OPENING_WEIGHT, _PRIOR_WEIGHT = 1.5, 0.5, 0.3
# A score has to fit its byte, with room for each term's part to be rounded up.
_MAX_SCORE = 235
_SCALE = _MAX_SCORE / (
    _WEIGHTS.bm25
    + _WEIGHTS.coverage
    + _WEIGHTS.in_path
    + _OPENING_WEIGHT
    + _NAME_WEIGHT
    + _PRIOR_WEIGHT * PRIOR_RANGE
)


class FirstStage:
    """For each term, `shares` has its share of the query and `postings` a byte for each entry."""

    def __init__(self, bitsets: Bitsets, index: GameIndex, terms: Terms) -> None:
        self._bitsets, self._index, self._terms = bitsets, index, terms
        total = sum(term.weight for term in terms.terms) or 1
        self.shares = [term.weight / total for term in terms.terms]
        # A word that stands in a single entry counts as 1, in a game of any size.
        self.strength = total / index.idf("")
        self.postings = [bitsets.postings(term.stems) for term in terms.terms]

    def matching(self) -> int:
        """The set of entries that have any term that retrieves."""
        found = 0
        for term, postings in zip(self._terms.terms, self.postings, strict=True):
            if term.retrieves:
                found |= int.from_bytes(postings.translate(PRESENT))
        return found

    def ranked(self, entries: int) -> Iterator[tuple[int, float]]:
        """A set of entries' row ids, best first, with scores on about the reranker's scale."""
        total = int.from_bytes(self._index.priors.translate(_prior_scores()))
        for share, postings in zip(self.shares, self.postings, strict=True):
            total += int.from_bytes(postings.translate(_posting_scores(int(100 * share))))
        for number, score in self._bitsets.best_first(self._bitsets.unpacked(total & entries)):
            words = score / _SCALE - _PRIOR_WEIGHT * PRIOR_RANGE / 2
            yield number, words * self.strength + _WEIGHTS.constant


def _value(code: int) -> float:
    in_path = _WEIGHTS.in_path * bool(code & IN_PATH)
    in_opening = _OPENING_WEIGHT * bool(code & IN_OPENING)
    bm25 = _WEIGHTS.bm25 * (code & STRENGTH) / STRENGTH
    return _WEIGHTS.coverage + bm25 + in_path + in_opening + _NAME_WEIGHT * bool(code & IN_NAME)


_VALUES = [0, *map(_value, range(1, 256))]


@cache
def _posting_scores(percent: int) -> bytes:
    """For `bytes.translate`: from a posting to what it scores, for a term with that share."""
    return bytes([round(value * _SCALE * percent / 100) for value in _VALUES])


@cache
def _prior_scores() -> bytes:
    """Each is at least 1, since a score of 0 stands for no match."""
    return bytes(
        1 + round(step / 255 * PRIOR_RANGE * _PRIOR_WEIGHT * _SCALE) for step in range(256)
    )
