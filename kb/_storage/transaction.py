"""The write transaction, which leaves a binder whole through kills and full disks."""

import os
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path

from sqlite_utils import Database

from glossary.errors import BinderError
from kb._storage.connection import connect, damaged, explained, stored_version, temporary_copy
from kb._storage.first_format import add_findings
from kb._storage.integrity import has_broken_pages
from kb._storage.once import recorded
from kb._storage.schema import migrate

# Called just before a change is committed. It is a job's last chance to be cancelled.
before_saving: ContextVar[Callable[[], None]] = ContextVar("before_saving", default=lambda: None)


@contextmanager
def writing(path: Path) -> Iterator[Database]:
    """One transaction on a binder of the current format, which is made if there is none."""
    existed = os.path.exists(path)
    try:
        with explained(path), closing(connect(path, create=True)) as conn:
            opened = _identity(path)
            conn.execute("pragma foreign_keys = on")
            # Changed pages stay in memory, so readers are only locked out while we commit.
            conn.execute("pragma cache_spill = off")
            # The text of a removed book must not linger in a file that gets shared.
            conn.execute("pragma secure_delete = on")
            db = Database(conn, execute_plugins=False)
            # Immediate, so that a second writer waits here and then sees what the first wrote.
            try:
                conn.execute("begin immediate")
            finally:
                if opened is None or opened != _identity(path):
                    raise BinderError(f"{path} was removed by another program. Try again.")
            _check_and_migrate(db, path)
            with recorded(conn, path):
                yield db
            conn.commit()
    finally:
        if not existed:
            _discard_if_empty(path)


def upgrade(path: Path) -> None:
    with writing(path):
        pass


def upgraded(conn: sqlite3.Connection) -> sqlite3.Connection:
    """A temporary copy of an open binder, in the current format. The binder is only read."""
    name = conn.execute("pragma database_list").fetchone()[2] or "The binder"
    copy = temporary_copy(conn)
    try:
        db = Database(copy, execute_plugins=False)
        copy.execute("begin")
        _check_and_migrate(db, name)
        copy.commit()
    except BaseException:
        copy.close()
        raise
    return copy


def upgraded_copy(conn: sqlite3.Connection, target_path: Path) -> None:
    """Write `upgraded(conn)` to a file, whose readers see its old content or the new, whole."""
    with closing(upgraded(conn)) as copy, closing(connect(target_path, create=True)) as target:
        copy.backup(target)


def _check_and_migrate(db: Database, name: object) -> None:
    conn = db.conn
    conn.execute("pragma defer_foreign_keys = on")
    version = stored_version(conn, name)
    if conn.execute("select 1 from sqlite_master where type = 'trigger'").fetchone():
        raise damaged(name, "a trigger, which could change what is written")
    if version and has_broken_pages(conn):
        raise damaged(name, "broken pages")
    migrate(db, version)
    if version == 1:
        add_findings(conn)


def _identity(path: Path) -> int | None:
    try:
        return path.stat().st_ino
    except FileNotFoundError:
        return None


def _discard_if_empty(path: Path) -> None:
    """Under the write lock, since another writer may be about to fill the same file."""
    with suppress(sqlite3.Error, BinderError, OSError):
        if path.stat().st_size:
            return
        if os.name == "nt":  # Windows itself refuses while anyone has the file open.
            path.unlink()
            return
        with closing(connect(path)) as conn:
            conn.execute("pragma busy_timeout = 0")
            # No journal file, so that this works on a full disk.
            conn.execute("pragma journal_mode = memory")
            conn.execute("begin immediate")
            if not path.stat().st_size:
                path.unlink()
