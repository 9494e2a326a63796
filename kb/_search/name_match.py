"""Entries whose name is what was typed, or nearly."""

import re
from collections.abc import Callable, Iterator
from enum import IntEnum
from itertools import chain, islice, product, takewhile
from operator import eq
from typing import NamedTuple

from glossary.text.names import UNSPACED_OR_THAI
from kb._search.index_cache import GameIndex, compact, starting_with
from kb._search.kana import fold_kana
from kb._search.synonyms import respellings, synonyms

# A query of more words is a question, and can only be a name exactly.
_MAX_NAME_WORDS = 8
# A rule's number, as a key, has no near matches: 5.32 is neither 5.3.2 nor 5.33.
_RULE_NUMBER_KEY = re.compile(r"(?:rule )?(?:\d+|[a-z]\d*)(?: \d+)+[a-z]?")
# These two bound the time taken, since each word's synonyms multiply the rewrites.
_MAX_REWRITES = 10
_MAX_PREFIX_REWRITES = 4
# One letter begins too many names, and five are more likely a word.
_INITIALS_LENGTHS = range(2, 5)
# How many names each kind of guess may give. The less sure the guess, the fewer.
_MAX_BY_INITIALS, _MAX_BY_TYPO, _MAX_BY_SUBSTRING, _MAX_BY_PREFIX = 3, 5, 20, 30

# Names that match in the same way are ordered by a cost in letters, the shortest first.
# A name may be this much longer for each unit of its popularity.
_LETTERS_PER_POPULARITY = 8
# A word passed over is a worse sign than one that is yet to be typed.
_SKIPPED_WORD_COST, _UNTYPED_WORD_COST = 24, 12
# Among inflections, one more letter in common outweighs any popularity.
_SHARED_LETTER_COST = -80
# People leave out "of" and "the" freely.
_SKIPPED_STOPWORD = 0.25
# Shorter text with its spaces left out begins too many names.
_MIN_JOINED_LENGTH = 6

# The lengths from which one, two and three typos are allowed.
_TYPO_LENGTHS = (4, 8, 14)
# Hardly anyone gets a first letter wrong, so that must be the only typo, in a word this long.
_MIN_LENGTH_FOR_FIRST_LETTER = 5
# In edits. It only breaks ties.
_FIRST_LETTER_COST = 0.5
# More than are kept, since some fall to the rule on first letters.
_TYPO_CANDIDATES = 12
# As a percentage. Less similar names look unrelated to whoever typed the query.
_MIN_SUGGESTION_SIMILARITY = 58
_MAX_SIMILAR_NAMES = 5


class MatchKind(IntEnum):
    """The greater, the better."""

    TYPO = 1
    PREFIX = 2
    INFLECTED = 3
    VARIANT = 4
    EXACT = 5


class NameMatch(NamedTuple):
    """`keys` are names, best first."""

    kind: MatchKind
    keys: list[str]


def matching_names(index: GameIndex, key: str, capitals: bool) -> list[NameMatch]:
    """The best kind first. `capitals` says that it was typed in capitals, as initials are."""
    words, is_exact = key.split(), key in index.names
    found = [NameMatch(MatchKind.EXACT, [key])] if is_exact else []
    if not 0 < len(words) <= _MAX_NAME_WORDS or _RULE_NUMBER_KEY.fullmatch(key):
        return found
    rewrites, initials = list(_rewrites(index, words)), _by_initials(index, key)
    variants = [name for each in rewrites for name in index.compact_names.get(compact(each), ())]
    if capitals and not is_exact:
        variants += initials
    inflected = _best_first(
        index,
        [name for each in rewrites for name in _by_stems(index, each)],
        lambda name: _SHARED_LETTER_COST * _shared_ends(key, name),
    )
    if len(words) > 1:
        inflected += index.unordered_names.get(index.keywords(words), ())
    prefixed: list[str] = []
    # An exact name of several words is not the start of another often enough to be worth the time.
    if not is_exact or len(words) == 1:
        whole = (each for each in rewrites[:_MAX_PREFIX_REWRITES] if len(each) >= len(words))
        prefixed += (name for each in whole for name in _by_prefix(index, each))
    if key not in index.words:
        prefixed += initials
    found += [
        NameMatch(MatchKind.VARIANT, variants),
        NameMatch(MatchKind.INFLECTED, inflected),
        NameMatch(MatchKind.PREFIX, prefixed),
    ]
    found = [each for each in found if each.keys]
    if not found and not all(word in index.words for word in words):
        corrected = _by_typo(index, words)
        return [NameMatch(MatchKind.TYPO, corrected)] if corrected else []
    return found


def allowed_typos(word: str) -> int:
    return sum(len(word) >= length for length in _TYPO_LENGTHS)


def similar_names(index: GameIndex, key: str) -> list[tuple[float, str]]:
    """Names to offer when nothing was found, each after its similarity."""
    from rapidfuzz import fuzz, process

    similar = process.extract(
        key,
        index.sorted_names,
        scorer=fuzz.ratio,
        limit=_MAX_SIMILAR_NAMES,
        score_cutoff=_MIN_SUGGESTION_SIMILARITY,
    )
    return [(similarity, name) for name, similarity, _ in similar]


