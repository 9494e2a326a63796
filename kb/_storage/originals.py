"""The files that books were read from, kept in a folder beside the binder under their digests.

A file gets its name only when it is whole, and before the binder refers to it. It is deleted only
after the binder has stopped referring to it. Both happen under the binder's write lock.
"""

import hashlib
import os
import re
import sqlite3
import tempfile
import time
from collections.abc import Collection
from contextlib import closing, suppress
from pathlib import Path
from typing import BinaryIO, Self

from glossary.errors import BinderError
from kb._storage.connection import connect

_DIGEST = re.compile("[0-9a-f]{64}")
_PART = ".part-"
_PIECE = 1 << 20
# No add takes this long, so a part that is older was left by one that was killed.
_ABANDONED_SECONDS = 3600


def folder_of(binder: Path) -> Path:
    """`binder.originals` for `binder.db`. Any other suffix stays, so no two binders share one."""
    binder = Path(os.path.realpath(binder))
    return binder.with_name(f"{binder.name.removesuffix('.db')}.originals")


def original_path(binder: Path, digest: object) -> Path | None:
    """None if it is missing. A stranger's binder or folder cannot lead to any other file."""
    if not (isinstance(digest, str) and _DIGEST.fullmatch(digest)):
        return None
    path = folder_of(binder) / digest
    return path if os.path.isfile(path) and not path.is_symlink() else None


def referenced(conn: sqlite3.Connection) -> set[str]:
    return {digest for (digest,) in conn.execute("select digest from originals")}


class Staging:
    """Copies that are waiting for their change to be written. What is not published is deleted."""

    def __init__(self, binder: Path) -> None:
        self._binder, self._folder = binder, folder_of(binder)
        self._parts: list[Path] = []
        self._by_digest: dict[str, Path] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        for part in self._parts:
            part.unlink(missing_ok=True)
        if self._parts:
            with suppress(OSError):  # It holds something.
                self._folder.rmdir()

    def add(self, source: BinaryIO, name: str) -> str:
        """Returns its digest."""
        digest = hashlib.sha256()
        try:
            with open(self._new_part(), "wb") as copy:
                while piece := source.read(_PIECE):
                    digest.update(piece)
                    copy.write(piece)
                copy.flush()
                os.fsync(copy.fileno())
        except OSError as error:
            raise self._refusal(name, error) from error
        self._by_digest[digest.hexdigest()] = self._parts[-1]
        return digest.hexdigest()

    def publish(self, wanted: Collection[str]) -> None:
        try:
            for digest in self._by_digest.keys() & set(wanted):
                self._by_digest.pop(digest).replace(self._folder / digest)
        except OSError as error:
            raise self._refusal("A file", error) from error

    def _new_part(self) -> Path:
        while True:
            self._folder.mkdir(exist_ok=True)
            # Another writer may take the folder away while it is still empty.
            with suppress(FileNotFoundError):
                handle, name = tempfile.mkstemp(prefix=_PART, dir=self._folder)
                os.close(handle)
                self._parts.append(Path(name))
                return self._parts[-1]

    def _refusal(self, name: str, error: OSError) -> BinderError:
        if not os.path.isdir(self._folder.parent):
            return BinderError(
                f"{self._binder} cannot be opened ({error.strerror}). Name a file in a folder "
                "that exists."
            )
        return BinderError(
            f"{name} cannot be copied to {self._folder} ({error.strerror}).",
            "Check that folder and the free space on its disk, or add the book with --no-original.",
            site_remedy="Check that folder and the free space on its disk.",
        )


def sweep(binder: Path) -> None:
    """Delete the originals that no book uses. What fails now is left for the next change."""
    folder = folder_of(binder)
    if not os.path.isdir(folder):
        return
    with suppress(sqlite3.Error, BinderError, OSError), closing(connect(binder)) as conn:
        conn.execute("begin immediate")
        used = referenced(conn)
        for path in folder.iterdir():
            if (_DIGEST.fullmatch(path.name) and path.name not in used) or _is_abandoned(path):
                path.unlink()
        folder.rmdir()


def _is_abandoned(path: Path) -> bool:
    return path.name.startswith(_PART) and time.time() - path.stat().st_mtime > _ABANDONED_SECONDS
