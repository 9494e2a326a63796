"""Finds the headings that are made by formatting alone: larger, bold, or in a style so named."""

import re
from collections import Counter, defaultdict
from dataclasses import replace
from statistics import median
from typing import NamedTuple

from glossary.model.body import Paragraph, Table
from glossary.model.rich_text import Rich
from glossary.text.names import WORD
from ingest.blocks import Block, Heading, HeadingReason
from ingest.structure.text_predicates import (
    MAX_ABBREVIATION_LENGTH,
    MAX_TITLE_LENGTH,
    can_be_bold_title,
    is_fragment,
    is_short,
)

_HEADING_WORD = (
    r"(?:sub)*(?:head(?:ing|line)?|section)|title|chapter|überschrift|titre|t[ií]tulo|titolo"
    r"|encabezado|kop|rubrik|overskrift|otsikko|nagłówek|nadpis|заголовок|見出し|标题|標題|제목"
)
_NUMBERED_STYLE = re.compile(rf"(?:^| )(?:{_HEADING_WORD}|header|h) ?([1-9])(?!\d)")
_HEADING_STYLE = re.compile(rf"(?:^| )(?:{_HEADING_WORD}|[a-d]head)$|\bheading\b")
_OTHER_STYLE = re.compile(
    r"\b(?:table|tbl|caption|figure|toc|contents|index|subtitle|author|byline|quote|epigraph)\b"
)
# Sizes are relative to the body's. From 11 to 12 points is no step up, but from 12 to 14 is.
_LARGER = 1.12
# Bold text as small as this is a caption or a footnote.
_SMALLER = 0.9
# With real headings this close together, the author had no need to imitate one.
_WELL_HEADED_LENGTH = 2500
_WELL_HEADED_COUNT = 4


class Styled(NamedTuple):
    """A block with its font size, in any one unit, and the name of its style or class."""

    block: Block
    size: float | None = None
    style: str = ""


class _TextStyle(NamedTuple):
    """Greater is more prominent. `size` is relative to the body's."""

    size: float
    capitals: bool
    bold: bool
    upright: bool


def with_headings(blocks: list[Styled]) -> list[Block]:
    """The same blocks, with the paragraphs that stand out as titles made into headings."""
    body = _body_size(blocks)
    stated: dict[int, int] = {}
    text_styles: dict[int, _TextStyle] = {}
    reasons: dict[int, HeadingReason] = {}
    bold_counts = _bold_can_title(blocks)
    for index, (block, size, style) in enumerate(blocks):
        content = block.content
        if isinstance(content, Heading):
            stated[index], reasons[index] = content.level, content.reason
        if not isinstance(content, Paragraph) or not _could_title(content):
            continue
        name = _style_words(style)
        if _OTHER_STYLE.search(name):
            continue
        text_style = _text_style(content.rich, size, body)
        if numbered := _NUMBERED_STYLE.search(name):
            stated[index], reasons[index] = int(numbered[1]), HeadingReason.STYLE_NAME
        elif reason := _heading_reason(blocks, index, text_style, bold_counts):
            text_styles[index], reasons[index] = text_style, reason
    levels = _levels(
        stated, text_styles, [each.size and body and each.size / body for each in blocks]
    )
    return [
        _heading(each.block, levels[index], reasons[index]) if index in levels else each.block
        for index, each in enumerate(blocks)
    ]


def is_wholly(rich: Rich, style: str) -> bool:
    """Whether the style covers every letter and digit."""
    end = 0
    for mark in sorted(mark for mark in rich.marks if mark.style == style):
        if WORD.search(rich.text, end, max(end, mark.start)):
            return False
        end = max(end, mark.end)
    return end > 0 and not WORD.search(rich.text, end)


def _style_words(style: str) -> str:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", style)
    return " ".join(re.findall(r"[^\W_]+", spaced.lower()))


def _body_size(blocks: list[Styled]) -> float | None:
    """The size of most of the text; None if most of it states none."""
    amounts: Counter[float | None] = Counter()
    for block, size, _ in blocks:
        if isinstance(block.content, Paragraph):
            amounts[size] += len(block.text)
    return amounts.most_common(1)[0][0] if amounts else None