def _rewrites(index: GameIndex, words: list[str]) -> Iterator[list[str]]:
    """As typed, then respelt and with synonyms, then without an article or a rating."""

    def others(phrase: str) -> list[str]:
        found = [*respellings(phrase), *synonyms(phrase)]
        return [each for each in found if each.split()[0] in index.name_words]

    options = [[word, *others(word)] for word in words]
    for choice in islice(product(*options), _MAX_REWRITES):
        yield " ".join(choice).split()
    if len(words) > 1:
        yield from map(str.split, synonyms(" ".join(words)))
    if len(words) > 1 and words[0] in ("the", "a", "an"):
        yield words[1:]
    if len(words) > 1 and words[-1].isdigit():
        yield [word for word in words if not word.isdigit()]


def _best_first(
    index: GameIndex, names: list[str], cost: Callable[[str], float] = len
) -> list[str]:
    def order(name: str) -> tuple[bool, bool, float]:
        entry = index.entries[index.names[name][0]]
        net_cost = cost(name) / _LETTERS_PER_POPULARITY - entry.popularity
        return entry.local, not entry.listed, net_cost

    return sorted(dict.fromkeys(names), key=order)


def _shared_ends(one: str, other: str) -> int:
    """How many letters two words have in common at their start and at their end."""
    ends = (map(eq, one, other), map(eq, one[::-1], other[::-1]))
    return sum(sum(takewhile(bool, same)) for same in ends)


def _by_initials(index: GameIndex, key: str) -> list[str]:
    names = index.initials.get(key, []) if len(key) in _INITIALS_LENGTHS else []
    general = [name for name in names if not index.entries[index.names[name][0]].local]
    return _best_first(index, general)[:_MAX_BY_INITIALS]


def _by_stems(index: GameIndex, words: list[str]) -> Iterator[str]:
    for stem in index.stemmers if words else ():
        wanted = list(map(stem, words))
        # Stemming may have changed the last two letters.
        alike = starting_with(index.sorted_name_words, wanted[0][: max(2, len(wanted[0]) - 2)])
        # A word need not start as its stem does: "dying" and "die".
        for word in dict.fromkeys([*alike, *index.spellings(wanted[0])]):
            if stem(word) == wanted[0]:
                for name in index.name_words.get(word, ()):
                    if (
                        name.count(" ") == len(words) - 1
                        and list(map(stem, name.split())) == wanted
                    ):
                        yield name


def _by_prefix(index: GameIndex, words: list[str]) -> list[str]:
    """Half-typed names: each word begins a word of the name, in order."""
    if len(words) == 1 and UNSPACED_OR_THAI.search(words[0]):
        part = fold_kana(words[0])
        containing = [name for name in index.names if part in fold_kana(name)]
        return _best_first(index, containing)[:_MAX_BY_SUBSTRING]
    names = {
        name
        for word in starting_with(index.sorted_name_words, max(words, key=len))
        for name in index.name_words[word]
    }
    skips = {
        name: skipped
        for name in sorted(names)
        if (skipped := _words_skipped(words, name.split(), index)) is not None
    }
    # A whole word may be meant as it stands, so it only counts towards names that start with it.
    all_whole = all(word in index.words for word in words)
    fitting = [name for name, skipped in skips.items() if skipped < 1 or not all_whole]
    joined = "".join(words)
    if joined not in index.words and len(joined) >= _MIN_JOINED_LENGTH:
        alike = starting_with(index.sorted_names, words[0][:3])
        fitting += [name for name in alike if name.replace(" ", "").startswith(joined)]

    def cost(name: str) -> float:
        untyped = name.count(" ") + 1 - len(words)
        return len(name) + _SKIPPED_WORD_COST * skips.get(name, 0) + _UNTYPED_WORD_COST * untyped

    return _best_first(index, fitting, cost)[:_MAX_BY_PREFIX]


def _words_skipped(typed: list[str], words: list[str], index: GameIndex) -> float | None:
    """How many of a name's words the typed ones pass over, or None if they do not fit it."""
    skipped, remaining = 0.0, iter(words)
    for start in typed:
        for word in remaining:
            if word.startswith(start):
                break
            skipped += _SKIPPED_STOPWORD if word in index.stopwords else 1
        else:
            return None
    return min(skipped, _MAX_NAME_WORDS)


def _by_typo(index: GameIndex, words: list[str]) -> list[str]:
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    typed = "".join(words)
    most = allowed_typos(typed)
    lengths = range(len(typed) - most, len(typed) + most + 1)
    forms = list(chain.from_iterable(index.compact_names_by_length.get(n, ()) for n in lengths))
    near = process.extract(
        typed, forms, scorer=OSA.distance, score_cutoff=most, limit=_TYPO_CANDIDATES
    )
    distances: dict[str, float] = {}
    for form, distance, _ in near:
        starts_wrong = form[0] != typed[0]
        if not starts_wrong or (distance == 1 and len(typed) >= _MIN_LENGTH_FOR_FIRST_LETTER):
            for name in index.compact_names[form]:
                distances.setdefault(name, distance + _FIRST_LETTER_COST * starts_wrong)
    return sorted(_best_first(index, list(distances)), key=distances.__getitem__)[:_MAX_BY_TYPO]
