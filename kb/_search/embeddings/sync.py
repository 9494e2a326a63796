"""The vectors for a game that is being written: those that it had, and those for new text."""

from collections import defaultdict
from typing import TYPE_CHECKING, NamedTuple

from glossary.model.book import Entry
from glossary.notes import Note, make_note
from ingest.options import Progress, no_progress
from kb._search.embeddings.chunks import chunks
from kb._search.embeddings.model_files import VARIABLE, at_hand
from kb._storage.vectors import GameVectors, StoredVectors, chunk_key
from kb._storage.write_game import BuiltGame

if TYPE_CHECKING:
    from kb._search.embeddings.model import Model


class _Plan(NamedTuple):
    """`keys` are those of each entry's chunks."""

    model: str
    model_name: str
    keys: list[tuple[Entry, str]]
    is_added_to: bool


class Embedder:
    """Serves one change to a binder. With a `model`, the games that it adds to get vectors."""

    def __init__(self, model: "Model | None" = None, progress: Progress = no_progress) -> None:
        self._model, self._progress = model, progress
        self._plans: dict[str, _Plan] = {}
        # By a model's digest, then by a chunk's key.
        self._known: dict[str, dict[str, bytes]] = defaultdict(dict)
        self._wanted: dict[Model, dict[str, None]] = defaultdict(dict)

    def prepare(
        self, built: BuiltGame, stored: StoredVectors | None, *, is_added_to: bool = False
    ) -> None:
        """Learn which of a game's chunks have no vector yet."""
        self._plans.pop(built.game["id"], None)
        if stored:
            self._known[stored.model] |= stored.by_chunk
        if self._model and is_added_to:
            digest, name = self._model.digest, self._model.name
        elif stored:
            digest, name = stored.model, stored.model_name
        else:
            return
        pieces = [
            (entry, chunk_key(chunk), chunk)
            for entry, text in built.texts.items()
            if entry.listed
            for chunk in chunks(entry.title, entry.home.path, text)
        ]
        keys = [(entry, key) for entry, key, _ in pieces]
        self._plans[built.game["id"]] = _Plan(digest, name, keys, is_added_to)
        missing = [chunk for _, key, chunk in pieces if key not in self._known[digest]]
        if missing and (model := self._model_for(digest)):
            self._wanted[model] |= dict.fromkeys(missing)

    @property
    def is_ready(self) -> bool:
        return not self._wanted

    def embed(self) -> None:
        while self._wanted:
            model, texts = self._wanted.popitem()
            for done, (text, vector) in enumerate(model.packed(list(texts)), 1):
                self._known[model.digest][chunk_key(text)] = vector
                self._progress("Reading for meaning", done, len(texts))
        self._progress("Storing", 0, 0)

    def vectors(self, game: str) -> GameVectors | None:
        if not (plan := self._plans.get(game)):
            return None
        known = self._known[plan.model]
        rows = [(entry, key, known[key]) for entry, key in plan.keys if key in known]
        return GameVectors(plan.model, plan.model_name, rows)

    def notes(self, game: str, file: str) -> list[Note]:
        if not (plan := self._plans.get(game)):
            return []
        if any(key not in self._known[plan.model] for _, key in plan.keys):
            return [make_note("meaning-incomplete", file, model=plan.model_name)]
        if self._model and plan.is_added_to and not at_hand(plan.model):
            return [make_note("meaning-model", file, model=plan.model_name, variable=VARIABLE)]
        return []

    def _model_for(self, digest: str) -> "Model | None":
        return self._model if self._model and self._model.digest == digest else at_hand(digest)
