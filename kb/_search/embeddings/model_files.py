"""Finding a model. Only the user says where: a binder holds its digest, never its place."""

import hashlib
import os
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING

from glossary.errors import RulebinderError

if TYPE_CHECKING:
    from kb._search.embeddings.model import Model

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"
# A commit, so that a change on the hub cannot change what users download and run.
DEFAULT_REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
VARIABLE = "RULEBINDER_MODEL"
_LIBRARIES = ("huggingface_hub", "numpy", "onnxruntime", "tokenizers")
_WEIGHTS = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model_quantized.onnx", "model.onnx")
_TOKENIZER = "tokenizer.json"
_CONTENTS = f"{_TOKENIZER} and model.onnx"
# Each library reads its variable on import, which is when onnxruntime would write a device id.
_NO_TELEMETRY = {"ORT_DISABLE_TELEMETRY": "1", "HF_HUB_DISABLE_TELEMETRY": "1"}
_loading = Lock()

_Files = tuple[Path, Path]


class ModelError(RulebinderError):
    """The sentence model cannot be had or cannot be used."""


def obtain(name: str | None = None) -> "Model":
    """The model for new vectors, downloaded if this machine lacks it."""
    if not _installed():
        raise ModelError(
            "--meaning needs the meaning extra. Install it with: pip install 'rulebinder[meaning]'"
        )
    os.environ.update(_NO_TELEMETRY)
    name = name or os.environ.get(VARIABLE) or DEFAULT_MODEL
    revision = DEFAULT_REVISION if name == DEFAULT_MODEL else None
    return _load(name, _local_files(name, revision) or _download(name, revision))


def at_hand(digest: str) -> "Model | None":
    """The model with a digest, if it is the user's or the default. Nothing is downloaded."""
    if not _installed():
        return None
    os.environ.update(_NO_TELEMETRY)
    # Older binders were embedded with the default model's latest revision, whichever that was.
    places = [(DEFAULT_MODEL, DEFAULT_REVISION), (DEFAULT_MODEL, None)]
    own = os.environ.get(VARIABLE)
    for name, revision in [(own, None), *places] if own else places:
        with suppress(ModelError, OSError):
            if (files := _local_files(name, revision)) and _digest(files) == digest:
                return _load(name, files)
    return None


def _installed() -> bool:
    return all(map(find_spec, _LIBRARIES))


def _files(find: Callable[[str], Path | None]) -> _Files | None:
    tokenizer = find(_TOKENIZER)
    weights = tokenizer and next(filter(None, map(find, _WEIGHTS)), None)
    return (weights, tokenizer) if weights and tokenizer else None


def _local_files(name: str, revision: str | None) -> _Files | None:
    folder = Path(os.path.expanduser(name))
    # A folder that came with a binder must not pass for the default model.
    if name != DEFAULT_MODEL and os.path.isdir(folder):
        if files := _files(lambda file: folder / file if os.path.isfile(folder / file) else None):
            return files
        raise ModelError(f"{name} holds no sentence model. Name a folder with {_CONTENTS}.")
    from huggingface_hub import try_to_load_from_cache

    def cached(file: str) -> Path | None:
        path = try_to_load_from_cache(name, file, revision=revision)
        return Path(path) if isinstance(path, str) else None

    try:
        return _files(cached)
    except ValueError as error:
        raise ModelError(
            f"{name} is neither a folder nor the name of a model. "
            f"Give --model a folder with {_CONTENTS}, or a name like {DEFAULT_MODEL}."
        ) from error


def _download(name: str, revision: str | None) -> _Files:
    from huggingface_hub import errors, hf_hub_download

    def fetched(file: str) -> Path | None:
        try:
            return Path(hf_hub_download(name, file, revision=revision))
        except errors.RemoteEntryNotFoundError:
            return None

    try:
        files = _files(fetched)
    # The hub's client lets through the errors of whichever HTTP library it uses.
    except Exception as error:
        raise ModelError(
            f"The model {name} cannot be downloaded from Hugging Face ({type(error).__name__}). "
            f"Check its name and the connection, or give --model a folder with {_CONTENTS}."
        ) from error
    if not files:
        raise ModelError(f"The model {name} lacks {_CONTENTS}. Name one in ONNX with --model.")
    return files


def _digest(files: _Files) -> str:
    stamps = tuple((stat.st_size, stat.st_mtime_ns) for stat in map(os.stat, files))
    return _digest_of_version(files, stamps)


@lru_cache(maxsize=8)
def _digest_of_version(files: _Files, stamps: object) -> str:
    whole = hashlib.sha256()
    for path in files:
        with path.open("rb") as file:
            whole.update(hashlib.file_digest(file, "sha256").digest())
    return whole.hexdigest()


def _load(name: str, files: _Files) -> "Model":
    is_folder = name != DEFAULT_MODEL and os.path.isdir(os.path.expanduser(name))
    try:
        with _loading:
            return _loaded(Path(name).resolve().name if is_folder else name, _digest(files), files)
    # The errors of onnxruntime and tokenizers share no narrower class.
    except Exception as error:
        cause = " ".join(str(error).split())[:200]
        raise ModelError(
            f"{name} cannot be used as a sentence model ({cause}). Name another with --model."
        ) from error


@lru_cache(maxsize=2)
def _loaded(name: str, digest: str, files: _Files) -> "Model":
    from kb._search.embeddings.model import Model

    return Model(name, digest, *files)
