"""Opening a binder, and refusing what is not one."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path, PurePath

from glossary.errors import BinderError, RulebinderError
from kb._storage.integrity import flaw
from kb._storage.tables import TABLES

APPLICATION_ID = int.from_bytes(b"RBND")
FORMAT_VERSION = 2
_OLDEST_SQLITE = (3, 32)  # the first with iif()
_BUSY_SECONDS = 30
_FROM_BAD_DATA = (
    *(TypeError, ValueError, LookupError, AttributeError, ArithmeticError, AssertionError),
    *(RecursionError, StopIteration, sqlite3.Error),
)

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


_REFUSED_WRITES = {"SQLITE_READONLY", "SQLITE_CANTOPEN", "SQLITE_FULL"}


class UnwritableError(BinderError):
    """The file, its folder or its disk takes no writes."""


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """Turn SQLite's errors into ones that name the file and the remedy."""
    with diagnosed(path):
        try:
            yield
        except sqlite3.DatabaseError as error:
            code = "_".join(getattr(error, "sqlite_errorname", "").split("_")[:2])
            if "decode to UTF-8" in str(error):
                raise damaged(path, "text that is not UTF-8") from error
            if code not in _REMEDIES:
                raise
            kind = UnwritableError if code in _REFUSED_WRITES else BinderError
            raise kind(f"{path} {_REMEDIES[code]} (SQLite: {error})") from error


@contextmanager
def diagnosed(path: Path) -> Iterator[None]:
    """Blame the binder for an error that bad data can cause, but only if it has a flaw."""
    try:
        yield
    except (RulebinderError, OSError):
        raise
    except _FROM_BAD_DATA as error:
        # Checking every value is slow, so it waits until something has gone wrong.
        found = None
        with suppress(sqlite3.Error, BinderError), closing(connect(path)) as conn:
            found = flaw(conn)
        if found:
            raise damaged(path, found) from error
        raise


def damaged(name: object, cause: object) -> BinderError:
    return BinderError(f"{name} {_REMEDIES['SQLITE_CORRUPT']} (Found: {cause})")


def sqlite_uri(path: PurePath, query: str) -> str:
    """For an absolute path. SQLite takes no host, so a Windows share's goes into the path."""
    rest = path.as_uri().removeprefix("file://")
    return f"file://{'' if rest.startswith('/') else '//'}{rest}?{query}"


def connect(path: Path, *, create: bool = False) -> sqlite3.Connection:
    """Readers ask for write access too: only that can undo the work of a writer that was killed."""
    try:
        path.stat()
    except FileNotFoundError:
        if not create:
            message = f"There is no binder at {path}. Make one with: rulebinder add BOOK"
            raise BinderError(message) from None
    except OSError as error:
        message = f"{path} cannot be opened: {error.strerror}. Name another file with --db."
        raise BinderError(message) from error
    address = sqlite_uri(path.resolve(), "mode=rwc" if create else "mode=rw")
    conn = sqlite3.connect(
        address, uri=True, timeout=_BUSY_SECONDS, isolation_level=None, check_same_thread=False
    )
    conn.execute("pragma trusted_schema = off")
    return conn


def is_binder(conn: sqlite3.Connection) -> bool:
    return bool(conn.execute("pragma application_id").fetchone()[0] == APPLICATION_ID)


def stored_version(conn: sqlite3.Connection, name: object = "The binder") -> int:
    """The format version, or 0 for a file with nothing in it yet."""
    if sqlite3.sqlite_version_info < _OLDEST_SQLITE:
        raise BinderError(
            f"Rulebinder needs SQLite {'.'.join(map(str, _OLDEST_SQLITE))} or later, and this "
            f"Python has {sqlite3.sqlite_version}. Install a newer Python or SQLite."
        )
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
    # A view in a table's place could run for ever.
    for (view,) in conn.execute("select lower(name) from sqlite_master where type = 'view'"):
        if view in TABLES:
            raise damaged(name, f"a view in place of the table {view}")
    return version


def data_version(conn: sqlite3.Connection) -> int:
    """Changes whenever another connection has written to the file."""
    return int(conn.execute("pragma data_version").fetchone()[0])


def is_outdated(conn: sqlite3.Connection, name: object) -> bool:
    return 0 < stored_version(conn, name) < FORMAT_VERSION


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


def temporary_copy(conn: sqlite3.Connection) -> sqlite3.Connection:
    """SQLite deletes the copy when it is closed, or when the process is killed."""
    copy = sqlite3.connect("", isolation_level=None, check_same_thread=False)
    try:
        copy.execute("pragma trusted_schema = off")
        conn.backup(copy)
    except BaseException:
        copy.close()
        raise
    return copy


@contextmanager
def snapshot(conn: sqlite3.Connection) -> Iterator[sqlite3.Connection]:
    """A temporary copy for a long read. Ends the read on `conn`, so that no writer waits for it."""
    with closing(temporary_copy(conn)) as copy:
        conn.rollback()
        copy.row_factory, copy.text_factory = conn.row_factory, conn.text_factory
        yield copy


def undo_unfinished_write(path: Path) -> None:
    """Roll back the journal of a writer that was killed, if the file is a binder."""
    # A journal whose writer is alive is left alone by SQLite, and is no reason to wait.
    with suppress(sqlite3.Error):
        with closing(sqlite3.connect(sqlite_uri(path, "immutable=1"), uri=True)) as as_it_lies:
            # Lets the header be read although the file is shorter than it says.
            as_it_lies.execute("pragma writable_schema = on")
            if not is_binder(as_it_lies):
                return
        with closing(
            sqlite3.connect(sqlite_uri(path, "mode=rw"), uri=True, timeout=0)
        ) as connection:
            connection.execute("pragma schema_version")
