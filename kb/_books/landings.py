"""Where each erratum or house rule landed."""

from collections.abc import Iterable

from glossary.model.book import Book, LayerReason, Passage
from glossary.model.glossary import Glossary
from glossary.model.ids import EntryId
from kb._model.records import Landing


def landings(game: str, glossary: Glossary, books: Iterable[Book]) -> list[Landing]:
    """One for each change in those of `books` that are layers, in reading order."""
    return [
        landing(game, glossary, passage)
        for book in books
        if book.is_overlay
        for passage in book.passages
        # A bare heading over other changes is not one itself.
        if passage.effect or passage.body.text or not glossary.tree.children(passage)
    ]


def landing(game: str, glossary: Glossary, passage: Passage) -> Landing:
    entry = glossary.entry_of[passage]
    is_new = entry.reasons.get(passage) is LayerReason.NEW_RULE
    return {
        "title": passage.title,
        "effect": passage.effect or ("new" if is_new else "none"),
        "entry": str(EntryId(game, entry.slug)),
        "path": [*entry.home.path, entry.title],
    }
