"""Passages that belong to their parent alone, like the "Actions" of a stat block."""

from collections import Counter, defaultdict

from glossary.model.book import Passage
from glossary.model.tree import Tree
from glossary.text.names import bare_title, name_key

# A title used this often in similar places is a slot in a template.
_USES = 3
# A book may well explain one rule in three chapters, under the same heading.
_USES_ACROSS_CHAPTERS = 5


def local_passages(tree: Tree) -> set[Passage]:
    """The slots of a book's templates, and everything within them."""
    slots: dict[tuple[object, ...], dict[Passage | None, Passage]] = defaultdict(dict)
    for passage in tree:
        shape = (tree.depth[passage], not passage.body.text) if passage.kind == "heading" else ()
        name = name_key(bare_title(passage.title))
        slots[tree.book_of[passage], name, passage.kind, *shape][passage.parent] = passage
    chapter_of = chapters(tree)
    local = {
        passage
        for uses in slots.values()
        if len(uses) >= _USES
        for passage in _in_template(list(uses.values()), chapter_of)
    }
    for passage in tree:
        if passage.parent in local:
            local.add(passage)
    return local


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
