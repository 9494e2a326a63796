"""Options that several commands share, and the binder that they name."""

import os
import shlex
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

import click

from kb._binder import Binder
from kb._cli.terminal import tell

DEFAULT_BINDER = Path("binder.db")

db_option = click.option(
    "--db",
    type=click.Path(path_type=Path, readable=False),
    envvar="RULEBINDER_DB",
    help="The binder file. Default: $RULEBINDER_DB, else binder.db.",
)
game_option = click.option("--game", metavar="ID", help="Only this game, by id or name.")
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


def own_binder(db: Path | None) -> Binder:
    return Binder(db or DEFAULT_BINDER)


def binder_or_starter(
    db: Path | None, advice: str = "Add your own books with: rulebinder add BOOK"
) -> AbstractContextManager[Binder]:
    """The starter library stands in when no binder was named and none exists."""
    if db or os.path.lexists(DEFAULT_BINDER):
        return own_binder(db)
    return _starter(f"{DEFAULT_BINDER} here", advice)


def binder_to_serve(db: Path | None) -> AbstractContextManager[Binder]:
    """The starter library stands in for a named binder too, if an upload could make that file."""
    advice = "Add your own books on the site."
    if db and not os.path.lexists(db) and db.parent.is_dir() and os.access(db.parent, os.W_OK):
        return _starter(f"{db} yet", advice)
    return binder_or_starter(db, advice)


@contextmanager
def _starter(missing: str, advice: str) -> Iterator[Binder]:
    from tempfile import TemporaryDirectory

    tell(f"There is no {missing}, so this is the starter library of unofficial summaries. {advice}")
    with TemporaryDirectory() as folder, Binder(Path(folder) / "starter.db") as binder:
        binder.add_starter()
        yield binder


def command_line(db: Path | None, *words: str) -> str:
    """A command for the user to type next, on the same binder."""
    return shlex.join(["rulebinder", *words, *(["--db", str(db)] if db else [])])
