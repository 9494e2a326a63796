"""Tags from lists of names: a spell that is listed under `Wizard Spells` is tagged `Wizard`."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from glossary.catalogues.titles import without_layout
from glossary.model.body import Content, Table
from glossary.model.book import Entry, Passage
from glossary.model.fields import Catalogue
from glossary.model.glossary import Glossary
from glossary.text.language import function_words
from glossary.text.names import bare_title, name_key, rule_key

_FEWEST_NAMES = 3
# A list may also name a few things that the book leaves out, or spells otherwise.
_MOST = 0.7
# A list of nearly all of them tells none apart.
_INDEX = 0.8
_LONGEST_NAME = 60
_LONGEST_TAG_WORDS = 4
# `Level 3` and `3rd Level` only divide a list, and may be the reader's level, not the thing's.
_RANK = re.compile(r"\d+[^\W\d]+[ -]\w+|(?:\w+ )?\d\S*")
# `Spells by School` says how the lists are sorted, and nothing of what is in one.
_SORTED_BY = re.compile(r"\b(?:by|nach|par|per|por)\b", re.IGNORECASE)

Members = dict[str, dict[Catalogue, list[Entry]]]


def assign_list_tags(glossary: Glossary) -> None:
    members: Members = defaultdict(lambda: defaultdict(list))
    sizes = Counter(entry.catalogue for entry in glossary.entries)
    for entry in glossary.entries:
        if entry.catalogue:
            members[name_key(bare_title(entry.title))][entry.catalogue].append(entry)
    # What a monster or a wand lists is its own business.
    sections = [entry for entry in glossary.entries if not (entry.fields or entry.tags)]
    for passage in (each for entry in sections for each in entry.passages):
        if passage.kind != "heading" or not members:
            continue
        for catalogue, listed in _lists(passage, members):
            is_index = len(listed) >= _INDEX * sizes[catalogue]
            if is_index or not _is_titled_as_list(passage, catalogue, listed):
                continue
            for tag in _tags(passage, catalogue, glossary):
                for entry in listed:
                    if rule_key(tag) not in map(rule_key, entry.tags):
                        entry.tags = [*entry.tags, tag]


def _lists(passage: Passage, members: Members) -> Iterator[tuple[Catalogue, list[Entry]]]:
    names = {name for block in passage.body.blocks for name in _names(block, members)}
    listed: dict[Catalogue, list[Entry]] = defaultdict(list)
    for name in names & members.keys():
        for catalogue, namesakes in members[name].items():
            if len(namesakes) == 1:
                listed[catalogue] += namesakes
    for catalogue, entries in listed.items():
        if len(entries) >= max(_FEWEST_NAMES, _MOST * len(names)):
            yield catalogue, entries


def _names(block: Content, members: Members) -> Iterator[str]:
    """What may be names: the lines, or the column of a table that has the most."""
    if isinstance(block, Table):
        rows = block.rows[block.header :]
        columns = ([cell.text for cell in column] for column in zip(*rows, strict=False))
        found = ([name for cell in cells for name in _in_line(cell, members)] for cells in columns)
        yield from max(found, key=lambda names: sum(n in members for n in names), default=[])
    elif block.kind == "text":
        for line in block.rich.text.split("\n"):
            names = _in_line(line, members)
            # A sentence that introduces the list does not count against it.
            if any(name in members for name in names) or not line.endswith((".", ":")):
                yield from names


def _in_line(line: str, members: Members) -> list[str]:
    is_name = len(line) <= _LONGEST_NAME and name_key(bare_title(line)) in members
    parts = [line] if is_name else line.split(", ")
    return [name_key(bare_title(part[:_LONGEST_NAME])) for part in parts if part]


def _is_titled_as_list(passage: Passage, catalogue: Catalogue, listed: list[Entry]) -> bool:
    """Unless a heading other than the things' own names the catalogue, they are only examples."""
    own = {above for entry in listed for above in entry.home.ancestors()}
    kind = set(rule_key(catalogue.title).split())
    headings = (each for each in (passage, *passage.ancestors()) if each not in own)
    return passage not in own and any(kind <= set(rule_key(h.title).split()) for h in headings)


def _tags(passage: Passage, catalogue: Catalogue, glossary: Glossary) -> list[str]:
    """From the list's heading, and from the one above if the list is a part of that."""
    kind = set(rule_key(catalogue.title).split())
    common = function_words(glossary.tree.book_of[passage].language)
    tags = [_distinction(passage.title, kind, common)]
    if (parent := passage.parent) and parent not in glossary.tree.book_titles:
        is_rank = _RANK.fullmatch(passage.title)
        if is_rank or kind <= set(rule_key(parent.title).split()):
            tags.append(_distinction(parent.title, kind, common))
    return [tag for tag in tags if tag]


def _distinction(title: str, kind: set[str], common: frozenset[str]) -> str:
    """`Wizard` for `Level 3 Wizard Spells`."""
    if _SORTED_BY.search(title):
        return ""
    plain = _RANK.sub("", without_layout(bare_title(title)))
    words = [word for word in plain.split() if rule_key(word) not in kind]
    telling = [at for at, word in enumerate(words) if word.lower() not in common]
    if not telling or len(words) > _LONGEST_TAG_WORDS:
        return ""
    return " ".join(words[telling[0] : telling[-1] + 1]).strip(" :,–—-")
