"""Passages as Markdown, with the book's own characters escaped so that they stay text."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import TYPE_CHECKING
from urllib.parse import quote

from glossary.model.body import Body, Content, Paragraph, Table
from glossary.model.rich_text import Mark, Rich
from glossary.text.list_markers import BULLET, DECIMAL, LIST_BREAK
from kb._render.inline import events

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_SPECIAL = re.compile(r"[\\`*\[\]<|~]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)")
_BLOCK_START = re.compile(r"^(?=[#>=]|[-+](?:[\s-]|$))|^\d{1,9}(?=[.)](?: |$))", re.M)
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
    return _BLOCK_START.sub(r"\g<0>\\", text)


def blocks_markdown(blocks: Iterable[Content], inline: Inline) -> str:
    parts: list[str] = []
    previous: Content | None = None
    items: list[str] = []
    for block in blocks:
        if previous:
            parts.append(_gap(previous, block, items))
        if isinstance(block, Table):
            items.clear()
            parts.append(_table(block, inline))
        else:
            parts.append(_paragraph(block, items, inline))
        previous = block
    return "".join(parts)


def _gap(previous: Content, block: Content, items: list[str]) -> str:
    if not isinstance(previous, Paragraph) or not isinstance(block, Paragraph):
        return "\n\n"
    blank_line = "\n>\n" if previous.quoted and block.quoted else "\n\n"
    if not (previous.depth and block.marker and previous.quoted == block.quoted):
        return blank_line
    if not (number := DECIMAL.fullmatch(block.marker)):
        return "\n"
    if len(items) < block.depth:
        # Only a list that starts at 1 may interrupt a paragraph.
        return "\n" if number[1] == "1" else blank_line
    before = DECIMAL.fullmatch(items[block.depth - 1])
    if before and int(before[1]) + 1 != int(number[1]):
        # Viewers count on from a list's first number, so a jump has to start another list.
        return f"\n{_margin(block, items[: block.depth - 1])}{LIST_BREAK}\n"
    return "\n"


def _margin(block: Paragraph, items: list[str]) -> str:
    return "> " * block.quoted + " " * sum(len(marker) + 1 for marker in items)


def _paragraph(block: Paragraph, items: list[str], inline: Inline) -> str:
    """`items` holds the Markdown marker of each list item that is still open."""
    if block.kind == "code":
        fence = _backticks(block.rich.text, 3)
        text = f"{fence}\n{block.rich.text}\n{fence}"
    else:
        text = escape_block_start(inline(block.rich, False)).replace("\n", "\\\n")
        text = f"**{text}**" if block.kind == "caption" and not block.rich.marks else text
    sibling = "".join(items[block.depth - 1 : block.depth])
    del items[block.depth - bool(block.marker) :]
    first = _margin(block, items)
    if block.marker:
        items.append(block.marker if DECIMAL.fullmatch(block.marker) else _bullet(block, sibling))
        first += f"{items[-1]} "
        if block.marker not in (BULLET, items[-1]):
            # Markdown has no such marker, so it follows a bullet, and a tab parts it from the text.
            first += f"{escape_block_start(escape_inline(block.marker) + ' ').rstrip()}\t"
    return first + text.replace("\n", f"\n{_margin(block, items)}")


def _bullet(block: Paragraph, sibling: str) -> str:
    """A list keeps to one bullet. A hyphen before its first amount would read as a minus."""
    if sibling in (BULLET, "*"):
        return sibling
    return "*" if block.shown_marker != block.marker else BULLET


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
        event[1].replace("*", ".") if isinstance(event[1], str) else signs.get(event[1][0], "")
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
        if isinstance(event[1], str):
            ticks = _backticks(event[1], 1) if in_code else ""
            padding = " " * (len(ticks) > 1)
            start, end = end, end + len(event[1])
            text = event[1] if in_code or event[0] == "tildes" else words(start, end)
            yield f"{ticks}{padding}{text}{padding}{ticks}"
            continue
        style, target = event[1]
        if style == "code":
            in_code = event[0] == "open"
        elif style == "link":
            yield "[" if event[0] == "open" else f"]({quote(target, safe='%/:?#@!$&*+,;=')})"
        else:
            yield _EMPHASIS.get(style, "")
