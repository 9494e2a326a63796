"""Running a command for a form: only once, and only if what the form showed still stands."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from kb._service.binder_file import BinderFile
from kb._service.queries import Queries
from kb._storage.connection import connect, explained
from kb._storage.once import expecting, refuse_repeat

Check = Callable[[Queries], None]


@contextmanager
def once(path: Path, key: str, check: Check | None = None) -> Iterator[BinderFile]:
    """The command that runs inside records `key` with its change. A repeat raises `AlreadyDone`.

    `check` runs under the write lock, so no other change can come between it and this one.
    """
    with closing(BinderFile(path)) as binder:
        if holds_anything(path):
            # Reading upgrades an older binder.
            with binder.queries(), explained(path), closing(connect(path)) as conn:
                # Before the command, which may refuse to remove what it has already removed.
                refuse_repeat(conn, key)
        with expecting(path, key, lambda conn: check(Queries(conn, path)) if check else None):
            yield binder


def holds_anything(path: Path) -> bool:
    """A binder's file is empty until its first change is complete."""
    try:
        return path.stat().st_size > 0
    except OSError:
        return False


def start_from(stand_in: Path, path: Path) -> None:
    """Make the binder a copy of the one that has been shown in its place."""
    with explained(path), closing(connect(stand_in)) as old:
        if not holds_anything(path):
            with closing(connect(path, create=True)) as new:
                old.backup(new)
