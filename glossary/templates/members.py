"""The passages that follow a template, such as a spell's or a creature's, before any are merged."""

from collections import Counter

from glossary.model.book import Passage
from glossary.model.tree import Tree
from glossary.templates.descriptors import descriptors
from glossary.templates.labels import labelled_values

# A label or a descriptor is part of a template when this many passages have it.
_USES = 4
# One label may be no more than a recurring "Example" or "Note".
_FEWEST_LABELS = 2
# Where this share of a list follows a template, so does the rest, though it may have been misread.
_MOST = 0.8


def template_members(tree: Tree) -> set[Passage]:
    headings = [passage for passage in tree if passage.kind == "heading" and passage.body.text]
    labels = {each: {field.key for field in labelled_values(each.body.blocks)} for each in headings}
    tags = {each: set(map(str.casefold, descriptors(each, tree))) for each in headings}
    label_uses, tag_uses = (
        Counter(word for words in found.values() for word in words) for found in (labels, tags)
    )
    members = {
        passage
        for passage in headings
        if sum(label_uses[label] >= _USES for label in labels[passage]) >= _FEWEST_LABELS
        or 2 * sum(tag_uses[tag] >= _USES for tag in tags[passage]) > len(tags[passage])
    }
    for parent, count in Counter(member.parent for member in members).items():
        siblings = [each for each in tree.children(parent) if each in labels] if parent else []
        if count >= max(_USES, _MOST * len(siblings)):
            members.update(siblings)
    return members
