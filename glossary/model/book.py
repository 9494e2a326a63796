"""Books as they are read, and the entries and links that are made from them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from enum import StrEnum, auto
from typing import Any, Final, Literal, NamedTuple, get_args

from glossary.model.body import Body
from glossary.model.corrections import Corrections
from glossary.model.fields import Catalogue, Field
from glossary.model.fixes import Fix, Fixes
from glossary.notes import Note

Kind = Literal["heading", "run-in", "row", "table-row"]
# A "row" is a term in a glossary file. This one restates a row of a table that its parent holds.
TABLE_ROW: Final = "table-row"
Layer = Literal["summary", "rules", "errata", "house"]
LAYERS: tuple[Layer, ...] = get_args(Layer)  # lowest first
OVERLAYS = ("errata", "house")
LAYER_LABELS = {"summary": "Unofficial summary", "errata": "Errata", "house": "House rule"}
AS_PRINTED = "As printed"
Effect = Literal["replaces", "amends"]
SETTINGS_FILE = "rulebinder.toml"
# Lists the files that an export put in a folder, with their digests.
EXPORT_MANIFEST = ".rulebinder-export"
# The slug of the book that holds a game's rulings. No name gives a slug with an underscore.
RULINGS = "_rulings"
_SECRETS = "_secrets"


def secrets_slug(slug: str) -> str:
    """The slug of the game-master-only book that holds another's secrets."""
    return slug + _SECRETS


def is_secrets(slug: str) -> bool:
    return slug.endswith(_SECRETS)


class MergeReason(StrEnum):
    """Why a passage shares an entry with others, or stays apart from those with its name."""

    UNIQUE_NAME = auto()  # No other passage has its name, apart from local ones.
    # It joined others.
    REPEATS_PARENT = auto()  # It has its parent's title, and goes where the parent goes.
    SAME_PLACE = auto()  # They stand under the same heading, or under one title in two books.
    SUMMARY_OF_RULE = auto()  # One is in an unofficial summary, and the other in the rules.
    GLOSSARY_TERM = auto()  # One is in the book's list of terms, and the other is its section.
    SIMILAR_TEXT = auto()  # Their openings share enough content words.
    MERGE_CORRECTION = auto()  # The book's corrections list it under `merge`.
    AS_EXPORTED = auto()  # The export that it was read from had settled its entry.
    ROW_OF_RULE = auto()  # It is a table's row for a thing that the book has elsewhere too.
    # It stayed apart.
    ROW_ALONE = auto()  # It is a table's row, and no entry with its name is surely the same thing.
    SPLIT_CORRECTION = auto()  # The book's corrections list it under `split`.
    LOCAL = auto()  # It is a slot in a template, and belongs to its parent alone.
    DIFFERENT_TAGS = auto()  # The titles have different tags, like "(Spell)" and "(Action)".
    SIDE_BY_SIDE = auto()  # One heading or one file lists both, with different texts.
    DIFFERENT_THINGS = auto()  # Each is a part of its own class, creature or spell.
    BOTH_RUN_INS = auto()  # Both are run-ins of one book, each part of its own section.
    PARALLEL_SECTIONS = auto()  # Their parents have much the same headings beneath them.
    COUSINS = auto()  # They are the same heading for two subjects of one chapter.
    DISSIMILAR_TEXT = auto()  # Their openings share too few content words.
    TOO_MANY_NAMESAKES = auto()  # So many passages have its name that it was not compared.


class LayerReason(StrEnum):
    """Why a passage of errata or house rules has the effect that it has."""

    EFFECT_STATED = auto()  # Its title, its opening words, a correction or an export says so.
    RESTATES_RULE = auto()  # It says the whole rule again, so it replaces it.
    RESTORES_RULE = auto()  # Its rule had gone with a replaced parent, so it replaces it.
    ADDS_TO_RULE = auto()  # It does not say the whole rule again, so it amends it.
    ADDS_RUN_INS = auto()  # It is a bare heading over new run-ins, so it amends.
    BARE_HEADING = auto()  # It only leads to changes of other rules, so it has no effect.
    NEW_RULE = auto()  # No entry has its name, so it is a new one.
    AMBIGUOUS_NAME = auto()  # Several entries fit its name, so it changes none.


