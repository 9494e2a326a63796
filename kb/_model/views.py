"""What a page or the terminal needs beyond an entry's JSON."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypedDict

from glossary.dice.model import Check
from glossary.model.body import Body
from glossary.model.book import LAYER_LABELS, PageBox
from glossary.model.ids import EntryId
from glossary.text.names import bare_title, slugify
from kb._model.boxes import pieces_of
from kb._model.catalogues import CatalogueRef
from kb._model.page_numbers import PageNumbers
from kb._model.pictures import Picture
from kb._model.records import Book, Doubt, Entry, EntryRef, Field, Game
from kb._model.stats import unprinted_fields, unprinted_tags
from kb._model.urls import spot


class Piece(NamedTuple):
    """A run of words in the comparison of two wordings."""

    change: Literal["same", "removed", "added"]
    text: str


class Anchor(NamedTuple):
    """A link on `body.text[start:end]`, to the entry with the id `to`.

    It is `common` if so much of the game links there that it would hide the other links.
    """

    start: int
    end: int
    to: str
    common: bool = False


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
    effect: str | None
    doubts: Sequence[Doubt] = ()
    boxes: Sequence[PageBox] = ()
    has_original: bool = False
    pictures: Sequence[Picture] = ()
    # Which of its entry's passages in its book it is.
    nth: int = 1
    # Its entry's, where it is shown as that entry's own text.
    fields: Sequence[Field] = ()
    # Its game's own check, which its dice follow.
    check: Check | None = None

    @property
    def spot(self) -> str:
        return spot(self.entry, self.nth)

    @property
    def with_run_ins(self) -> list["Section"]:
        return [self, *(inner for each in self.run_ins for inner in each.with_run_ins)]

    @property
    def pieces(self) -> list[PageBox]:
        """The parts of its PDF's pages that show it and its run-ins."""
        printed = (each for each in self.with_run_ins if each.book == self.book)
        return pieces_of(box for each in printed for box in each.boxes)

    @property
    def pages(self) -> set[int]:
        return {piece.page for piece in self.pieces} | ({self.page} if self.page else set())

    @property
    def warnings(self) -> list[str]:
        """Its own doubts, and those of the run-ins that are shown within it."""
        own = [doubt["message"] for doubt in self.doubts]
        return own + [f"{each.title}: {text}" for each in self.run_ins for text in each.warnings]

    @property
    def label(self) -> str:
        """What sets it apart from the rules as printed, if anything does."""
        label = LAYER_LABELS.get(self.book["as"], "")
        return f"{label}, amending the rule" if self.effect == "amends" else label

    @property
    def place(self) -> str:
        """Where to find it in its book."""
        if page := self.printed_page or self.page:
            return f"p. {page}"
        return f"{self.file}, line {self.line}" if self.line else self.file


class PagedFile(NamedTuple):
    """One of a book's PDFs. `digest` names its original. `last` is its last passage's page."""

    name: str
    digest: str | None
    numbers: PageNumbers
    last: int


class Backlink(EntryRef):
    """An entry that mentions another, and the sentence in which it does."""

    sentence: str


class Wording(NamedTuple):
    """What an entry said in a book until a new version `replaced` it, on that date.

    `book_title` and the title of `section` are those that the book and the rule had then.
    """

    book: Book
    replaced: str
    text: str
    changes: list[Piece]
    book_title: str
    section: Section


@dataclass(frozen=True, slots=True)
class EntryView:
    """`sections` are the passages in force. `children` leaves out the run-ins shown in them.

    `parts` are the children that are no rules by themselves, such as a creature's "Actions".
    `replaced` is what errata or house rules put out of force, `changes` how they differ.
    `own_text` is the entry's text without its parts. `catalogue` is a title, or empty.
    """

    entry: Entry
    own_text: str
    catalogue: str
    game: Game
    sections: list[Section]
    breadcrumbs: list[EntryRef]
    children: list[EntryRef]
    namesakes: list[EntryRef]
    parts: list[Section]
    replaced: list[Section]
    changes: list[Piece]
    earlier: list[Wording]

    @property
    def home(self) -> Section:
        """Where it stands in its book: a section of its own, rather than a row or an erratum."""
        sections = [*self.sections, *self.replaced]
        return min(sections, key=lambda each: (each.effect is not None, each.kind != "heading"))

    @property
    def warnings(self) -> list[str]:
        """Why anything on its page may have been misread."""
        own = [text for section in self.sections for text in section.warnings]
        inner = [f"{part.title}: {text}" for part in self.parts for text in part.warnings]
        return list(dict.fromkeys(own + inner))

    @property
    def doubted(self) -> list[Section]:
        """The passages on its page that may have been misread."""
        shown = (inner for each in (*self.sections, *self.parts) for inner in each.with_run_ins)
        return [section for section in shown if section.doubts]

    @property
    def unprinted_fields(self) -> list[Field]:
        return unprinted_fields(self.entry["fields"], self.entry["text"])

    @property
    def unprinted_tags(self) -> list[str]:
        """Such as those that come from a list of names elsewhere in the book."""
        return unprinted_tags(self.entry["tags"], self.entry["title"], self.own_text)

    @property
    def withdrawn(self) -> bool:
        """Whether it went out of force with the rule that it was part of."""
        return not self.sections[0].in_force

    @property
    def qualifier(self) -> str:
        """For a heading. The general rule among namesakes, which has the plain id, needs none."""
        is_general = EntryId.parse(self.entry["id"]).slug == slugify(
            bare_title(self.entry["title"])
        )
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
    """A game's books as trees, and its catalogues and entries in alphabetical order."""

    game: Game
    books: list[BookContents]
    catalogues: list[CatalogueRef]
    entries: list[EntryRef]
