"""What a page or the terminal needs beyond an entry's JSON."""

from dataclasses import dataclass
from typing import NamedTuple, TypedDict

from glossary._body import Body
from glossary._names import bare_title, slugify
from kb._types import Book, Entry, EntryRef, Game


class Anchor(NamedTuple):
    """A link on `body.text[start:end]`, to the entry with the id `to`."""

    start: int
    end: int
    to: str


@dataclass(frozen=True, slots=True)
class Section:
    """A passage as it is read: with its links, and with its run-in terms in their places."""

    entry: str
    title: str
    kind: str
    body: Body
    links: list[Anchor]
    anchor: int
    run_ins: list["Section"]
    book: Book
    path: list[str]
    file: str
    line: int | None
    page: int | None
    printed_page: str | None
    position: int
    in_force: bool
    language: str

    @property
    def place(self) -> str:
        """Where to find it in its book."""
        if page := self.printed_page or self.page:
            return f"p. {page}"
        return f"{self.file}, line {self.line}" if self.line else self.file


class Backlink(EntryRef):
    """An entry that mentions another, and the sentence in which it does."""

    sentence: str


@dataclass(frozen=True, slots=True)
class EntryView:
    """`sections` are the passages in force. `children` leaves out the run-ins shown in them.

    `parts` are the children that are no rules by themselves, such as a creature's "Actions".
    """

    entry: Entry
    game: Game
    sections: list[Section]
    breadcrumbs: list[EntryRef]
    children: list[EntryRef]
    namesakes: list[EntryRef]
    parts: list[Section]

    @property
    def qualifier(self) -> str:
        """For a heading. The general rule among namesakes, which has the plain id, needs none."""
        is_general = self.entry["id"].partition("/")[2] == slugify(bare_title(self.entry["title"]))
        return "" if is_general else self.entry["qualifier"]


class Backlinks(NamedTuple):
    page: list[Backlink]
    total: int


class ContentsNode(TypedDict):
    id: str
    title: str
    url: str
    children: list["ContentsNode"]


class BookContents(Book):
    contents: list[ContentsNode]


class Contents(TypedDict):
    """A game's books as trees, and its entries in alphabetical order."""

    game: Game
    books: list[BookContents]
    entries: list[EntryRef]
