"""What search keeps in memory about a game, for as long as the game is unchanged."""

import json
import math
import sqlite3
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import groupby, islice, takewhile
from threading import Lock
from typing import NamedTuple

from glossary.errors import BinderError
from glossary.text.language import function_words, stemmer
from glossary.text.names import ELIDING, fold, name_key, singular, tokenizer

_GAMES_HELD = 64
# How much an entry's standing can add to its score, whatever the query.
PRIOR_RANGE = 8.0


class Standing(NamedTuple):
    """`name` is the entry's title as a key. `weight` grows with the links to it."""

    name: str
    local: bool
    listed: bool
    weight: float
    parent: int | None
    is_run_in: bool
    length: int
    title: str


class GameIndex:
    def __init__(self, conn: sqlite3.Connection, game: str) -> None:
        self.game = game
        languages = conn.execute("select distinct language from books where game = ?", [game])
        self.languages: list[str] = sorted(language for (language,) in languages)
        self.stemmers = [stemmer(language) for language in self.languages]
        self.common = frozenset().union(*map(function_words, self.languages))
        self.entries: dict[int, Standing] = {}
        self.names: dict[str, list[int]] = defaultdict(list)
        for key, number, local, listed, mentions, *rest in conn.execute(
            "select key, id, local, listed, mentions, parent, kind = 'run-in', length(text), title"
            " from entries join names on entry = id"
            " where game = ?"
            " order by local, not listed, not is_title, kind = 'run-in', mentions desc, id",
            [game],
        ):
            self.names[key].append(number)
            if number not in self.entries:
                self.entries[number] = Standing(key, local, listed, math.log1p(mentions), *rest)
        # A game's entries have consecutive ids, so each has its place in a byte string.
        self.first, self.size = min(self.entries, default=0), len(self.entries)
        if max(self.entries, default=-1) != self.first + self.size - 1:
            raise BinderError(f"The index of {game} is damaged. Add one of its books again.")
        stored = conn.execute("select stems from lexicons where game = ?", [game]).fetchone()
        # From each stem to the number of entries that have it, followed by its spellings.
        self._lexicon: dict[str, list[str]] = json.loads(stored[0]) if stored else {}

    @cached_property
    def priors(self) -> bytes:
        """Each entry's standing, from 0 to 255. A glossary's entries have many siblings."""
        siblings = Counter(entry.parent for entry in self.entries.values() if entry.parent)

        def prior(entry: Standing) -> int:
            parent = self.entries.get(entry.parent or 0)
            known = 0.2 * entry.weight + 0.3 * (parent.weight if parent else 0)
            size = 0.4 * math.log(20 + entry.length) + 0.2 * math.log(
                siblings[entry.parent or 0] or 1
            )
            minor = 2.4 * entry.local + 0.5 * (not entry.listed) + 0.4 * entry.is_run_in
            return max(0, min(255, round(255 * (1 + known + size - minor) / PRIOR_RANGE)))

        return bytes(prior(self.entries[number]) for number in sorted(self.entries))

    def named(self, key: str, typed: str) -> list[int]:
        """A key has no signs or accents, so "Strike+" has to be put before "Strike" here."""
        numbers, wanted = self.names.get(key, []), typed.strip().casefold()
        titles = [self.entries[number].title.casefold() for number in numbers[:20]]
        if len(numbers) < 2 or wanted not in titles or titles[0] == wanted:
            return numbers
        literal = numbers[titles.index(wanted)]
        is_twin = (
            name_key(titles[0]) == key
            and self.entries[literal].local <= self.entries[numbers[0]].local
        )
        return [literal, *(n for n in numbers if n != literal)] if is_twin else numbers

    def tokens(self, text: str) -> list[str]:
        language = min(ELIDING.intersection(self.languages), default="")
        return tokenizer(text, language).findall(text)

    def frequency(self, stem: str) -> int:
        return int(self._lexicon[stem][0]) if stem in self._lexicon else 0

    def rarity(self, stem: str) -> float:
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
    def loose_names(self) -> dict[str, list[str]]:
        """Names without their spaces, plurals and article."""
        found: dict[str, list[str]] = defaultdict(list)
        for key in self.names:
            forms = (loosened(key.removeprefix("the ").split()), loosened(key.split()))
            for form in dict.fromkeys([*forms, key.replace(" ", "")]):
                found[form].append(key)
        return dict(found)

    @cached_property
    def loose_by_length(self) -> dict[int, list[str]]:
        return {n: list(forms) for n, forms in groupby(sorted(self.loose_names, key=len), len)}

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
            telling = [word for word in words if word not in self.common]
            for form in {"".join(word[0] for word in each) for each in (words, telling)}:
                found[form].append(key)
        return dict(found)


def loosened(words: list[str]) -> str:
    return "".join(map(singular, words))


def starting_with(ordered: list[str], prefix: str) -> Iterator[str]:
    start = bisect_left(ordered, prefix)
    rest = map(ordered.__getitem__, range(start, len(ordered)))
    return islice(takewhile(lambda each: each.startswith(prefix), rest), 2000)


_held: dict[tuple[str, str], GameIndex] = {}
_lock = Lock()


def game_indexes(conn: sqlite3.Connection, game: str | None) -> list[GameIndex]:
    """A game's digest changes whenever it is written, which is what makes it safe to keep."""
    keys = conn.execute(
        "select id, digest from games where ?1 is null or id = ?1 order by id", [game]
    ).fetchall()
    with _lock:
        for key in keys:
            # Put back at the end, so that the least recently used goes first.
            _held[key] = _held.pop(key) if key in _held else GameIndex(conn, key[0])
        found = [_held[key] for key in keys]
        for key in list(_held)[: -max(_GAMES_HELD, len(keys))]:
            del _held[key]
    return found
