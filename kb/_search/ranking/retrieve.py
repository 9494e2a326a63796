"""Step 1: each game's name matches, and its candidates by words, concepts and embeddings."""

import re
import sqlite3
from collections import defaultdict
from itertools import islice
from typing import NamedTuple

from glossary.text.names import WORD, name_key, words
from kb._search.bitsets import Bitsets
from kb._search.embeddings import similarities
from kb._search.index_cache import GameIndex
from kb._search.name_match import MatchKind, NameMatch, matching_names
from kb._search.query_syntax import Query
from kb._search.query_terms import Terms, read_terms
from kb._search.ranking.first_stage import FirstStage
from kb._search.ranking.hits import GameHits
from kb._search.ranking.order import DUPLICATES_SHOWN, demote
from kb._search.spelling import corrected, is_hobby_word
from kb._search.thesaurus.evidence import matching_concepts

# How many candidates each source gives. More rank no better, and are slower.
# It is the same for every page of hits, so that pages join up.
_BY_WORDS, _BY_CONCEPTS, _BY_EMBEDDINGS = 8, 5, 20
# Enough that most candidates found by their words have a similarity too.
_NEAREST = 200
# Below this similarity, a game that has no word of a question has no answer to it either.
_MIN_SIMILARITY = 0.25
# Each term may name the owner of a local entry, so each lets more of one name be candidates.
_MAX_OWNER_TERMS = 3
_LABELLED = re.compile(r"\w:\w")


class _Analysis(NamedTuple):
    """The query as one game reads it. `text` has its typos corrected."""

    game: GameIndex
    text: str
    name_matches: list[NameMatch]
    terms: Terms
    has_typo: bool = False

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
    text, key = query.text, name_key(query.text)
    matches = matching_names(index, key, capitals) if key else []
    if matches and matches[0].kind == MatchKind.TYPO:
        # A typo is corrected once, in the name; the text is searched for what that name says.
        name = matches[0].keys[0]
        return _Analysis(index, text, matches, read_terms(index, name), has_typo=True)
    if not matches and not query.conditions and (text := corrected(index, text)) != query.text:
        matches = matching_names(index, name_key(text), capitals)
    is_open = matches[0].kind == MatchKind.PREFIX if matches else not _ends_whole(index, text)
    terms = read_terms(index, text, complete=is_open and not query.conditions)
    return _Analysis(index, text, matches, terms, text != query.text)


def _ends_whole(index: GameIndex, text: str) -> bool:
    """At the end of a question, "pet" is a pet and not the start of "petrified"."""
    *others, last = words(text) or [""]
    return bool(others) and last not in index.words and is_hobby_word(index, last)


def _uncorrected(index: GameIndex, query: Query) -> _Analysis:
    return _Analysis(index, query.text, [], read_terms(index, query.text))


def _game_hits(
    conn: sqlite3.Connection,
    analysis: _Analysis,
    query: Query,
    books: list[str],
    fit: set[int] | None,
) -> GameHits:
    index, text, name_matches, terms, has_typo = analysis
    bitsets = Bitsets(conn, index)
    first_stage = FirstStage(bitsets, index, terms)
    hits = GameHits(index, text, name_matches, terms, first_stage, has_typo)
    entries = first_stage.matching()
    if query.conditions or books or fit is not None:
        permitted = bitsets.allowed(query.conditions, books)
        if fit is not None:
            permitted &= bitsets.set_of(fit)
        hits.allowed = set(bitsets.numbers(permitted))
        if fit is not None and not WORD.search(text):
            by_name = sorted(hits.allowed, key=lambda n: (name_key(index.entries[n].title), n))
            hits.rest = ((number, 0) for number in by_name)
            return hits
        # With something required, or nothing but a filter, the other words only add to the score.
        required = any(not each.negated for each in query.conditions)
        entries = permitted if required or (books and not text) else entries & permitted
    shown = DUPLICATES_SHOWN * min(len(terms.terms), _MAX_OWNER_TERMS)
    hits.rest = demote(first_stage.ranked(entries), index, shown)
    # After a name, the text only fills the page, and the first stage's order will do.
    if not name_matches:
        hits.candidates = [number for number, _ in islice(hits.rest, _BY_WORDS)]
        # Operators and filters ask for the very words, even if the game lacks the label.
        if hits.allowed is None and not _LABELLED.search(text):
            _add_by_meaning(conn, hits)
    return hits


def _add_by_meaning(conn: sqlite3.Connection, hits: GameHits) -> None:
    """Bare words that the game never uses get an honest "nothing found". A question is answered."""
    index, asked = hits.index, words(hits.text)
    # Whoever types one of the game's own words wants the entries that have it.
    if hits.candidates and len(asked) == 1:
        return
    hits.concepts = matching_concepts(conn, index, asked)
    if not hits.candidates and not hits.terms.is_question:
        return
    proposed: dict[int, float] = defaultdict(float)
    for match in hits.concepts:
        for number, fit in match.fit.best.items():
            proposed[number] += match.weight * fit
    found = sorted(proposed, key=proposed.__getitem__, reverse=True)[:_BY_CONCEPTS]
    hits.similarities = nearest = similarities(conn, [index.game], hits.text, _NEAREST)
    least = -1 if hits.candidates else _MIN_SIMILARITY
    found += (number for number in islice(nearest, _BY_EMBEDDINGS) if nearest[number] >= least)
    hits.candidates = list(dict.fromkeys([*hits.candidates, *found]))
