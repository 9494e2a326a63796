"""Titles that share their line with tags, a level or a cost in another style."""

from collections import Counter, defaultdict
from collections.abc import Hashable
from statistics import mode

from glossary.model.body import Paragraph
from glossary.text.names import words
from ingest.blocks import Block
from ingest.structure.templates.labels import MIN_INSTANCES
from ingest.structure.templates.names import are_names, is_name, level_of, split_title

# Tags come from a small set, so this share of them open with a word that opens several.
_RECURRING_SHARE = 0.7


def with_tagged_titles(blocks: list[Block]) -> list[Block]:
    """Two styles open many lines: the words in the first differ, and those in the second recur."""
    lengths: Counter[Hashable] = Counter()
    for block in blocks:
        if block.runs:
            lengths[block.runs[-1].style] += len(block.text)
    body = max(lengths, key=lengths.__getitem__, default=None)
    groups: dict[tuple[Hashable, ...], list[int]] = defaultdict(list)
    for index, block in enumerate(blocks):
        styles = tuple(run.style for run in block.runs[:2])
        is_item = isinstance(block.content, Paragraph) and block.content.depth
        if len(styles) > 1 and body not in styles and not is_item and is_name(_name(block)):
            groups[styles].append(index)
    deepest = max(map(level_of, blocks), default=0)
    levels: dict[Hashable, list[int]] = defaultdict(list)
    for block in blocks:
        if level_of(block) and block.runs:
            levels[block.runs[0].style].append(level_of(block))
    titles: dict[int, int] = {}
    for (style, _), group in groups.items():
        if _are_tagged([blocks[index] for index in group]):
            # A title with tags ranks with the headings in its style that have none.
            titles |= dict.fromkeys(group, mode(levels[style] or [deepest + 1]))
    result: list[Block] = []
    for index, block in enumerate(blocks):
        if index in titles:
            result += split_title(block, block.runs[0].end, titles[index])
        else:
            result.append(block)
    return result


def _name(block: Block) -> str:
    return block.text[: block.runs[0].end].strip()


def _are_tagged(lines: list[Block]) -> bool:
    tags = Counter(word for b in lines for word in words(b.text[b.runs[0].end : b.runs[1].end])[:1])
    recurring = sum(count for count in tags.values() if count >= MIN_INSTANCES)
    return recurring >= _RECURRING_SHARE * len(lines) and are_names(list(map(_name, lines)))
