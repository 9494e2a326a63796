"""The table's own rules, as they are listed and edited."""

import hashlib
from typing import NamedTuple

from glossary.model.book import RULINGS
from glossary.model.ids import BookId
from kb._model.records import Book, EntryRef


class HouseRule(NamedTuple):
    """`effect` is None for a rule that changes no other."""

    entry: EntryRef
    book: Book
    effect: str | None
    text: str

    @property
    def is_ruling(self) -> bool:
        return BookId.parse(self.book["id"]).slug == RULINGS

    @property
    def version(self) -> str:
        return ruling_version(self.effect, self.text)


def ruling_version(effect: str | None, text: str) -> str:
    """Names a ruling among its entry's, for as long as nobody changes it."""
    return hashlib.sha256(ascii((effect, text)).encode()).hexdigest()[:12]
