"""What a page can answer, before it becomes HTML or JSON."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from kb._model.records import EntryRef, Game
from kb._service.queries import Problem


@dataclass(frozen=True, slots=True)
class Page:
    """`data` is the page's JSON. The template gets it as `data`, beside `context`."""

    template: str
    data: Mapping[str, object]
    context: Mapping[str, object] = field(default_factory=dict)
    status: int = 200
    content_type: str = "text/html; charset=utf-8"


@dataclass(frozen=True, slots=True)
class Redirect:
    """`path` leaves out `base_url` and `.json`."""

    path: str
    keep_query: bool = True


@dataclass(frozen=True, slots=True)
class Data:
    """JSON that has no page. A `verbatim` one gets no `base_url` before its addresses."""

    data: Mapping[str, object]
    verbatim: bool = False


@dataclass(frozen=True, slots=True)
class Download:
    """An export that has yet to be written."""

    game: str
    format: str
    books: Sequence[str]


@dataclass(frozen=True, slots=True)
class Later:
    """A page that needs no more of the binder, but is too much work for the event loop."""

    page: Callable[[], Page]


Reply = Page | Redirect | Data | Download | Later

_TITLES = {
    400: "That request cannot be answered",
    403: "These rules are private",
    404: "Not found",
    405: "This site is read-only",
    500: "Something went wrong",
    503: "The binder cannot be read",
}


def problem(
    status: int,
    message: str,
    *,
    game: Game | None = None,
    games: Sequence[Game] = (),
    suggestions: Sequence[EntryRef] = (),
) -> Page:
    """An error, in the shape of Datasette's own, with whatever may lead the reader onwards."""
    data: Problem = {"ok": False, "status": status, "title": _TITLES[status], "error": message}
    context = {"game": game, "games": games, "suggestions": suggestions}
    return Page("problem", data, context, status)
