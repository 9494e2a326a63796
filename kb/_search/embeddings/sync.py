"""Keeping a binder's vectors in step with its entries."""

import hashlib
import json
import sqlite3
from collections import defaultdict
from collections.abc import Callable, Collection
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from sqlite_utils import Database

from glossary.notes import Note, make_note
from ingest.options import Progress, no_progress
from kb._search.embeddings.chunks import chunks
from kb._search.embeddings.model_files import VARIABLE, at_hand
from kb._storage.write_game import writing

if TYPE_CHECKING:
    from kb._search.embeddings.model import Model

_Result = TypeVar("_Result")


class _Unembedded(Exception):
    """Undoes a change that needs vectors that we do not have yet."""


class VectorKeeper:
    """Makes one change to a binder. With a `model`, the games that it adds to get vectors."""

    def __init__(self, model: "Model | None" = None, progress: Progress = no_progress) -> None:
        self._model, self._progress = model, progress
        self._fresh: dict[str, dict[str, bytes]] = defaultdict(dict)
        self._wanted: dict[Model, dict[str, None]] = defaultdict(dict)
        self.notes: dict[str, Note] = {}

    def write(
        self,
        path: Path,
        change: Callable[[Database], _Result],
        added_to: Callable[[_Result], Collection[str]] = lambda result: (),
    ) -> _Result:
        """Embedding can take minutes, so it is done with the binder unlocked.

        The change is made once to learn its new text, undone, and made again with the vectors.
        """
        while True:
            with suppress(_Unembedded), writing(path) as db:
                result = change(db)
                self._update(db.conn, added_to(result))
                if self._wanted:
                    raise _Unembedded
                return result
            self._embed()

    def _embed(self) -> None:
        while self._wanted:
            model, texts = self._wanted.popitem()
            for done, (text, vector) in enumerate(model.packed(list(texts)), 1):
                self._fresh[model.digest][text] = vector
                self._progress("Reading for meaning", done, len(texts))
        self._progress("Storing", 0, 0)

    def _update(self, conn: sqlite3.Connection, added_to: Collection[str]) -> None:
        self.notes.clear()
        for table in ("vectors", "meanings"):
            conn.execute(f"delete from {table} where game not in (select id from games)")
        stored = conn.execute("select game, model, model_name from meanings")
        models = {game: (digest, name) for game, digest, name in stored}
        if self._model:
            models |= dict.fromkeys(added_to, (self._model.digest, self._model.name))
        for game, (digest, name) in models.items():
            is_whole = self._update_game(conn, game, digest, name)
            if not is_whole:
                self.notes[game] = make_note("meaning-incomplete", model=name)
            elif self._model and game in added_to and not at_hand(digest):
                self.notes[game] = make_note("meaning-model", model=name, variable=VARIABLE)

    def _update_game(self, conn: sqlite3.Connection, game: str, digest: str, name: str) -> bool:
        """Whether every chunk has its vector, or is about to."""
        entries = conn.execute(
            "select id, title, path, text from entries where game = ? and listed order by id",
            [game],
        )
        pieces = [
            (entry, _digest(chunk), chunk)
            for entry, title, path, text in entries
            for chunk in chunks(title, json.loads(path), text)
        ]
        previous = conn.execute(
            "select chunk, vector from vectors join meanings using (game)"
            " where game = ? and model = ?",
            [game, digest],
        )
        kept, fresh = dict(previous.fetchall()), self._fresh[digest]
        rows = [(entry, key, kept.get(key) or fresh.get(chunk)) for entry, key, chunk in pieces]
        missing = [chunk for _, key, chunk in pieces if key not in kept and chunk not in fresh]
        if missing and (model := self._model_for(digest)):
            self._wanted[model] |= dict.fromkeys(missing)
            return True
        _store(conn, game, digest, name, [row for row in rows if row[2]])
        return not missing

    def _model_for(self, digest: str) -> "Model | None":
        return self._model if self._model and self._model.digest == digest else at_hand(digest)


def _store(
    conn: sqlite3.Connection,
    game: str,
    model: str,
    name: str,
    rows: list[tuple[int, str, bytes | None]],
) -> None:
    state = _digest(repr((model, [row[:2] for row in rows])))
    if conn.execute(
        "select 1 from meanings where (game, state) = (?, ?)", [game, state]
    ).fetchone():
        return
    conn.execute("delete from vectors where game = ?", [game])
    conn.execute(
        "replace into meanings (game, model, model_name, state) values (?, ?, ?, ?)",
        [game, model, name, state],
    )
    conn.executemany(
        "insert into vectors (game, entry, chunk, vector) values (?, ?, ?, ?)",
        ((game, *row) for row in rows),
    )


def _digest(text: str) -> str:
    return hashlib.blake2b(text.encode(), digest_size=12).hexdigest()
