"""What search needs stored: names as keys, text as stems, and for each stem where it stands.

A posting is an entry's place within its game, and one byte that says how much the stem matters
there. Search can then score a whole game with a few operations on byte strings.
"""

import json
import re
import sqlite3
import sys
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from glossary.errors import BinderError
from glossary.memo import memoized
from glossary.model.book import Entry
from glossary.text.language import Stems
from glossary.text.names import bare_title, name_key, tokenizer
from glossary.text.rule_numbers import citations
from glossary.text.sentences import split_sentences

if TYPE_CHECKING:
    from glossary.model.glossary import Glossary

# Stands between the stems of two sentences, or of two names.
BREAK = " . "
# A posting's byte: BM25's measure of the stem's frequency, from 0 to STRENGTH, and three flags.
STRENGTH, IN_NAME, IN_PATH, IN_OPENING = 15, 16, 32, 64
# How many of an entry's ancestors count as its path.
PATH_DEPTH = 3
# A stem is common if one entry in this many has it. Its postings are then quicker to read unpacked.
_COMMON = 40
# BM25's two parameters. `b` is below the usual 0.75, since a long rule is seldom a wordy one.
_K1, _B = 1.2, 0.6
# In characters. It is fixed, so that an entry's postings do not depend on the other entries.
_AVERAGE_LENGTH = 450
# A stem in a name counts as this many in the text.
_NAME_FREQUENCY = 2
_PRESENT = re.compile(rb"[^\0]")


def name_rows(ids: dict[Entry, int]) -> Iterator[tuple[str, int, bool]]:
    for entry, number in ids.items():
        titles = {name_key(entry.title), name_key(bare_title(entry.title))}
        titles.update(map(name_key, citations(entry.title)))
        for key in sorted(titles.union(map(name_key, entry.aliases))):
            yield key, number, key in titles


def write_inner_terms(conn: sqlite3.Connection, ids: dict[Entry, int]) -> None:
    """They are looked up as aliases are, but add nothing to an entry's rank for other queries."""
    terms = [(number, term) for entry, number in ids.items() for term in entry.inner_terms]
    conn.executemany("insert into aliases (entry, alias, is_inner) values (?, ?, 1)", terms)
    conn.executemany(
        "insert or ignore into names (entry, key, is_title) values (?, ?, 0)",
        ((number, name_key(term)) for number, term in terms),
    )


class Indexer:
    """Stems a game's entries, and remembers how it has seen each stem spelt."""

    def __init__(self, glossary: "Glossary") -> None:
        self._book_of = glossary.tree.book_of
        self._vocabularies = {book.language: Stems(book.language) for book in glossary.tree.books}
        self._stemmed_title = memoized(self._stem_title)

    def _stem_title(self, title: str, language: str) -> str:
        found = tokenizer(title, language).findall(title)
        return " ".join(map(self._vocabularies[language].__getitem__, found))

    def indexed(self, entry: Entry, text: str) -> tuple[str, str, dict[str, int]]:
        """Its stemmed names and text, and each stem's posting."""
        language, stemmed_title = self._book_of[entry.home].language, self._stemmed_title
        titles = dict.fromkeys(map(bare_title, [entry.title, *entry.aliases]))
        names = BREAK.join([stemmed_title(title, language) for title in titles])
        path = " ".join([stemmed_title(title, language) for title in entry.home.path[-PATH_DEPTH:]])
        stem, find = self._vocabularies[language].__getitem__, tokenizer(text, language).findall
        sentences = filter(None, map(find, split_sentences(text)))
        body = BREAK.join([" ".join(map(stem, words)) for words in sentences])
        return f" {names} ", f" {body} ", _codes(names, path, body)

    def spellings(self) -> dict[str, set[str]]:
        words: dict[str, set[str]] = defaultdict(set)
        for vocabulary in self._vocabularies.values():
            for word, stem in vocabulary.items():
                words[stem].add(word.lower())
        return dict(words)


class Index(NamedTuple):
    """What a game has in the tables `stemmed`, `postings` and `lexicons`."""

    stemmed: list[tuple[int, str, str]]
    postings: list[tuple[str, bytes]]
    lexicon: str


