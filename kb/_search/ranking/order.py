"""Step 3: the games' hits as one list."""

from collections import defaultdict
from collections.abc import Container, Iterator
from heapq import merge
from itertools import chain
from math import inf
from operator import itemgetter

from kb._search.index_cache import GameIndex
from kb._search.ranking.hits import GameHits

# Enough to show that many monsters have a Bite, without filling the page with them.
DUPLICATES_SHOWN = 3

# A row id and its score.
_Hit = tuple[int, float]


def in_order(found: list[GameHits]) -> Iterator[tuple[int, GameHits]]:
    """Each hit's row id once, best first."""
    merged = merge(*map(_scored, found), key=itemgetter(0), reverse=True)
    return map(itemgetter(1, 2), merged)


def _scored(hits: GameHits) -> Iterator[tuple[float, int, GameHits]]:
    """Never rising, so that the games can be merged. The reranked come before the rest."""
    reranked = sorted(sorted(hits.scores.items()), key=itemgetter(1), reverse=True)
    ordered: Iterator[_Hit] = chain(
        reranked, (hit for hit in hits.rest if hit[0] not in hits.scores)
    )
    # Filters alone give a list, in order of name.
    if hits.terms.terms or hits.scores:
        ordered = demote(ordered, hits.index, DUPLICATES_SHOWN, hits.named)
    ceiling = inf
    for number, score in ordered:
        if score < ceiling:
            ceiling = score
        yield ceiling - hits.penalty, number, hits


def demote(
    hits: Iterator[_Hit], index: GameIndex, shown: int, named: Container[int] = ()
) -> Iterator[_Hit]:
    """Local entries of one name beyond `shown` go to the end, as do empty headings not `named`."""
    seen: dict[str, int] = defaultdict(int)
    demoted = []
    for hit in hits:
        entry = index.entries[hit[0]]
        if entry.local:
            seen[entry.name] += 1
        if (entry.local and seen[entry.name] > shown) or not (entry.listed or hit[0] in named):
            demoted.append(hit)
        else:
            yield hit
    yield from demoted
