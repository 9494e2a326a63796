"""What search keeps in memory about a game, for as long as the game is unchanged."""

import json
import math
import sqlite3
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cached_property, partial
from itertools import groupby, islice, takewhile
from typing import NamedTuple

from glossary.errors import BinderError
from glossary.text.language import function_words, stemmer
from glossary.text.names import ELIDING, fold, name_key, singular, tokenizer
from kb._search.game_cache import GameCache
from kb._search.kana import fold_kana
from kb._search.synonyms import cardinal
from kb._storage.search_index import read_postings

# These two bound the time taken by a name that hundreds of entries have, and by a short prefix.
_MAX_TITLES_COMPARED = 20
_MAX_WITH_PREFIX = 2000
# Concepts share most of their words, so postings are kept, up to this many bytes for a game.
_POSTINGS_KEPT = 8_000_000
_JOINING = frozenset({"a", "an", "and", "for", "of", "the"})

# An entry's prior says how likely it is to be wanted, whatever the query. It is from 0 to this.
PRIOR_RANGE = 8.0
# People ask for rules that are linked to, or whose chapter is.
_POPULARITY_WEIGHT, _PARENT_POPULARITY_WEIGHT = 0.2, 0.3
# A long entry answers more questions, and one with many siblings is likely in a glossary.
_LENGTH_WEIGHT, _SIBLINGS_WEIGHT = 0.4, 0.2
# In characters. It keeps the logarithm of an empty entry's length near that of a short one's.
_LENGTH_SMOOTHING = 20
# One monster's trait is seldom what a question means. A bare heading or a run-in is more often.
_LOCAL_PENALTY, _UNLISTED_PENALTY = 2.4, 0.5
# A table's row is looked up by its name, and a question is more often for the rule around it.
_KIND_PENALTY = {"run-in": 0.4, "table-row": _LOCAL_PENALTY}


class IndexedEntry(NamedTuple):
    """`name` is the entry's title as a key. `popularity` is the logarithm of the links to it."""

    name: str
    local: bool
    listed: bool
    popularity: float
    parent: int | None
    kind: str
    length: int
    title: str
    specific: bool


