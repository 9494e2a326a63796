"""What reading a source gives."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from glossary.model.book import Book
from ingest.sources.discover import File


class GameFrom(StrEnum):
    """Where a game's name was found. `add` prints the values, after "from"."""

    GIVEN = "given"  # by the caller or by `rulebinder.toml`
    FRONT_MATTER = "front matter"
    TEXT = "the text"
    TITLE = "the title"
    FILE_NAME = "the file name"
    FOLDER_NAME = "the folder name"
    BINDER = "the binder"
    REPLACED_BOOK = "the book it replaces"


@dataclass(frozen=True, slots=True)
class Found:
    """A book and its game.

    `source` is the origin of what was added, and `files` are the book's own.
    A `restored` book comes from an export, which
    gives a `game_id`: that of a renamed game does not follow from its name.
    """

    book: Book
    game: str
    game_from: GameFrom
    source: str
    restored: bool = False
    game_id: str | None = None
    files: Sequence[File] = ()
    secrets: Book | None = None  # what its files keep for the game master
