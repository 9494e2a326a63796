"""A picture that a passage can show."""

from pathlib import Path
from typing import NamedTuple

from glossary.model.book import PageBox


class Picture(NamedTuple):
    """The `number`th picture of a passage, whose mark begins at `start` in the passage's text.

    `part` is a box of a page of the `original`, or a member of it, or None for the whole file.
    """

    book: str
    position: int
    number: int
    start: int
    is_icon: bool
    original: Path
    part: PageBox | str | None
