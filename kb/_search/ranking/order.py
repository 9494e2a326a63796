"""Step 3: the games' hits as one list."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from heapq import merge
from operator import itemgetter
from typing import TypeVar

from kb._search.index_cache import GameIndex
from kb._search.ranking.hits import GameHits

# Enough to show that many monsters have a Bite, without filling the page with them.
DUPLICATES_SHOWN = 3

_Hit = TypeVar("_Hit")


def in_order(found: list[GameHits]) -> Iterator[tuple[int, GameHits]]:
    """Each hit's row id once, best first."""
    merged = merge(*map(_scored, found), key=itemgetter(0), reverse=True)
    return ((number, hits) for _, number, hits in merged)


def _scored(hits: GameHits) -> Iterator[tuple[float, int, GameHits]]:
    """Never rising, so that the games can be merged. The reranked come before the rest."""

    def everything() -> Iterator[tuple[int, float]]:
        yield from sorted(hits.scores.items(), key=lambda hit: (-hit[1], hit[0]))
        yield from (hit for hit in hits.rest if hit[0] not in hits.scores)

    is_list = not (hits.terms.terms or hits.scores)
    ceiling = float("inf")
    ordered = demote(everything(), lambda hit: (hits.index, hit[0]), DUPLICATES_SHOWN, hits.named)
    for number, score in everything() if is_list else ordered:
        ceiling = min(ceiling, score)
        yield ceiling - hits.penalty, number, hits


def demote(
    hits: Iterator[_Hit],
    entry_of: Callable[[_Hit], tuple[GameIndex, int]],
    shown: int,
    named: frozenset[int] = frozenset(),
) -> Iterator[_Hit]:
    """Local entries of one name beyond `shown` go to the end, as do empty headings not `named`."""
    seen: dict[str, int] = defaultdict(int)
    demoted = []
    for hit in hits:
        index, number = entry_of(hit)
        entry = index.entries[number]
        seen[entry.name] += entry.local
        if (entry.local and seen[entry.name] > shown) or not (entry.listed or number in named):
            demoted.append(hit)
        else:
            yield hit
    yield from demoted
