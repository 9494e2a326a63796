"""Links: collect every mention, learn from them how the book writes its terms, then link."""

from collections.abc import Iterable, Iterator
from functools import cache

from glossary.entries.passage_lookup import PassageLookup
from glossary.linking.candidates import CandidateFinder
from glossary.linking.disambiguate import Disambiguator
from glossary.linking.explicit import References
from glossary.linking.exported import exported_links
from glossary.linking.mentions import Mention, TrieNode, find_mentions, name_trie
from glossary.linking.overrides import LinkOverrides
from glossary.linking.table_rows import row_links
from glossary.linking.term_statistics import TermStatistics
from glossary.model.book import TABLE_ROW, Dangling, Entry, Link, without_table_rows
from glossary.model.glossary import Glossary


def find_links(glossary: Glossary, lookup: PassageLookup) -> tuple[list[Link], list[Dangling]]:
    entries, entry_of, tree = glossary.entries, glossary.entry_of, glossary.tree
    # Many rows have everyday names, such as "Small" and "Gold".
    rules = [entry for entry in entries if not entry.is_table_row]

    @cache
    def names(language: str) -> TrieNode:
        return name_trie(rules, language)

    mentions = {
        passage: find_mentions(passage, names(book.language), book.language)
        for passage, book in tree.book_of.items()
    }
    candidates = CandidateFinder(tree)
    in_force = [
        (mention, candidates(mention).general)
        for entry in entries
        for passage in without_table_rows(entry.passages)
        for mention in mentions[passage]
    ]
    statistics = TermStatistics(in_force, rules, entry_of)
    disambiguator = Disambiguator(tree, entry_of, candidates, statistics)
    references, overrides = References(rules, entry_of, tree), LinkOverrides(glossary, lookup)
    exported = {
        passage.exported.slug: entry
        for entry in entries
        for passage in entry.every_passage
        if passage.exported
    }
    to_rows = row_links(glossary)
    links: list[Link] = []
    dangling: list[Dangling] = []
    for passage in tree:
        made, clauses = references.in_passage(passage)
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
            free = [mention for mention in free if not mention.bold]  # Only its headers are bold.
        inferred = _inferred(free, _covered(clauses), disambiguator)
        allowed = [link for link in (*explicit, *inferred) if overrides.allows(link)]
        if passage.exported:
            # The export has settled its links, except to what was added since.
            allowed = [link for link in allowed if not link.target.exported]
        links += _once_each([*forced, *allowed], entry_of[passage])
    return links, list(dict.fromkeys(dangling))


def _covered(ranges: Iterable[tuple[int, int]]) -> set[int]:
    return {offset for start, end in ranges for offset in range(start, end)}


def _inferred(
    mentions: list[Mention], citing: set[int], disambiguator: Disambiguator
) -> Iterator[Link]:
    linked: set[tuple[object, ...]] = set()
    for mention in mentions:
        spelling = (mention.node, mention.italic)
        if spelling in linked:
            continue
        cited = mention.start in citing and not mention.words[0][0].islower()
        if found := disambiguator.resolve(mention, cited=cited):
            linked.add(spelling)
            yield Link(mention.passage, mention.start, mention.end, *found)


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
