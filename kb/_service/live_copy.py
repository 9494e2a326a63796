"""A temporary copy of a binder that follows it: in the current format, and of some books only."""

import shutil
import sqlite3
import tempfile
import threading
import weakref
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from glossary.errors import BinderError
from kb._model.selection import Selection
from kb._service.queries import Queries
from kb._storage.connection import connect, explained, is_outdated, reading, snapshot

if TYPE_CHECKING:
    from kb._books.subset import SubsetFile


class LiveCopy:
    """It never writes to `source`. Its own file is at `path` after a `refresh`, until `close`."""

    def __init__(self, source: Path, selection: Selection) -> None:
        self.source, self._selection = source, selection
        self._folder: Path | None = None
        self._lock = threading.Lock()
        self._seen: object = None
        self._made_from: object = None
        # It is written apart from the copy, whose readers would otherwise have to wait for it.
        self._subset: SubsetFile | None = None

    @property
    def path(self) -> Path:
        if self._folder is None:
            self._folder = Path(tempfile.mkdtemp(prefix="rulebinder-"))
            weakref.finalize(self, shutil.rmtree, self._folder, ignore_errors=True)
        return self._folder / "copy.db"

    @property
    def is_current(self) -> bool:
        return self._seen is not None and self._seen == file_stamp(self.source)

    def refresh(self) -> None:
        """If this raises, the copy may hold what has since been hidden, and must not be read."""
        with self._lock:
            if self.is_current:
                return
            stamp, self._seen = file_stamp(self.source), None
            try:
                self._make()
            except OSError as error:
                raise BinderError(
                    f"A temporary copy of {self.source} cannot be made: {error.strerror}. "
                    "Free some space, or name another folder in TMPDIR."
                ) from error
            self._seen = stamp

    @contextmanager
    def connection(self) -> Iterator[sqlite3.Connection]:
        """To the copy as the last `refresh` left it."""
        with closing(connect(self.path)) as conn:
            yield conn

    def close(self) -> None:
        if self._folder:
            shutil.rmtree(self._folder, ignore_errors=True)
        self._folder = self._seen = self._made_from = self._subset = None

    def _make(self) -> None:
        with explained(self.source), ExitStack() as stack:
            scratch = Path(stack.enter_context(tempfile.TemporaryDirectory(dir=self.path.parent)))
            conn = stack.enter_context(closing(connect(self.source)))
            if is_outdated(conn, self.source):
                from kb._storage.transaction import upgraded_copy

                upgraded_copy(conn, scratch / "upgraded.db")
                conn = stack.enter_context(closing(connect(scratch / "upgraded.db")))
            with reading(conn, self.source):
                queries, selection = Queries(conn), self._selection
                games = {g: state for g, state in queries.state().items() if selection.has_game(g)}
                state = games, queries.hidden_books()
                if state == self._made_from:
                    return
                # No writer waits while the books are built again.
                conn = stack.enter_context(snapshot(conn))
            if not selection.is_everything(state[1]):
                from kb._books.subset import SubsetFile

                self._subset = self._subset or SubsetFile(selection, self.path.with_stem("subset"))
                self._subset.update(conn)
                conn = stack.enter_context(closing(connect(self._subset.path)))
            # This replaces every page in one transaction, under any readers that are open.
            with closing(connect(self.path, create=True)) as copy:
                conn.backup(copy)
            self._made_from = state


def needs_copy(conn: sqlite3.Connection, selection: Selection) -> bool:
    """Whether reading the binder itself would fail, or show more than the selection."""
    is_old = is_outdated(conn, "The binder")
    return is_old or not selection.is_everything(Queries(conn).hidden_books())


def file_needs_copy(path: Path, selection: Selection) -> bool:
    with explained(path), closing(connect(path)) as conn:
        return needs_copy(conn, selection)


def file_stamp(path: Path) -> object:
    """Changes whenever the database does. In WAL mode, only its log may."""
    stamp = []
    for each in (path, Path(f"{path.resolve()}-wal")):
        try:
            status = each.stat()
        except OSError:
            continue
        stamp.append((status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns))
    return stamp
