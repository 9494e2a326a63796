"""Which passages define the same rule."""

import re
from collections import defaultdict
from itertools import combinations

from glossary.entries.local_passages import local_passages
from glossary.entries.passage_lookup import Finder
from glossary.entries.similarity import Likeness
from glossary.model.book import Book, Entry, Passage
from glossary.model.tree import Tree
from glossary.text.names import name_key, rule_key, title_tag

# The likeness from which two passages of one title are one rule. A glossary row is written to
# restate a rule that stands elsewhere. A run-in often only applies one, in much the same words.
_SAME_RULE = {"row": 0.08, "run-in": 0.22, "heading": 0.13}
_SAME_RULE_AS_PARTICULAR = 0.5
_CATALOGUE = 30
_GLOSSARY = re.compile(r"glos+ar|definition|\bterms\b", re.IGNORECASE)
# A summary is worded afresh, so its name has to do most of the work.
_SAME_RULE_REWORDED = 0.04
# Pairs grow with the square, and no real rule is defined this many times.
_MOST_COMPARED = 40


def merge(tree: Tree, finder: Finder) -> list[Entry]:
    """Each passage of the books proper in one entry, in the books' order."""
    keys = {passage: rule_key(passage.title) for passage in tree}
    local = local_passages(tree)
    # A passage that repeats its parent's title goes wherever the parent goes.
    root_of: dict[Passage, Passage] = {}
    units: dict[Passage, list[Passage]] = defaultdict(list)
    for passage in (each for each in tree if not tree.book_of[each].is_overlay):
        parent = passage.parent
        root_of[passage] = root_of[parent] if parent and keys[parent] == keys[passage] else passage
        units[root_of[passage]].append(passage)

    namesakes: dict[tuple[str, ...], list[Passage]] = defaultdict(list)
    for root in units:
        owners = [keys[owner] for owner in root.ancestors()][:2] if root in local else []
        namesakes[keys[root], *owners].append(root)

    judge = _Judge(tree, keys, local, units)
    groups = [group for roots in namesakes.values() for group in judge.grouped(roots)]
    groups = _corrected(groups, root_of, tree, finder)
    groups.sort(key=lambda group: min(tree.order[root] for root in group))
    return [_entry([units[root] for root in group], tree, local) for group in groups]


def _corrected(
    groups: list[list[Passage]], root_of: dict[Passage, Passage], tree: Tree, finder: Finder
) -> list[list[Passage]]:
    """The groups, after the splits and then the merges that owners and exports ask for."""

    def found(name: str, book: Book, setting: str) -> list[Passage]:
        return [passage for passage in finder.find(name, book, setting) if passage in root_of]

    group_of = {root: group for group in groups for root in group}
    for book in tree.books:
        for name in book.corrections.split:
            for root in (root_of[passage] for passage in found(name, book, "split")):
                group_of[root].remove(root)
                group_of[root] = [root]
    pinned: dict[str, list[Passage]] = defaultdict(list)
    for root in group_of:
        if root.exported:
            pinned[root.exported.slug].append(root)
    asked = (
        [root_of[each] for name in names for each in found(name, book, "merge")]
        for book in tree.books
        for names in book.corrections.merge
    )
    for roots in (*pinned.values(), *asked):
        merged = list(dict.fromkeys(each for root in roots for each in group_of[root]))
        group_of.update(dict.fromkeys(merged, merged))
    return list({id(group): group for group in group_of.values()}.values())


