"""What a new version of a book changed."""

from collections import defaultdict
from typing import NamedTuple

from glossary._build import Glossary
from glossary._ids import Former
from glossary._model import Book, Passage
from glossary._tree import Tree


class Revision(NamedTuple):
    """Entries by slug. `changed` gives each one's earlier wording."""

    added: list[str]
    removed: list[str]
    changed: dict[str, str]


def revision(old: Book, new: Book, former: Former, glossary: Glossary) -> Revision:
    heirs = {slug: entry.slug for slug, entry in glossary.redirects.items()}
    old_slugs = {p: heirs.get(former.slugs[p], former.slugs[p]) for p in old.passages}
    before = _wordings(old_slugs, former.tree)
    after = _wordings({p: glossary.entry_of[p].slug for p in new.passages}, glossary.tree)
    return Revision(
        added=[slug for slug in after if slug not in before],
        removed=[slug for slug in before if slug not in after],
        changed={
            slug: before[slug]
            for slug, text in after.items()
            if slug in before and before[slug].split() != text.split()
        },
    )


def _wordings(slugs: dict[Passage, str], tree: Tree) -> dict[str, str]:
    texts: dict[str, list[str]] = defaultdict(list)
    for passage, slug in slugs.items():
        texts[slug].append(tree.whole_text(passage))
    return {slug: "\n\n".join(filter(None, parts)) for slug, parts in texts.items()}
