"""A game as it was before a change, and which of today's passages it already had."""

from collections import defaultdict
from collections.abc import Callable, Container, Hashable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from glossary.entries.retitled import Retitled
from glossary.model.book import Passage
from glossary.model.tree import Tree
from glossary.text.names import bare_title

# Comparing every old namesake with every new one is slow, and more than this are a template's.
_MOST_PAIRS = 100
# A passage that keeps this many ancestors is the same one, though its chapter was retitled.
_NEAR_ANCESTORS = 2
_COMPARED_LENGTH = 1000  # characters, which is enough to recognise a passage
# The similarity, in percent, down to which a text counts as an edit of another.
_EDITED = 60


@dataclass(slots=True)
class PreviousBuild:
    """A game as it was: its passages, the slug each had, and the slugs that led to others.

    `local` are the passages of local entries. `retired` has the digests of the slugs that had
    gone out of use, each with those of the rules that it stood for. `ruled_on` has the slug
    that each new ruling is made for. `qualifiers`, `aliases`, `inner_terms` and `book_titles` are
    by slug. `unlinked` has its books' `unlink` corrections, and `snapshot` is what was learned from
    its text.
    """

    tree: Tree = field(default_factory=lambda: Tree([]))
    slugs: dict[Passage, str] = field(default_factory=dict)
    redirects: dict[str, str] = field(default_factory=dict)
    local: set[Passage] = field(default_factory=set)
    retired: dict[str, set[str]] = field(default_factory=dict)
    ruled_on: dict[Passage, str] = field(default_factory=dict)
    qualifiers: dict[str, str] = field(default_factory=dict)
    aliases: dict[str, list[str]] = field(default_factory=dict)
    inner_terms: dict[str, list[str]] = field(default_factory=dict)
    book_titles: dict[str, str] = field(default_factory=dict)
    unlinked: set[tuple[str, str]] = field(default_factory=set)
    snapshot: dict[str, Any] = field(default_factory=dict)

    @property
    def given(self) -> set[str]:
        """Every slug that led to an entry."""
        return {*self.slugs.values(), *self.redirects}


def is_part(passage: Passage, tree: Tree, local: Container[Passage]) -> bool:
    """Whether it is a rule only of its parent: a run-in, a bare heading over some, or local."""
    is_label = not passage.body.text and bool(tree.run_ins(passage))
    return bool(passage.parent) and (passage.kind == "run-in" or is_label or passage in local)


_Identity = Callable[[str, Passage], Hashable]


def _by_title(book: str, passage: Passage) -> Hashable:
    return book, bare_title(passage.title)


# Ways to recognise a passage in a new version of its book, surest first.
_BY_PATH: tuple[_Identity, ...] = (
    lambda book, passage: (book, *passage.path, passage.title, passage.body.text),
    lambda book, passage: (book, *passage.path, passage.title),
    lambda book, passage: (
        book,
        *map(bare_title, [*passage.path[-_NEAR_ANCESTORS:], passage.title]),
    ),
)
_BY_WORDS: tuple[_Identity, ...] = (
    lambda book, passage: (book, bare_title(passage.title), passage.body.text),
    _by_title,
    # Retitled, and otherwise the same.
    lambda book, passage: (book, passage.body.text or id(passage)),
)


def match_previous_passages(
    tree: Tree, local: set[Passage], previous: PreviousBuild
) -> dict[Passage, Passage]:
    """For each passage that the game already had, the passage that it was."""
    old_tree = previous.tree
    matcher = _Matcher(tree, old_tree)
    old, new = matcher.unmatched(list(old_tree), list(tree))
    matcher.by_identity(old, new, _BY_PATH)
    old, new = matcher.unmatched(old, new)
    if not (old and new):
        return matcher.found
    for book in tree.books:
        matcher.by_words(
            [
                each
                for each in old
                if old_tree.book_of[each].slug == book.slug
                and not is_part(each, old_tree, previous.local)
            ],
            [each for each in new if tree.book_of[each] is book and not is_part(each, tree, local)],
        )
    # Parts are looked for under the same owner only. A parent comes before its children.
    for passage in tree:
        if was := matcher.found.get(passage):
            matcher.by_words(old_tree.children(was), tree.children(passage))
        elif passage not in local and not passage.body.text and tree.run_ins(passage):
            matcher.moved_label(passage)
    # A term that has moved, word for word, out of a section that is still there.
    moved = [each for each in old if each.parent in matcher.used and each not in previous.local]
    matcher.by_identity(moved, [each for each in new if each.body.text], _BY_WORDS[:1])
    return matcher.found