class _Judge:
    """Sorts passages of one name into rules, the likest pair first."""

    def __init__(
        self,
        tree: Tree,
        keys: dict[Passage, str],
        local: set[Passage],
        units: dict[Passage, list[Passage]],
    ) -> None:
        self._tree, self._keys, self._local, self._units = tree, keys, local, units
        self._likeness = Likeness(tree)

    def grouped(self, roots: list[Passage]) -> list[list[Passage]]:
        group_of = {root: [root] for root in roots}
        pairs = [
            (margin, one, other)
            for one, other in combinations(roots[:_MOST_COMPARED], 2)
            if not self._kept_apart(one, other) and (margin := self._margin(one, other, roots)) >= 0
        ]
        for _, one, other in sorted(pairs, key=lambda pair: -pair[0]):
            ours, theirs = group_of[one], group_of[other]
            if ours is not theirs and not any(self._kept_apart(a, b) for a in ours for b in theirs):
                ours += theirs
                group_of.update(dict.fromkeys(theirs, ours))
        return list({id(group): group for group in group_of.values()}.values())

    def _kept_apart(self, one: Passage, other: Passage) -> bool:
        """Whether their book sets them side by side, which it would not do with one rule."""
        if one.exported and other.exported:
            return one.exported.slug != other.exported.slug
        tags = {name_key(title_tag(each.title)) for each in (one, other)}
        if len(tags) == 2 and all(tag.replace(" ", "").isalpha() for tag in tags):
            return True
        if self._tree.book_of[one] is not self._tree.book_of[other]:
            return False
        siblings = one.parent is other.parent and one.kind == other.kind and one.file == other.file
        if siblings:
            return self._tree.whole_text(one) != self._tree.whole_text(other)
        if one in self._local or one.kind == other.kind == "run-in":
            return True
        if one.kind == other.kind == "row" and one.file == other.file:
            return self._tree.whole_text(one) != self._tree.whole_text(other)
        if one.kind == other.kind and self._are_parallel(one.parent, other.parent):
            return True
        # Cousins within a chapter: the same heading for each of two things.
        ours, theirs = (each.parent and each.parent.parent for each in (one, other))
        cousins = ours and ours is theirs and ours not in self._tree.book_titles
        return bool(cousins) and one.kind == other.kind == "heading"

    def _are_parallel(self, one: Passage | None, other: Passage | None) -> bool:
        """Two classes or two kinds of creature have much the same headings beneath them."""
        if not (one and other):
            return False
        ours, theirs = ({self._keys[c] for c in self._tree.children(each)} for each in (one, other))
        return len(ours & theirs) >= max(3, 0.2 * len(ours), 0.2 * len(theirs))

    def _margin(self, one: Passage, other: Passage, roots: list[Passage]) -> float:
        """How far their likeness is above what makes one rule of them."""
        likeness = max(
            self._likeness(a, b) for a in self._units[one][:3] for b in self._units[other][:3]
        )
        if self._in_same_place(one, other):
            return likeness
        if self._tree.layer(one) != self._tree.layer(other):
            layers = [self._tree.layer(root) for root in roots]
            return likeness - (0 if len(set(layers)) == len(layers) else _SAME_RULE_REWORDED)
        return likeness - self._needed(one, other)

    def _needed(self, one: Passage, other: Passage) -> float:
        pair = (one, other)
        if any(map(self._is_particular, pair)):
            return _SAME_RULE_AS_PARTICULAR
        for term, rule in (pair, pair[::-1]):
            # A book's own list of terms needs no likeness to a section of that name.
            if _is_in_glossary(term) and term.kind == "run-in" and self._is_section(rule, term):
                return 0
        if any(map(_is_in_glossary, pair)):
            return _SAME_RULE["row"]
        return next(_SAME_RULE[kind] for kind in _SAME_RULE if kind in (one.kind, other.kind))

    def _is_section(self, passage: Passage, of_book: Passage) -> bool:
        same_book = self._tree.book_of[passage] is self._tree.book_of[of_book]
        return passage.kind == "heading" and same_book and not self._is_in_catalogue(passage)

    def _is_in_catalogue(self, passage: Passage) -> bool:
        return bool(passage.parent and len(self._tree.children(passage.parent)) >= _CATALOGUE)

    def _is_particular(self, passage: Passage) -> bool:
        """A creature with its stat block, or one feature of one item in a long catalogue."""
        tree, parent = self._tree, passage.parent
        if passage.kind == "run-in":
            return bool(parent and self._is_in_catalogue(parent))
        parts = [child for each in self._units[passage] for child in tree.children(each)]
        return any(part in self._local and not part.body.text for part in parts)

    def _in_same_place(self, one: Passage, other: Passage) -> bool:
        if not (one.parent and other.parent):
            return False
        if self._tree.book_of[one] is self._tree.book_of[other]:
            return one.parent is other.parent
        return self._keys[one.parent] == self._keys[other.parent]


def _is_in_glossary(passage: Passage) -> bool:
    return bool(passage.parent and _GLOSSARY.search(passage.parent.title))


def _entry(units: list[list[Passage]], tree: Tree, local: set[Passage]) -> Entry:
    # Where a book has both a long section and a short one, a run-in is a passing mention.
    sections = sum(unit[0].kind == "heading" for unit in units)

    def shortest_definition(unit: list[Passage]) -> tuple[bool, bool, bool, int, int]:
        length = sum(len(tree.whole_text(passage)) for passage in unit)
        has_text = any(passage.body.text for passage in unit)
        in_passing = unit[0].kind == "run-in" and sections > 1 and not _is_in_glossary(unit[0])
        return not has_text, unit[0].kind != "row", in_passing, length, tree.order[unit[0]]

    ordered = sorted(units, key=shortest_definition) if len(units) > 1 else units
    passages = [passage for unit in ordered for passage in unit]
    # A bare heading displaces nothing.
    speaking = [passage for passage in passages if tree.whole_text(passage)] or passages
    top = max(map(tree.layer, speaking))
    in_force = [passage for passage in passages if tree.layer(passage) >= top]
    return Entry(
        passages=in_force,
        covered=[passage for passage in passages if tree.layer(passage) < top],
        local=units[0][0] in local,
        owner=next((each for each in units[0][0].ancestors() if each not in local), None),
        listed=any(passage.body.text or passage.kind != "heading" for passage in in_force),
    )
