"""Passages as Markdown, with the book's own characters escaped so that they stay text."""

import re
from collections.abc import Iterator
from urllib.parse import quote

from glossary._body import Body, Content, Paragraph, Table
from glossary._rich import Rich
from kb._inline import events

_SPECIAL = re.compile(r"[\\`*\[\]<|~]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)")
_BLOCK_START = re.compile(r"^(?=[#>=]|[-+](?:[\s-]|$))|(?<=^\d)(?=[.)] )|(?<=^\d\d)(?=[.)] )", re.M)
_EMPHASIS = {"bold": "**", "italic": "*"}


def body_markdown(body: Body) -> str:
    parts: list[str] = []
    previous: Content | None = None
    indents: list[int] = []
    for block in body.blocks:
        if previous:
            parts.append(_gap(previous, block))
        parts.append(_table(block) if isinstance(block, Table) else _paragraph(block, indents))
        previous = block
    return "".join(parts)


def _gap(previous: Content, block: Content) -> str:
    if isinstance(previous, Paragraph) and isinstance(block, Paragraph):
        if previous.depth and block.marker and previous.quoted == block.quoted:
            return "\n"
        if previous.quoted and block.quoted:
            return "\n>\n"
    return "\n\n"


def _paragraph(block: Paragraph, indents: list[int]) -> str:
    """`indents` holds the width of the marker of each list item that is still open."""
    if block.kind == "code":
        fence = _backticks(block.rich.text, 3)
        text = f"{fence}\n{block.rich.text}\n{fence}"
    else:
        text = _BLOCK_START.sub(r"\\", _inline(block.rich)).replace("\n", "\\\n")
        text = f"**{text}**" if block.kind == "caption" and not block.rich.marks else text
    marker = f"{block.marker} " if block.marker else ""
    del indents[block.depth - bool(marker) :]
    first = " " * sum(indents) + marker
    indents += [len(marker)] if marker else []
    quote_mark = "> " if block.quoted else ""
    return quote_mark + first + text.replace("\n", f"\n{quote_mark}{' ' * len(first)}")


def _table(table: Table) -> str:
    width = max(map(len, table.rows), default=0)
    rows = [[_inline(cell).replace("\n", "<br>") for cell in row] for row in table.rows]
    head, body = (rows[0], rows[1:]) if table.header and rows else ([], rows)
    return "\n".join(
        f"| {' | '.join(row + [''] * (width - len(row)))} |"
        for row in (head, ["---"] * width, *body)
    )


def _backticks(code: str, fewest: int) -> str:
    return "`" * max([fewest, *(len(run) + 1 for run in re.findall("`+", code))])


def _inline(rich: Rich) -> str:
    return "".join(_inline_parts(rich))


def _inline_parts(rich: Rich) -> Iterator[str]:
    in_code = False
    for event in events(rich):
        if event[0] == "text":
            ticks = _backticks(event[1], 1) if in_code else ""
            padding = " " * (len(ticks) > 1)
            text = event[1] if in_code else _SPECIAL.sub(r"\\\g<0>", event[1])
            yield f"{ticks}{padding}{text}{padding}{ticks}"
            continue
        style, target = event[1]
        if style == "code":
            in_code = event[0] == "open"
        elif style == "link":
            yield "[" if event[0] == "open" else f"]({quote(target, safe='%/:?#@!$&*+,;=')})"
        else:
            yield _EMPHASIS.get(style, "")
