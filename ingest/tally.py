"""Counting what takes memory as it is read, so that too much is refused before it is built."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice

from glossary.errors import SourceError
from glossary.model.body import Paragraph, Table
from glossary.model.book import Book
from ingest import limits
from ingest.blocks import Block, Heading, Term

# The start of a line, a cell, a tag, an emphasis or a link. A parser makes objects for each.
_PIECE = re.compile(r"\n[^\n|]|\|(?!\r?\n)|\t+|<\w|(?<![\w*_`])[*_`\[]+\w")
_OPENERS = "\n|\t<*_`["


@dataclass
class Tally:
    """`what` names the file, folder or game in the error that any method may raise."""

    what: str
    remedy: str = "Split it between several games."
    characters: int = 0
    pieces: int = 0
    passages: int = 0
    # Markup whose pieces are not counted yet, and the most that it can have.
    _uncounted: list[str] = field(default_factory=list)
    _at_most: int = 0

    def add_markup(self, text: str) -> None:
        """Before it is parsed. Most books are so far within the limit that a rough count does."""
        self._uncounted.append(text)
        self._at_most += sum(map(text.count, _OPENERS))
        self._check()

    def add_blocks(self, blocks: Iterable[Block]) -> None:
        for block in blocks:
            for text in _texts(block.content):
                self.characters += len(text)
                self.pieces += 1
        self._check()

    def add_book(self, book: Book) -> None:
        """A row that has become a passage is held twice, and counts twice."""
        for passage in book.passages:
            # By the gaps in its text, which spares reading a stored passage's layout.
            text = passage.body.text
            self.characters += len(text)
            self.pieces += bool(text) + text.count("\t") + text.count("\n") - text.count("\n\n")
        self.passages += len(book.passages)
        self._check()

    def _check(self) -> None:
        if self.pieces + self._at_most > limits.MAX_PIECES:
            found = (piece for text in self._uncounted for piece in _PIECE.finditer(text))
            self.pieces += sum(1 for _ in islice(found, limits.MAX_PIECES + 1))
            self._uncounted, self._at_most = [], 0
        for count, limit, things in (
            (self.characters, limits.MAX_TEXT_BYTES, "characters of text"),
            (self.pieces, limits.MAX_PIECES, "lines, table cells and other pieces"),
            (self.passages, limits.MAX_PASSAGES, "rules and table rows"),
        ):
            if count > limit:
                raise SourceError(
                    f"{self.what} has more than {limit:,} {things}, "
                    f"which would take too much memory. {self.remedy}"
                )


def _texts(content: Heading | Term | Paragraph | Table) -> Iterator[str]:
    if isinstance(content, Paragraph):
        yield content.rich.text
    elif isinstance(content, Table):
        yield from (cell.text for row in content.rows for cell in row)
    elif isinstance(content, Heading):
        yield content.title
    else:
        yield from (text for each in content.content for text in _texts(each))
