"""Links: collect every mention, learn from them how the book writes its terms, then judge each."""

from collections.abc import Iterable, Iterator
from functools import cache

from glossary.entries.passage_lookup import Finder
from glossary.linking.disambiguate import Readings, Senses
from glossary.linking.explicit import References
from glossary.linking.exported import pinned_links
from glossary.linking.mentions import Mention, Node, find_mentions, name_tree
from glossary.linking.overrides import LinkOverrides
from glossary.linking.term_statistics import Usage
from glossary.model.book import Dangling, Entry, Link, Passage
from glossary.model.tree import Tree


def find_links(
    entries: list[Entry], entry_of: dict[Passage, Entry], tree: Tree, finder: Finder
) -> tuple[list[Link], list[Dangling]]:
    @cache
    def names(language: str) -> Node:
        return name_tree(entries, language)

    mentions = {
        passage: find_mentions(passage, names(book.language), book.language)
        for passage, book in tree.book_of.items()
    }
    readings = Readings(tree)
    in_force = [
        (mention, readings(mention)[0])
        for entry in entries
        for passage in entry.passages
        for mention in mentions[passage]
    ]
    senses = Senses(tree, entry_of, readings, Usage(in_force, entries, entry_of))
    references, orders = References(entries, entry_of, tree), LinkOverrides(tree, entry_of, finder)
    exported = {
        passage.exported.slug: entry for passage, entry in entry_of.items() if passage.exported
    }
    links: list[Link] = []
    dangling: list[Dangling] = []
    for passage in tree:
        made, clauses = references.in_passage(passage)
        forced = [*orders.forced.get(passage, []), *pinned_links(passage, exported)]
        explicit = [Link(passage, *each[:2], each.target) for each in made if each.target]
        taken = _covered((link.start, link.end) for link in (*forced, *explicit))
        lost = (each for each in made if not each.target and each.start not in taken)
        dangling += (Dangling(passage, each.name) for each in lost)
        free = [mention for mention in mentions[passage] if mention.start not in taken]
        inferred = _inferred(free, _covered(clauses), senses)
        allowed = [link for link in (*explicit, *inferred) if orders.allows(link)]
        if passage.exported:
            # The export has settled its links, except to what was added since.
            allowed = [link for link in allowed if not link.target.exported]
        links += _once_each([*forced, *allowed], entry_of[passage])
    return links, list(dict.fromkeys(dangling))


def _covered(ranges: Iterable[tuple[int, int]]) -> set[int]:
    return {offset for start, end in ranges for offset in range(start, end)}


def _inferred(mentions: list[Mention], citing: set[int], senses: Senses) -> Iterator[Link]:
    linked: set[tuple[object, ...]] = set()
    for mention in mentions:
        spelling = (mention.node, mention.italic)
        if spelling in linked:
            continue
        cited = mention.start in citing and not mention.words[0][0].islower()
        if target := senses.meant(mention, cited=cited):
            linked.add(spelling)
            yield Link(mention.passage, mention.start, mention.end, target)


def _once_each(links: list[Link], source: Entry) -> list[Link]:
    """The first link to each other entry, where the earlier in the list outranks the later."""
    chosen: dict[Entry, Link] = {}
    covered: set[int] = set()
    for link in links:
        span = range(link.start, link.end)
        if link.target is not source and link.target not in chosen and covered.isdisjoint(span):
            chosen[link.target] = link
            covered.update(span)
    return sorted(chosen.values(), key=lambda link: link.start)
