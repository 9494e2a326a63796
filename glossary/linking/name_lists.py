"""Lists of bare names, in which each name shows what the others mean."""

import re
from collections import defaultdict
from collections.abc import Iterator

from glossary.linking.candidates import CandidateFinder
from glossary.linking.families import Family
from glossary.linking.mentions import Mention
from glossary.model.book import Entry

_FEWEST_NAMES, _SHARE_OF_LINES = 3, 0.4
# A book may list much the same terms in two places.
_NEARLY = 0.6
_AND = "and|or|y|o|und|oder|et|ou"
# An item may have a note in brackets, and a list may name a few things that the book lacks.
_BETWEEN = re.compile(
    rf"\*?(?: \([^()]*\))?(?:(?:, [\w'’]+(?: [\w'’]+){{0,2}}){{0,2}},|,? (?:{_AND})) "
)
_CONJUNCTIONS = frozenset(_AND.split("|"))


def listed_names(
    mentions: list[Mention], candidates: CandidateFinder, families: dict[Entry, Family]
) -> dict[int, list[Entry]]:
    """By where it starts, what each item means if its list draws on one family."""
    meant: dict[int, list[Entry]] = {}
    for items in _lists(mentions):
        named = [(item, [name.entry for name in candidates(item).general]) for item in items]
        members: dict[Family, list[Mention]] = defaultdict(list)
        for item, entries in named:
            for entry in entries:
                members[families[entry]].append(item)
        # An overview of a chapter repeats its headings, and a list of them means the headings.
        sure = {families[entries[0]] for _, entries in named if len(entries) == 1}
        votes = {
            family: len({item.node for item in found})
            for family, found in members.items()
            if _is_dense(found) and (family in sure or not items[-1].is_lower)
        }
        for item, entries in named if votes else ():
            if most := max((votes.get(families[entry], 0) for entry in entries), default=0):
                fitting = [e for e in entries if votes.get(families[e], 0) >= _NEARLY * most]
                meant.setdefault(item.start, fitting)
    return meant


def _is_dense(items: list[Mention]) -> bool:
    """In a long table of anything, a few words will be some family's names by chance."""
    if len({item.node for item in items}) < _FEWEST_NAMES:
        return False
    starts = [item.start for item in items]
    lines = items[0].passage.body.text[min(starts) : max(starts)].split("\n")
    return len(items) >= _SHARE_OF_LINES * sum(map(bool, lines))


def _lists(mentions: list[Mention]) -> Iterator[list[Mention]]:
    """The names that fill a line or a cell each, and each run of names with commas between."""
    if len(mentions) < _FEWEST_NAMES:
        return
    if len(lines := [each for each in mentions if each.fills_line]) >= _FEWEST_NAMES:
        yield lines
    text, run = mentions[0].passage.body.text, mentions[:1]
    for other in mentions[1:]:
        if other.start < run[-1].end:
            continue  # It is a word within a longer name.
        one = run[-1]
        may_go_on = not one.after or one.after in _CONJUNCTIONS
        if may_go_on and _BETWEEN.fullmatch(text, one.end, other.start):
            run.append(other)
            continue
        if len(run) >= _FEWEST_NAMES:
            yield run
        run = [other]
    if len(run) >= _FEWEST_NAMES:
        yield run
