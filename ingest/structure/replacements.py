"""The owner's corrections to a book's text, from `[replace]` in `rulebinder.toml`."""

import re
import unicodedata
from dataclasses import replace
from itertools import takewhile

from glossary.model.body import Content, Paragraph
from glossary.model.rich_text import Rich
from ingest.blocks import Document, Heading, Term


class Replacements:
    """All are made in one sweep, the longest first, so that none changes another's result."""

    def __init__(self, table: dict[str, str]) -> None:
        self._table = table
        self._olds = sorted(filter(str.strip, table), key=len, reverse=True)
        self._pattern = re.compile("|".join(f"({pattern_of(old)})" for old in self._olds))
        self._used: set[str] = set()

    def unused(self) -> list[str]:
        return [old for old in self._table if old not in self._used]

    def applied(self, document: Document) -> Document:
        if not self._olds:
            return document
        blocks = [
            replace(
                block,
                content=self._block(block.content),
                stated_term=block.stated_term and self._title(block.stated_term),
            )
            for block in document.blocks
        ]
        return replace(document, blocks=[block for block in blocks if block.text.strip()])

    def _block(self, content: Heading | Term | Content) -> Heading | Term | Content:
        if isinstance(content, Term):
            content = replace(content, content=tuple(map(self._content, content.content)))
            return replace(content, title=self._title(content.title) or content.title)
        if isinstance(content, Heading):
            return replace(content, title=self._title(content.title))
        return self._content(content)

    def _title(self, title: str) -> str:
        return self._pattern.sub(self._new, title).strip()

    def _content(self, content: Content) -> Content:
        if isinstance(content, Paragraph):
            return replace(content, rich=self._rich(content.rich))
        return replace(content, rows=tuple(tuple(map(self._rich, row)) for row in content.rows))

    def _new(self, found: re.Match[str]) -> str:
        old = self._olds[(found.lastindex or 1) - 1]
        self._used.add(old)
        return self._table[old]

    def _change(self, found: re.Match[str]) -> tuple[int, int, str]:
        """Without the words around it that are quoted only to find it, so their marks stay put."""
        old, new = found[0].split(" "), self._new(found).split(" ")
        lead = len(" ".join([*_shared(old[:-1], new[:-1]), ""]))
        old, new = found[0][lead:].split(" "), " ".join(new)[lead:].split(" ")
        trail = len(" ".join([*_shared(old[:0:-1], new[:0:-1]), ""]))
        text = " ".join(new)
        return found.start() + lead, found.end() - trail, text[: len(text) - trail]

    def _rich(self, rich: Rich) -> Rich:
        changes = [self._change(found) for found in self._pattern.finditer(rich.text)]
        if not changes:
            return rich

        def moved(at: int) -> int:
            return at + sum(
                (len(new) if at >= end else min(at - start, len(new))) - (min(at, end) - start)
                for start, end, new in changes
                if start < at
            )

        marks = (mark._replace(start=moved(mark.start), end=moved(mark.end)) for mark in rich.marks)
        text = self._pattern.sub(self._new, rich.text)
        return Rich(text, tuple(mark for mark in marks if mark.start < mark.end))


def _shared(one: list[str], other: list[str]) -> list[str]:
    return [a for a, _ in takewhile(lambda pair: pair[0] == pair[1], zip(one, other, strict=False))]


def pattern_of(old: str) -> str:
    """A typed space matches any, since a book's may be a line break or a no-break space."""
    return r"\s+".join(map(re.escape, re.split(r"\s+", unicodedata.normalize("NFC", old))))
