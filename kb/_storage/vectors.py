"""A game's embeddings, as they are stored."""

import hashlib
import sqlite3
from collections.abc import Mapping
from typing import NamedTuple

from glossary.model.book import Entry


class StoredVectors(NamedTuple):
    """`model` is a digest of the model's files, and `by_chunk` is keyed by `chunk_key`."""

    model: str
    model_name: str
    by_chunk: dict[str, bytes]


class GameVectors(NamedTuple):
    """Each of `rows` is an entry, a chunk's key and its vector."""

    model: str
    model_name: str
    rows: list[tuple[Entry, str, bytes]]


def chunk_key(text: str) -> str:
    return hashlib.blake2b(text.encode(), digest_size=12).hexdigest()


def load_vectors(conn: sqlite3.Connection, game: str) -> StoredVectors | None:
    model = conn.execute("select model, model_name from meanings where game = ?", [game]).fetchone()
    if not model:
        return None
    rows = conn.execute("select chunk, vector from vectors where game = ?", [game])
    return StoredVectors(model[0], model[1], dict(rows))


def write_vectors(
    conn: sqlite3.Connection, game: str, vectors: GameVectors, ids: Mapping[Entry, int]
) -> None:
    rows = [(game, ids[entry], key, vector) for entry, key, vector in vectors.rows]
    state = chunk_key(repr((vectors.model, [row[1:3] for row in rows])))
    conn.execute(
        "insert into meanings (game, model, model_name, state) values (?, ?, ?, ?)",
        [game, vectors.model, vectors.model_name, state],
    )
    conn.executemany("insert into vectors (game, entry, chunk, vector) values (?, ?, ?, ?)", rows)
