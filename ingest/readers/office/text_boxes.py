"""A box with a title is a passage of its own, and the section around it goes on after it."""

import re
from dataclasses import replace
from itertools import groupby, pairwise

from glossary.model.body import Paragraph
from glossary.text.sentences import ends_sentence
from ingest.blocks import Block, Term
from ingest.structure.headings_by_style import is_wholly
from ingest.structure.text_predicates import (
    is_fragment,
    is_title_case,
    leads_in,
    opens_with_capital,
)

# An icon font's characters, which mean nothing in any other font.
_ICON = re.compile(r"^(?:[\ue000-\uf8ff ]|\[symbol [^\]]*\])+")
_REMARK = re.compile(r"(?:notes?|examples?|tip|hint|warning|important)\W*", re.IGNORECASE)


def with_titled_boxes(blocks: list[Block]) -> list[Block]:
    found: list[Block] = []
    for quoted, group in groupby(blocks, _is_quoted):
        run = list(group)
        titles = [i for i in range(len(run) - 1) if quoted and _is_title(run[i], run[i + 1], i)]
        for start, end in pairwise(sorted({0, *titles, len(run)})):
            is_titled = bool(titles) and start >= titles[0]
            found += _as_passage(run[start:end]) if is_titled else run[start:end]
    return found


def _is_quoted(block: Block) -> bool:
    return isinstance(block.content, Paragraph) and block.content.quoted


def _is_title(block: Block, following: Block, position: int) -> bool:
    paragraph, text = block.content, _ICON.sub("", block.text)
    assert isinstance(paragraph, Paragraph)
    if paragraph.depth or "\n" in text or ends_sentence(text) or _REMARK.fullmatch(text):
        return False
    stands_out = is_wholly(paragraph.rich, "bold") or (position == 0 and is_title_case(text))
    has_prose = ends_sentence(following.text) or leads_in(following.text)
    return stands_out and has_prose and is_fragment(text) and opens_with_capital(text)


def _as_passage(box: list[Block]) -> list[Block]:
    content = [block.content for block in box[1:] if isinstance(block.content, Paragraph)]
    # Terms within a box are found only while they are blocks.
    if any(mark.start == 0 and mark.style == "bold" for p in content for mark in p.rich.marks):
        return box
    text = tuple(replace(paragraph, quoted=False) for paragraph in content)
    return [replace(box[0], content=Term(_ICON.sub("", box[0].text), text, "heading"))]
