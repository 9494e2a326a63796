"""Gives each instance of a template its title, and takes false titles out of its stats."""

from collections import Counter, defaultdict
from collections.abc import Hashable
from dataclasses import replace

from glossary.model.body import Paragraph
from glossary.model.rich_text import Rich
from glossary.text.names import name_key, words
from ingest.blocks import Block
from ingest.structure.templates.labels import MIN_INSTANCES, Stats, Template
from ingest.structure.templates.names import (
    are_names,
    at_level,
    is_inferred,
    is_name,
    level_of,
    split_title,
    title_counts,
)

# A title stands at most this many blocks above its stats, with tags or a description between.
_REACH = 4
# A slot with up to this many wordings holds subheadings, such as `Traits` and `Actions`.
_MAX_SUBHEADINGS = 4
# In a slot for data, this share of the words recur.
_RECURRING_SHARE = 0.8
# A slot belongs to the template if this share of the instances fill it.
_FILLED_SHARE = 0.6


def without_data_headings(blocks: list[Block], templates: list[Template]) -> list[Block]:
    """A heading beside the stats, made of a few words in many combinations, is a value."""
    data: set[int] = set()
    for template in templates:
        slots: dict[int, set[int]] = defaultdict(set)
        for stats in template.instances:
            for index in range(max(stats.first - 2, 0), min(stats.last + 2, len(blocks))):
                if is_inferred(blocks[index]):
                    slots[level_of(blocks[index])].add(index)
        for slot in slots.values():
            if _are_values([blocks[index].text for index in slot]):
                data |= slot
    values = {(level_of(blocks[index]), blocks[index].text) for index in data}
    return [
        replace(block, content=Paragraph(Rich(block.text)), runs=())
        if is_inferred(block) and (level_of(block), block.text) in values
        else block
        for block in blocks
    ]


def _are_values(texts: list[str]) -> bool:
    counts = Counter(word for text in texts for word in words(text))
    recurring = sum(count for count in counts.values() if count >= MIN_INSTANCES)
    varies = len(set(texts)) > _MAX_SUBHEADINGS and not are_names(texts)
    # One wording that fills most of a slot is a subheading, with a few strays at its level.
    varies = varies and max(Counter(texts).values()) < _FILLED_SHARE * len(texts)
    return varies and recurring >= _RECURRING_SHARE * counts.total()


def with_titles(blocks: list[Block], templates: list[Template]) -> list[Block]:
    """Marks each instance's heading, and makes one where the reader saw only a line."""
    counts = title_counts(blocks)
    names = [bool(level_of(b)) and counts[name_key(b.text)] < MIN_INSTANCES for b in blocks]
    deepest = max(map(level_of, blocks), default=0)
    blocks = list(blocks)
    promoted: dict[int, int] = {}
    for template in templates:
        headed, lines = _heads(blocks, names, template)
        levels = Counter(level_of(blocks[index]) for index in headed)
        level = levels.most_common(1)[0][0] if len(headed) > len(lines) else deepest + 1
        promoted |= dict.fromkeys(lines, level)
        for index in (*headed, *lines):
            blocks[index] = replace(blocks[index], template=template.labels)
    result: list[Block] = []
    inside = 0  # the level of the promoted title that is still open
    for index, block in enumerate(blocks):
        if index in promoted:
            inside = promoted[index]
            title, *rest = split_title(block, _name_end(block), inside)
            result += [title, *(replace(each, template=()) for each in rest)]
            continue
        if names[index]:
            inside = 0
        is_subheading = is_inferred(block) and level_of(block) <= inside
        result.append(at_level(block, inside + 1) if is_subheading else block)
    return result


def _heads(
    blocks: list[Block], names: list[bool], template: Template
) -> tuple[list[int], list[int]]:
    """The headings that title instances, and the other lines that do."""
    instances = template.instances
    starts = [0, *(stats.last + 1 for stats in instances)]
    ends = [*(stats.first for stats in instances[1:]), len(blocks)]
    headed: list[int] = []
    sharing: list[tuple[range, int | None]] = []
    for start, stats, end in zip(starts, instances, ends, strict=False):
        heading = next((i for i in reversed(range(start, stats.first)) if names[i]), None)
        if heading is not None and (end == len(blocks) or any(names[stats.last : end])):
            headed.append(heading)
        else:
            sharing.append((_above(stats, start if heading is None else heading + 1), heading))
    slot = _title_slot(blocks, [above for above, _ in sharing])
    lines = []
    for above, heading in sharing:
        if line := [index for index in above if index in slot]:
            lines += line
        elif heading is not None:
            headed.append(heading)
    return headed, lines


def _above(stats: Stats, start: int) -> range:
    return range(max(start, stats.first - _REACH), stats.first)


def _title_slot(blocks: list[Block], places: list[range]) -> set[int]:
    """The lines of one shape that stand above most of the stats, with new words each time."""
    slots: dict[Hashable, list[int]] = defaultdict(list)
    for above in places:
        shapes = {_shape(blocks[index]): index for index in reversed(above)}
        for shape, index in shapes.items():
            if shape:
                slots[shape].append(index)
    fitting = (
        slot
        for slot in slots.values()
        if len(slot) >= MIN_INSTANCES
        and len(slot) >= _FILLED_SHARE * len(places)
        and are_names([blocks[index].text[: _name_end(blocks[index])] for index in slot])
    )
    return set(max(fitting, key=lambda slot: (len(slot), -slot[0]), default=[]))


def _shape(block: Block) -> Hashable:
    """How a line that could be a title is set, or None."""
    content = block.content
    if not isinstance(content, Paragraph) or content.depth or content.kind != "text":
        return None
    if not is_name(block.text[: _name_end(block)].strip()) or block.text[0].islower():
        return None
    if block.runs and block.runs[-1].end < len(block.text) and len(block.runs) == 1:
        return None  # only the first line of a paragraph
    emphasis = frozenset(mark.style for mark in content.rich.marks if not mark.start)
    return (block.runs[0].style if block.runs else None, emphasis)


def _name_end(block: Block) -> int:
    return block.runs[0].end if block.runs else len(block.text.partition("\n")[0])
