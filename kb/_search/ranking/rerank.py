"""Step 2: scores for a game's candidates and name matches, which compare across games."""

import math
import sqlite3
from heapq import nlargest
from operator import mul

from glossary.text.names import WORD, fold
from kb._search import sql
from kb._search.ranking.features import candidate_features
from kb._search.ranking.hits import GameHits
from kb._search.ranking.weights import Weights
from kb._search.thesaurus.evidence import rarity
from kb._storage.search_index import IN_NAME, STRENGTH

# Scores for text stay below this, and each better kind of name match adds as much.
_TIER = 100.0
# Keeps a name's score inside its tier when its place among the matches is taken off.
_TIER_MARGIN = 10
# It only breaks the tie between one game's title and another's alias.
_ALIAS_PENALTY = 1e-6
# More than the features of a one-word query usually differ by, so that spelling decides.
_SAME_SPELLING_BONUS = 20
# Of the query. A run-in that has less may only happen to have a word that its parent matched by.
_MIN_SHARE_IN_RUN_IN = 0.5
_PARENTS_TRIED = 3
# These two are log odds, as scores are.
_LIKELY, _MISSING_NAME_PENALTY = 0.0, 10.0
# In characters. It bounds the time that one huge entry can take.
_MAX_TEXT_SCANNED = 20_000


def rerank(conn: sqlite3.Connection, hits: GameHits, weights: Weights) -> None:
    """Fills in `hits.features` and `hits.scores`."""
    if hits.candidates:
        hits.features = candidate_features(conn, hits)
        column = weights.with_embeddings if hits.similarities else weights.words_only
        hits.scores = {n: sum(map(mul, column, each)) for n, each in hits.features.items()}
        _drop_far_fetched(hits)
        _prefer_run_in(hits)
        if hits.allowed is None:
            _prefer_same_spelling(conn, hits)
    _score_names(hits)


def _drop_far_fetched(hits: GameHits) -> None:
    """Keywords ask for those words, so an entry with none of them has to be a likely answer."""
    if not hits.terms.is_question:
        for number, features in hits.features.items():
            if not features.coverage and hits.allowed is None and hits.scores[number] < _LIKELY:
                del hits.scores[number]


def penalise_missing_names(found: list[GameHits]) -> None:
    """A question that names one game's Fireball is not about a game that has no such word."""
    for hits in found if found[1:] else ():
        others = [each.index for each in found if each is not hits]
        for word in hits.terms.unknown:
            named = (each for each in others if word in each.name_words and word in each.words)
            rarest = max((rarity(each, each.words[word]) for each in named), default=0)
            hits.penalty += _MISSING_NAME_PENALTY * math.sqrt(rarest)


def _prefer_run_in(hits: GameHits) -> None:
    """A section's text includes its run-ins. If its words are all in one, that is the answer."""
    index, stage = hits.index, hits.first_stage
    for parent in nlargest(_PARENTS_TRIED, hits.scores, key=hits.scores.__getitem__):
        # The terms that the parent has in its text alone.
        in_text = [
            (share, postings)
            for share, postings in zip(stage.shares, stage.postings, strict=True)
            if (code := postings[parent - index.first]) & STRENGTH and not code & IN_NAME
        ]
        if sum(share for share, _ in in_text) < _MIN_SHARE_IN_RUN_IN:
            continue
        answering = [
            number
            for number in index.run_ins.get(parent, ())
            if all(postings[number - index.first] & STRENGTH for _, postings in in_text)
        ]
        if len(answering) == 1 and (hits.allowed is None or answering[0] in hits.allowed):
            above = math.nextafter(hits.scores[parent], math.inf)
            hits.scores[answering[0]] = max(above, hits.scores.get(answering[0], above))


def _prefer_same_spelling(conn: sqlite3.Connection, hits: GameHits) -> None:
    """Whoever looks for "Slowed" wants the entries that say so, not those about slow things."""
    words = WORD.findall(hits.text)
    stems = hits.index.stems(words[0]) if len(words) == 1 else []
    if stems and len(hits.index.spellings(stems[0])) > 1:
        for number, entry_text in sql.texts(conn, hits.scores).items():
            if fold(words[0]) in fold(entry_text[:_MAX_TEXT_SCANNED]):
                hits.scores[number] += _SAME_SPELLING_BONUS


def _score_names(hits: GameHits) -> None:
    """Worst first, so that an entry which matches in several ways keeps its best score."""
    index = hits.index
    for match in reversed(hits.name_matches):
        named = [(key, number) for key in match.keys for number in index.named(key, hits.text)]
        for at, (key, number) in reversed(list(enumerate(named))):
            if hits.allowed is None or number in hits.allowed:
                place = index.entries[number].local + at / len(named)
                place += _ALIAS_PENALTY * ((key, number) in index.aliases)
                hits.scores[number] = _TIER * match.kind + _TIER_MARGIN - place
                hits.named[number] = key
