"""What a new version of a book changed."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from glossary.entries.previous_build import PreviousBuild
from glossary.model.book import Book, Passage
from glossary.model.glossary import Glossary
from glossary.model.tree import Tree
from glossary.text.names import bare_title, title_tag


class Revision(NamedTuple):
    """Entries by slug. `changed` gives each one's earlier wording."""

    added: list[str]
    removed: list[str]
    changed: dict[str, str]


def revision(old: Book, new: Book, previous: PreviousBuild, glossary: Glossary) -> Revision:
    successors = {slug: entry.slug for slug, entry in glossary.redirects.items()}
    old_slugs = {p: successors.get(previous.slugs[p], previous.slugs[p]) for p in old.passages}
    before = _wordings(old_slugs, previous.tree)
    after = _wordings({p: glossary.entry_of[p].slug for p in new.passages}, glossary.tree)

    def counted(tree: Tree) -> Iterator[Passage]:
        """For a book of rules, only other such books count: not a summary, nor a house rule."""
        return (p for p in tree if new.layer != "rules" or tree.book_of[p].layer == "rules")

    # An entry that another book also has was there before, and is there still.
    existed = {successors.get(previous.slugs[p], previous.slugs[p]) for p in counted(previous.tree)}
    exists = {glossary.entry_of[p].slug for p in counted(glossary.tree)}
    changed = {}
    for slug in dict.fromkeys([*after, *before]):
        was, now = before.get(slug, _Wording()), after.get(slug, _Wording())
        if slug in existed and slug in exists and was.compared != now.compared:
            changed[slug] = was.text(titled=bool(now.titles) and was.compared[0] != now.compared[0])
    return Revision(
        added=[slug for slug in after if slug not in existed],
        removed=[slug for slug in before if slug not in exists],
        changed=changed,
    )


@dataclass(slots=True)
class _Wording:
    titles: list[str] = field(default_factory=list)
    texts: list[str] = field(default_factory=list)

    @property
    def compared(self) -> tuple[list[str], list[str]]:
        """A price in a title counts. A section's number does not."""
        titles = [f"{bare_title(title)} {title_tag(title)}" for title in self.titles]
        return titles, " ".join(self.texts).split()

    def text(self, titled: bool) -> str:
        return "\n\n".join(filter(None, [*self.titles[:titled], *self.texts]))


def _wordings(slugs: dict[Passage, str], tree: Tree) -> dict[str, _Wording]:
    wordings: dict[str, _Wording] = defaultdict(_Wording)
    for passage, slug in slugs.items():
        wordings[slug].titles.append(passage.title)
        wordings[slug].texts.append(tree.whole_text(passage))
    return dict(wordings)
