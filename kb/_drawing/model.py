"""What passes between the drawing workers and their callers."""

from enum import Enum, auto
from typing import NamedTuple

# Left, top, right and bottom, as fractions of the upright, cropped page.
Area = tuple[float, float, float, float]


class Image(NamedTuple):
    data: bytes
    media_type: str
    width: int
    height: int


class PageSizes(NamedTuple):
    """How many `pages` a PDF has, and the size in pixels of one page's image."""

    pages: int
    width: int
    height: int


class Cause(Enum):
    NOT_KEPT = auto()
    MISSING = auto()
    DAMAGED = auto()
    LOCKED = auto()
    NO_SUCH_PAGE = auto()
    TOO_SLOW = auto()
    BUSY = auto()


class DrawingError(Exception):
    """It holds no path, so that a front end can explain it to anyone."""

    def __init__(self, cause: Cause) -> None:
        super().__init__(cause)
        self.cause = cause
