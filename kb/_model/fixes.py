"""What the owner's pages show of fixes, and of the text that one would change."""

from typing import Literal, NamedTuple

from glossary.model.fixes import Fix

EntryFixKind = Literal[
    "retitle",
    "alias",
    "merge",
    "split",
    "move",
    "move-with-rest",
    "unlink",
    "never-link",
    "checked",
]


class EntryFix(NamedTuple):
    """`value` is a title, a name or another entry's id. For a split it is `book#nth`."""

    kind: EntryFixKind
    entry: str
    value: str = ""


class ListedFix(NamedTuple):
    """It `is_idle` if some of it matches nothing in the book as it is now."""

    fix: Fix
    book: str
    needs_reading: bool
    is_idle: bool


class BookText(NamedTuple):
    """A passage's words, and where it stands. `entry` is an id."""

    entry: str
    title: str
    read_title: str
    text: str
    kind: str
    position: int
    page: int | None


class Example(NamedTuple):
    """The words `found`, with what stands around them in an entry."""

    entry: str
    title: str
    before: str
    found: str
    after: str


class Proposal(NamedTuple):
    """A fix that takes reading the book again, and the places that it would change."""

    fix: Fix
    places: list[Example]


class LinkOut(NamedTuple):
    """A link to the entry with the id `to`, from the passage at `position` in a book.

    `mentions` counts the entries that link there.
    """

    to: str
    title: str
    qualifier: str
    mentions: int
    book: str
    position: int
