"""A game as it was before a change, and which of today's passages it already had."""

from collections import defaultdict
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field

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
    """A game as it was: its passages, the slug each had, and the slugs that led to others."""

    tree: Tree = field(default_factory=lambda: Tree([]))
    slugs: dict[Passage, str] = field(default_factory=dict)
    redirects: dict[str, str] = field(default_factory=dict)


_Identity = Callable[[str, Passage], Hashable]


def _by_title(book: str, passage: Passage) -> Hashable:
    return book, bare_title(passage.title)


# Ways to recognise a passage in a new version of its book, surest first.
_IDENTITIES: tuple[_Identity, ...] = (
    lambda book, passage: (book, *passage.path, passage.title, passage.body.text),
    lambda book, passage: (book, *passage.path, passage.title),
    lambda book, passage: (
        book,
        *map(bare_title, [*passage.path[-_NEAR_ANCESTORS:], passage.title]),
    ),
    lambda book, passage: (book, bare_title(passage.title), passage.body.text),
    _by_title,
    # Retitled, and otherwise the same.
    lambda book, passage: (book, passage.body.text or id(passage)),
)


def match_previous_passages(tree: Tree, previous: Tree) -> dict[Passage, Passage]:
    """For each passage that the game already had, the passage that it was."""
    found = {passage: passage for passage in tree if passage in previous.book_of}
    old = [passage for passage in previous if passage not in found]
    new = [passage for passage in tree if passage not in found]
    for identity in _IDENTITIES:
        if not (old and new):
            break
        sides: dict[Hashable, tuple[list[Passage], list[Passage]]] = defaultdict(lambda: ([], []))
        for passage in old:
            sides[identity(previous.book_of[passage].slug, passage)][0].append(passage)
        for passage in new:
            sides[identity(tree.book_of[passage].slug, passage)][1].append(passage)
        for before, after in sides.values():
            if len(before) == len(after):
                found.update(zip(after, before, strict=True))
            elif identity is _by_title and 0 < len(before) * len(after) <= _MOST_PAIRS:
                found.update(_most_similar(before, after))
        matched = set(found.values())
        old = [passage for passage in old if passage not in matched]
        new = [passage for passage in new if passage not in found]
    return found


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
