"""Step 2: scores for a game's candidates and name matches, which compare across games."""

import sqlite3
from operator import mul

from glossary.text.names import WORD, fold
from kb._search import sql
from kb._search.ranking.features import candidate_features
from kb._search.ranking.hits import GameHits
from kb._search.ranking.weights import Weights

# Scores for text stay below this, and each better kind of name match adds as much.
_TIER = 100.0
# Keeps a name's score inside its tier when its place among the matches is taken off.
_TIER_MARGIN = 10
# More than the features of a one-word query usually differ by, so that spelling decides.
_SAME_SPELLING_BONUS = 20
# In characters. It bounds the time that one huge entry can take.
_MAX_TEXT_SCANNED = 20_000


def rerank(conn: sqlite3.Connection, hits: GameHits, text: str, weights: Weights) -> None:
    """Fills in `hits.features` and `hits.scores`."""
    if hits.candidates:
        hits.features = candidate_features(conn, hits)
        column = weights.with_embeddings if hits.similarities else weights.words_only
        hits.scores = {n: sum(map(mul, column, each)) for n, each in hits.features.items()}
        if hits.allowed is None:
            _prefer_same_spelling(conn, hits, text)
    _score_names(hits, text)


def _prefer_same_spelling(conn: sqlite3.Connection, hits: GameHits, text: str) -> None:
    """Whoever looks for "Slowed" wants the entries that say so, not those about slow things."""
    words = WORD.findall(text)
    stems = hits.index.stems(words[0]) if len(words) == 1 else []
    if stems and len(hits.index.spellings(stems[0])) > 1:
        for number, entry_text in sql.texts(conn, hits.scores).items():
            if fold(words[0]) in fold(entry_text[:_MAX_TEXT_SCANNED]):
                hits.scores[number] += _SAME_SPELLING_BONUS


def _score_names(hits: GameHits, text: str) -> None:
    """Worst first, so that an entry which matches in several ways keeps its best score."""
    for match in reversed(hits.name_matches):
        numbers = [number for key in match.keys for number in hits.index.named(key, text)]
        for at, number in reversed(list(enumerate(numbers))):
            if hits.allowed is None or number in hits.allowed:
                place = hits.index.entries[number].local + at / len(numbers)
                hits.scores[number] = _TIER * match.kind + _TIER_MARGIN - place
