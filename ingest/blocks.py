"""What every reader produces, and the outliner consumes."""

from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, field, replace
from enum import StrEnum, auto
from typing import NamedTuple

from glossary.model.body import Body, Content, Paragraph, Table
from glossary.model.book import Kind, PageBox
from glossary.model.rich_text import Mark, Rich
from glossary.notes import Note


class HeadingReason(StrEnum):
    """The evidence that made a heading. It ends in `Passage.reason`."""

    MARKUP = auto()  # The format says so: `##`, `<h2>` or a heading style.
    OPENING_TEXT = auto()  # Text before the first heading, under the file's title.
    FILE_TITLE = auto()  # The title in a file's front matter, or a vault note's name.
    CATEGORY = auto()  # A tabular file's category, sheet or key, with terms under it.
    OVERRIDE = auto()  # Listed under `headings` or `lines` in rulebinder.toml.
    STYLE_NAME = auto()  # A style or class whose name says "heading".
    LARGER_TYPE = auto()  # Set larger than the text.
    BOLD_TYPE = auto()  # A short line in bold, no larger than the text.
    OTHER_FONT = auto()  # In a font of its own, no larger than the text.
    SPACE_ABOVE = auto()  # In a style that nearly always has space above it.
    BOOKMARK = auto()  # A PDF's bookmark has the same words.
    TEMPLATE = auto()  # It stands where the name does in a pattern that the book repeats.
    UNDERLINE = auto()  # Plain text with `====` or `----` below.
    PREFIX = auto()  # Plain text after `##`, `==` or a shape such as `■`.
    PERMALINK = auto()  # Plain text that ends in a web page's `¶`.
    SECTION_NUMBER = auto()  # Plain text after `2.1` or `3.`.
    CLAUSE_NUMBER = auto()  # Its number is one of a running hierarchy of numbered rules.
    SHORT_LINE = auto()  # Plain text that is placed and worded like a title.


class TermReason(StrEnum):
    """The evidence that made a run-in term or a glossary row. It ends in `Passage.reason`."""

    MARKUP = auto()  # The format says so: a definition list, a glossary file or a titled box.
    OVERRIDE = auto()  # Listed under `headings` or `lines` in rulebinder.toml.
    GLOSSARY_HEADER = auto()  # A table headed like `Term | Definition`.
    GLOSSARY_SHAPE = auto()  # A table of short terms beside sentences.
    EMPHASIS_STOP = auto()  # Emphasised words that end like a sentence.
    EMPHASIS_PROSE = auto()  # Emphasised words and a colon or a dash, then prose.
    EMPHASIS_LIST = auto()  # Emphasised words, with only a list for their text.
    AMONG_TERMS = auto()  # As brief as a stat, but next to another term.
    BOLD_LINE = auto()  # A line in bold, with prose or stats below.
    BOLD_LABELS = auto()  # One of a list of emphasised names, each with a short value.
    BOLD_SUBJECT = auto()  # One of a series of sentences that begin in bold.
    PUNCTUATION = auto()  # Plain text that opens like `Tow: You pull…`.
    BRIEF_DEFINITION = auto()  # The same with little text, punctuated as others are.
    COLON_LINE = auto()  # Plain text: a title and a colon, alone on a line.
    QUESTION = auto()  # A question in a FAQ, with its answer.
    CLAUSE_NUMBER = auto()  # Its number is one of a running hierarchy of numbered rules.
    BRACKETS = auto()  # Plain text that opens with `【…】`.


@dataclass(frozen=True, slots=True)
class Heading:
    """Level 1 is the highest. Levels may be skipped: only their order matters."""

    title: str
    level: int
    aliases: tuple[str, ...] = ()
    reason: HeadingReason = HeadingReason.MARKUP


@dataclass(frozen=True, slots=True)
class Term:
    """A term that the format itself defines: in a definition list, or a glossary file's row."""

    title: str
    content: tuple[Content, ...]
    kind: Kind = "row"
    aliases: tuple[str, ...] = ()
    reason: TermReason = TermReason.MARKUP


