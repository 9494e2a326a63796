"""How a name is told from data, and how a line is made a title."""

from collections import Counter
from dataclasses import replace

from glossary.model.body import Paragraph
from glossary.model.rich_text import Rich
from glossary.text.names import name_key
from ingest.blocks import Block, Heading, HeadingReason
from ingest.structure.text_predicates import can_be_bold_title

# Names differ, though a book may print a few twice, as when two classes have one spell.
_DISTINCT_SHARE = 0.8
_STATED = (HeadingReason.MARKUP, HeadingReason.OVERRIDE, HeadingReason.FILE_TITLE)


def is_name(text: str) -> bool:
    return text[:1].isalpha() and can_be_bold_title(text)


def are_names(texts: list[str]) -> bool:
    return len(set(map(name_key, texts))) >= _DISTINCT_SHARE * len(texts)


def level_of(block: Block) -> int:
    """0 for what is no heading."""
    return block.content.level if isinstance(block.content, Heading) else 0


def is_inferred(block: Block) -> bool:
    """Whether it is a heading that a reader worked out, which other evidence may overrule."""
    return isinstance(block.content, Heading) and block.content.reason not in _STATED


def at_level(block: Block, level: int) -> Block:
    assert isinstance(block.content, Heading)
    return replace(block, content=replace(block.content, level=level))


def title_counts(blocks: list[Block]) -> Counter[str]:
    return Counter(name_key(block.text) for block in blocks if level_of(block))


def split_title(block: Block, end: int, level: int) -> list[Block]:
    """A heading of the text up to `end`, and a paragraph of any that is left."""
    rich = block.content.rich if isinstance(block.content, Paragraph) else Rich(block.text)
    heading = Heading(rich.text[:end].strip(), level, reason=HeadingReason.TEMPLATE)
    title = replace(block, content=heading, runs=(), emphasis_reason=None)
    rest = rich.cut(end).stripped()
    # Tags are often bold, and would be taken for a run-in term.
    rest = Rich(rest.text, tuple(m for m in rest.marks if m.start or m.style != "bold"))
    return [title, replace(title, content=Paragraph(rest), doubts=())] if rest.text else [title]
