"""What `Binder` returns: plain dictionaries, the same as the site's and the exports' JSON."""

from collections.abc import Mapping
from typing import Literal, TypedDict

from glossary.model import book as model
from glossary.model.ids import BookId


class Game(TypedDict):
    id: str
    name: str


# "as" is a keyword, so this one cannot be written as a class.
Book = TypedDict(
    "Book",
    {
        "id": str,
        "game": str,
        "title": str,
        "as": str,
        "licence": str | None,
        "credit": str | None,
        "language": str,
        "gm_only": bool,
    },
)


def book_record(game: str, book: model.Book) -> Book:
    return {
        "id": str(BookId(game, book.slug)),
        "game": game,
        "title": book.title,
        "as": book.layer,
        "licence": book.licence,
        "credit": book.credit,
        "language": book.language,
        "gm_only": book.gm_only,
    }


class GameSummary(Game):
    entries: int
    links: int
    books: list[Book]


class Link(TypedDict):
    to: str
    text: str


class Box(TypedDict):
    """A part of a PDF's page, as fractions of the upright, cropped page from its top left."""

    page: int
    left: float
    top: float
    right: float
    bottom: float


class Passage(TypedDict):
    id: str
    parent: str | None
    position: int
    anchor: int
    in_force: bool
    effect: str | None
    book: str
    title: str
    kind: str
    path: list[str]
    file: str
    line: int | None
    page: int | None
    printed_page: str | None
    markdown: str
    text: str
    links: list[Link]
    boxes: list[Box]


class Field(TypedDict):
    """A labelled value, as printed. `number` is the one that the value starts with, if any."""

    name: str
    value: str
    number: float | None


class Doubt(TypedDict):
    """Why the `passage` with this id may have been misread."""

    code: str
    message: str
    remedy: str
    passage: str


class Entry(TypedDict):
    id: str
    game: str
    game_name: str
    title: str
    qualifier: str
    layer: str
    aliases: list[str]
    defines: list[str]
    summary: str
    text: str
    parent: str | None
    children: list[str]
    books: list[Book]
    fields: list[Field]
    tags: list[str]
    catalogue: str | None
    doubts: list[Doubt]
    passages: list[Passage]


class EntryRef(TypedDict):
    """Enough of an entry to list it. `qualifier` tells it from its namesakes, if it has any."""

    id: str
    game: str
    title: str
    qualifier: str
    layer: str
    summary: str
    url: str


class FoundBy(TypedDict):
    """One of the entry's aliases, or a concept of the thesaurus."""

    kind: Literal["alias", "concept"]
    name: str


class Hit(TypedDict):
    """`snippet` is plain text; `marks` are the ranges of it that match the query.

    `answer` is the sentence or the table row that the snippet was chosen for, as it stands in the
    entry's text. It is null when the snippet is just the opening.

    If the rule is in a PDF, `page_url` is the address of the `page` on which it starts.
    """

    id: str
    game: str
    title: str
    qualifier: str
    layer: str
    path: list[str]
    snippet: str
    marks: list[list[int]]
    answer: str | None
    found_by: FoundBy | None
    url: str
    page: int | None
    printed_page: str | None
    page_url: str | None


class FilteredList(TypedDict):
    """The filters that a request in plain words stands for, and how many entries fit them."""

    query: str
    game: str
    total: int
    url: str


class Results(TypedDict):
    """`undefined` says that the hits use the query as a term, and that no entry has that name.

    `suggestions` are near names and related rules, given when there is no hit. So is `elsewhere`,
    the other games' best hits. `missing` has the query's words that no searched rule has.
    """

    query: str
    corrected: str | None
    filtered: FilteredList | None
    hits: list[Hit]
    more: bool
    undefined: bool
    missing: list[str]
    suggestions: list[EntryRef]
    elsewhere: list[EntryRef]


class Lookup(TypedDict):
    name: str
    entries: list[EntryRef]
    suggestions: list[EntryRef]


class Note(TypedDict):
    code: str
    message: str
    remedy: str
    file: str
    line: int | None
    page: int | None
    text: str
    printed_page: str | None


class Finding(Note):
    game: str
    book: str


class DoubtFinding(Finding):
    """A doubt on an `entry`. Its `text` is the passage's title, and `spot` its name in links."""

    entry: str
    spot: str


class FindingPlace(TypedDict):
    """A passage that a finding is about. `spot` is its name in links, and `url` shows it."""

    entry: str
    title: str
    book: str
    spot: str
    url: str
    file: str
    line: int | None
    page: int | None
    printed_page: str | None


class ListedFinding(Finding):
    """`id` names it within its game. `places` are the first of the `count` that it is about."""

    id: str
    count: int
    places: list[FindingPlace]


class Verdict(TypedDict):
    """`grade` is good, fair or poor. `doubted` counts the passages that have a doubt."""

    grade: str
    doubted: int
    message: str


class Report(TypedDict):
    """`doubts` are by game and cause. `findings` are for someone to mend.

    `more` counts the findings beyond the list. `left_out` is what the readers set aside on purpose.
    `dismissed` are the findings that the owner has set aside.
    """

    doubts: list[DoubtFinding]
    findings: list[ListedFinding]
    more: int
    dismissed: list[ListedFinding]
    left_out: list[Finding]


class Changes(TypedDict):
    """The ids of entries."""

    added: list[str]
    removed: list[str]
    changed: list[str]


class Landing(TypedDict):
    """What an erratum or a house rule did. `path` ends with the title of its `entry`."""

    title: str
    effect: Literal["replaces", "amends", "new", "none"]
    entry: str
    path: list[str]


RulingStatus = Literal["made", "unchanged", "withdrawn"]


class Ruling(Landing):
    book: str
    text: str
    status: RulingStatus


class Moved(TypedDict):
    """The id that a book had, and the id that its text now has."""

    old: str
    new: str


def move_records(moves: Mapping[BookId, BookId]) -> list[Moved]:
    return [{"old": str(old), "new": str(new)} for old, new in moves.items() if old != new]


class Edited(TypedDict):
    """`moved` has the book, if it changed its game, and any errata that went with it."""

    book: Book
    game: Game
    moved: list[Moved]


class Added(TypedDict):
    """One book that `add` stored. `game_from` says where the game's name was found."""

    book: Book
    game: Game
    game_from: str
    passages: int
    replaced: bool
    changes: Changes | None
    landings: list[Landing]
    verdict: Verdict
    moved: list[Moved]
    notes: list[Note]


class Reread(TypedDict):
    """Each of `skipped` has a `book` that cannot be read again, and the `reason`."""

    books: list[Added]
    skipped: list[dict[str, str]]
