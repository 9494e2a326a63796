"""From a path on disk to documents."""

import os
import re
from pathlib import Path, PurePath

from glossary._errors import SourceError
from glossary._model import Note
from ingest._blocks import Document
from ingest._readers import READERS
from ingest._settings import SETTINGS_FILE

_SUFFIXES = ", ".join(READERS)


def read_file(path: Path, name: str) -> Document:
    """`name` is what passages, notes and errors call the file."""
    try:
        if not path.exists():
            raise SourceError(f"{path} does not exist. Check the name and the folder.")
        reader = READERS.get(path.suffix.lower())
        if reader is None or not path.is_file():
            raise SourceError(
                f"{name} is not a kind of file that can be read. Save it as one of: {_SUFFIXES}."
            )
        data = path.read_bytes()
    except OSError as error:
        raise SourceError(_unreadable(name, error)) from error
    document = reader(data, name)
    if not document.blocks:
        raise SourceError(f"{name} has no text. Put the rules in it, or name another file.")
    return document


def read_folder(folder: Path) -> tuple[list[Document], list[Note]]:
    """The folder's documents in natural order, and a note for each file that is not one."""
    documents: list[Document] = []
    paths, skipped = _visible_files(folder)
    for path in paths:
        name = printable(path.relative_to(folder).as_posix())
        try:
            documents.append(read_file(path, name))
        except SourceError as error:
            skipped.append(_skipped(name, str(error).replace(str(path), name)))
    if not documents:
        first_reason = f" {skipped[0].message}" if skipped else ""
        raise SourceError(
            f"{folder} holds no file that can be read.{first_reason}"
            f" Name a folder with rules in {_SUFFIXES} files."
        )
    return documents, skipped


def printable(name: str) -> str:
    """A file name without the undecodable bytes that a binder could not store."""
    return os.fsencode(name).decode(errors="replace")


def tidy_name(stem: str) -> str:
    """`Core Rules` for `02_core-rules`."""
    name = " ".join(re.sub(r"^\d{1,3}[-_. ]+(?=\D)", "", stem).replace("_", " ").split())
    if " " not in name:
        name = name.replace("-", " ").strip()
    if name.islower():
        name = " ".join(word.capitalize() for word in name.split())
    return name or "Book"


def _visible_files(folder: Path) -> tuple[list[Path], list[Note]]:
    paths: list[Path] = []
    skipped: list[Note] = []

    def note_closed_folder(error: OSError) -> None:
        name = printable(Path(error.filename).relative_to(folder).as_posix())
        skipped.append(_skipped(name, _unreadable(name, error)))

    for parent, folders, files in os.walk(folder, onerror=note_closed_folder):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        paths += (Path(parent, name) for name in files if name[0] != "." and name != SETTINGS_FILE)
    return sorted(paths, key=lambda path: (_natural_key(path.relative_to(folder)), path)), skipped


def _natural_key(path: PurePath) -> list[list[str]]:
    """Puts `2-combat` before `10-magic`, and `combat` before `combat-2`."""
    return [
        [piece.zfill(20) if piece.isdigit() else piece for piece in re.split(r"(\d+)", part)]
        for part in map(str.casefold, path.with_suffix("").parts)
    ]


def _unreadable(name: str, error: OSError) -> str:
    return f"{name} cannot be read ({error.strerror}). Check its name and its permissions."


def _skipped(name: str, reason: str) -> Note:
    remedy = "If it holds rules, mend it and add the folder again."
    return Note("skipped-file", f"Skipped: {reason}", remedy, name)
