"""The entries whose embeddings are nearest a query's."""

import sqlite3
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from kb._search.game_cache import GameCache

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from kb._search.embeddings.model import Model, Vectors


class _Chunks(NamedTuple):
    """A game's vectors. `owners` gives each one's place in `entries`."""

    entries: "NDArray[np.int64]"
    owners: "NDArray[np.intp]"
    matrix: "Vectors"


_cache = GameCache[_Chunks]()


def similarities(
    conn: sqlite3.Connection, games: Sequence[str], query: str, limit: int
) -> dict[int, float]:
    """The nearest entries' ids, best first, each with its similarity to the query.

    A game without vectors, or whose model is not at hand, gives none.
    """
    stored = conn.execute("select game, model, state from meanings").fetchall()
    slots = _cache.slots(conn, stored)
    wanted = [(game, model, state) for game, model, state in stored if game in games]
    if not wanted or limit <= 0 or not query.strip():
        return {}
    from kb._search.embeddings.model_files import at_hand

    found: dict[int, float] = {}
    for digest in dict.fromkeys(digest for _, digest, _ in wanted):
        if model := at_hand(digest):
            vector = model.vector(query)
            for key in (key for key in wanted if key[1] == digest):
                chunks = slots[key].value(partial(_chunks, conn, model, key[0]))
                found |= _nearest(chunks, vector, limit)
    return dict(sorted(found.items(), key=lambda item: -item[1])[:limit])


def _nearest(chunks: _Chunks, vector: "Vectors", limit: int) -> dict[int, float]:
    """Midway between the best chunk and the mean, since a long entry has a chunk for any query."""
    import numpy as np

    numbers, owners, matrix = chunks
    cosines = matrix @ vector
    best = np.full(len(numbers), -1, np.float32)
    np.maximum.at(best, owners, cosines)
    similarity = (best + np.bincount(owners, cosines) / np.bincount(owners)) / 2
    nearest = (-similarity).argsort(kind="stable")[:limit]
    return dict(zip(numbers[nearest].tolist(), similarity[nearest].tolist(), strict=True))


def _chunks(conn: sqlite3.Connection, model: "Model", game: str) -> _Chunks:
    import numpy as np

    rows = conn.execute(
        "select entry, vector from vectors"
        " where game = ? and typeof(vector) = 'blob' and length(vector) = ? order by id",
        [game, model.dimensions],
    ).fetchall()
    entries, owners = np.unique([row[0] for row in rows], return_inverse=True)
    return _Chunks(entries, owners, model.unpacked([row[1] for row in rows]))
