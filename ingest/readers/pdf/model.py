"""A page as it is printed. Distances are in points, from the top left corner."""

import re
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from glossary.notes import Note, make_note
from ingest.blocks import HeadingReason

# Characters that mean nothing without their font.
PRIVATE = re.compile("[\ue000-\uf8ff\U000f0000-\U0010ffff]")


class Style(NamedTuple):
    """`font` only tells one face from another. `bold` and `italic` are hints, and may be absent."""

    font: str
    size: float
    colour: int
    bold: bool
    italic: bool


@dataclass(slots=True)
class Span:
    """Words in one style on one baseline `y`. `spaced` says that a space stands before them.

    `raised` is how far it has been moved up from where it is printed, to line up with its row.
    """

    text: str
    style: Style
    x0: float
    x1: float
    y: float
    spaced: bool = True
    raised: float = 0


class Box(NamedTuple):
    x0: float
    top: float
    x1: float
    bottom: float


@dataclass(slots=True, eq=False)
class Line:
    """Spans with no wide gap between them: a line of a column, or of a table's cell.

    `drawn` is its place in the page's drawing order. `style` is that of most of its letters.
    `marker` is the bullet or number that it opens with, which is no part of `spans`.
    """

    spans: list[Span]
    text: str
    style: Style
    x0: float
    x1: float
    y: float
    drawn: int
    page: int
    marker: str = ""
    # The lines that stood side by side, where they were read as one for want of a table.
    parts: tuple["Line", ...] = ()


class Figure(NamedTuple):
    """A picture or a diagram. `target` is that of its mark, and `callouts` are the words on it."""

    box: Box
    target: str
    caption: list[Line]
    callouts: list[Line]


@dataclass(slots=True)
class Page:
    """`turned` is text at an angle to the rest. `shapes` are lines, boxes and dots."""

    number: int
    width: float
    height: float
    label: str = ""
    spans: list[Span] = field(default_factory=list)
    turned: list[str] = field(default_factory=list)
    shapes: list[Box] = field(default_factory=list)
    pictures: list[Box] = field(default_factory=list)
    lines: list[Line] = field(default_factory=list)
    figures: list[Figure] = field(default_factory=list)
    # Where the outline of each private-use character is first drawn.
    glyphs: dict[str, Box] = field(default_factory=dict)
    # Its text is an OCR layer, which lies unseen over or under a scan.
    is_ocr: bool = False
    # It holds text that it does not show, which is not in `spans`.
    hides_text: bool = False
    # A viewer shows it turned clockwise by so many degrees from how it is measured here.
    turn: int = 0
    # The slope of a scan's lines, which has been taken out of `spans`.
    skew: float = 0


@dataclass(slots=True, eq=False)
class Unit:
    """A paragraph, a heading, a picture, or with `cells` a table.

    Units of one sidebar share a number in `sidebar`. `opens_column` says that nothing stands above
    it in its column, so it may continue an earlier unit. `ends_short` says that its last line had
    room for more. A heading has a `level`, and a `reason` for being one.
    """

    lines: list[Line]
    cells: list[list[list[Line]]] = field(default_factory=list)
    sidebar: int = 0
    opens_column: bool = False
    indented: bool = False
    ends_short: bool = False
    space_above: float = 0
    level: int = 0
    reason: HeadingReason = HeadingReason.MARKUP
    figure: Figure | None = None
    # A table with a cell that could not be fitted to one column.
    is_misaligned: bool = False
    # As in `Block`.
    stated_term: str | None = None

    @property
    def text(self) -> str:
        return " ".join([line.text for line in self.lines])

    @property
    def is_picture(self) -> bool:
        return self.figure is not None

    @property
    def is_text(self) -> bool:
        return not (self.cells or self.level or self.figure)


class Notes(list[Note]):
    def __init__(self, file: str) -> None:
        super().__init__()
        self.file = file

    def add(self, key: str, /, page: int, text: str = "", **details: Any) -> None:
        self.append(make_note(key, self.file, page=page, text=text, **details))