def _bold_can_title(blocks: list[Styled]) -> bool:
    contents = [each.block.content for each in blocks]
    texts = [content.rich for content in contents if isinstance(content, Paragraph)]
    length = sum(len(rich.text) for rich in texts)
    headings = sum(isinstance(content, Heading) for content in contents)
    if headings >= _WELL_HEADED_COUNT and length / headings < _WELL_HEADED_LENGTH:
        return False
    prose = [rich for rich in texts if not is_fragment(rich.text)]
    return sum(is_wholly(rich, "bold") for rich in prose) <= len(prose) / 2


def _could_title(paragraph: Paragraph) -> bool:
    rich = paragraph.rich
    return (
        paragraph.kind == "text"
        and (not paragraph.depth or (paragraph.depth == 1 and paragraph.marker[:1].isdigit()))
        and len(rich.text) <= 2 * MAX_TITLE_LENGTH
        and bool(WORD.search(rich.text))
        and not any(mark.style == "picture" for mark in rich.marks)
    )


def _text_style(rich: Rich, size: float | None, body: float | None) -> _TextStyle:
    return _TextStyle(
        round(size / body, 2) if size and body else 1.0,
        rich.text.isupper() and len(rich.text) > MAX_ABBREVIATION_LENGTH,
        is_wholly(rich, "bold"),
        not is_wholly(rich, "italic"),
    )


def _heading_reason(
    blocks: list[Styled], index: int, text_style: _TextStyle, bold_counts: bool
) -> HeadingReason | None:
    paragraph = blocks[index].block.content
    assert isinstance(paragraph, Paragraph)
    text = paragraph.rich.text
    if index + 1 == len(blocks) or not is_short(text) or text.endswith((",", ";")):
        return None
    named = bool(_HEADING_STYLE.search(_style_words(blocks[index].style)))
    if text_style.size >= _LARGER:
        if named:
            return HeadingReason.STYLE_NAME
        is_title = is_fragment(text.removesuffix(":")) and not _is_listed(blocks, index)
        return HeadingReason.LARGER_TYPE if is_title else None
    following = blocks[index + 1].block.content
    # A box's title would take the text after the box for its own.
    if paragraph.quoted or isinstance(following, Table):
        return None
    if named:
        return HeadingReason.STYLE_NAME
    if not (
        bold_counts and text_style.bold and text_style.size > _SMALLER and can_be_bold_title(text)
    ):
        return None
    in_list = paragraph.depth and isinstance(following, Paragraph) and following.depth
    return None if in_list or "\n" in text else HeadingReason.BOLD_TYPE


def _is_listed(blocks: list[Styled], index: int) -> bool:
    """Whether it is one item beside another of its size. A numbered heading has text between."""
    items = [
        each
        for each in blocks[max(index - 1, 0) : index + 2]
        if isinstance(each.block.content, Paragraph) and each.block.content.marker
    ]
    return blocks[index] in items and sum(each.size == blocks[index].size for each in items) > 1


def _levels(
    stated: dict[int, int], text_styles: dict[int, _TextStyle], sizes: list[float | None]
) -> dict[int, int]:
    """Each text style goes beneath the larger stated levels, or joins one of its own size."""
    seen = defaultdict(list)
    for index, level in stated.items():
        if size := sizes[index]:
            seen[level].append(size)
    usual = {level: round(median(found), 2) for level, found in seen.items()}
    deepest = max(stated.values(), default=0)

    def place(rank: int, text_style: _TextStyle) -> tuple[int, int]:
        if text_style.size < _LARGER or not usual:
            return deepest, rank
        if same := [level for level, size in usual.items() if size == text_style.size]:
            return max(same), 0
        return max(
            (level for level, size in usual.items() if size > text_style.size), default=0
        ), rank

    ranked = enumerate(sorted(set(text_styles.values()), reverse=True), 1)
    style_places = {text_style: place(rank, text_style) for rank, text_style in ranked}
    places = {index: (level, 0) for index, level in stated.items()}
    places |= {index: style_places[text_style] for index, text_style in text_styles.items()}
    numbers, level = {}, 0
    for each in sorted(set(places.values())):
        numbers[each] = level = max(level + 1, each[0])
    return {index: numbers[each] for index, each in places.items()}


def _heading(block: Block, level: int, reason: HeadingReason) -> Block:
    content = block.content
    if isinstance(content, Heading):
        return replace(block, content=replace(content, level=level))
    assert isinstance(content, Paragraph)
    title = " ".join(f"{content.marker} {content.rich.text}".split()).removesuffix(":")
    return replace(block, content=Heading(title, level, reason=reason))
