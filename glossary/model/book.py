"""Books as they are read, and the entries and links that are made from them."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, get_args

from glossary.model.body import Body
from glossary.model.corrections import Corrections
from glossary.notes import Note

Kind = Literal["heading", "run-in", "row"]
Layer = Literal["summary", "rules", "errata", "house"]
LAYERS: tuple[Layer, ...] = get_args(Layer)  # lowest first
OVERLAYS = ("errata", "house")
LAYER_LABELS = {"summary": "Unofficial summary", "errata": "Errata", "house": "House rule"}
AS_PRINTED = "As printed"
Effect = Literal["replaces", "amends"]
SETTINGS_FILE = "rulebinder.toml"


class ExportedState(NamedTuple):
    """What an export said of a passage: its entry's slug and aliases, and its own links."""

    slug: str
    aliases: list[str]
    links: list[tuple[str, str]]
    effect: Effect | None = None


@dataclass(slots=True, eq=False)
class Passage:
    """One titled piece of a book.

    `anchor` is how many of the parent's blocks stand before it: a section may go on after its
    run-in terms. `aliases` are the other names that the source itself lists. `effect` is what
    an erratum or a house rule does to the rule beneath it. `reason` is the code of the evidence
    that made it a passage; it is known only when the book has just been read.
    """

    title: str
    kind: Kind
    body: Body
    file: str
    line: int | None = None
    parent: "Passage | None" = field(default=None, repr=False)
    anchor: int = 0
    page: int | None = None
    printed_page: str | None = None
    aliases: tuple[str, ...] = ()
    exported: ExportedState | None = None
    effect: Effect | None = None
    reason: str = ""

    def ancestors(self) -> Iterator["Passage"]:
        """Nearest first."""
        ancestor = self.parent
        while ancestor:
            yield ancestor
            ancestor = ancestor.parent

    @property
    def path(self) -> list[str]:
        """The ancestors' titles, nearest last."""
        return [ancestor.title for ancestor in self.ancestors()][::-1]


@dataclass(slots=True, eq=False)
class Book:
    """`passages` are in reading order, so a parent stands before its children.

    `origin` is a digest of the source's full path. It recognises the same place again without
    putting anyone's folders into a file that gets shared. `guessed_from` is that of the file or
    folder that was added, if the user did not name the game.
    """

    slug: str
    title: str
    passages: list[Passage]
    notes: list[Note] = field(default_factory=list)
    layer: Layer = "rules"
    language: str = "en"
    licence: str | None = None
    credit: str | None = None
    origin: str = ""
    guessed_from: str | None = None
    corrections: Corrections = field(default_factory=Corrections)

    @property
    def is_overlay(self) -> bool:
        return self.layer in OVERLAYS


@dataclass(slots=True, eq=False)
class Entry:
    """One rule. `passages` are those in force, short definition first.

    `covered` holds those that a higher layer displaces. `qualifier` tells it from its namesakes.
    A `local` entry only means something within its `owner`, like one monster's attack. An entry
    that is not `listed` only holds other passages.

    Under errata or house rules, `printed` keeps the passages that were in force without them.
    It is `withdrawn` if it was a run-in of a rule that they replace.
    """

    passages: list[Passage]
    covered: list[Passage] = field(default_factory=list)
    slug: str = ""
    qualifier: str = ""
    aliases: list[str] = field(default_factory=list)
    local: bool = False
    owner: Passage | None = field(default=None, repr=False)
    listed: bool = True
    printed: list[Passage] = field(default_factory=list)
    withdrawn: bool = False

    # These three are settled by the passages that it starts with, whatever is laid over them.
    definition: Passage = field(init=False, repr=False)
    home: Passage = field(init=False, repr=False)
    title: str = field(init=False)

    def __post_init__(self) -> None:
        self.definition = self.passages[0]
        # Its own section, if it has one, is what places it in its book.
        self.home = min(self.passages, key=lambda passage: passage.kind != "heading")
        self.title = (self.definition if self.definition.kind == "row" else self.home).title

    @property
    def exported(self) -> ExportedState | None:
        return next((passage.exported for passage in self.every_passage if passage.exported), None)

    @property
    def every_passage(self) -> list[Passage]:
        return self.passages + self.covered


class Link(NamedTuple):
    """The words `passage.body.text[start:end]` refer to `target`."""

    passage: Passage
    start: int
    end: int
    target: Entry


class Dangling(NamedTuple):
    """A reference that the author made on purpose, to a name that the game lacks."""

    passage: Passage
    name: str
