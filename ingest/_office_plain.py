"""A document with no headings is most often text that was pasted in, and is read as such."""

from dataclasses import replace

from glossary._body import Paragraph
from ingest._blocks import Block, Heading
from ingest._text import text_blocks


def with_inferred_structure(blocks: list[Block]) -> list[Block]:
    lines: list[str] = []
    owners: list[int] = []
    others: list[tuple[int, Block]] = []
    emphasised = False
    previous = 0
    for index, block in enumerate(blocks):
        content = block.content
        if not isinstance(content, Paragraph) or _has(content, "picture"):
            others.append((index, block))
        else:
            emphasised |= _has(content, "bold") or _has(content, "italic")
            marker = "  " * (content.depth - 1) + f"{content.marker} " if content.marker else ""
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
        inferred.append((index, replace(block, line=blocks[index].line, row_lines=rows)))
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


def _has(paragraph: Paragraph, style: str) -> bool:
    return any(mark.style == style for mark in paragraph.rich.marks)


def _with_links(block: Block, original: Block) -> Block:
    new, old = block.content, original.content
    if isinstance(new, Paragraph) and isinstance(old, Paragraph) and new.rich.text == old.rich.text:
        rich = new.rich._replace(marks=new.rich.marks + old.rich.marks)
        return replace(block, content=replace(new, rich=rich, quoted=old.quoted))
    return block
