"""The instances of one template stand side by side, each over its own subheadings."""

from collections import Counter, defaultdict
from collections.abc import Hashable
from statistics import mode

from glossary.text.names import name_key
from ingest.blocks import Block
from ingest.structure.templates.labels import MIN_INSTANCES, labels_of
from ingest.structure.templates.names import at_level, is_inferred, level_of, title_counts

# A subheading belongs to the template if this share of the instances have it.
_USUAL_SHARE = 0.6


def with_sibling_instances(blocks: list[Block]) -> list[Block]:
    """One instance inside another shows that the template's levels came from accidents."""
    templates: dict[tuple[str, ...], list[int]] = defaultdict(list)
    for index, block in enumerate(blocks):
        if block.template and is_inferred(block) and _heads_stats(blocks, index):
            templates[block.template].append(index)
    nested = _nested(blocks, {index for found in templates.values() for index in found})
    counts = title_counts(blocks)
    result = list(blocks)
    for instances in templates.values():
        if not nested.isdisjoint(instances):
            level, style = mode((level_of(blocks[i]), _style(blocks[i])) for i in instances)
            for index in instances:
                # One that stands lower may be a sidebar, which must not take in what follows.
                is_high = _style(blocks[index]) == style and level_of(blocks[index]) < level
                if index in nested or is_high:
                    result[index] = at_level(blocks[index], level)
        following = {index: _recurring_after(blocks, index, counts) for index in instances}
        shared = Counter(key for found in following.values() for key in set(found.values()))
        least = max(MIN_INSTANCES, _USUAL_SHARE * len(instances))
        for index, found in following.items():
            below = level_of(result[index]) + 1
            for at, key in found.items():
                if shared[key] < least:
                    break
                result[at] = at_level(blocks[at], max(below, level_of(blocks[at])))
    return result


def _heads_stats(blocks: list[Block], title: int) -> bool:
    """Stats under a heading that recurs are credited to the last name, which may not own them."""
    for index in range(title + 1, len(blocks)):
        if level_of(blocks[index]):
            break
        if set(labels_of(blocks[index])).intersection(blocks[title].template):
            return True
    return False


def _style(block: Block) -> Hashable:
    return block.runs[0].style if block.runs else None


def _nested(blocks: list[Block], instances: set[int]) -> set[int]:
    """The instances that hold another of their template, or are held by one."""
    nested: set[int] = set()
    ancestors: list[int] = []
    for index, block in enumerate(blocks):
        if level := level_of(block):
            ancestors = [at for at in ancestors if level_of(blocks[at]) < level]
            for at in ancestors:
                if {at, index} <= instances and blocks[at].template == block.template:
                    nested |= {at, index}
            ancestors.append(index)
    return nested


def _recurring_after(blocks: list[Block], start: int, counts: Counter[str]) -> dict[int, str]:
    """The keys of the headings between an instance's title and the next name."""
    found = {}
    for index in range(start + 1, len(blocks)):
        if level_of(block := blocks[index]):
            key = name_key(block.text)
            if block.template or counts[key] < MIN_INSTANCES or not is_inferred(block):
                break
            found[index] = key
    return found
