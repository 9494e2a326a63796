"""Lists of bare names, in which each name shows what the others mean."""

import re
from collections import Counter
from collections.abc import Iterator

from glossary.linking.candidates import CandidateFinder
from glossary.linking.families import Family
from glossary.linking.mentions import Mention
from glossary.model.book import Entry

_FEWEST_NAMES = 3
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
        distinct = {item.node: entries for item, entries in named if entries}
        votes = Counter(
            family for entries in distinct.values() for family in {families[e] for e in entries}
        )
        for item, entries in named:
            most = max((votes[families[entry]] for entry in entries), default=0)
            if most >= _FEWEST_NAMES:
                enough = max(_FEWEST_NAMES, _NEARLY * most)
                fitting = [entry for entry in entries if votes[families[entry]] >= enough]
                meant.setdefault(item.start, fitting)
    return meant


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
