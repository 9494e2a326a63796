"""An entry's fields: the labelled values whose labels its game prints again and again."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from glossary.catalogues.amendments import amended
from glossary.entries.table_rows import row_fields
from glossary.model.body import Content, Paragraph
from glossary.model.book import TABLE_ROW, Entry, Passage
from glossary.model.fields import Field
from glossary.model.glossary import Glossary
from glossary.templates.labels import labelled_values
from glossary.text.sentences import ends_sentence

# A label that this many passages have belongs to a template.
_USES = 3
# So many labelled values in one passage are a stat block, even if it is the only one.
_LONE_BLOCK = 4
# A stat is a figure or a few words. An option or a note is a sentence.
_TERSE_WORDS = 8
_LABEL_WORDS = 4
# A share of the things that have one template.
_RARE = 0.1

Printed = dict[Passage, dict[str, Field]]


class Labels(NamedTuple):
    """The keys that a game prints often, and those whose values are mostly short.

    `parts` are the entries that are pieces of a stat block, and so have no fields.
    """

    recurring: set[str]
    terse: set[str]
    parts: set[Entry]


def assign_fields(glossary: Glossary) -> Labels:
    printed = {passage: _stated_once(passage) for passage in glossary.tree}
    printed = _without_strays(_with_whole_labels(printed))
    uses = Counter(key for fields in printed.values() for key in fields)
    every = (field for fields in printed.values() for field in fields.values())
    terse = Counter(field.key for field in every if len(field.value.split()) <= _TERSE_WORDS)
    labels = Labels(
        recurring={key for key in uses if uses[key] >= _USES},
        terse={key for key in uses if 2 * terse[key] >= uses[key]},
        parts={entry for entry in glossary.entries if _is_part(entry, printed)},
    )
    for entry in glossary.entries:
        if entry not in labels.parts and not entry.withdrawn:
            entry.fields = list(_stated(entry, entry.passages, printed, labels).values())
    return labels


def amend_fields(glossary: Glossary, labels: Labels) -> None:
    """Errata and house rules that restate a field change it."""
    for entry in glossary.entries:
        if not entry.printed or entry in labels.parts or entry.withdrawn:
            continue
        printed = {passage: _stated_once(passage) for passage in entry.passages}
        fields = {field.key: field for field in entry.fields}
        wordings = [each for each in entry.passages if each.effect != "amends"]
        if wordings != entry.printed:
            fields = _stated(entry, wordings, printed, labels)
        for passage in reversed(entry.passages):
            if passage.effect == "amends":
                own = printed[passage]
                fields = amended(fields, passage, glossary.tree)
                fields |= {key: own[key] for key in own if key in fields or key in labels.recurring}
        entry.fields = list(fields.values())


def _with_whole_labels(printed: Printed) -> Printed:
    """Bold type may stop a word short, as in `**Armor** Class 14`."""
    uses = Counter(field.name for own in printed.values() for field in own.values())

    def whole(field: Field) -> Field:
        word, _, rest = field.value.partition(" ")
        longer = Field(f"{field.name} {word}", rest)
        return longer if rest and uses[field.name] < _RARE * uses[longer.name] else field

    return {
        passage: {field.key: field for field in map(whole, own.values())}
        for passage, own in printed.items()
    }


def _without_strays(printed: Printed) -> Printed:
    """Past the stats, a label that few things of the kind have is part of the text.

    It opens a sentence, or belongs to a creature that the thing summons.
    """
    kinds = Counter(next(iter(own)) for own in printed.values() if own)
    uses = Counter((next(iter(own)), key) for own in printed.values() for key in own)
    kept = dict(printed)
    for passage, own in printed.items():
        kind = next(iter(own), "")
        rare = {key for key in own if uses[kind, key] < _RARE * kinds[kind]}
        if rare and passage.kind != TABLE_ROW:
            blocks = _stats(passage, own.keys() - rare)
            stats = {field.key for field in labelled_values(blocks)}
            kept[passage] = {key: own[key] for key in own if key not in rare or key in stats}
    return kept


def _stats(passage: Passage, usual: set[str]) -> Sequence[Content]:
    """Its blocks, up to the first prose that follows the last of the usual labels."""
    blocks = passage.body.blocks
    keys = ({field.key for field in labelled_values([block])} for block in blocks)
    last = max((at for at, own in enumerate(keys) if own & usual), default=0)
    prose = (at for at, block in enumerate(blocks) if at > last and _is_prose(block))
    return blocks[: next(prose, None)]


def _is_prose(block: Content) -> bool:
    """A list of speeds may be long and end in `ft.`, but much of it is figures."""
    text = block.rich.text.partition("\n")[0] if isinstance(block, Paragraph) else ""
    words = text.split()
    is_wordy = sum(word.isalpha() for word in words) > _TERSE_WORDS
    is_labelled = any(word.endswith(":") for word in words[:_LABEL_WORDS])
    return is_wordy and not is_labelled and (ends_sentence(text) or text.endswith(":"))


def _is_part(entry: Entry, printed: Printed) -> bool:
    """Whether it is a piece of a stat block, like an attack, and no thing of its own."""
    home = entry.home
    if home.kind == "row" or len(printed[home]) >= _LONE_BLOCK:
        return False
    is_piece = home.kind == "run-in" or (entry.local and len(printed[home]) == 1)
    return is_piece and any(len(printed[each]) >= _LONE_BLOCK for each in home.ancestors())


def _stated_once(passage: Passage) -> dict[str, Field]:
    """A label with two values may be a neighbour's, and a wrong value is worse than none."""
    found: dict[str, Field] = {}
    doubled = set()
    is_row = passage.kind == TABLE_ROW
    for field in row_fields(passage) if is_row else labelled_values(passage.body.blocks):
        if found.setdefault(field.key, field).value != field.value:
            doubled.add(field.key)
    return {key: field for key, field in found.items() if key and key not in doubled}


def _are_stats(own: dict[str, Field], labels: Labels, entry: Entry) -> bool:
    """Whether labelled values follow a template, unlike a note or a list of options."""
    recurring, terse = len(own.keys() & labels.recurring), len(own.keys() & labels.terse)
    if recurring == len(own):
        return bool(terse) or entry.home.kind == "row" or (recurring > 1 and not entry.local)
    # Among a template's labels, a rare one is a field too.
    if recurring > 1:
        return bool(terse)
    return len(own) >= _LONE_BLOCK and 2 * terse > len(own)


def _stated(
    entry: Entry, passages: list[Passage], printed: Printed, labels: Labels
) -> dict[str, Field]:
    fields: dict[str, Field] = {}
    for passage in passages:
        own = printed[passage]
        if passage.kind == TABLE_ROW or _are_stats(own, labels, entry):
            fields |= {key: field for key, field in own.items() if key not in fields}
    return fields
