"""The owner's corrections to a book's outline: this is a heading, and that is not."""

import re
from collections.abc import Iterator
from dataclasses import replace

from glossary.entries.passage_lookup import unused_correction
from glossary.model.body import Paragraph
from glossary.model.rich_text import Rich
from glossary.model.tree import run_in_lead
from glossary.notes import Note
from glossary.text.names import WORD, name_key, words
from ingest.blocks import Block, Document, Heading, HeadingReason, Term, TermReason
from ingest.sources.settings import Settings

_LEVEL = re.compile(r"(#{1,6}) ")
_AFTER_TITLE = re.compile(r"[)\]?!”\"]*(?P<stop> ?[.:：。—–]+| -)?\s*")
# Only the start of a paragraph is searched, with room for punctuation that the quote leaves out.
_PUNCTUATION_ALLOWANCE = 10


class Overrides:
    """Applies one book's corrections, and remembers which of them found their text."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._used: set[tuple[str, str]] = set()

    def unused(self) -> list[Note]:
        return [
            unused_correction(setting, quoted)
            for setting in ("headings", "not_headings")
            for quoted in getattr(self._settings, setting)
            if (setting, quoted) not in self._used
        ]

    def with_headings(self, document: Document) -> Document:
        blocks = document.blocks
        for quoted in self._settings.headings:
            level = len(marks[1]) if (marks := _LEVEL.match(quoted)) else None
            ends = {at: end for at, b in enumerate(blocks) if (end := _opening(b, quoted))}
            # A line that is just those words is meant, rather than prose that starts with them.
            whole = {at: end for at, end in ends.items() if not WORD.search(blocks[at].text, end)}
            if ends:
                self._used.add(("headings", quoted))
                blocks = list(_promoted(blocks, whole or ends, level))
        return replace(document, blocks=blocks)

    def without_headings(self, document: Document) -> Document:
        blocks = document.blocks
        for quoted in self._settings.not_headings:
            demoted = [_demoted(block, quoted) for block in blocks]
            if any(demoted):
                self._used.add(("not_headings", quoted))
                blocks = [b for new, old in zip(demoted, blocks, strict=True) for b in new or [old]]
        return replace(document, blocks=blocks)


def _opening(block: Block, quoted: str) -> int:
    """Where the quoted words end, if a heading is them or a paragraph starts with them; else 0."""
    wanted = words(quoted)
    if isinstance(block.content, Heading):
        return len(block.text) * (words(block.text) == wanted)
    if not isinstance(block.content, Paragraph) or not wanted:
        return 0
    reach = 2 * len(quoted) + _PUNCTUATION_ALLOWANCE
    found = list(WORD.finditer(block.text, 0, reach))[: len(wanted)]
    return found[-1].end() if found and words(block.text[: found[-1].end()]) == wanted else 0


def _promoted(blocks: list[Block], ends: dict[int, int], level: int | None) -> Iterator[Block]:
    """Without a level, a new heading stands beside the one before it."""
    above = 1
    for at, block in enumerate(blocks):
        content = block.content
        if isinstance(content, Heading):
            above = level if level and at in ends else content.level
            yield replace(block, content=replace(content, level=above))
            continue
        after = _AFTER_TITLE.match(block.text, ends[at]) if at in ends else None
        if not after or not isinstance(content, Paragraph):
            yield block
            continue
        title = block.text[: after.start("stop") if after["stop"] else after.end()].strip()
        rest = content.rich.cut(after.end())
        if rest.text and after["stop"] and not level:
            term = Term(title, (Paragraph(rest),), "run-in", reason=TermReason.OVERRIDE)
            yield replace(block, content=term)
        elif rest.text[:1].islower() and not after["stop"]:
            yield block
        else:
            heading = Heading(title, level or above, reason=HeadingReason.OVERRIDE)
            yield replace(block, content=heading)
            yield from [replace(block, content=Paragraph(rest))] if rest.text else []


def _demoted(block: Block, quoted: str) -> list[Block]:
    """The block as ordinary text, if the quoted words make it a passage; else nothing."""
    content = block.content
    if isinstance(content, Heading | Term) and name_key(content.title) == name_key(quoted):
        if isinstance(content, Heading):
            return [replace(block, content=Paragraph(Rich(content.title)))]
        lead = Paragraph(Rich(run_in_lead(content.title)))
        return [replace(block, content=each) for each in (lead, *content.content)]
    if isinstance(content, Paragraph) and (end := _opening(block, quoted)):
        marks = tuple(m for m in content.rich.marks if m.start >= end or m.style == "link")
        if marks != content.rich.marks:
            return [replace(block, content=replace(content, rich=Rich(block.text, marks)))]
    return []
