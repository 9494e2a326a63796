"""Puts back the emphasis that run-in terms lose in plain text."""

import re
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from glossary._body import Paragraph
from glossary._rich import Mark, Rich
from ingest._blocks import Block
from ingest._shapes import is_title_case, opens_with_capital

_OPENING = re.compile(
    r"(?P<term>[^.:!?;\"“”—：]{2,60}?)(?P<stop>[.:](?= \S)|：(?=.)| [—–-](?= \S))"
)
_ABBREVIATIONS = frozenset({"dr", "fig", "mr", "mrs", "ms", "mt", "no", "st", "vol", "vs", "yes"})
_NUMBERED = re.compile(r"\w+ (?:\d+|[IVX]+)")
_MAX_TERM_WORDS = 7
_MAX_PHRASE_WORDS = 3


class _Opening(NamedTuple):
    """The first words of a paragraph, and the punctuation that ends them."""

    term: str
    stop: str


def with_terms_marked(blocks: list[Block]) -> list[Block]:
    openings = [_opening(block) for block in blocks]
    marked = list(blocks)
    # Terms come in runs of paragraphs that are punctuated alike.
    for _, run in groupby(enumerate(openings), lambda pair: pair[1] and pair[1].stop):
        company = {index: opening for index, opening in run if opening}
        titles = sum(is_title_case(opening.term) for opening in company.values())
        phrases = sum(len(each.term.split()) <= _MAX_PHRASE_WORDS for each in company.values())
        for index, opening in company.items():
            if _is_term(opening, len(company), titles, phrases):
                marked[index] = _emphasised(blocks[index], opening)
    return marked


def _opening(block: Block) -> _Opening | None:
    content = block.content
    if not isinstance(content, Paragraph) or not (found := _OPENING.match(content.rich.text)):
        return None
    term = found["term"]
    if not opens_with_capital(term) or term.count("(") != term.count(")"):
        return None
    term_words = term.split()
    # In `Part 2: Travel explains…` the name runs on into the sentence.
    if found["stop"] == ":" and _NUMBERED.fullmatch(term):
        return None
    abbreviated = found["stop"] == "." and term_words[-1].lower() in _ABBREVIATIONS
    if abbreviated or len(term_words) > _MAX_TERM_WORDS:
        return None
    return _Opening(term, found["stop"])


def _is_term(opening: _Opening, company: int, titles: int, phrases: int) -> bool:
    """The less a phrase looks like a title, the more company it needs."""
    length = len(opening.term.split())
    if is_title_case(opening.term):
        return opening.stop == "." or length > 1 or company > 1
    if opening.stop != ".":
        return company > 2 or (company == 2 and phrases > 0)
    # Any paragraph may open with a short sentence.
    if length <= _MAX_PHRASE_WORDS:
        return titles > 0 or phrases > 2
    return length == _MAX_PHRASE_WORDS + 1 and titles > max(1, company / 2)


def _emphasised(block: Block, opening: _Opening) -> Block:
    assert isinstance(block.content, Paragraph)
    rich = Rich(block.content.rich.text, (Mark(0, len(opening.term), "bold"),))
    return replace(block, content=replace(block.content, rich=rich))
