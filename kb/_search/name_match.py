"""Entries whose name is what was typed, or nearly."""

from collections.abc import Callable, Iterator
from enum import IntEnum
from itertools import chain, islice, product, takewhile
from operator import eq
from typing import NamedTuple

from glossary.text.names import UNSPACED
from kb._search.index_cache import GameIndex, loosened, starting_with
from kb._search.synonyms import respellings, slang

_LONGEST_NAME = 8
_MOST_READINGS = 12


class Closeness(IntEnum):
    SLIP = 1
    PART = 2
    INFLECTED = 3
    VARIANT = 4
    EXACT = 5


class Named(NamedTuple):
    """`keys` are names, best first."""

    closeness: Closeness
    keys: list[str]


def matching_names(index: GameIndex, key: str, capitals: bool) -> list[Named]:
    """`capitals` says that it was typed in capitals, as initials are."""
    words = key.split()
    found = [Named(Closeness.EXACT, [key])] if key in index.names else []
    if not 0 < len(words) <= _LONGEST_NAME:
        return found
    readings = list(islice(_readings(index, words), _MOST_READINGS))
    variants = [name for each in readings for name in index.loose_names.get(loosened(each), ())]
    initials = _by_standing(index, index.initials.get(key, [])) if 1 < len(key) < 5 else []
    initials = [name for name in initials if not index.entries[index.names[name][0]].local]
    if capitals and not found:
        variants += initials[:3]
    inflected = [name for each in readings for name in _inflected(index, each)]
    # An exact name of several words is not the start of another often enough to be worth the time.
    begun = (
        []
        if found and len(words) > 1
        else [each for each in readings[:4] if len(each) >= len(words)]
    )
    parts = [name for each in begun for name in _begun(index, each)]
    parts += initials[:3] if key not in index.words else []
    found += [
        Named(Closeness.VARIANT, variants),
        Named(
            Closeness.INFLECTED,
            _by_standing(index, inflected, lambda name: -80 * _shared_ends(key, name)),
        ),
        Named(Closeness.PART, parts),
    ]
    found = [each for each in found if each.keys]
    if not found and not all(word in index.words for word in words):
        slips = _slips(index, words)
        return [Named(Closeness.SLIP, slips)] if slips else []
    return found


def _readings(index: GameIndex, words: list[str]) -> Iterator[list[str]]:
    """As typed, then respelt and with slang written out, then without an article or a rating."""
    options = [
        [word, *(each for each in respellings(word) if each in index.name_words), *slang(word)]
        for word in words
    ]
    for choice in islice(product(*options), _MOST_READINGS - 2):
        yield " ".join(choice).split()
    if len(words) > 1 and words[0] in ("the", "a", "an"):
        yield words[1:]
    if len(words) > 1 and words[-1].isdigit():
        yield [word for word in words if not word.isdigit()]


def _by_standing(
    index: GameIndex, names: list[str], cost: Callable[[str], float] = len
) -> list[str]:
    def standing(name: str) -> tuple[bool, bool, float]:
        entry = index.entries[index.names[name][0]]
        return entry.local, not entry.listed, cost(name) / 8 - entry.weight

    return sorted(dict.fromkeys(names), key=standing)


def _shared_ends(one: str, other: str) -> int:
    """How many letters two words have in common at their start and at their end."""
    ends = (map(eq, one, other), map(eq, one[::-1], other[::-1]))
    return sum(sum(takewhile(bool, same)) for same in ends)


def _inflected(index: GameIndex, words: list[str]) -> Iterator[str]:
    for stem in index.stemmers if words else ():
        wanted = list(map(stem, words))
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


def _begun(index: GameIndex, words: list[str]) -> list[str]:
    """Half-typed names: each word begins a word of the name, in order."""
    if len(words) == 1 and UNSPACED.search(words[0]):
        return _by_standing(index, [name for name in index.names if words[0] in name])[:20]
    longest = max(words, key=len)
    # A whole word may be meant as it stands, so it only counts towards names that start with it.
    all_whole = all(word in index.words for word in words)
    names = {
        name
        for word in starting_with(index.sorted_name_words, longest)
        for name in index.name_words[word]
    }
    skips = {name: _skipped(words, name.split(), index) for name in sorted(names)}
    fitting = [name for name, skip in skips.items() if skip < (1 if all_whole else 9)]
    if "".join(words) not in index.words and len("".join(words)) > 5:
        glued = starting_with(index.sorted_names, words[0][:3])
        fitting += [name for name in glued if name.replace(" ", "").startswith("".join(words))]

    def cost(name: str) -> float:
        return len(name) + 24 * (skips.get(name, 0) % 9) + 12 * (name.count(" ") + 1 - len(words))

    return _by_standing(index, fitting, cost)[:30]


def _skipped(typed: list[str], words: list[str], index: GameIndex) -> float:
    """How many of a name's words the typed ones pass over. 9 if they do not fit it."""
    skipped, remaining = 0.0, iter(words)
    for start in typed:
        for word in remaining:
            if word.startswith(start):
                break
            skipped += 0.25 if word in index.common else 1
        else:
            return 9
    return min(skipped, 8)


def allowed_slips(word: str) -> int:
    return (len(word) >= 4) + (len(word) >= 8) + (len(word) >= 14)


def _slips(index: GameIndex, words: list[str]) -> list[str]:
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    typed = "".join(words)
    most = allowed_slips(typed)
    lengths = range(len(typed) - most, len(typed) + most + 1)
    forms = list(chain.from_iterable(index.loose_by_length.get(n, ()) for n in lengths))
    near = process.extract(typed, forms, scorer=OSA.distance, score_cutoff=most, limit=12)
    distances: dict[str, float] = {}
    for form, distance, _ in near:
        # Hardly anyone gets a first letter wrong, unless by swapping or by one key.
        if form[0] == typed[0] or (distance == 1 and len(typed) > 4):
            for name in index.loose_names[form]:
                distances.setdefault(name, distance + 0.5 * (form[0] != typed[0]))
    return sorted(_by_standing(index, list(distances)), key=distances.__getitem__)[:5]


def near_names(index: GameIndex, key: str) -> list[tuple[float, str]]:
    """Names to offer when nothing was found, each with its likeness."""
    from rapidfuzz import fuzz, process

    near = process.extract(key, index.sorted_names, scorer=fuzz.ratio, limit=5, score_cutoff=58)
    return [(likeness, name) for name, likeness, _ in near]
