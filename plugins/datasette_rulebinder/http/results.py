"""What a page can answer, before it becomes HTML or JSON."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from kb._exports import Export
from kb._site.pages import Page


@dataclass(frozen=True, slots=True)
class Redirect:
    """`path` leaves out `base_url` and `.json`."""

    path: str
    keep_query: bool = True
    fragment: str = ""


@dataclass(frozen=True, slots=True)
class Data:
    """JSON that has no page. A `verbatim` one gets no `base_url` before its addresses."""

    data: Mapping[str, object]
    verbatim: bool = False


@dataclass(frozen=True, slots=True)
class Later:
    """A page that needs no more of the binder, but is too much work for the event loop."""

    page: Callable[[], Page]


# An `Export` has yet to be written.
Reply = Page | Redirect | Data | Export | Later
