"""What a new version of a book changed."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from glossary.entries.previous_build import PreviousBuild
from glossary.model.body import Body, Content, Paragraph
from glossary.model.book import Book, Passage
from glossary.model.glossary import Glossary
from glossary.model.rich_text import Mark, Rich
from glossary.model.tree import Tree, interleaved, run_in_lead
from glossary.text.names import bare_title, title_tag


class OldWording(NamedTuple):
    """A rule as one version of a book had it. `text` opens with its title, if that changed."""

    book_title: str
    title: str
    text: str
    body: Body


class Revision(NamedTuple):
    """Entries by slug. `changed` gives each one's earlier wording."""

    added: list[str]
    removed: list[str]
    changed: dict[str, OldWording]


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
            text = was.text(titled=bool(now.titles) and was.compared[0] != now.compared[0])
            body = Body(block for each in was.passages for block in _blocks(each, previous.tree))
            changed[slug] = OldWording(old.title, next(iter(was.titles), ""), text, body)
    return Revision(
        added=[slug for slug in after if slug not in existed],
        removed=[slug for slug in before if slug not in exists],
        changed=changed,
    )


@dataclass(slots=True)
class _Wording:
    titles: list[str] = field(default_factory=list)
    texts: list[str] = field(default_factory=list)
    passages: list[Passage] = field(default_factory=list)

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
        # A run-in with its parent's title is already among the parent's blocks.
        if not (passage.kind == "run-in" and passage.parent and slugs[passage.parent] == slug):
            wordings[slug].passages.append(passage)
    return dict(wordings)


def _blocks(passage: Passage, tree: Tree) -> Iterator[Content]:
    """A passage's content, with its run-in terms as paragraphs that open in bold."""
    for part in interleaved(passage.body.blocks, tree.run_ins(passage)):
        if not isinstance(part, Passage):
            yield from part
            continue
        lead, blocks = run_in_lead(part.title), list(_blocks(part, tree))
        bold, first = Mark(0, len(lead), "bold"), next(iter(blocks), None)
        if isinstance(first, Paragraph) and first.kind == "text" and not first.depth:
            by = len(lead) + 1
            marks = (m._replace(start=m.start + by, end=m.end + by) for m in first.rich.marks)
            blocks[0] = replace(first, rich=Rich(f"{lead} {first.rich.text}", (bold, *marks)))
        else:
            yield Paragraph(Rich(lead, (bold,)))
        yield from blocks
