"""How well entries' text answers a query: roughly for a whole game, then closely for the best."""

import json
import sqlite3
from collections.abc import Iterator
from functools import lru_cache
from operator import mul
from typing import NamedTuple

from glossary.text.names import singular
from kb._search.bitsets import PRESENT, Matcher
from kb._search.index_cache import PRIOR_RANGE, GameIndex
from kb._search.query_terms import Terms
from kb._storage.search_index import BREAK, IN_NAME, IN_OPENING, IN_PATH, STRENGTH


class Evidence(NamedTuple):
    """What speaks for an entry. Shares are of the query's words, weighted by their rarity."""

    text: float  # BM25, as a share of the most it could be
    covered: float  # the share found in its name, its ancestors or its text
    in_path: float
    in_opening: float
    whole_name: float  # the share in its name, scaled by how much of the name that spells out
    same_form: float  # the same, counting only words that are typed as the title has them
    placed: float  # whether its name and its ancestors' spell out the whole query between them
    in_sentence: float  # the share in its best sentence
    pairs: float  # the share of neighbouring words that are neighbours there too
    prior: float


# Fitted by a softmax regression on questions about four games, but for `placed`.
WEIGHTS = Evidence(6.3, 2.5, 1.3, 0.9, 4.0, 1.0, 13.0, 1.5, 2.5, 0.8)
# The same with vectors, on seven games. Vectors already favour a name, so words count for less.
_WEIGHTS_BESIDE_MEANING = Evidence(0.9, 2.7, 0.5, 0.3, 1.1, -2.8, 8.4, 0.3, 3.4, 0.7)
_MEANING_WEIGHT = 18.5
_ROUGH_NAME_WEIGHT = 2.5
# The rough score of an entry has to fit one byte.
_SCALE = 235 / (sum(WEIGHTS[:4]) + _ROUGH_NAME_WEIGHT + PRIOR_RANGE)


@lru_cache(maxsize=256)
def _rough_scores(percent: int) -> bytes:
    """For `bytes.translate`: from a posting to what it scores, for a word with that share."""

    def value(code: int) -> float:
        flags = WEIGHTS.in_path * bool(code & IN_PATH) + WEIGHTS.in_opening * bool(
            code & IN_OPENING
        )
        strength = WEIGHTS.text * (code & STRENGTH) / STRENGTH
        return WEIGHTS.covered + strength + flags + _ROUGH_NAME_WEIGHT * bool(code & IN_NAME)

    return bytes([0, *(round(value(code) * _SCALE * percent / 100) for code in range(1, 256))])


@lru_cache(maxsize=1)
def _rough_priors() -> bytes:
    return bytes(
        1 + round(step / 255 * PRIOR_RANGE * WEIGHTS.prior * _SCALE) for step in range(256)
    )


