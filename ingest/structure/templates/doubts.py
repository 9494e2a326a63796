"""Doubts about an instance whose labels differ from those of nearly all the others."""

from collections import Counter, defaultdict
from dataclasses import replace

from glossary.notes import make_note
from ingest.blocks import Block
from ingest.structure.templates.labels import labels_of
from ingest.structure.templates.names import is_inferred, level_of

# A label is expected once if this share of the instances have it once.
_NEARLY_ALL = 0.9
# A book may leave out or repeat one field on purpose.
_MIN_ODD_LABELS = 2


def with_doubts(blocks: list[Block], file: str) -> list[Block]:
    if not any(block.template and is_inferred(block) for block in blocks):
        return blocks
    templates: dict[tuple[str, ...], dict[int, Counter[str]]] = defaultdict(dict)
    labels: Counter[str] = Counter()
    level = 0  # of the instance that is open
    for index, block in enumerate(blocks):
        if block.template:
            level = level_of(block)
            labels = templates[block.template][index] = Counter()
        elif 0 < level_of(block) <= level:
            level = 0
        elif level:
            labels.update(labels_of(block))
    blocks = list(blocks)
    for template, instances in templates.items():
        once = Counter(x for found in instances.values() for x in template if found[x] == 1)
        expected = [label for label in template if once[label] >= _NEARLY_ALL * len(instances)]
        for index, found in instances.items():
            block = blocks[index]
            faults = {
                "odd-fields": [label for label in expected if not found[label]],
                "odd-fields.twice": [label for label in expected if found[label] > 1],
            }
            doubts = tuple(
                make_note(key, file, block.line, block.page, labels=", ".join(odd))
                for key, odd in faults.items()
                if len(odd) >= _MIN_ODD_LABELS and is_inferred(block)
            )
            blocks[index] = replace(block, doubts=block.doubts + doubts)
    return blocks