def former_targets(
    tree: Tree, previous: PreviousBuild, earlier: dict[Passage, Passage]
) -> dict[Passage, Passage]:
    """For each erratum or house rule, a passage of the rule that it lay on until now."""
    targets: dict[Hashable, Passage] = {}
    found = {}
    for passage in tree:
        was = earlier.get(passage)
        keys = [("exported", passage.exported.slug)] if passage.exported else []
        is_laid = tree.book_of[passage].is_overlay
        if was and (not is_laid or was.title == passage.title):
            keys.append(("built", previous.slugs[was]))
        for key in keys:
            if not is_laid:
                targets.setdefault(key, passage)
            elif key in targets:
                found[passage] = targets[key]
    return found


class _Matcher:
    """`found` has the old passage for each new one, and `used` those old ones."""

    def __init__(self, tree: Tree, previous: Tree) -> None:
        self._tree, self._previous = tree, previous
        self._retitled = Retitled(tree, previous)
        self.found = {passage: passage for passage in tree if passage in previous.book_of}
        self.used = set(self.found)

    def _add(self, pairs: dict[Passage, Passage]) -> None:
        self.found |= pairs
        self.used.update(pairs.values())

    def unmatched(
        self, old: list[Passage], new: list[Passage]
    ) -> tuple[list[Passage], list[Passage]]:
        return [p for p in old if p not in self.used], [p for p in new if p not in self.found]

    def by_identity(
        self, old: list[Passage], new: list[Passage], identities: tuple[_Identity, ...]
    ) -> None:
        for identity in identities:
            old, new = self.unmatched(old, new)
            if not (old and new):
                break
            sides: dict[Hashable, tuple[list[Passage], list[Passage]]]
            sides = defaultdict(lambda: ([], []))
            for passage in old:
                sides[identity(self._previous.book_of[passage].slug, passage)][0].append(passage)
            for passage in new:
                sides[identity(self._tree.book_of[passage].slug, passage)][1].append(passage)
            for before, after in sides.values():
                if len(before) == len(after):
                    self._add(dict(zip(after, before, strict=True)))
                elif identity is _by_title and 0 < len(before) * len(after) <= _MOST_PAIRS:
                    self._add(_most_similar(before, after))

    def by_words(self, old: list[Passage], new: list[Passage]) -> None:
        self.by_identity(old, new, _BY_WORDS)
        old, new = self.unmatched(old, new)
        if old and new:
            self._add(self._retitled.match(old, new))

    @cached_property
    def _labels(self) -> dict[tuple[str, str], Passage]:
        old = self._previous
        return {(p.title, old.whole_text(p)): p for p in old if old.run_ins(p)}

    def moved_label(self, passage: Passage) -> None:
        """A bare heading that has moved with all its terms, out of a section that remains."""
        was = self._labels.get((passage.title, self._tree.whole_text(passage)))
        if was and was not in self.used and was.parent in self.used:
            self._add({passage: was})
            self.by_words(self._previous.children(was), self._tree.children(passage))


def _most_similar(before: list[Passage], after: list[Passage]) -> dict[Passage, Passage]:
    """Where a namesake came or went, the edited passages are known by their words."""
    from rapidfuzz import fuzz

    pairs = [
        (fuzz.ratio(a.body.text[:_COMPARED_LENGTH], b.body.text[:_COMPARED_LENGTH]), a, b)
        for a in after
        for b in before
    ]
    found: dict[Passage, Passage] = {}
    for ratio, new, old in sorted(pairs, key=lambda pair: -pair[0]):
        if ratio >= _EDITED and new not in found and old not in found.values():
            found[new] = old
    return found
