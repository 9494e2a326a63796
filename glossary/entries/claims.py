"""Which rule each id was given to, so that it never comes to mean another.

Ids and rules are held as digests, since a removed book's words must not stay in the binder.
"""

from collections import defaultdict
from collections.abc import Container
from functools import cached_property
from hashlib import sha256

from glossary.entries.previous_build import PreviousBuild, is_part
from glossary.model.book import Entry, Passage
from glossary.model.tree import Tree
from glossary.text.names import rule_key

_DIGEST_LENGTH = 20  # hexadecimal digits, at which no two of a binder's digests meet by chance


def digest(*names: str) -> str:
    return sha256("\n".join(names).encode(errors="replace")).hexdigest()[:_DIGEST_LENGTH]


def _rule(passage: Passage, tree: Tree, local: Container[Passage]) -> str:
    """A general rule is known by its title, and a part of one by its owner's too."""
    titles = [passage.title]
    while passage.parent and is_part(passage, tree, local):
        passage = passage.parent
        titles.append(passage.title)
    return digest(*map(rule_key, titles))


def _stand_in(passage: Passage) -> str:
    """A summary stands in for the rule of its title, however the book sets that rule."""
    return digest("", rule_key(passage.title))


def claims_on(slugs: set[str], previous: PreviousBuild) -> dict[str, set[str]]:
    """By digest, some of a build's slugs or redirects, and the rules that each stood for."""
    wanted = {previous.redirects.get(slug, slug) for slug in slugs}
    rules: dict[str, set[str]] = defaultdict(set)
    for passage, slug in previous.slugs.items():
        if slug in wanted:
            rules[slug].add(_rule(passage, previous.tree, previous.local))
            if previous.tree.book_of[passage].layer == "summary" and passage not in previous.local:
                rules[slug].add(_stand_in(passage))
    return {digest(slug): rules[previous.redirects.get(slug, slug)] for slug in slugs}


class Claims:
    """The slugs that have been given out, apart from those that entries have `kept`."""

    def __init__(
        self, previous: PreviousBuild, kept: set[str], tree: Tree, local: set[Passage]
    ) -> None:
        self._previous, self._kept, self._tree, self._local = previous, kept, tree, local

    @cached_property
    def _rules(self) -> dict[str, set[str]]:
        previous = self._previous
        return previous.retired | claims_on(previous.given - self._kept, previous)

    def __bool__(self) -> bool:
        return bool(self._rules)

    def is_unused(self, slug: str) -> bool:
        return not self or digest(slug) not in self._rules

    def belongs_to(self, slug: str, entry: Entry) -> bool:
        if not (rules := self._rules.get(digest(slug))):
            return False
        return any(
            _rule(passage, self._tree, self._local) in rules
            or (not entry.local and _stand_in(passage) in rules)
            for passage in entry.every_passage
        )
