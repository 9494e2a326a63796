"""Passages as Markdown, with the book's own characters escaped so that they stay text."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import TYPE_CHECKING
from urllib.parse import quote

from glossary.model.body import Body, Content, Paragraph, Table
from glossary.model.rich_text import Mark, Rich
from kb._render.inline import events

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_SPECIAL = re.compile(r"[\\`*\[\]<|~]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)")
_BLOCK_START = re.compile(r"^(?=[#>=]|[-+](?:[\s-]|$))|(?<=^\d)(?=[.)] )|(?<=^\d\d)(?=[.)] )", re.M)
_EMPHASIS = {"bold": "**", "italic": "*"}
_BEFORE_EMPHASIS, _AFTER_EMPHASIS = " \n(“", " \n)”.,;:!?"

# Writes a paragraph's or a cell's text, and is told whether it stands in a table.
Inline = Callable[[Rich, bool], str]
# Writes a range of that text in which the formatting does not change.
Words = Callable[[int, int], str]


def body_markdown(body: Body) -> str:
    return blocks_markdown(body.blocks, _unlinked)


def _unlinked(rich: Rich, in_table: bool) -> str:
    return inline_markdown(rich, lambda start, end: escape_inline(rich.text[start:end]))


def escape_inline(text: str) -> str:
    return _SPECIAL.sub(r"\\\g<0>", text)


def escape_block_start(text: str) -> str:
    return _BLOCK_START.sub(r"\\", text)


def blocks_markdown(blocks: Iterable[Content], inline: Inline) -> str:
    parts: list[str] = []
    previous: Content | None = None
    indents: list[int] = []
    for block in blocks:
        if previous:
            parts.append(_gap(previous, block))
        if isinstance(block, Table):
            parts.append(_table(block, inline))
        else:
            parts.append(_paragraph(block, indents, inline))
        previous = block
    return "".join(parts)


def _gap(previous: Content, block: Content) -> str:
    if isinstance(previous, Paragraph) and isinstance(block, Paragraph):
        if previous.depth and block.marker and previous.quoted == block.quoted:
            return "\n"
        if previous.quoted and block.quoted:
            return "\n>\n"
    return "\n\n"


def _paragraph(block: Paragraph, indents: list[int], inline: Inline) -> str:
    """`indents` holds the width of the marker of each list item that is still open."""
    if block.kind == "code":
        fence = _backticks(block.rich.text, 3)
        text = f"{fence}\n{block.rich.text}\n{fence}"
    else:
        text = escape_block_start(inline(block.rich, False)).replace("\n", "\\\n")
        text = f"**{text}**" if block.kind == "caption" and not block.rich.marks else text
    marker = f"{block.marker} " if block.marker else ""
    del indents[block.depth - bool(marker) :]
    first = " " * sum(indents) + marker
    indents += [len(marker)] if marker else []
    quote_mark = "> " if block.quoted else ""
    return quote_mark + first + text.replace("\n", f"\n{quote_mark}{' ' * len(first)}")


def _table(table: Table, inline: Inline) -> str:
    width = max(map(len, table.rows), default=0)
    rows = [[inline(cell, True).replace("\n", "<br>") for cell in row] for row in table.rows]
    head, body = (rows[0], rows[1:]) if table.header and rows else ([], rows)
    return "\n".join(
        f"| {' | '.join(row + [''] * (width - len(row)))} |"
        for row in (head, ["---"] * width, *body)
    )


def _backticks(code: str, fewest: int) -> str:
    return "`" * max([fewest, *(len(run) + 1 for run in re.findall("`+", code))])


def inline_markdown(rich: Rich, words: Words) -> str:
    return "".join(_inline_parts(rich, words))


def _with_writable_emphasis(rich: Rich) -> Rich:
    """Markdown cannot start or end emphasis just anywhere: `2*×*` would show its asterisks."""
    emphases = [mark for mark in rich.marks if mark.style in _EMPHASIS]
    if not emphases:
        return rich
    edges = Counter(edge for span in {mark[:2] for mark in emphases} for edge in span)
    text = f" {rich.text} "
    tight = {
        mark
        for mark in emphases
        if text[mark.start] not in _BEFORE_EMPHASIS
        or text[mark.end + 1] not in _AFTER_EMPHASIS
        or edges[mark.start] + edges[mark.end] > 2
    }
    if not tight or _reads_back(rich):
        return rich
    bad = {mark for mark in tight if not _reads_back(_with_neighbours(rich.text, mark))}
    mended = Rich(rich.text, tuple(mark for mark in rich.marks if mark not in bad))
    if _reads_back(mended):
        return mended
    return Rich(rich.text, tuple(mark for mark in rich.marks if mark not in tight))


def _with_neighbours(text: str, mark: Mark) -> Rich:
    """Just that emphasis, and the character on each side of it."""
    return Rich(text, (mark,)).cut(max(mark.start - 1, 0), mark.end + 1)


def _reads_back(rich: Rich) -> bool:
    # The book's own asterisks, brackets and backticks matter here only as punctuation.
    signs = _EMPHASIS | {"link": ".", "code": "."}
    outline = "".join(
        event[1].replace("*", ".") if event[0] == "text" else signs.get(event[1][0], "")
        for event in events(rich)
    )
    return "*" not in _emphasis_parser().renderInline(outline)


@cache
def _emphasis_parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    return MarkdownIt("zero").enable("emphasis")


def _inline_parts(rich: Rich, words: Words) -> Iterator[str]:
    in_code, end = False, 0
    for event in events(_with_writable_emphasis(rich)):
        if event[0] == "text":
            ticks = _backticks(event[1], 1) if in_code else ""
            padding = " " * (len(ticks) > 1)
            start, end = end, end + len(event[1])
            text = event[1] if in_code else words(start, end)
            yield f"{ticks}{padding}{text}{padding}{ticks}"
            continue
        style, target = event[1]
        if style == "code":
            in_code = event[0] == "open"
        elif style == "link":
            yield "[" if event[0] == "open" else f"]({quote(target, safe='%/:?#@!$&*+,;=')})"
        else:
            yield _EMPHASIS.get(style, "")
