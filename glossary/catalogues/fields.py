"""An entry's fields: the labelled values whose labels its game prints again and again."""

from collections import Counter

from glossary.catalogues.amendments import amended
from glossary.catalogues.labels import labelled_values
from glossary.model.book import Entry, Passage
from glossary.model.fields import Field
from glossary.model.glossary import Glossary
from glossary.model.tree import Tree

# A label that this many passages have belongs to a template.
_USES = 3
# So many labelled values in one passage are a stat block, even if it is the only one.
_LONE_BLOCK = 4


def assign_fields(glossary: Glossary) -> None:
    printed = {passage: _stated_once(passage) for passage in glossary.tree}
    uses = Counter(key for fields in printed.values() for key in fields)
    for entry in glossary.entries:
        if not _is_part(entry, printed):
            entry.fields = list(_in_force(entry, printed, uses, glossary.tree).values())


def _is_part(entry: Entry, printed: dict[Passage, dict[str, Field]]) -> bool:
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
    for field in labelled_values(passage.body.blocks):
        if found.setdefault(field.key, field).value != field.value:
            doubled.add(field.key)
    return {key: field for key, field in found.items() if key and key not in doubled}


def _in_force(
    entry: Entry, printed: dict[Passage, dict[str, Field]], uses: Counter[str], tree: Tree
) -> dict[str, Field]:
    """Errata and house rules that restate a field change it."""
    fields: dict[str, Field] = {}
    for passage in (each for each in entry.passages if each.effect != "amends"):
        own = printed[passage]
        recurring = sum(uses[key] >= _USES for key in own)
        # Among a template's labels, a rare one is a field too.
        if recurring > 1 or len(own) >= _LONE_BLOCK or (own and recurring == len(own)):
            fields |= {key: field for key, field in own.items() if key not in fields}
    for passage in reversed(entry.passages):
        if passage.effect == "amends":
            own = printed[passage]
            fields = amended(fields, passage, tree)
            fields |= {key: own[key] for key in own if key in fields or uses[key] >= _USES}
    return {} if entry.withdrawn else fields