class LinkReason(StrEnum):
    """The evidence that some words refer to an entry."""

    LINK_CORRECTION = auto()  # The book's corrections list it under `link`.
    AS_EXPORTED = auto()  # The export that the passage was read from had this link.
    HYPERLINK = auto()  # The author linked the words.
    ROW_NAME = auto()  # The first cell of a table's row, which leads to that row's entry.
    QUOTED_TITLE = auto()  # A title in quotes, after "see" or before "section".
    SECTION_NUMBER = auto()  # A number such as "§2.4" or "chapter 3".
    PAGE_NUMBER = auto()  # A page, which leads to the rule named just before, or to its heading.
    CITED = auto()  # A name in a clause that starts with "see" or the like.
    LOCAL_NAME = auto()  # A local entry's name, marked as a term within its owner.
    PROPER_NAME = auto()  # Several capitalised words that only one local entry has.
    ABBREVIATION = auto()  # An entry's abbreviation, in capitals.
    OWNER_ALIAS = auto()  # The book's corrections list it under `aliases`.
    IN_LIST = auto()  # It is an item of a list whose other names are its siblings.
    LIKE_SIBLINGS = auto()  # It has the word beside it that its siblings have, as in "fire damage".
    CAPITALISED = auto()  # It has a capital where an everyday word would have none.
    EMPHASISED = auto()  # It alone is in italics or bold.
    CASELESS_SCRIPT = auto()  # Its script has no capitals, so the name alone decides.
    CAPITALISED_ELSEWHERE = auto()  # It opens a sentence or a cell, and has a capital elsewhere.
    PHRASE = auto()  # It is a name of several words, which seldom meet by chance.
    REWORDED = auto()  # It is a title in another form, like "hire a guide" for Hiring Guides.
    STATE = auto()  # It follows "is" or the like, as this name often does.
    FREQUENT_TERM = auto()  # It is a defined word that the game often uses as a noun.
    RELATED_TEXT = auto()  # It is a defined word, in a passage on the same subject.
    INFLECTED = auto()  # It is a verb form of a name, like "grazed" for Graze.


class PageBox(NamedTuple):
    """A part of a PDF's page, as fractions of the upright, cropped page from its top left."""

    page: int
    left: float
    top: float
    right: float
    bottom: float


class ExportedState(NamedTuple):
    """What an export said of a passage: its entry's slug and aliases, and its own links."""

    slug: str
    aliases: list[str]
    links: list[tuple[str, str]]
    effect: Effect | None = None


@dataclass(frozen=True, slots=True)
class AsRead:
    """A passage before corrections changed it. Only one that has moved has a `position`."""

    title: str
    path: tuple[str, ...]
    anchor: int
    doubts: tuple[Note, ...]
    position: int | None = None


