"""Passages that belong to one thing alone, like the "Actions" of a stat block."""

from collections import Counter, defaultdict
from typing import NamedTuple

from glossary.model.book import Passage
from glossary.model.tree import Tree
from glossary.templates.members import template_members
from glossary.text.names import bare_title, name_key

# A title used this often in similar places is a slot in a template.
_USES = 3
# A book may well explain one rule in three chapters, under the same heading.
_USES_ACROSS_CHAPTERS = 5
# A section that fills this many slots describes one of a kind, such as a character class.
_SLOTS_OF_THING = 2


class Scopes(NamedTuple):
    """`members` follow a template. `thing_of` gives the spell or class that a passage is about."""

    members: set[Passage]
    local: set[Passage]
    thing_of: dict[Passage, Passage]

    def is_specific(self, passage: Passage) -> bool:
        return passage in self.members or self.thing_of.get(passage, passage) is not passage


def find_scopes(tree: Tree) -> Scopes:
    members = template_members(tree)
    uses: dict[tuple[object, ...], dict[Passage | None, Passage]] = defaultdict(dict)
    names = {passage: name_key(bare_title(passage.title)) for passage in tree}
    for passage in tree:
        shape = (tree.depth[passage], not passage.body.text) if passage.kind == "heading" else ()
        # Each chapter file may open with the same heading.
        place = passage.parent or (None if tree.children(passage) else passage)
        uses[tree.book_of[passage], names[passage], passage.kind, *shape][place] = passage
    chapter_of = chapters(tree)
    slots = {
        passage
        for alike in uses.values()
        if len(alike) >= _USES
        for passage in _in_template(list(alike.values()), chapter_of)
    }
    headings = [slot for slot in slots if slot.kind == "heading"]
    slot_names = {names[slot] for slot in headings}
    filled = Counter(slot.parent for slot in headings if slot.parent not in tree.book_titles)

    local, thing_of = set(slots), dict[Passage, Passage]()
    for passage in tree:
        parent = passage.parent
        if passage in members or (filled[passage] >= _SLOTS_OF_THING and parent not in thing_of):
            thing_of[passage] = passage
        elif parent and parent in thing_of:
            thing_of[passage] = thing_of[parent]
        if not parent or (passage in members and parent not in local):
            continue
        # A class's features stand under a slot with some words of introduction, yet are rules.
        is_piece = passage.kind != "heading" or names[passage] in slot_names
        if parent in local:
            is_piece = is_piece or not parent.body.text or thing_of.get(parent) in members
        if is_piece and (parent in local or parent in members):
            local.add(passage)
    return Scopes(members, local, thing_of)


def _in_template(uses: list[Passage], chapters: dict[Passage, Passage]) -> list[Passage]:
    if uses[0].kind != "heading" or not uses[0].body.text:
        return uses
    # One that stands alone in another chapter is the general rule that the rest apply.
    counts = Counter(chapters[passage] for passage in uses)
    repeated = [passage for passage in uses if counts[chapters[passage]] >= _USES]
    return repeated or (uses if len(uses) >= _USES_ACROSS_CHAPTERS else [])


def chapters(tree: Tree) -> dict[Passage, Passage]:
    """Each passage's highest ancestor, short of a title that spans the whole book."""
    chapters: dict[Passage, Passage] = {}
    for passage in tree:
        parent = passage.parent
        is_chapter = not parent or parent in tree.book_titles
        chapters[passage] = chapters[parent] if parent and not is_chapter else passage
    return chapters