def write_index(conn: sqlite3.Connection, game: str, index: Index) -> None:
    """Its rows take the place of any that the game has for those entries and stems."""
    conn.executemany("replace into stemmed (entry, names, body) values (?, ?, ?)", index.stemmed)
    conn.executemany(
        "replace into postings (game, stem, entries) values (?, ?, ?)",
        ((game, *row) for row in index.postings),
    )
    conn.execute("replace into lexicons (game, stems) values (?, ?)", [game, index.lexicon])


def build_index(glossary: "Glossary", ids: dict[Entry, int], texts: dict[Entry, str]) -> Index:
    """`ids` must be consecutive."""
    indexer = Indexer(glossary)
    postings: dict[str, array[int]] = defaultdict(lambda: array("I"))

    def row(place: int, entry: Entry) -> tuple[int, str, str]:
        names, body, codes = indexer.indexed(entry, texts[entry])
        place <<= 8
        for found, code in codes.items():
            postings[found].append(place | code)
        return ids[entry], names, body

    rows = list(map(row, range(len(ids)), ids))
    postings.pop(BREAK.strip(), None)
    packed = [(stem, _packed(postings[stem], len(ids))) for stem in sorted(postings)]
    spelt = indexer.spellings().items()
    lexicon = {stem: [len(postings[stem]), *sorted(words)] for stem, words in spelt}
    return Index(rows, packed, dump_lexicon(lexicon))


def dump_lexicon(lexicon: dict[str, list[object]]) -> str:
    """From each stem to the number of entries that have it, followed by its spellings."""
    return json.dumps(lexicon, ensure_ascii=False, separators=(",", ":"), sort_keys=True)


def _codes(names: str, path: str, body: str) -> dict[str, int]:
    named = set(names.split())
    counts = Counter(body.split())
    for stem in named:
        counts[stem] += _NAME_FREQUENCY
    damping = _K1 * (1 - _B + _B * len(body) / _AVERAGE_LENGTH)
    strengths = {n: max(1, round(STRENGTH * n / (n + damping))) for n in set(counts.values())}
    codes = dict(zip(counts, map(strengths.__getitem__, counts.values()), strict=True))
    for stem in body.partition(BREAK)[0].split():
        codes[stem] |= IN_OPENING
    for stem in named:
        codes[stem] |= IN_NAME | IN_OPENING
    for stem in set(path.split()) - named:
        codes[stem] = codes.get(stem, 0) | IN_PATH
    return codes


def _packed(postings: "array[int]", size: int) -> bytes:
    """A common stem is stored with a byte for every entry, and known by its odd length."""
    if len(postings) * _COMMON < size:
        return _portable(postings).tobytes()
    return bytes(_spread(postings, size).ljust(size | 1, b"\0"))


def packed_codes(codes: bytearray) -> bytes:
    """The reverse of `read_postings`."""
    if (len(codes) - codes.count(0)) * _COMMON >= len(codes):
        return bytes(codes.ljust(len(codes) | 1, b"\0"))
    places = (found.start() for found in _PRESENT.finditer(codes))
    return _packed(array("I", (place << 8 | codes[place] for place in places)), len(codes))


def _spread(postings: "array[int]", size: int) -> bytearray:
    codes = bytearray(size)
    for posting in postings:
        codes[posting >> 8] = posting & 255
    return codes


def _portable(numbers: "array[int]") -> "array[int]":
    """To or from little-endian, which is how postings are stored."""
    if sys.byteorder == "big":
        numbers.byteswap()
    return numbers


def read_postings(conn: sqlite3.Connection, game: str, stem: str, size: int) -> bytearray:
    """The stem's byte for each of a game's `size` entries; 0 where it does not stand."""
    query = "select entries from postings where game = ? and stem = ?"
    (stored,) = conn.execute(query, (game, stem)).fetchone() or (b"",)
    try:
        # Entries may have been added since it was stored.
        if len(stored) % 2 and len(stored) <= size | 1:
            return bytearray(stored[:size].ljust(size, b"\0"))
        return _spread(_portable(array("I", stored)), size)
    except (IndexError, TypeError, ValueError) as error:
        raise BinderError("The binder's index is damaged. Add one of its books again.") from error
