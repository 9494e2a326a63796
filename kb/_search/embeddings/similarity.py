"""The entries whose embeddings are nearest a query's."""

import sqlite3
from collections import OrderedDict
from collections.abc import Sequence
from threading import Lock
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from kb._search.embeddings.model import Model, Vectors


class _Chunks(NamedTuple):
    """A game's vectors. `owners` gives each one's place in `entries`."""

    entries: "NDArray[np.int64]"
    owners: "NDArray[np.intp]"
    matrix: "Vectors"


_MAX_CACHED_GAMES = 32
_matrices: "OrderedDict[tuple[str, str, str], _Chunks]" = OrderedDict()
_lock = Lock()


def similarities(
    conn: sqlite3.Connection, games: Sequence[str], query: str, limit: int
) -> dict[int, float]:
    """The nearest entries' ids, best first, each with its similarity to the query.

    A game without vectors, or whose model is not at hand, gives none.
    """
    stored = conn.execute("select game, model, state from meanings").fetchall()
    wanted = [(game, model, state) for game, model, state in stored if game in games]
    if not wanted or limit <= 0 or not query.strip():
        return {}
    from kb._search.embeddings.model_files import at_hand

    found: dict[int, float] = {}
    for digest in dict.fromkeys(digest for _, digest, _ in wanted):
        if model := at_hand(digest):
            vector = model.vector(query)
            for key in (key for key in wanted if key[1] == digest):
                found |= _nearest(_chunks(conn, model, key), vector, limit)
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


def _chunks(conn: sqlite3.Connection, model: "Model", key: tuple[str, str, str]) -> _Chunks:
    import numpy as np

    with _lock:
        if key not in _matrices:
            rows = conn.execute(
                "select entry, vector from vectors"
                " where game = ? and typeof(vector) = 'blob' and length(vector) = ? order by id",
                [key[0], model.dimensions],
            ).fetchall()
            entries, owners = np.unique([row[0] for row in rows], return_inverse=True)
            _matrices[key] = _Chunks(entries, owners, model.unpacked([row[1] for row in rows]))
            if len(_matrices) > _MAX_CACHED_GAMES:
                _matrices.popitem(last=False)
        _matrices.move_to_end(key)
        return _matrices[key]
