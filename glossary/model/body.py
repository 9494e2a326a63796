"""What a passage says: paragraphs, list items and tables, and the plain text they add up to."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from glossary.model.rich_text import Rich
from glossary.text.list_markers import BULLET, opens_with_amount


@dataclass(frozen=True, slots=True)
class Paragraph:
    """A paragraph, or a list item.

    `depth` counts the lists around it. `marker` opens an item: "-" for any bullet, or else as it
    is printed, such as "3.", "(a)" or "iv)". A paragraph with depth and no marker continues the
    item before it. A caption titles the table or list that follows. `quoted` stands for a block
    quote, a box or a sidebar.
    """

    rich: Rich
    kind: Literal["text", "caption", "code"] = "text"
    depth: int = 0
    marker: str = ""
    quoted: bool = False

    @property
    def shown_marker(self) -> str:
        """For plain text, in which a hyphen before an amount would read as a minus."""
        return "•" if self.marker == BULLET and opens_with_amount(self.rich.text) else self.marker


@dataclass(frozen=True, slots=True)
class Table:
    rows: tuple[tuple[Rich, ...], ...]
    header: bool = True


Content = Paragraph | Table


class Body:
    """Content, with its plain `text` and the offset in that text of every paragraph and cell.

    Links are ranges of `text`, so one set of links serves every output format. Bullets and
    the numbers of list items are structure, and no part of it.
    """

    __slots__ = ("blocks", "pieces", "text")

    def __init__(self, blocks: Iterable[Content] = ()) -> None:
        self.blocks = tuple(blocks)
        self.pieces: list[tuple[int, Rich]] = []
        parts: list[str] = []
        offset = 0
        previous: Content | None = None
        for block in self.blocks:
            for gap, rich in _laid_out(block, _gap(previous, block)):
                self.pieces.append((offset + len(gap), rich))
                parts += (gap, rich.text)
                offset += len(gap) + len(rich.text)
            previous = block
        self.text = "".join(parts)

    @property
    def addresses(self) -> list[str]:
        """Where the author's own links lead."""
        return [m.target for _, rich in self.pieces for m in rich.marks if m.style == "link"]

    @property
    def readable(self) -> str:
        has_list = any(isinstance(block, Paragraph) and block.depth for block in self.blocks)
        return readable_text(self.blocks) if has_list else self.text


def readable_text(blocks: Iterable[Content]) -> str:
    """Plain text for a reader, in which lists have their bullets and numbers."""
    parts: list[str] = []
    previous: Content | None = None
    for block in blocks:
        gap = _gap(previous, block)
        if isinstance(block, Paragraph) and block.depth:
            gap += "  " * (block.depth - 1) + (f"{block.shown_marker} " if block.marker else "  ")
        for before, rich in _laid_out(block, gap):
            parts += (before, rich.text)
        previous = block
    return "".join(parts)


def _gap(previous: Content | None, block: Content) -> str:
    if previous is None:
        return ""
    is_item = isinstance(block, Paragraph) and block.depth
    return "\n" if is_item and isinstance(previous, Paragraph) and previous.depth else "\n\n"


def _laid_out(block: Content, gap: str) -> Iterable[tuple[str, Rich]]:
    """Each piece of a block, with the plain text that stands before it."""
    if isinstance(block, Paragraph):
        yield gap, block.rich
        return
    for row in block.rows:
        for cell in row:
            yield gap, cell
            gap = "\t"
        gap = "\n"
