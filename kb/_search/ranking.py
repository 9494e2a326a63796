"""The order of a query's hits: names first, then text, across one game or all."""

import sqlite3
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import chain, islice, repeat, zip_longest
from typing import TypeVar

from glossary.text.names import WORD, fold, name_key
from kb._search import scoring
from kb._search.embeddings import similarities
from kb._search.index_cache import GameIndex
from kb._search.name_match import Closeness, Named, matching_names
from kb._search.query_syntax import Query
from kb._search.query_terms import Terms, read_terms

# How many of the roughly best are weighed closely. It is the same for every page, so pages join up.
_WEIGHED = 12
_NAMESAKES_SHOWN = 3
# Scores for text stay below this, and each step of a name's closeness adds as much.
_STEP = 100.0
_MEANINGS_KNOWN = 200
# Below this likeness, a passage that shares no word with the query is not an answer to it.
_UNRELATED = 0.3

_Hit = TypeVar("_Hit")


@dataclass(slots=True)
class GameHits:
    """`scores` holds the hits that have been weighed. `rest` goes on from there."""

    index: GameIndex
    named: list[Named]
    terms: Terms
    scores: dict[int, float] = field(default_factory=dict)
    rest: Iterator[int] = field(default_factory=lambda: iter(()))

    @property
    def closeness(self) -> int:
        return self.named[0].closeness if self.named else 0


def game_hits(
    conn: sqlite3.Connection, indexes: list[GameIndex], typed: str, query: Query, books: list[str]
) -> list[GameHits]:
    key = name_key(query.text)
    found = []
    for index in indexes:
        named = matching_names(index, key, typed.isupper()) if key else []
        # A slip is corrected once, in the name; the text is searched for what that name says.
        slipped = named and named[0].closeness == Closeness.SLIP
        text = named[0].keys[0] if slipped else query.text
        is_loose = not (query.conditions or (named and named[0].closeness != Closeness.PART))
        found.append(GameHits(index, named, read_terms(index, text, correct=is_loose)))
    # What one game has as typed is no slip for something in another.
    if any(each.closeness > Closeness.SLIP or _is_known(each) for each in found):
        for each in found:
            if each.closeness == Closeness.SLIP or (each.terms.corrections and not each.named):
                each.named, each.terms = [], read_terms(each.index, query.text, correct=False)
    for each in found:
        _gather(conn, each, query, books)
    return found


def _is_known(hits: GameHits) -> bool:
    terms = hits.terms
    return not (hits.named or terms.unknown or terms.corrections) and bool(terms.terms)


def _gather(conn: sqlite3.Connection, hits: GameHits, query: Query, books: list[str]) -> None:
    index, terms = hits.index, hits.terms
    text = scoring.TextScores(conn, index, terms)
    entries, allowed = text.matching(), None
    if query.conditions or books:
        permitted = text.matcher.allowed(query.conditions, books)
        allowed = set(text.matcher.numbers(permitted))
        # With something required, or nothing but a filter, the other words only add to the score.
        required = any(not each.negated for each in query.conditions)
        entries = permitted if required or (books and not query.text) else entries & permitted
    # A second word may name the owner of any of them, so more get a close look.
    shown = _NAMESAKES_SHOWN * min(len(terms.terms), 3)
    hits.rest = _demote_duplicate_locals(
        text.roughly_ranked(entries), lambda number: (index, number), shown
    )
    # After a name, the text only fills the page, and its rough order will do.
    numbers = list(islice(hits.rest, 0 if hits.named else _WEIGHED))
    meanings: dict[int, float] = {}
    # A lone word, or words that the game never uses, get an honest "nothing found".
    if numbers and allowed is None and len(WORD.findall(query.text)) > 1:
        meanings = similarities(conn, [index.game], query.text, _MEANINGS_KNOWN)
        closest = sorted(meanings, key=meanings.__getitem__, reverse=True)[:_WEIGHED]
        numbers += (number for number in closest if meanings[number] >= _UNRELATED)
    floor = min(meanings.values(), default=None)
    for number, evidence in text.weighed(numbers).items() if numbers else ():
        hits.scores[number] = scoring.score(evidence, meanings.get(number, floor))
    if numbers and allowed is None:
        _prefer_same_spelling(conn, hits, query.text)
    for named in reversed(hits.named):
        numbers = [number for key in named.keys for number in index.named(key, query.text)]
        for at, number in reversed(list(enumerate(numbers))):
            if allowed is None or number in allowed:
                place = index.entries[number].local + at / len(numbers)
                hits.scores[number] = _STEP * named.closeness + 10 - place


def _demote_duplicate_locals(
    hits: Iterator[_Hit], entry_of: Callable[[_Hit], tuple[GameIndex, int]], shown: int
) -> Iterator[_Hit]:
    """More than `shown` local entries of one name go to the end."""
    seen: dict[tuple[str, str], int] = defaultdict(int)
    crowd = []
    for hit in hits:
        index, number = entry_of(hit)
        entry = index.entries[number]
        seen[index.game, entry.name] += entry.local
        if entry.local and seen[index.game, entry.name] > shown:
            crowd.append(hit)
        else:
            yield hit
    yield from crowd


def _prefer_same_spelling(conn: sqlite3.Connection, hits: GameHits, text: str) -> None:
    """Whoever looks for "Slowed" wants the entries that say so, not those about slow things."""
    words = WORD.findall(text)
    stems = hits.index.stems(words[0]) if len(words) == 1 else []
    if stems and len(hits.index.spellings(stems[0])) > 1:
        marks = ",".join("?" * len(hits.scores))
        rows = conn.execute(
            f"select id, text from entries where id in ({marks})", list(hits.scores)
        )
        for number, entry_text in rows:
            hits.scores[number] += 20 * (fold(words[0]) in fold(entry_text[:20_000]))


def in_order(found: list[GameHits]) -> Iterator[tuple[int, GameHits]]:
    """Each hit once, best first. Beyond those that were weighed, the games take turns."""
    weighed = [(score, number, each) for each in found for number, score in each.scores.items()]
    weighed.sort(key=lambda hit: (-hit[0], hit[1]))
    turns = zip_longest(*(zip(each.rest, repeat(each)) for each in found))
    rest = (hit for turn in turns for hit in turn if hit and hit[0] not in hit[1].scores)
    hits = chain(((number, each) for _, number, each in weighed), rest)
    return _demote_duplicate_locals(hits, lambda hit: (hit[1].index, hit[0]), _NAMESAKES_SHOWN)
