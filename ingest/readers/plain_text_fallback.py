"""Where an author left a format's headings unused, the text is read as if pasted."""

from dataclasses import replace

from glossary.model.body import Paragraph
from ingest.blocks import Block, Heading
from ingest.readers.text import text_blocks


def with_inferred_structure(blocks: list[Block]) -> list[Block]:
    has_headings = any(isinstance(block.content, Heading) for block in blocks)
    return blocks if has_headings else _as_if_pasted(blocks)


def _as_if_pasted(blocks: list[Block]) -> list[Block]:
    lines: list[str] = []
    owners: list[int] = []
    others: list[tuple[int, Block]] = []
    emphasised = False
    previous = 0
    for index, block in enumerate(blocks):
        content = block.content
        if not isinstance(content, Paragraph) or _stays_as_it_is(content, len(blocks)):
            others.append((index, block))
        else:
            emphasised |= _has(content, "bold") or _has(content, "italic")
            shown = content.shown_marker
            marker = "  " * (content.depth - 1) + f"{shown} " if shown else ""
            # A gap in the numbers is an empty paragraph: the author's blank line.
            gap = "\n" if lines and (block.line or 0) > previous + 1 else ""
            added = f"{gap}{marker}{content.rich.text}".split("\n")
            lines += added
            owners += [index] * len(added)
        previous = max((block.line or 0, *block.row_lines))
    if not lines:
        return blocks

    inferred = []
    for block in text_blocks("\n".join(lines)):
        index = owners[(block.line or 1) - 1]
        rows = tuple(blocks[owners[line - 1]].line or 0 for line in block.row_lines)
        source = blocks[index]
        placed = replace(
            block, line=source.line, page=source.page, printed_page=source.printed_page
        )
        inferred.append((index, replace(placed, row_lines=rows)))
    if emphasised:
        # The author has marked the terms, so only the titles are wanting.
        titles = {
            index: block
            for index, block in inferred
            if isinstance(block.content, Heading) and block.text == blocks[index].text
        }
        return [titles.get(index, block) for index, block in enumerate(blocks)]
    kept = [(index, _with_links(block, blocks[index])) for index, block in inferred]
    return [block for _, block in sorted(kept + others, key=lambda pair: pair[0])]


def _stays_as_it_is(paragraph: Paragraph, block_count: int) -> bool:
    """Code is read as text only where it is the whole page, as a text file in `<pre>` is."""
    return _has(paragraph, "picture") or (paragraph.kind != "text" and block_count > 1)


def _has(paragraph: Paragraph, style: str) -> bool:
    return any(mark.style == style for mark in paragraph.rich.marks)


def _with_links(block: Block, original: Block) -> Block:
    new, old = block.content, original.content
    if isinstance(new, Paragraph) and isinstance(old, Paragraph) and new.rich.text == old.rich.text:
        rich = new.rich._replace(marks=new.rich.marks + old.rich.marks)
        return replace(block, content=replace(new, rich=rich, quoted=old.quoted))
    return block
