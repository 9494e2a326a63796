"""Step 3: the games' hits as one list."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import chain, repeat, zip_longest
from typing import TypeVar

from kb._search.index_cache import GameIndex
from kb._search.ranking.hits import GameHits

# Enough to show that many monsters have a Bite, without filling the page with them.
DUPLICATES_SHOWN = 3

_Hit = TypeVar("_Hit")


def in_order(found: list[GameHits]) -> Iterator[tuple[int, GameHits]]:
    """Each hit's row id once, best first. Beyond those that have a score, the games take turns."""
    scored = [(score, number, each) for each in found for number, score in each.scores.items()]
    scored.sort(key=lambda hit: (-hit[0], hit[1]))
    turns = zip_longest(*(zip(each.rest, repeat(each)) for each in found))
    rest = (hit for turn in turns for hit in turn if hit and hit[0] not in hit[1].scores)
    hits = chain(((number, each) for _, number, each in scored), rest)
    return demote_duplicate_locals(hits, lambda hit: (hit[1].index, hit[0]), DUPLICATES_SHOWN)


def demote_duplicate_locals(
    hits: Iterator[_Hit], entry_of: Callable[[_Hit], tuple[GameIndex, int]], shown: int
) -> Iterator[_Hit]:
    """More than `shown` local entries of one name go to the end."""
    seen: dict[tuple[str, str], int] = defaultdict(int)
    demoted = []
    for hit in hits:
        index, number = entry_of(hit)
        entry = index.entries[number]
        seen[index.game, entry.name] += entry.local
        if entry.local and seen[index.game, entry.name] > shown:
            demoted.append(hit)
        else:
            yield hit
    yield from demoted