class Run(NamedTuple):
    """Text in one style, up to the offset `end`. Styles can only be compared."""

    end: int
    style: Hashable


@dataclass(frozen=True, slots=True)
class Block:
    """A piece of a file, and where it starts. `row_lines` gives the line of each row of a table.

    A reader does not decide what is a run-in term. It reports emphasis, or that the text is
    `plain` and can have none. `emphasis_reason` is the evidence on which the outliner added some.
    `doubts` go to the passage that holds the block.

    `runs` are the styles of its first line, where the format has more than emphasis. `template`
    is set on the heading of a thing such as a monster, to the labels that its kind has.
    `stated_term` is the run-in that the owner says it opens with, or "" if they say it is text.
    """

    content: Heading | Term | Paragraph | Table
    line: int | None = None
    page: int | None = None
    printed_page: str | None = None
    row_lines: tuple[int, ...] = ()
    emphasis_reason: TermReason | None = None
    doubts: tuple[Note, ...] = ()
    plain: bool = False
    runs: tuple[Run, ...] = ()
    template: tuple[str, ...] = ()
    stated_term: str | None = None

    @property
    def text(self) -> str:
        content = self.content
        if isinstance(content, Heading):
            return content.title
        if isinstance(content, Term):
            return f"{content.title}\t{Body(content.content).text}"
        return content.rich.text if isinstance(content, Paragraph) else Body([content]).text

    def with_each_text(self, change: Callable[[Rich], Rich]) -> "Block":
        """With a change made to every paragraph and cell in it."""

        def changed(content: Content) -> Content:
            if isinstance(content, Paragraph):
                return replace(content, rich=change(content.rich))
            return replace(content, rows=tuple(tuple(map(change, row)) for row in content.rows))

        own = self.content
        if isinstance(own, Term):
            return replace(self, content=replace(own, content=tuple(map(changed, own.content))))
        return self if isinstance(own, Heading) else replace(self, content=changed(own))

    def as_content(self) -> Iterator[Content]:
        """For use inside a definition, which holds no passages: a title becomes a bold line."""
        content = self.content
        if isinstance(content, Heading | Term):
            yield Paragraph(Rich(content.title, (Mark(0, len(content.title), "bold"),)))
            yield from content.content if isinstance(content, Term) else ()
        else:
            yield content


class Printed(NamedTuple):
    """Words on one line. `box` is measured with the page turned so that they are level."""

    text: str
    box: PageBox


class Printing(NamedTuple):
    """A PDF's text in reading order, and for each page the `turn` that `shown_box` takes.

    `icons` gives, for the text that stands in for an icon, the target of a picture of it.
    """

    pieces: list[Printed]
    turns: dict[int, int]
    icons: dict[str, str]


def shown_box(box: PageBox, turn: int) -> PageBox:
    """The box on the page as a viewer shows it, which is `turn` degrees further clockwise."""
    page, left, top, right, bottom = box
    for _ in range(turn // 90):
        left, top, right, bottom = 1 - bottom, left, 1 - top, right
    edges = (left, top, right, bottom)
    return PageBox(page, *(round(min(max(edge, 0.0), 1.0), 4) for edge in edges))


@dataclass(slots=True)
class Document:
    """One file. `meta` holds what it says of itself: title, site, game, licence and so on.

    Every piece of the file's text is in a block or in a note. `aliases` are other names for the
    rule that the file as a whole is about.
    """

    file: str
    blocks: list[Block]
    notes: list[Note] = field(default_factory=list)
    meta: dict[str, str] = field(default_factory=dict)
    aliases: tuple[str, ...] = ()
    printing: Printing | None = None
    names: dict[str, str] = field(default_factory=dict)  # by the ids that other files link to
    secrets: "Document | None" = None  # what only the game master may see
