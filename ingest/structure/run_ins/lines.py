"""Divides a paragraph whose lines each open with a term."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from glossary.model.body import Paragraph
from glossary.model.rich_text import Mark, Rich, Style, joined
from glossary.text.sentences import ends_sentence
from ingest.blocks import Block, TermReason
from ingest.structure.run_ins.leads import lead_of
from ingest.structure.text_predicates import leads_in


def one_run_in_each(block: Block) -> Iterator[Block]:
    """The block, divided where a later line of it opens with a term of its own."""
    paragraph = block.content
    if not isinstance(paragraph, Paragraph) or paragraph.depth or "\n" not in paragraph.rich.text:
        yield block
        return
    lines = _lines(paragraph.rich)
    opening = _opening_styles(lines[0])
    starts = [0]
    for index, (before, line) in enumerate(pairwise(lines), 1):
        styles = _opening_styles(line)
        # A label in lighter type is a part of the term above it.
        is_peer = styles == opening if opening else "bold" in styles
        ended = ends_sentence(before.text) or leads_in(before.text)
        if is_peer and ended and _opens_with_term(replace(paragraph, rich=line)):
            starts.append(index)
    for start, end in pairwise([*starts, len(lines)]):
        rich = joined(lines[start:end], "\n") if len(starts) > 1 else paragraph.rich
        line_number = block.line and block.line + start
        yield replace(block, content=replace(paragraph, rich=rich), line=line_number)


def _lines(rich: Rich) -> list[Rich]:
    """One pass over the marks, since cutting each line from the whole would be quadratic."""
    waiting = sorted(rich.marks, reverse=True)
    marks: list[Mark] = []
    lines = []
    start = 0
    for text in rich.text.split("\n"):
        end = start + len(text)
        marks = [mark for mark in marks if mark.end > start]
        while waiting and waiting[-1].start < end:
            marks.append(waiting.pop())
        lines.append(Rich(rich.text, tuple(marks)).cut(start, end))
        start = end + 1
    return lines


def _opening_styles(rich: Rich) -> set[Style]:
    return {mark.style for mark in rich.marks if not mark.start} & {"bold", "italic"}


def _opens_with_term(line: Paragraph) -> bool:
    lead = lead_of(line, before_list=False)
    return lead is not None and lead.reason != TermReason.BOLD_LABELS