class GameIndex:
    def __init__(self, conn: sqlite3.Connection, game: str) -> None:
        self.game = game
        languages = conn.execute("select distinct language from books where game = ?", [game])
        self.languages: list[str] = sorted(language for (language,) in languages)
        self.stemmers = [stemmer(language) for language in self.languages]
        self.stopwords = frozenset().union(*map(function_words, self.languages))
        self.entries: dict[int, IndexedEntry] = {}
        self.names: dict[str, list[int]] = defaultdict(list)
        self.aliases: set[tuple[str, int]] = set()
        for key, is_title, number, local, listed, mentions, *rest in conn.execute(
            "select key, is_title, id, local, listed, mentions, parent, kind, length(text), title,"
            " specific from entries join names on entry = id"
            " where game = ?"
            " order by local, kind = 'table-row', not listed, not is_title, kind = 'run-in',"
            " specific, mentions desc, id",
            [game],
        ):
            self.names[key].append(number)
            if not is_title:
                self.aliases.add((key, number))
            if number not in self.entries:
                self.entries[number] = IndexedEntry(key, local, listed, math.log1p(mentions), *rest)
        # A game's entries have consecutive ids, so each has its place in a byte string.
        self.first, self.size = min(self.entries, default=0), len(self.entries)
        if max(self.entries, default=-1) != self.first + self.size - 1:
            raise BinderError(f"The index of {game} is damaged. Add one of its books again.")
        self.span = self.first, self.first + self.size - 1
        # Their titles, by id.
        self.catalogues: dict[str, str] = dict(
            conn.execute("select id, title from catalogues where game = ? order by rowid", [game])
        )
        stored = conn.execute("select stems from lexicons where game = ?", [game]).fetchone()
        # From each stem to the number of entries that have it, followed by its spellings.
        self._lexicon: dict[str, list[str]] = json.loads(stored[0]) if stored else {}
        self._postings: dict[str, bytes] = {}

    def postings(self, conn: sqlite3.Connection, stem: str) -> bytes:
        """The stem's byte for each entry."""
        if (found := self._postings.get(stem)) is None:
            if len(self._postings) * self.size > _POSTINGS_KEPT:
                self._postings.clear()
            found = self._postings[stem] = bytes(read_postings(conn, self.game, stem, self.size))
        return found

    @cached_property
    def priors(self) -> bytes:
        """Each entry's prior, scaled to a byte."""
        siblings = Counter(entry.parent for entry in self.entries.values() if entry.parent)

        def prior(entry: IndexedEntry) -> int:
            parent = self.entries.get(entry.parent or 0)
            value = (
                1
                + _POPULARITY_WEIGHT * entry.popularity
                + _PARENT_POPULARITY_WEIGHT * (parent.popularity if parent else 0)
                + _LENGTH_WEIGHT * math.log(_LENGTH_SMOOTHING + entry.length)
                + _SIBLINGS_WEIGHT * math.log(siblings[entry.parent or 0] or 1)
                - _LOCAL_PENALTY * entry.local
                - _UNLISTED_PENALTY * (not entry.listed)
                - _KIND_PENALTY.get(entry.kind, 0)
            )
            return max(0, min(255, round(255 * value / PRIOR_RANGE)))

        return bytes(prior(self.entries[number]) for number in sorted(self.entries))

    @cached_property
    def run_ins(self) -> dict[int | None, list[int]]:
        """By their parent."""
        found: dict[int | None, list[int]] = defaultdict(list)
        for number, entry in self.entries.items():
            if entry.kind == "run-in":
                found[entry.parent].append(number)
        return dict(found)

    @cached_property
    def catalogue_words(self) -> dict[str, set[str]]:
        """The keywords of each catalogue's title."""
        titles = self.catalogues.items()
        return {each: set(name_key(title).split()) - self.stopwords for each, title in titles}

    def named(self, key: str, typed: str) -> list[int]:
        """A key has no signs or accents, so "Strike+" has to be put before "Strike" here."""
        numbers, wanted = self.names.get(key, []), typed.strip().casefold()
        titles = [
            self.entries[number].title.casefold() for number in numbers[:_MAX_TITLES_COMPARED]
        ]
        if len(numbers) < 2 or wanted not in titles or titles[0] == wanted:
            return numbers
        literal = numbers[titles.index(wanted)]
        is_namesake = (
            name_key(titles[0]) == key
            and self.entries[literal].local <= self.entries[numbers[0]].local
        )
        return [literal, *(n for n in numbers if n != literal)] if is_namesake else numbers

    def tokens(self, text: str) -> list[str]:
        language = min(ELIDING.intersection(self.languages), default="")
        return tokenizer(text, language).findall(text)

    def frequency(self, stem: str) -> int:
        """How many entries have the stem."""
        return int(self._lexicon[stem][0]) if stem in self._lexicon else 0

    def idf(self, stem: str) -> float:
        """BM25's inverse document frequency."""
        count = self.frequency(stem) or 1
        return math.log(1 + (len(self.entries) - count + 0.5) / (count + 0.5))

    def spellings(self, stem: str) -> list[str]:
        return self._lexicon[stem][1:] if stem in self._lexicon else stem.split()

    def stems(self, word: str) -> list[str]:
        """Those that the game has, in any of its languages."""
        found = dict.fromkeys(stem(word) for stem in self.stemmers)
        return [stem for stem in found if stem in self._lexicon]

    @cached_property
    def words(self) -> dict[str, str]:
        """Every word of the game, folded, with its stem."""
        return {fold(word): stem for stem, found in self._lexicon.items() for word in found[1:]}

    @cached_property
    def sorted_words(self) -> list[str]:
        return sorted(self.words)

    @cached_property
    def sorted_names(self) -> list[str]:
        return sorted(self.names)

    @cached_property
    def compact_names(self) -> dict[str, list[str]]:
        """Names without their spaces, plurals and article, and with their kana folded."""
        found: dict[str, list[str]] = defaultdict(list)
        for key in self.names:
            forms = (compact(key.removeprefix("the ").split()), compact(key.split()))
            for form in dict.fromkeys([*forms, key.replace(" ", "")]):
                found[form].append(key)
        return dict(found)

    @cached_property
    def compact_names_by_length(self) -> dict[int, list[str]]:
        return {n: list(forms) for n, forms in groupby(sorted(self.compact_names, key=len), len)}

    @cached_property
    def unordered_names(self) -> dict[tuple[str, ...], list[str]]:
        """The names of several words, by their `keywords`."""
        found: dict[tuple[str, ...], list[str]] = defaultdict(list)
        for key in self.names:
            if " " in key and len(keywords := self.keywords(key.split())) > 1:
                found[keywords].append(key)
        return dict(found)

    @staticmethod
    def keywords(words: list[str]) -> tuple[str, ...]:
        """What is left of a name without its order, plurals, ordinals and joining words."""
        return tuple(sorted(singular(cardinal(word)) for word in words if word not in _JOINING))

    @cached_property
    def name_words(self) -> dict[str, list[str]]:
        """From a word to the names that have it."""
        found: dict[str, list[str]] = defaultdict(list)
        for key in self.names:
            for word in set(key.split()):
                found[word].append(key)
        return dict(found)

    @cached_property
    def sorted_name_words(self) -> list[str]:
        return sorted(self.name_words)

    @cached_property
    def initials(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = defaultdict(list)
        for key in self.names:
            words = key.split()
            keywords = [word for word in words if word not in self.stopwords]
            for form in {"".join(word[0] for word in each) for each in (words, keywords)}:
                found[form].append(key)
        return dict(found)


def compact(words: list[str]) -> str:
    return fold_kana("".join(map(singular, words)))


def starting_with(ordered: list[str], prefix: str) -> Iterator[str]:
    start = bisect_left(ordered, prefix)
    rest = map(ordered.__getitem__, range(start, len(ordered)))
    return islice(takewhile(lambda each: each.startswith(prefix), rest), _MAX_WITH_PREFIX)


_cache = GameCache[GameIndex]()


def game_indexes(conn: sqlite3.Connection, game: str | None) -> list[GameIndex]:
    """A game's digest changes whenever it is written, which is what makes it safe to keep."""
    slots = _cache.slots(conn, conn.execute("select id, digest from games order by id").fetchall())
    return [
        slot.value(partial(GameIndex, conn, own))
        for (own, _), slot in slots.items()
        if game in (None, own)
    ]
