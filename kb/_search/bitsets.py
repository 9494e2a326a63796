"""Which entries have a query's words. A set of entries is a byte for each entry of the game."""

import sqlite3
from collections.abc import Iterable, Iterator
from functools import reduce
from itertools import compress
from operator import and_, or_

from glossary.text.names import UNSPACED, fold
from kb._search import sql
from kb._search.index_cache import GameIndex, starting_with
from kb._search.query_syntax import Condition
from kb._storage.search_index import IN_NAME, STRENGTH

# For `bytes.translate`: a full byte where a posting's stem is in the entry itself, or in its name.
PRESENT = bytes(255 * bool(code & STRENGTH) for code in range(256))
_ABSENT = bytes(255 - byte for byte in PRESENT)
_IN_NAME = bytes(255 * bool(code & IN_NAME) for code in range(256))
_SCORES = bytes(range(255, 0, -1))
# A synonym's words must stand side by side. When more entries than this have them all, it is a
# term of the game, and they nearly always do.
_MAX_CHECKED = 50


class Bitsets:
    """Sets are held as long integers, so that `&`, `|` and `+` work on all their bytes at once."""

    def __init__(self, conn: sqlite3.Connection, index: GameIndex) -> None:
        self._conn, self._index = conn, index
        self.size = index.size

    def unpacked(self, entries: int) -> bytes:
        return entries.to_bytes(self.size)

    def postings(self, alternatives: Iterable[str]) -> bytes:
        """For each entry, the posting of the first alternative that it has."""
        first, *others = map(self._phrase_postings, alternatives)
        for other in others:
            unfilled = int.from_bytes(first.translate(_ABSENT)) & int.from_bytes(other)
            first = self.unpacked(int.from_bytes(first) | unfilled)
        return first

    def _stem_postings(self, stem: str) -> bytes:
        return self._index.postings(self._conn, stem)

    def _phrase_postings(self, phrase: str) -> bytes:
        if " " not in phrase:
            return self._stem_postings(phrase)
        having = self._having(phrase, most_checked=None if UNSPACED.match(phrase) else _MAX_CHECKED)
        return self.unpacked(having & int.from_bytes(self._stem_postings(phrase.split()[0])))

    def _having(
        self, phrase: str, *, in_title: bool = False, most_checked: int | None = None
    ) -> int:
        table = _IN_NAME if in_title else PRESENT
        found = reduce(
            and_, (int.from_bytes(self._stem_postings(s).translate(table)) for s in phrase.split())
        )
        if not (found and " " in phrase) or (most_checked and found.bit_count() > 8 * most_checked):
            return found
        numbers = sql.entries_with_phrase(
            self._conn, self.numbers(found), phrase, in_title=in_title
        )
        return self.set_of(numbers)

    def numbers(self, entries: int) -> Iterator[int]:
        first = self._index.first
        return compress(range(first, first + self.size), self.unpacked(entries))

    def best_first(self, scores: bytes) -> Iterator[tuple[int, int]]:
        """From a byte for each entry, the row ids of those above 0, each with its byte."""
        # Deleting every byte that occurs leaves those that need not be looked for.
        absent = _SCORES.translate(None, scores)
        for score in _SCORES.translate(None, absent):
            place = scores.find(score)
            while place >= 0:
                yield self._index.first + place, score
                place = scores.find(score, place + 1)

    def set_of(self, numbers: Iterable[int]) -> int:
        members = bytearray(self.size)
        for number in numbers:
            if number in self._index.entries:
                members[number - self._index.first] = 255
        return int.from_bytes(members)

    def allowed(self, conditions: list[Condition], books: list[str]) -> int:
        """The entries that meet every condition and are in one of the books, if any are given."""
        found = (1 << 8 * self.size) - 1
        if books:
            found = self.set_of(sql.entries_in_books(self._conn, books))
        for condition in conditions:
            if words := self._index.tokens(condition.text):
                phrases = self._phrases(words, condition.prefix)
                having = reduce(
                    or_, (self._having(p, in_title=condition.in_title) for p in phrases), 0
                )
                found &= ~having if condition.negated else having
        return found

    def _phrases(self, words: list[str], prefix: bool) -> set[str]:
        index = self._index
        if not prefix:
            return {" ".join(map(stem, words)) for stem in index.stemmers}
        # The index holds stems, which a prefix may well be longer than.
        ends = {index.words[word] for word in starting_with(index.sorted_words, fold(words[-1]))}
        return {" ".join([*map(index.stemmers[0], words[:-1]), end]) for end in ends}
