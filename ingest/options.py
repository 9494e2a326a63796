"""What the caller says about the sources, overruling what they say of themselves."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from glossary.model.fixes import Keys

# Told what is being done, how many steps of it are done, and how many there are (0 if unknown).
Progress = Callable[[str, int, int], None]


def no_progress(task: str, done: int, total: int) -> None:
    """For callers that show none."""


@dataclass(frozen=True, slots=True)
class Options:
    language: str | None = None
    licence: str | None = None
    credit: str | None = None
    term_column: str | None = None
    definition_column: str | None = None
    password: str | None = None
    encoding: str | None = None
    # Whether a folder's chapters are one book, even if they seem to be of several games.
    is_one_book: bool = False
    # Then the folders above the source are not the user's, and messages must name no flag.
    is_from_site: bool = False
    # By the origin of a book's file or folder: keys to lay over those of its `rulebinder.toml`.
    fixes: Mapping[str, Keys] = field(default_factory=dict)
    progress: Progress = no_progress
