"""The public ids of games, books and entries."""

from typing import NamedTuple, Self

from glossary.errors import RulebinderError
from glossary.text.names import slugify

# These are routes of the site, so no game may take them as its id.
_RESERVED = ("search", "lookup")


def game_id(name: str) -> str:
    slug = slugify(name)
    if not slug:
        raise RulebinderError(f"{name!r} cannot be a game's name: it needs a letter or a digit.")
    return f"{slug}-game" if slug in _RESERVED else slug


class BookId(NamedTuple):
    """Written as `game:slug`."""

    game: str
    slug: str

    @classmethod
    def parse(cls, text: str) -> Self:
        game, _, slug = text.partition(":")
        return cls(game, slug)

    def __str__(self) -> str:
        return f"{self.game}:{self.slug}"


class EntryId(NamedTuple):
    """Written as `game/slug`."""

    game: str
    slug: str

    @classmethod
    def parse(cls, text: str) -> Self:
        game, _, slug = text.partition("/")
        return cls(game, slug)

    def __str__(self) -> str:
        return f"{self.game}/{self.slug}"
