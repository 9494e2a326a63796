"""What an erratum or a house rule does to the fields of the rule that it amends."""

import re

from glossary.model.book import Passage
from glossary.model.fields import Field
from glossary.model.tree import Tree
from glossary.text.names import slugify, words

_CHANGE = (
    r"\b(?:(?:change|increase|reduce|raise|lower) (?:the |its |their )?{label} (?:from .+? )?to"
    r"|{label} (?:is now|are now|becomes?|should (?:be|read)"
    r"|(?:(?:is|are|has been) )?(?:changed|increased|reduced|raised|lowered) (?:from .+? )?to)"
    r") [\"“]?(?P<value>.+?)[\"”]?(?:,? (?:not|instead of|rather than) .*|\.?[\"”]?$|\.[\"”]? )"
)
_FIGURE = re.compile(r"[-+−]?d?\d")


def amended(fields: dict[str, Field], passage: Passage, tree: Tree) -> dict[str, Field]:
    """`fields`, after the changes that `passage` makes in sentences and in run-ins."""
    result = dict(fields)
    for key, field in fields.items():
        pattern = _CHANGE.format(label=re.escape(field.name))
        if found := re.search(pattern, passage.body.text, re.IGNORECASE | re.MULTILINE):
            if _is_like(found["value"], field.value):
                result[key] = field._replace(value=found["value"])
            else:
                # The printed value no longer holds, and the new one is not plain.
                del result[key]
    # In a short document, a label is too rare to be told from a run-in's title.
    for run_in in tree.run_ins(passage):
        if (key := slugify(run_in.title)) in fields and run_in.body.text:
            result[key] = fields[key]._replace(value=run_in.body.text.partition("\n")[0])
    return result


def _is_like(new: str, old: str) -> bool:
    """Whether it is a figure in the old value's units, unlike `doubled` or `10 feet longer`."""
    units = {word for word in words(new) if word.isalpha()}
    return bool(_FIGURE.match(new)) and units <= set(words(old))
