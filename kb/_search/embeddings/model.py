"""A sentence model in ONNX: texts in, unit vectors out."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Tokenizer, Truncation

Vectors = NDArray[np.float32]

# The default model's own limit.
_MAX_TOKENS = 256
# Texts in a batch are padded to the longest, so batches are small.
_BATCH = 8
# A level of onnxruntime's log.
_FATAL_ONLY = 4


class Model:
    """Safe to share between threads. `digest` identifies it; `name` is only for people."""

    def __init__(self, name: str, digest: str, weights: Path, tokenizer: Path) -> None:
        self.name, self.digest = name, digest
        settings = Tokenizer.from_file(str(tokenizer))
        settings.padding = None
        settings.truncation = Truncation(_MAX_TOKENS)
        self._tokenizer = settings.compile()
        # For a program that imported onnxruntime before we could set its variable.
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.log_severity_level = _FATAL_ONLY
        # Spinning threads would take the processor from the server between queries.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        self._session = onnxruntime.InferenceSession(
            str(weights), options, providers=["CPUExecutionProvider"]
        )
        self._inputs = [each.name for each in self._session.get_inputs()]
        self.dimensions = len(self.vector("rule"))

    def vector(self, text: str) -> Vectors:
        vector: Vectors = self._run([self._tokens(text)])[0]
        return vector

    def packed(self, texts: Sequence[str]) -> Iterator[tuple[str, bytes]]:
        """Each text with its vector at a byte a dimension, in order of length to save padding."""
        tokens = {text: self._tokens(text) for text in texts}
        ordered = sorted(tokens, key=lambda text: len(tokens[text]))
        for start in range(0, len(ordered), _BATCH):
            batch = ordered[start : start + _BATCH]
            vectors = self._run([tokens[text] for text in batch])
            scaled = np.rint(127 * vectors / np.abs(vectors).max(axis=1, keepdims=True))
            yield from zip(batch, (row.tobytes() for row in scaled.astype(np.int8)), strict=True)

    def unpacked(self, packed: Sequence[bytes]) -> Vectors:
        matrix = np.frombuffer(b"".join(packed), np.int8).reshape(-1, self.dimensions)
        return _unit(matrix.astype(np.float32))

    def _tokens(self, text: str) -> list[int]:
        # A lone surrogate, from undecodable arguments, is not text to the tokenizer.
        return list(self._tokenizer.encode(text.encode(errors="replace").decode()).ids)

    def _run(self, batch: Sequence[list[int]]) -> Vectors:
        ids = np.zeros((len(batch), max(map(len, batch))), np.int64)
        mask = np.zeros_like(ids)
        for row, tokens in enumerate(batch):
            ids[row, : len(tokens)] = tokens
            mask[row, : len(tokens)] = 1
        known = {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)}
        output = self._session.run(None, {name: known[name] for name in self._inputs})[0]
        is_pooled = output.ndim == 2
        return _unit(output if is_pooled else (output * mask[..., None].astype(np.float32)).sum(1))


def _unit(vectors: Vectors) -> Vectors:
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    unit: Vectors = (vectors / np.maximum(lengths, 1e-9)).astype(np.float32)
    return unit