class TextScores:
    def __init__(self, conn: sqlite3.Connection, index: GameIndex, terms: Terms) -> None:
        self._conn, self._index, self._terms = conn, index, terms
        self.matcher = Matcher(conn, index)
        total = sum(term.weight for term in terms.terms) or 1
        self._shares = [term.weight / total for term in terms.terms]
        self._codes = [self.matcher.codes(term.stems) for term in terms.terms]

    def matching(self) -> int:
        """The entries that have any word that matters."""
        found = 0
        for term, codes in zip(self._terms.terms, self._codes, strict=True):
            if term.retrieves:
                found |= int.from_bytes(codes.translate(PRESENT))
        return found

    def roughly_ranked(self, entries: int) -> Iterator[int]:
        total = int.from_bytes(self._index.priors.translate(_rough_priors()))
        for share, codes in zip(self._shares, self._codes, strict=True):
            total += int.from_bytes(codes.translate(_rough_scores(int(100 * share))))
        scores = self.matcher.unpacked(total & entries)
        for score in range(255, 0, -1) if entries else ():
            place = scores.find(score)
            while place >= 0:
                yield self._index.first + place
                place = scores.find(score, place + 1)

    def weighed(self, numbers: list[int]) -> dict[int, Evidence]:
        rows = self._conn.execute(
            "select entry, names, body from stemmed"
            " where entry in (select value from json_each(?))",
            [json.dumps(numbers)],
        )
        needles = [[f" {stem} " for stem in term.stems] for term in self._terms.terms]
        # Each with a bit for every term in it, so that an entry which lacks one is not searched.
        pairs = [
            (pair, sum(1 << at for at, stems in enumerate(needles) if stems[0] in pair))
            for pair in (f" {each} " for each in self._terms.pairs)
        ]
        return {
            number: self._evidence(number, names, body, needles, pairs)
            for number, names, body in rows
            if number in self._index.entries
        }

    def _evidence(
        self,
        number: int,
        names: str,
        body: str,
        needles: list[list[str]],
        pairs: list[tuple[str, int]],
    ) -> Evidence:
        place = number - self._index.first
        text = covered = in_name = in_path = in_opening = 0.0
        found: list[tuple[float, list[str]]] = []
        named: list[str] = []
        lacking = 0
        for at, codes in enumerate(self._codes):
            if not (code := codes[place]):
                lacking |= 1 << at
                continue
            share, stems = self._shares[at], needles[at]
            covered += share
            text += share * (code & STRENGTH) / STRENGTH
            if code & IN_OPENING:
                in_opening += share
            if code & IN_NAME:
                in_name += share
                named += stems
            elif code & IN_PATH:
                in_path += share
            if code & STRENGTH:
                found.append((share, stems))
        spelt = same_form = 0.0
        if named:
            typed = set("".join(named).split())
            spelt = max(self._share_named(name.split(), typed) for name in names.split(BREAK))
            title = self._index.entries[number].name.split() or [""]
            same_form = len(self._terms.forms.intersection(map(singular, title))) / len(title)
        together = len(
            [1 for pair, bits in pairs if not bits & lacking and (pair in body or pair in names)]
        )
        return Evidence(
            text,
            covered,
            in_path,
            in_opening,
            in_name * spelt * spelt,
            in_name * same_form,
            self._placed(number) if in_path and spelt == 1 and in_name + in_path > 0.99 else 0,
            _best_sentence(body, found),
            together and together / len(pairs),
            self._index.priors[place] / 255 * PRIOR_RANGE,
        )

    def _placed(self, number: int) -> float:
        """The query "wolf bite" means the Wolf's before the Winter Wolf's."""
        entries, owner = self._index.entries, self._index.entries[number].parent
        for _ in range(3):
            if owner not in entries:
                break
            if self._terms.forms.issuperset(map(singular, entries[owner].name.split())):
                return 1
            owner = entries[owner].parent
        return 0.7

    def _share_named(self, name: list[str], typed: set[str]) -> float:
        stems = set(name) - self._index.common or set(name)
        return len(typed & stems) / len(stems) if stems else 0


def _best_sentence(body: str, found: list[tuple[float, list[str]]]) -> float:
    """The greatest share of the terms that one sentence has."""
    if len(found) == 1:
        share, stems = found[0]
        return share if any(map(body.__contains__, stems)) else 0
    sentences: dict[int, float] = {}
    for share, stems in found:
        for sentence in _sentences_with(body, stems):
            sentences[sentence] = sentences.get(sentence, 0) + share
    return max(sentences.values(), default=0)


def _sentences_with(body: str, stems: list[str]) -> set[int]:
    """Where the first few sentences that have any of the stems begin."""
    found: set[int] = set()
    for stem in stems:
        at = body.find(stem)
        while at >= 0 and len(found) < 6:
            found.add(body.rfind(BREAK, 0, at + 1))
            at = body.find(stem, at + 1)
    return found


def score(evidence: Evidence, meaning: float | None) -> float:
    weights = WEIGHTS if meaning is None else _WEIGHTS_BESIDE_MEANING
    total: float = sum(map(mul, weights, evidence))
    return total + _MEANING_WEIGHT * (meaning or 0)
