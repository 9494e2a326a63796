"""Terms that are defined inside an entry, and have none of their own: Half Cover, in Cover."""

import re
from collections import defaultdict
from collections.abc import Iterator
from enum import IntEnum, auto
from itertools import pairwise
from typing import NamedTuple

from glossary.dice.tables import random_tables
from glossary.entries.slugs import generality
from glossary.entries.term_uses import (
    KnownNames,
    lower_case_counts,
    names_of,
    rule_passages,
    term_uses,
)
from glossary.model.body import Paragraph, Table
from glossary.model.book import Entry, Passage
from glossary.model.glossary import Glossary, TermUse
from glossary.text.language import stems
from glossary.text.names import bare_title, rule_key

_ARTICLE = r"(?:(?:[Aa]n?|[Tt]he|[Yy]our) )?"
_CALLED = re.compile(rf"(?:\bcalled|known as|referred to as|represented by) {_ARTICLE}$")
_FOR_SHORT = " for short"
_SUBJECT = re.compile(rf"(?:^|[.!?] |\n){_ARTICLE}$")
_MEANS = re.compile(r" (?:(?:is|are) (?:an?|the|any|when|how)|means|represents?|measures?) ")
# An item of a list that follows a colon, with its value: "sizes: Small 2 feet, Large (10 feet)".
_LIST_BEFORE = re.compile(r"[a-z]: (?:(?:[^.:\n]|\.\d)*[,;] (?:\w{1,3} )?)?$")
_VALUE = re.compile(r" (?:\d|\([^()]*\d)")
_PARTS = re.compile(r",? (?:and|&|or|y|und|et) |[,:] ")
_INTRODUCES = re.compile(r"\b(?:[Aa]n?|is|are) $")
# In characters: how far before a term its cue may start, and the colon of its list.
_CUE_REACH, _LIST_REACH = 30, 400
# A book stresses a term where it defines it. One that is stressed more often is so by convention.
_MOST_STRESSED = 2
# A name has at most this many characters, and a description at least this many spaces.
_LONGEST_NAME, _DESCRIPTION = 40, 2


class _Evidence(IntEnum):
    """Why a passage is taken to define a term, the surest first."""

    NAMED = auto()  # "This is called a Surge."
    DESCRIBED = auto()  # A table has a row for it, with a description.
    IN_TITLE = auto()  # "Hunger & Fatigue", "Lantern, Hooded"
    STRESSED = auto()  # It is in bold or italics here, and plain elsewhere.
    EXPLAINED = auto()  # "A Surge is a …"
    IN_TABLE = auto()  # It is a table's caption, or names one of its rows.
    LISTED = auto()  # It is one of several in a list, each with its value.
    COLUMN = auto()  # It heads a column, in the section that uses it most.


class _Definition(NamedTuple):
    evidence: _Evidence
    passage: Passage
    term: str


def find_inner_terms(glossary: Glossary) -> None:
    """Set each entry's `inner_terms`, and leave the rest in `glossary.undefined`.

    A name that an entry already has, in any inflection, is never one.
    """
    entry_of, book_of = glossary.entry_of, glossary.tree.book_of
    passages, known = rule_passages(glossary), KnownNames(names_of(glossary.entries))
    uses = term_uses(glossary, passages, known)
    found: dict[str, list[_Definition]] = defaultdict(list)
    for each in (
        *(each for its_uses in uses.values() for each in _in_sentences(its_uses)),
        *_stressed(uses, passages, entry_of),
        *_in_lists(uses),
        *_in_titles(glossary.entries),
        *_in_tables(passages, uses),
    ):
        found[rule_key(each.term)].append(each)
    starts = {key[:2] for key in uses if found[key]}
    taken = {
        tuple(stems(bare_title(name), book_of[entry.home].language))
        for entry in glossary.entries
        for name in names_of([entry])
        if rule_key(name)[:2] in starts
    }
    for key, its_uses in uses.items():
        if not found[key]:
            glossary.undefined[key] = its_uses
            continue
        _, passage, term = min(
            found[key], key=lambda each: (each.evidence, generality(entry_of[each.passage]))
        )
        if tuple(stems(term, book_of[passage].language)) not in taken:
            entry_of[passage].inner_terms.append(term)


def _in_sentences(uses: list[TermUse]) -> Iterator[_Definition]:
    for use in uses:
        text, reach = use.passage.body.text, max(0, use.start - _CUE_REACH)
        if _CALLED.search(text, reach, use.start) or text.startswith(_FOR_SHORT, use.end):
            yield _Definition(_Evidence.NAMED, use.passage, use.term)
        elif _MEANS.match(text, use.end) and _SUBJECT.search(text, reach, use.start):
            yield _Definition(_Evidence.EXPLAINED, use.passage, use.term)


