"""Where games and entries stand on the site, before any path prefix."""

from functools import lru_cache
from urllib.parse import quote, urlencode

from glossary.model.ids import BookId, EntryId

ROOT = "/-/rules"
MANAGE = f"{ROOT}/-/manage"
# Scrolls a printed page to the passage that is highlighted.
PASSAGE_FRAGMENT = "#passage"


def game_path(game: str) -> str:
    return f"{ROOT}/{quote(game, safe='')}"


def house_rules_path(game_id: str) -> str:
    return f"{ROOT}/-/house-rules/{quote(game_id)}"


@lru_cache(maxsize=1 << 14)
def entry_path(entry: str) -> str:
    return f"{ROOT}/{quote(entry)}"


def catalogue_path(catalogue: str) -> str:
    """For an id such as `game/spells`."""
    return f"{ROOT}/-/catalogue/{quote(catalogue)}"


def spot(entry_id: str, nth: int) -> str:
    """A passage's name in its book, whatever comes before it: `cover`, or `cover~2`."""
    slug = EntryId.parse(entry_id).slug
    return slug if nth == 1 else f"{slug}~{nth}"


def spot_path(view: str, book_id: str, name: str) -> str:
    """Where a view of a book, "read" or "contents", shows the passage with that name."""
    return f"{book_path(view, book_id)}/at/{quote(name)}"


def position_path(view: str, book_id: str, position: int) -> str:
    return f"{book_path(view, book_id)}/{position}"


def book_path(view: str, book_id: str) -> str:
    return f"{ROOT}/-/{view}/{quote('/'.join(BookId.parse(book_id)))}"


def spot_fragment(name: str) -> str:
    return f"#at-{quote(name)}"


def page_path(book_id: str, number: int) -> str:
    """A PDF's page, counted from 1."""
    return f"{book_path('page', book_id)}/{number}"


def citation_path(book_id: str, number: int, name: str) -> str:
    """The same, with the passage of that name highlighted and in view."""
    return with_query(page_path(book_id, number), at=name) + PASSAGE_FRAGMENT


def with_query(path: str, /, **arguments: object) -> str:
    """With those of the arguments that have a value."""
    query = urlencode({key: value for key, value in arguments.items() if value})
    return f"{path}?{query}" if query else path
