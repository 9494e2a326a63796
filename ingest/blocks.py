"""What every reader produces, and the outliner consumes."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from glossary.model.body import Body, Content, Paragraph, Table
from glossary.model.book import Kind
from glossary.model.rich_text import Mark, Rich
from glossary.notes import Note


@dataclass(frozen=True, slots=True)
class Heading:
    """Level 1 is the highest. Levels may be skipped: only their order matters."""

    title: str
    level: int
    aliases: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Term:
    """A term that the format itself defines: in a definition list, or a glossary file's row."""

    title: str
    content: tuple[Content, ...]
    kind: Kind = "row"
    aliases: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Block:
    """A piece of a file, and where it starts. `row_lines` gives the line of each row of a table.

    A reader does not decide what is a run-in term. It reports emphasis, or adds it where the
    format has none, and the outliner takes it from there.
    """

    content: Heading | Term | Paragraph | Table
    line: int | None = None
    page: int | None = None
    printed_page: str | None = None
    row_lines: tuple[int, ...] = ()

    @property
    def text(self) -> str:
        content = self.content
        if isinstance(content, Heading):
            return content.title
        if isinstance(content, Term):
            return f"{content.title}\t{Body(content.content).text}"
        return content.rich.text if isinstance(content, Paragraph) else Body([content]).text

    def as_content(self) -> Iterator[Content]:
        """For use inside a definition, which holds no passages: a title becomes a bold line."""
        content = self.content
        if isinstance(content, Heading | Term):
            yield Paragraph(Rich(content.title, (Mark(0, len(content.title), "bold"),)))
            yield from content.content if isinstance(content, Term) else ()
        else:
            yield content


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


# Takes a file's bytes and its name as the user knows it. Raises SourceError if it cannot be read.
Reader = Callable[[bytes, str], Document]