@dataclass(slots=True, eq=False)
class Passage:
    """One titled piece of a book.

    `anchor` is how many of the parent's blocks stand before it: a section may go on after its
    run-in terms. `aliases` are the other names that the source itself lists. `effect` is what
    an erratum or a house rule does to the rule beneath it. `reason` is the code of the evidence
    that made it a passage; it is known only when the book has just been read. `doubts` say why
    it may have been misread. In a PDF, `boxes` cover its title and its own text.
    `template` holds the labels that it shares with others of its kind,
    such as monsters; it too is known only when the book has just been read.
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
    doubts: tuple[Note, ...] = ()
    boxes: tuple[PageBox, ...] = ()
    template: tuple[str, ...] = ()
    as_read: AsRead | None = None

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

    @property
    def read_title(self) -> str:
        return self.as_read.title if self.as_read else self.title

    @property
    def read_path(self) -> list[str]:
        if self.as_read:
            return list(self.as_read.path)
        return [ancestor.read_title for ancestor in self.ancestors()][::-1]


@dataclass(slots=True, eq=False)
class Book:
    """`passages` are in reading order, so a parent stands before its children. Table rows
    only restate what is printed, and come last.

    `origin` is a digest of the source's full path. It recognises the same place again without
    putting anyone's folders into a file that gets shared. `guessed_from` is that of the file or
    folder that was added, if the user did not name the game. `options` are those that the user
    gave for it, which hold until they are changed. A `gm_only` book is hidden from players.

    `originals` gives the digest of each file that it was read from, if they are kept. `source` has
    the settings that they were read with, and whatever else it takes to read them again.
    Its `corrections` include those of its `fixes`.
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
    options: dict[str, str] = field(default_factory=dict)
    gm_only: bool = False
    originals: dict[str, str] = field(default_factory=dict)
    source: dict[str, Any] = field(default_factory=dict)
    fixes: Fixes = field(default_factory=Fixes)

    def set_fixes(self, made: Iterable[Fix]) -> None:
        beneath = self.fixes.beneath if self.fixes.made else self.corrections
        self.fixes = Fixes(tuple(made), beneath)
        self.corrections = self.fixes.corrections

    @property
    def is_overlay(self) -> bool:
        return self.layer in OVERLAYS

    @property
    def printed(self) -> list[Passage]:
        """The passages that hold its text, once each."""
        return without_table_rows(self.passages)


def without_table_rows(passages: Iterable[Passage]) -> list[Passage]:
    return [passage for passage in passages if passage.kind != TABLE_ROW]


@dataclass(slots=True, eq=False)
class Entry:
    """One rule. `passages` are those in force, short definition first.

    `covered` holds those that a higher layer displaces. `qualifier` tells it from its namesakes.
    A `local` entry only means something within its `owner`, like one monster's attack. A
    `specific` one is a spell, a class or the like, or a part of one, and so no general rule. An
    entry that is not `listed` only holds other passages. `inner_terms` are defined in its text:
    they find it as aliases do, but are not other names for the whole rule.

    Under errata or house rules, `printed` keeps the passages that were in force without them.
    It is `withdrawn` if it was a run-in of a rule that they replace.

    `reasons` says why each passage is here. Like a link's reason, it is not stored in a binder.
    """

    passages: list[Passage]
    covered: list[Passage] = field(default_factory=list)
    slug: str = ""
    qualifier: str = ""
    aliases: list[str] = field(default_factory=list)
    # Those of its aliases that only the owner has given it.
    owner_aliases: list[str] = field(default_factory=list)
    inner_terms: list[str] = field(default_factory=list)
    local: bool = False
    specific: bool = False
    owner: Passage | None = field(default=None, repr=False)
    listed: bool = True
    printed: list[Passage] = field(default_factory=list)
    withdrawn: bool = False
    fields: list[Field] = field(default_factory=list)
    tags: list[str] = field(default_factory=list)
    catalogue: Catalogue | None = None
    reasons: dict[Passage, MergeReason | LayerReason] = field(default_factory=dict, repr=False)

    # These four are settled by the passages that it starts with, whatever is laid over them.
    definition: Passage = field(init=False, repr=False)
    home: Passage = field(init=False, repr=False)
    title: str = field(init=False)
    is_table_row: bool = field(init=False)  # A table is all that the books have on it.

    def __post_init__(self) -> None:
        self.definition = self.passages[0]
        # Its own section, if it has one, is what places it in its book.
        self.home = min(self.passages, key=lambda passage: passage.kind != "heading")
        self.title = (self.definition if self.definition.kind == "row" else self.home).title
        self.is_table_row = self.home.kind == TABLE_ROW

    @property
    def exported(self) -> ExportedState | None:
        for passage in self.every_passage:
            if passage.exported:
                return passage.exported
        return None

    @property
    def every_passage(self) -> list[Passage]:
        return self.passages + self.covered


class Link(NamedTuple):
    """The words `passage.body.text[start:end]` refer to `target`."""

    passage: Passage
    start: int
    end: int
    target: Entry
    reason: LinkReason


class Dangling(NamedTuple):
    """A reference that the author made on purpose, to a name that the game lacks."""

    passage: Passage
    name: str
