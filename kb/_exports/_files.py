"""Writing a result so that it is there whole or not at all."""

import os
from collections.abc import Iterable
from pathlib import Path

from glossary._errors import RulebinderError


def write_file(path: Path, chunks: Iterable[str]) -> None:
    try:
        if path.exists() and not path.is_file():
            # A pipe or a device cannot be replaced, only written to.
            _write(path, chunks)
            return
        target = path.resolve()
        draft = target.with_name(f".{target.name}.{os.getpid()}.part")
        try:
            _write(draft, chunks)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise RulebinderError(
            f"{path} cannot be written: {error.strerror}. Name another file with -o."
        ) from error


def _write(path: Path, chunks: Iterable[str]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        file.writelines(chunks)
