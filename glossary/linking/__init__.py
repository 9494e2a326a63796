"""Links: collect every mention, learn from them how the book writes its terms, then link."""

from bisect import bisect_left
from collections.abc import Iterable
from functools import cache, partial
from itertools import accumulate
from typing import NamedTuple

from glossary.aside import Aside, in_turn
from glossary.entries.similarity import Frequencies, PassageSimilarity
from glossary.linking.candidates import CandidateFinder
from glossary.linking.disambiguate import Disambiguator
from glossary.linking.explicit import Reference, References
from glossary.linking.exported import exported_links
from glossary.linking.families import find_families
from glossary.linking.mentions import Mention, find_mentions
from glossary.linking.name_lists import listed_names
from glossary.linking.names import name_trie, possibly_named
from glossary.linking.overrides import LinkOverrides
from glossary.linking.table_rows import described_rows, row_links
from glossary.linking.term_statistics import TermCounts, TermStatistics, count_terms
from glossary.model.book import (
    TABLE_ROW,
    Dangling,
    Entry,
    Link,
    LinkReason,
    Passage,
    without_table_rows,
)
from glossary.model.glossary import Glossary

# A game of fewer characters than this gives little evidence, and has few names to confuse.
_SHORT_GAME = 12_000


class Conventions(NamedTuple):
    """How a game writes its terms, which is all that linking one more passage needs to know."""

    counts: TermCounts
    frequencies: Frequencies
    is_short: bool


class _Found:
    """The mentions and the author's references in some passages. `entries` may be mentioned."""

    def __init__(self, glossary: Glossary, entries: list[Entry], passages: list[Passage]) -> None:
        tree, names = glossary.tree, cache(partial(name_trie, entries))
        languages = ((passage, tree.book_of[passage].language) for passage in passages)
        self.mentions = {each: find_mentions(each, names(code), code) for each, code in languages}
        self.candidates = CandidateFinder(tree)
        # Many rows have everyday names, such as "Small" and "Gold".
        rules = [entry for entry in glossary.entries if not entry.is_table_row]
        references = References(rules, glossary.entry_of, tree)
        self.authored = {passage: references.in_passage(passage) for passage in passages}


def find_links(glossary: Glossary, overrides: LinkOverrides, aside: Aside) -> Conventions:
    """Fills in the glossary's `links` and `dangling`."""
    tree = glossary.tree
    found = _Found(glossary, glossary.entries, list(tree))
    in_force = [
        (mention, found.candidates(mention).general)
        for entry in glossary.entries
        for passage in without_table_rows(entry.passages)
        for mention in _in_prose(found.mentions[passage], *found.authored[passage])
    ]
    conventions = Conventions(
        count_terms(in_force, glossary.entry_of),
        PassageSimilarity(tree).frequencies,
        sum(len(passage.body.text) for passage in tree) < _SHORT_GAME,
    )
    _link(glossary, found, conventions, overrides, aside)
    return conventions


def link_changes(glossary: Glossary, conventions: Conventions, overrides: LinkOverrides) -> None:
    """Adds the links of errata and house rules, from which nothing was learned."""
    changes = [each for each in glossary.tree if each in glossary.changes and each.body.text]
    if changes:
        rules = [entry for entry in glossary.entries if entry.home not in glossary.changes]
        entries = possibly_named(rules, " ".join(each.body.text for each in changes))
        _link(glossary, _Found(glossary, entries, changes), conventions, overrides)


def link_again(
    glossary: Glossary, stale: set[Passage], conventions: Conventions, overrides: LinkOverrides
) -> None:
    """Replaces the links of a few passages."""
    order = glossary.tree.order
    glossary.links = [link for link in glossary.links if link.passage not in stale]
    glossary.dangling = [each for each in glossary.dangling if each.passage not in stale]
    found = _Found(glossary, glossary.entries, sorted(stale, key=order.__getitem__))
    _link(glossary, found, conventions, overrides)
    glossary.links.sort(key=lambda link: order[link.passage])
    glossary.dangling.sort(key=lambda each: order[each.passage])


