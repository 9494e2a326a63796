"""The order of a query's hits: names first, then text, across one game or all."""

import sqlite3
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain, islice

from glossary._names import WORD, fold, name_key
from kb._meaning import similarities
from kb._search import _text
from kb._search._games import GameIndex
from kb._search._names import Closeness, Named, matching_names
from kb._search._syntax import Query
from kb._search._terms import Terms, read_terms

# How many of FTS5's best are weighed again. It is the same for every page, so that pages join up.
_WEIGHED = 40
_WEIGHED_AFTER_NAMES = 10
# Scores for text stay below this, and each step of a name's closeness adds as much.
_STEP = 100.0
_BY_MEANING = 20
MEANING_WEIGHT = 20.0
# Below this cosine, a passage that shares no word with the query is not an answer to it.
_UNRELATED = 0.3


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
        found.append(
            GameHits(index, named, read_terms(index, text, correct=not (named or query.conditions)))
        )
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
    match = _text.fts_match(index, terms, query.conditions, books)
    restricted = bool(query.conditions or books)
    hits.rest = _text.gathered(conn, index, match) if match else iter(())
    allowed = None
    if restricted:
        everything = list(hits.rest)
        allowed, hits.rest = set(everything), iter(everything)
    numbers = list(islice(hits.rest, _WEIGHED_AFTER_NAMES if hits.named else _WEIGHED))
    meanings: dict[int, float] = {}
    if not (hits.named or restricted):
        numbers += _text.with_ancestors(conn, index, terms)
        # A lone word, or words that the game never uses, get an honest "nothing found".
        if numbers and len(WORD.findall(query.text)) > 1:
            meanings = similarities(conn, [index.game], query.text, 5 * _WEIGHED)
        closest = sorted(meanings, key=meanings.__getitem__, reverse=True)[:_BY_MEANING]
        numbers += (number for number in closest if meanings[number] >= _UNRELATED)
    floor = min(meanings.values(), default=0)
    for number, evidence in _text.weighed(conn, index, terms, numbers).items():
        hits.scores[number] = _text.score(evidence) + MEANING_WEIGHT * meanings.get(number, floor)
    if not hits.named and not restricted:
        _prefer_same_spelling(conn, hits, query.text)
    for named in reversed(hits.named):
        entries = [number for key in named.keys for number in index.names[key]]
        for at, number in reversed(list(enumerate(entries))):
            if allowed is None or number in allowed:
                entry = index.entries[number]
                hits.scores[number] = _STEP * named.closeness + 10 - entry.local - at / len(entries)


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
    """Each hit once, best first. More than a few local entries of one name go to the end."""
    weighed = [(score, number, each) for each in found for number, score in each.scores.items()]
    weighed.sort(key=lambda hit: (-hit[0], hit[1]))
    rest = ((number, each) for each in found for number in each.rest if number not in each.scores)
    seen: Counter[tuple[str, str]] = Counter()
    crowd = []
    for number, each in chain(((number, each) for _, number, each in weighed), rest):
        entry = each.index.entries[number]
        seen[each.index.game, entry.name] += entry.local
        if entry.local and seen[each.index.game, entry.name] > _text.NAMESAKES_SHOWN:
            crowd.append((number, each))
        else:
            yield number, each
    yield from crowd
