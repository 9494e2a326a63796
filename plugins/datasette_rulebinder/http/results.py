"""What a page can answer, before it becomes HTML or JSON."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from kb._exports import Export
from kb._service.drawing import Image
from kb._site.pages import Page


@dataclass(frozen=True, slots=True)
class Redirect:
    """`path` leaves out `base_url` and `.json`. `query` is for one that keeps none of the old."""

    path: str
    keep_query: bool = True
    fragment: str = ""
    query: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Data:
    """JSON that has no page. A `verbatim` one gets no `base_url` before its addresses."""

    data: Mapping[str, object]
    verbatim: bool = False


@dataclass(frozen=True, slots=True)
class File:
    """A download that is small enough to hold in memory."""

    name: str
    media_type: str
    text: str


@dataclass(frozen=True, slots=True)
class Later:
    """A page that needs no more of the binder, and so is worked out after the read has ended."""

    page: Callable[[], Page]


@dataclass(frozen=True, slots=True)
class Drawn:
    """A reply that waits for a drawing, on no thread. `finish` is given the binder's path."""

    finish: Callable[[Path], Awaitable[Page | Redirect | Image]]


Ready = Page | Redirect | Data | File | Image
# An `Export` has yet to be written.
Reply = Page | Redirect | Data | File | Export | Later | Drawn
