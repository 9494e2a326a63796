"""Holding to what the owner said a line is, against whatever later passes infer."""

import re
from dataclasses import replace

from glossary.model.body import Paragraph
from glossary.model.rich_text import Rich
from glossary.text.names import WORD, words
from ingest.blocks import Block, Document, Heading, TermReason
from ingest.structure.run_ins import RunIn

_AFTER_TERM = re.compile(r"([)\]?!”\"]*)(?: ?[.:：。—–]+| -(?= ))?\s*")


def with_stated_text(document: Document) -> Document:
    """Take back the headings that were made of stated text and terms."""
    blocks = [
        replace(block, content=Paragraph(Rich(block.text)))
        if block.stated_term is not None and isinstance(block.content, Heading)
        else block
        for block in document.blocks
    ]
    return replace(document, blocks=blocks)


def with_stated_terms(run_ins: dict[int, RunIn], blocks: list[Block]) -> dict[int, RunIn]:
    for index, block in enumerate(blocks):
        if block.stated_term == "":
            run_ins.pop(index, None)
        elif term := _term(block):
            run_ins[index] = term
    return run_ins


def _term(block: Block) -> RunIn | None:
    """None for the later parts of a block that was divided, too."""
    if not (block.stated_term and isinstance(block.content, Paragraph)):
        return None
    stated, rich = words(block.stated_term), block.content.rich
    found = [word for _, word in zip(stated, WORD.finditer(rich.text), strict=False)]
    if not found or words(rich.text[: found[-1].end()]) != stated:
        return None
    after = _AFTER_TERM.match(rich.text, found[-1].end())
    assert after
    # A step keeps its number, as any other run-in does.
    title = f"{block.content.marker.strip('-')} {rich.text[: after.end(1)]}".strip()
    return RunIn(title, rich.cut(after.end()), TermReason.OVERRIDE)
