"""Icons that have no text, marked so that each shows as its own glyph."""

import re
from dataclasses import replace

from glossary.model.body import Body, Content, Paragraph
from glossary.model.book import Passage
from glossary.model.rich_text import Mark, Rich


def mark_icons(passages: list[Passage], icons: dict[str, str]) -> None:
    """`icons` gives a picture's target for each text that stands in for an icon."""
    if not icons:
        return
    pattern = re.compile("|".join(map(re.escape, icons)))

    def marked(rich: Rich) -> Rich:
        if any(mark.style == "picture" for mark in rich.marks):
            return rich
        found = (Mark(*m.span(), "picture", icons[m[0]]) for m in pattern.finditer(rich.text))
        return Rich(rich.text, (*rich.marks, *found))

    def with_marks(block: Content) -> Content:
        if isinstance(block, Paragraph):
            return replace(block, rich=marked(block.rich))
        return replace(block, rows=tuple(tuple(map(marked, row)) for row in block.rows))

    for passage in passages:
        if pattern.search(passage.body.text):
            passage.body = Body(map(with_marks, passage.body.blocks))
