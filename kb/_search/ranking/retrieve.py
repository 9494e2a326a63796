"""Step 1: each game's name matches, and its candidates by words and by embeddings."""

import sqlite3
from itertools import islice
from typing import NamedTuple

from glossary.text.names import WORD, name_key
from kb._search.bitsets import Bitsets
from kb._search.embeddings import similarities
from kb._search.index_cache import GameIndex
from kb._search.name_match import MatchKind, NameMatch, matching_names
from kb._search.query_syntax import Query
from kb._search.query_terms import Terms, read_terms
from kb._search.ranking.first_stage import FirstStage
from kb._search.ranking.hits import GameHits
from kb._search.ranking.order import DUPLICATES_SHOWN, demote_duplicate_locals

# How many candidates the words give, and the embeddings. More rank no better, and are slower.
# It is the same for every page of hits, so that pages join up.
_CANDIDATES = 12
# Enough that most candidates found by their words have a similarity too.
_NEAREST = 200
# Below this similarity, an entry that shares no word with the query is not an answer to it.
_MIN_SIMILARITY = 0.3
# Each term may name the owner of a local entry, so each lets more of one name be candidates.
_MAX_OWNER_TERMS = 3


class _Analysis(NamedTuple):
    """The query as one game reads it."""

    game: GameIndex
    name_matches: list[NameMatch]
    terms: Terms

    @property
    def has_typo(self) -> bool:
        if self.name_matches:
            return self.name_matches[0].kind == MatchKind.TYPO
        return bool(self.terms.corrections)

    @property
    def is_known_as_typed(self) -> bool:
        has_words = bool(self.terms.terms) and not self.terms.unknown
        return not self.has_typo and (bool(self.name_matches) or has_words)


def retrieve(
    conn: sqlite3.Connection,
    indexes: list[GameIndex],
    query: Query,
    books: list[str],
    fit: dict[str, set[int]],
    *,
    capitals: bool,
) -> list[GameHits]:
    """Only from `books`, if any are given. `capitals` says that the query was typed in them.

    If the query has field filters, `fit` has each game's entries that pass them.
    """
    analyses = [_analyse(index, query, capitals) for index in indexes]
    # What one game has as typed is no typo for something in another.
    if any(each.is_known_as_typed for each in analyses):
        analyses = [_uncorrected(each.game, query) if each.has_typo else each for each in analyses]
    return [_game_hits(conn, each, query, books, fit.get(each.game.game)) for each in analyses]


def _analyse(index: GameIndex, query: Query, capitals: bool) -> _Analysis:
    key = name_key(query.text)
    matches = matching_names(index, key, capitals) if key else []
    kind = matches[0].kind if matches else None
    # A typo is corrected once, in the name; the text is searched for what that name says.
    text = matches[0].keys[0] if kind == MatchKind.TYPO else query.text
    correct = not query.conditions and kind in (None, MatchKind.PREFIX)
    return _Analysis(index, matches, read_terms(index, text, correct=correct))


def _uncorrected(index: GameIndex, query: Query) -> _Analysis:
    return _Analysis(index, [], read_terms(index, query.text, correct=False))


def _game_hits(
    conn: sqlite3.Connection,
    analysis: _Analysis,
    query: Query,
    books: list[str],
    fit: set[int] | None,
) -> GameHits:
    index, name_matches, terms = analysis
    bitsets = Bitsets(conn, index)
    first_stage = FirstStage(bitsets, index, terms)
    entries, allowed = first_stage.matching(), None
    if query.conditions or books or fit is not None:
        permitted = bitsets.allowed(query.conditions, books)
        if fit is not None:
            permitted &= bitsets.set_of(fit)
        allowed = set(bitsets.numbers(permitted))
        if fit is not None and not WORD.search(query.text):
            by_name = sorted(allowed, key=lambda n: (name_key(index.entries[n].title), n))
            return GameHits(index, [], terms, first_stage, allowed, [], iter(by_name), {})
        # With something required, or nothing but a filter, the other words only add to the score.
        required = any(not each.negated for each in query.conditions)
        entries = permitted if required or (books and not query.text) else entries & permitted
    shown = DUPLICATES_SHOWN * min(len(terms.terms), _MAX_OWNER_TERMS)
    rest = demote_duplicate_locals(first_stage.ranked(entries), lambda n: (index, n), shown)
    # After a name, the text only fills the page, and the first stage's order will do.
    candidates = list(islice(rest, 0 if name_matches else _CANDIDATES))
    nearest: dict[int, float] = {}
    # A lone word, or words that the game never uses, get an honest "nothing found".
    if candidates and allowed is None and len(WORD.findall(query.text)) > 1:
        nearest = similarities(conn, [index.game], query.text, _NEAREST)
        candidates += (n for n in islice(nearest, _CANDIDATES) if nearest[n] >= _MIN_SIMILARITY)
    return GameHits(index, name_matches, terms, first_stage, allowed, candidates, rest, nearest)