def _stressed(
    uses: dict[str, list[TermUse]], passages: list[Passage], entry_of: dict[Passage, Entry]
) -> Iterator[_Definition]:
    """Emphasis also gives weight or marks an example. A term is one that other passages take up."""
    in_bold: dict[str, TermUse] = {}
    for its_uses in uses.values():
        stressed = [use for use in its_uses if use.style and use.is_marked]
        if not 0 < len({use.passage for use in stressed}) <= _MOST_STRESSED:
            continue
        first = stressed[0]
        entry = entry_of[first.passage]
        # One power among many may stress a term of the whole game, which is defined elsewhere.
        is_particular = entry.local or entry.specific or entry.home.kind == "run-in"
        if is_particular and not _is_mostly_near(its_uses, first.passage):
            continue
        text, reach = first.passage.body.text, max(0, first.start - _CUE_REACH)
        is_introduced = " " in first.term or _INTRODUCES.search(text, reach, first.start)
        if any(u.is_marked and not u.style and u.passage is not first.passage for u in its_uses):
            yield _Definition(_Evidence.STRESSED, first.passage, first.term)
        elif is_introduced and first.style == "bold" and first.term.islower():
            in_bold[first.term] = first
    for term, count in lower_case_counts(in_bold, passages).items():
        if count > 1:
            yield _Definition(_Evidence.STRESSED, in_bold[term].passage, term)


def _in_lists(uses: dict[str, list[TermUse]]) -> Iterator[_Definition]:
    lists: dict[tuple[Passage, int], list[TermUse]] = defaultdict(list)
    for use in (use for its_uses in uses.values() for use in its_uses if use.is_marked):
        text, reach = use.passage.body.text, max(0, use.start - _LIST_REACH)
        if _VALUE.match(text, use.end) and (colon := _LIST_BEFORE.search(text, reach, use.start)):
            lists[use.passage, colon.start()].append(use)
    for items in (items for items in lists.values() if len(items) > 1):
        yield from (_Definition(_Evidence.LISTED, use.passage, use.term) for use in items)


def _in_titles(entries: list[Entry]) -> Iterator[_Definition]:
    for entry in (entry for entry in entries if not (entry.local or entry.withdrawn)):
        title = bare_title(entry.title).removeprefix("The ")
        noun, comma, adjective = title.partition(", ")
        # The name of a spell or an item is no list, whatever words it has.
        parts = [] if entry.catalogue else _PARTS.split(title)
        for term in [f"{adjective} {noun}"] * bool(comma) + parts * (len(parts) > 1):
            yield _Definition(_Evidence.IN_TITLE, entry.home, term)


def _in_tables(passages: list[Passage], uses: dict[str, list[TermUse]]) -> Iterator[_Definition]:
    for passage in passages:
        for before, table in pairwise((None, *passage.body.blocks)):
            if not isinstance(table, Table) or not table.rows:
                continue
            if isinstance(before, Paragraph) and len(before.rich.text) <= _LONGEST_NAME:
                yield _Definition(_Evidence.IN_TABLE, passage, before.rich.text)
            # A header of one word, such as "Cost", says what the cells are and defines nothing.
            for cell in table.rows[0] if table.header else ():
                if " " in cell.text and _is_mostly_near(uses.get(rule_key(cell.text), []), passage):
                    yield _Definition(_Evidence.COLUMN, passage, bare_title(cell.text))
            rows = [each for each in _in_rows(table, passage) if rule_key(each.term) in uses]
            if rows and not random_tables(table):
                yield from rows


def _in_rows(table: Table, passage: Passage) -> Iterator[_Definition]:
    for row in table.rows[table.header :]:
        cells = [cell.text for cell in row if cell.text]
        name = next((text for text in cells[:2] if text[0].isalpha()), "")
        if len(cells) > 1 and 0 < len(name) <= _LONGEST_NAME:
            is_described = any(text.count(" ") >= _DESCRIPTION for text in cells)
            evidence = _Evidence.DESCRIBED if is_described else _Evidence.IN_TABLE
            yield _Definition(evidence, passage, bare_title(name))
            # A row may leave out the table's subject: "Half", under Cover.
            yield _Definition(evidence, passage, f"{name} {bare_title(passage.title)}")


def _is_mostly_near(uses: list[TermUse], passage: Passage) -> bool:
    """Whether its section has the middle half of the uses, which are in reading order."""
    section, quarter = passage.parent or passage, len(uses) // 4
    ends = (uses[at].passage for at in (quarter, -1 - quarter))
    return bool(uses) and all(each is section or section in each.ancestors() for each in ends)
