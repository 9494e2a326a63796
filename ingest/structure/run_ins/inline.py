"""Divides a paragraph that defines one term after another, with no break between them."""

from collections import Counter
from dataclasses import replace
from itertools import pairwise

from glossary.model.body import Paragraph
from glossary.text.sentences import ends_sentence
from ingest.blocks import Block
from ingest.structure.run_ins.leads import lead_of

# Two labels in a paragraph are more often the parts of one rule, such as its success and failure.
_MIN_TERMS = 3
# Enough text before a lead to hold a stop and the quotes or brackets that close on it.
_STOP_LENGTH = 8


def with_inline_terms_divided(blocks: list[Block]) -> list[Block]:
    """Labels that recur in other such paragraphs are fields, and stay together."""
    definitions = [_definitions(block) for block in blocks]
    uses = Counter(title for found in definitions for title in found)
    result: list[Block] = []
    for block, found in zip(blocks, definitions, strict=True):
        if found and all(uses[title] == 1 for title in found):
            result += (
                replace(block, content=paragraph, doubts=() if index else block.doubts)
                for index, paragraph in enumerate(found.values())
            )
        else:
            result.append(block)
    return result


def _definitions(block: Block) -> dict[str, Paragraph]:
    """The parts by their terms, if the paragraph is all sentences with a bold term before them."""
    paragraph = block.content
    if not isinstance(paragraph, Paragraph) or paragraph.depth or "\n" in paragraph.rich.text:
        return {}
    text, marks = paragraph.rich
    starts = sorted(
        mark.start
        for mark in marks
        if mark.style == "bold"
        and ":" in text[mark.end - 1 : mark.end + 1]
        and _opens_sentence(text, mark.start)
    )
    if len(starts) < _MIN_TERMS or starts[0]:
        return {}
    found = {}
    for start, end in pairwise([*starts, len(text)]):
        part = replace(paragraph, rich=paragraph.rich.cut(start, end).stripped())
        lead = lead_of(part, before_list=False)
        if not lead or not lead.certain or lead.title in found:
            return {}
        found[lead.title] = part
    return found


def _opens_sentence(text: str, start: int) -> bool:
    return not start or ends_sentence(text[max(start - _STOP_LENGTH, 0) : start].rstrip())
