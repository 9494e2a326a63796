"""Opening a binder, and refusing what is not one."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from glossary._errors import BinderError

APPLICATION_ID = int.from_bytes(b"RBND")
FORMAT_VERSION = 1
_BUSY_SECONDS = 30

_REMEDIES = {
    "SQLITE_NOTADB": "is not a binder. Name another file with --db.",
    "SQLITE_CORRUPT": "is damaged. Restore it from a copy, or add the books to a new binder.",
    "SQLITE_BUSY": "is being written by another program. Try again when that has finished.",
    "SQLITE_FULL": "cannot grow, because the disk is full. Free some space and try again.",
    "SQLITE_IOERR": "cannot be read or written. Check the disk and its free space, and try again.",
    "SQLITE_READONLY": "is read-only. Allow writing to it and to its folder, or use a copy.",
    "SQLITE_CANTOPEN": "cannot be opened. Check that it is a file in a folder that you may use.",
    "SQLITE_ERROR": "lacks something that a binder has. Add the books to a new binder.",
}


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """Turn SQLite's errors into ones that name the file and the remedy."""
    try:
        yield
    except sqlite3.DatabaseError as error:
        code = "_".join(getattr(error, "sqlite_errorname", "").split("_")[:2])
        if code not in _REMEDIES:
            raise
        raise BinderError(f"{path} {_REMEDIES[code]} (SQLite: {error})") from error


def connect(path: Path, *, create: bool = False) -> sqlite3.Connection:
    """Readers ask for write access too: only that can undo the work of a writer that was killed."""
    if not create and not path.exists():
        raise BinderError(f"There is no binder at {path}. Make one with: rulebinder add BOOK")
    address = f"{path.resolve().as_uri()}?mode={'rwc' if create else 'rw'}"
    return sqlite3.connect(address, uri=True, timeout=_BUSY_SECONDS, isolation_level=None)


def is_binder(conn: sqlite3.Connection) -> bool:
    return bool(conn.execute("pragma application_id").fetchone()[0] == APPLICATION_ID)


def stored_version(conn: sqlite3.Connection, name: object = "The binder") -> int:
    """The format version, or 0 for a file with nothing in it yet."""
    if not is_binder(conn):
        if conn.execute("select 1 from sqlite_master").fetchone():
            raise BinderError(f"{name} is a database, but not a binder. Name another with --db.")
        return 0
    version: int = conn.execute("pragma user_version").fetchone()[0]
    if version > FORMAT_VERSION:
        raise BinderError(
            f"{name} has format {version}, from a newer Rulebinder; this one reads up to format "
            f"{FORMAT_VERSION}. Upgrade Rulebinder."
        )
    return version


@contextmanager
def reading(conn: sqlite3.Connection, name: object = "The binder") -> Iterator[None]:
    """Reads inside this see one state of the binder, even while a book is being added."""
    conn.execute("begin")
    try:
        version = stored_version(conn, name)
        if version == 0:
            raise BinderError(f"{name} is empty. Fill it with: rulebinder add BOOK")
        if version < FORMAT_VERSION:
            raise BinderError(f"{name} has an older format. Upgrade it with: rulebinder list")
        yield
    finally:
        conn.rollback()
