"""What every reader produces, and the outliner consumes."""

from collections.abc import Callable
from dataclasses import dataclass, field

from glossary._body import Paragraph, Table
from glossary._model import Note


@dataclass(frozen=True, slots=True)
class Heading:
    """Level 1 is the highest. Levels may be skipped: only their order matters."""

    title: str
    level: int


@dataclass(frozen=True, slots=True)
class Block:
    """A piece of a file, and where it starts. `row_lines` gives the line of each row of a table.

    A reader does not decide what is a run-in term. It reports emphasis, or adds it where the
    format has none, and the outliner takes it from there.
    """

    content: Heading | Paragraph | Table
    line: int | None = None
    page: int | None = None
    printed_page: str | None = None
    row_lines: tuple[int, ...] = ()


@dataclass(slots=True)
class Document:
    """One file. `meta` holds what it says of itself: title, game, language, licence, credit."""

    file: str
    blocks: list[Block]
    notes: list[Note] = field(default_factory=list)
    meta: dict[str, str] = field(default_factory=dict)


# Takes a file's bytes and its name as the user knows it. Raises SourceError if it cannot be read.
Reader = Callable[[bytes, str], Document]