def _link(
    glossary: Glossary,
    found: _Found,
    conventions: Conventions,
    overrides: LinkOverrides,
    aside: Aside = in_turn,
) -> None:
    entries, entry_of, tree = glossary.entries, glossary.entry_of, glossary.tree
    mentions, candidates, families = found.mentions, found.candidates, find_families(entries, tree)
    disambiguator = Disambiguator(
        tree,
        entry_of,
        candidates,
        TermStatistics(conventions.counts, families, tree),
        PassageSimilarity(tree, conventions.frequencies),
        conventions.is_short,
    )
    exported = {
        passage.exported.slug: entry
        for entry in entries
        for passage in entry.every_passage
        if passage.exported
    }
    described, to_rows = cache(partial(described_rows, families)), row_links(glossary, mentions)

    def linked(passages: list[Passage]) -> tuple[list[Link], list[Dangling]]:
        dangling: list[Dangling] = []
        links: list[Link] = []
        for passage in passages:
            made, clauses = found.authored[passage]
            forced = [*overrides.forced.get(passage, []), *exported_links(passage, exported)]
            explicit = [
                Link(passage, each.start, each.end, each.target, each.reason)
                for each in made
                if each.target
            ]
            explicit += to_rows.get(passage, [])
            taken = _covered((link.start, link.end) for link in (*forced, *explicit))
            lost = (each for each in made if not each.target and each.start not in taken)
            dangling += (Dangling(passage, each.name) for each in lost)
            free = [mention for mention in mentions[passage] if mention.start not in taken]
            if passage.kind == TABLE_ROW:
                free = [
                    mention for mention in free if not mention.bold
                ]  # Only its headers are bold.
            listed = listed_names(free, candidates, families)
            inferred = [
                link
                for link in _inferred(free, _covered(clauses), listed, disambiguator)
                if not link.target.is_table_row or link.target in described()
            ]
            allowed = [link for link in (*explicit, *inferred) if overrides.allows(link)]
            if passage.exported:
                # The export has settled its links, except to what was added since.
                allowed = [link for link in allowed if not link.target.exported]
            links += _once_each([*forced, *allowed], entry_of[passage])
        return links, dangling

    first, second = _halves(mentions)
    size = sum(len(passage.body.text) for passage in second)
    with aside(partial(linked, second), size, [*second, *entries]) as result:
        halves = linked(first), result()
    for links, dangling in halves:
        glossary.links += links
        glossary.dangling += dict.fromkeys(dangling)


def _halves(mentions: dict[Passage, list[Mention]]) -> tuple[list[Passage], list[Passage]]:
    """The passages in order, in two parts with about as many mentions."""
    passages, counts = list(mentions), [0, *accumulate(map(len, mentions.values()))]
    middle = bisect_left(counts, counts[-1] / 2)
    return passages[:middle], passages[middle:]


def _covered(ranges: Iterable[tuple[int, int]]) -> set[int]:
    return {offset for start, end in ranges for offset in range(start, end)}


def _in_prose(
    mentions: list[Mention], made: list[Reference], clauses: list[tuple[int, int]]
) -> list[Mention]:
    """A citation has the capitals of a title, however the book writes the term."""
    cited = _covered([*clauses, *((each.start, each.end) for each in made)])
    return [m for m in mentions if m.is_lower or m.start not in cited] if cited else mentions


def _inferred(
    mentions: list[Mention],
    citing: set[int],
    listed: dict[int, list[Entry]],
    disambiguator: Disambiguator,
) -> list[Link]:
    linked: set[tuple[object, ...]] = set()
    links: list[Link] = []
    done = 0
    for mention in mentions:
        spelling = (mention.node, mention.italic, mention.start in listed)
        if mention.start < done:
            continue
        if spelling in linked:
            done = mention.end
            continue
        cited = mention.start in citing and not mention.words[0][0].islower()
        if found := disambiguator.resolve(mention, cited=cited, listed=listed.get(mention.start)):
            linked.add(spelling)
            if links and mention.start < links[-1].end:
                # In "earn luck points", the verb leads to one rule and its object to another.
                outer = links.pop()
                verb = mention.passage.body.text[outer.start : outer.end].split()[0]
                links.append(outer._replace(end=min(outer.start + len(verb), mention.start)))
            links.append(Link(mention.passage, mention.start, mention.end, *found))
            done = mention.start + 1 if found[1] is LinkReason.REWORDED else mention.end
    return links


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
