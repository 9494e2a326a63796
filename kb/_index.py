"""What search needs stored: names as keys, and text as stems."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from glossary._language import stems
from glossary._model import Entry
from glossary._names import name_key

if TYPE_CHECKING:
    from glossary._build import Glossary


def scope_token(identifier: str) -> str:
    """A game's or a book's id as one index word, so that a filter is part of the match."""
    return "x" + identifier.encode().hex()


def name_rows(ids: dict[Entry, int]) -> Iterator[tuple[str, int, bool]]:
    for entry, number in ids.items():
        yield name_key(entry.title), number, True
        yield from ((name_key(alias), number, False) for alias in entry.aliases)


def index_rows(
    game: str, glossary: "Glossary", ids: dict[Entry, int], texts: dict[Entry, str]
) -> Iterator[tuple[object, ...]]:
    for entry, number in ids.items():
        language = glossary.tree.book_of[entry.home].language
        fields = (" ".join([entry.title, *entry.aliases]), " ".join(entry.home.path), texts[entry])
        yield number, scope_token(game), *(" ".join(stems(field, language)) for field in fields)
