"""The labels of a block, and the templates that they make by recurring together."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass

from glossary.model.body import Paragraph, Table
from glossary.text.names import name_key
from ingest.blocks import Block, Heading
from ingest.structure.text_predicates import is_sentence, word_count

# Fewer things than this may be alike by chance.
MIN_INSTANCES = 4
_MIN_LABELS = 2
_MAX_LABEL_WORDS = 3
# A label is the template's own if this share of the instances have it.
_USUAL_SHARE = 0.6
# So many blocks without a recurring label may stand between two fields of one thing.
_MAX_GAP = 2
# Stats open their paragraph, and prose further on is not searched.
_STATS_LENGTH = 160
_BEFORE_COLON = re.compile(r"(?:^|[|,;\n] ?)([^\W\d_][^:：|,;.\n]{0,30})[:：]")
_BESIDE_FIGURE = re.compile(r"(?<=\d )[^\W\d_]{2,}|\b[^\W\d_]{2,}(?= [-+−]?\d)")


@dataclass(slots=True)
class Stats:
    """The blocks from `first` to `last`, which hold one thing's labels."""

    first: int
    last: int
    labels: list[str]


@dataclass(frozen=True, slots=True)
class Template:
    """`labels` are those that most instances have, in their usual order."""

    labels: tuple[str, ...]
    instances: list[Stats]


def labels_of(block: Block) -> list[str]:
    """A table's header, a bold lead, words before a colon, and capitalised ones by a figure."""
    content = block.content
    if isinstance(content, Table) and content.header:
        return [" ".join(cell.text for cell in content.rows[0])]
    if not isinstance(content, Paragraph):
        return []
    text, marks = content.rich.text[:_STATS_LENGTH], content.rich.marks
    found = [label.strip() for label in _BEFORE_COLON.findall(text)]
    leads = [text[: mark.end] for mark in marks if mark.style == "bold" and not mark.start]
    if leads and not leads[0].endswith(".") and not any(map(str.isdigit, leads[0])):
        found.insert(0, leads[0].strip(" :："))
    elif not is_sentence(content.rich.text):
        found += (word for word in _BESIDE_FIGURE.findall(text) if word[0].isupper())
    return [label for label in dict.fromkeys(found) if 0 < word_count(label) <= _MAX_LABEL_WORDS]


def find_templates(blocks: list[Block]) -> list[Template]:
    return _templates([stats for stats in _clusters(blocks) if len(stats.labels) >= _MIN_LABELS])


def _templates(clusters: list[Stats]) -> list[Template]:
    counts = Counter(label for stats in clusters for label in stats.labels)
    groups: dict[str, list[Stats]] = defaultdict(list)
    for stats in clusters:
        groups[max(stats.labels, key=lambda label: (counts[label], label))].append(stats)
    templates = []
    for group in groups.values():
        shared = Counter(label for stats in group for label in stats.labels)
        usual = {label for label, count in shared.items() if count >= _USUAL_SHARE * len(group)}
        least = max(_MIN_LABELS, len(usual) // 2)
        instances = [stats for stats in group if len(usual.intersection(stats.labels)) >= least]
        if len(instances) >= MIN_INSTANCES:
            fullest = max(instances, key=lambda stats: len(usual.intersection(stats.labels)))
            templates.append(Template(tuple(x for x in fullest.labels if x in usual), instances))
            # A rarer kind of thing may share the commonest label, and little else.
            taken = {stats.first for stats in instances}
            templates += _templates([stats for stats in group if stats.first not in taken])
    return templates


def _clusters(blocks: list[Block]) -> list[Stats]:
    """Runs of recurring labels. One ends at a gap, at a new name, or where it begins again."""
    labels = [labels_of(block) for block in blocks]
    counts = Counter(label for found in labels for label in found)
    titles = Counter(name_key(b.text) for b in blocks if isinstance(b.content, Heading))
    clusters: list[Stats] = []
    current = None
    for index, block in enumerate(blocks):
        if isinstance(block.content, Heading) and titles[name_key(block.text)] < MIN_INSTANCES:
            current = None
        recurring = [label for label in labels[index] if counts[label] >= MIN_INSTANCES]
        if not recurring:
            continue
        if not current or index - current.last > _MAX_GAP + 1 or recurring[0] in current.labels:
            current = Stats(index, index, [])
            clusters.append(current)
        current.last = index
        current.labels += [label for label in recurring if label not in current.labels]
    return clusters
