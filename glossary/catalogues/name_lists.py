"""Tags from lists of names: a spell that is listed under `Wizard Spells` is tagged `Wizard`."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise

from glossary.catalogues.titles import RANK, is_rank, without_layout
from glossary.model.body import Content, Table
from glossary.model.book import Entry, Passage
from glossary.model.captions import caption_before, table_name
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
    headings = (each for each in (passage, *passage.ancestors()) if each not in own)
    return passage not in own and any(_names_kind(each.title, catalogue) for each in headings)


def _names_kind(title: str, catalogue: Catalogue) -> bool:
    """`Spell Lists` and `Spells of the Sea` are about spells, unlike `Spell Research`."""
    is_last = f" {rule_key(without_layout(bare_title(title)))}".endswith(
        f" {rule_key(catalogue.title)}"
    )
    return is_last or set(name_key(catalogue.title).split()) <= set(name_key(title).split())


def _tags(passage: Passage, catalogue: Catalogue, glossary: Glossary) -> list[str]:
    """From the list's heading, and from the one above if the list is a part of that."""
    kind = set(rule_key(catalogue.title).split())
    common = function_words(glossary.tree.book_of[passage].language)
    above = [each for each in passage.ancestors() if each not in glossary.tree.book_titles]
    blocks = passage.body.blocks
    captions = [text for at in range(len(blocks)) if (text := caption_before(blocks, at))]
    is_captioned = len(captions) == 1 and _names_kind(captions[0], catalogue)
    tags = [_distinction(table_name(captions[0]) if is_captioned else passage.title, kind, common)]
    for parent in above[:1]:
        if is_rank(passage.title) or kind <= set(rule_key(parent.title).split()):
            tags.append(_distinction(parent.title, kind, common))
    # What a list belongs to says more than its heading does: `Moon Order` for `Order Charms`.
    titles = (each.title.rpartition(": ")[2] for each in above[:2])
    owners = [title for title in titles if kind.isdisjoint(rule_key(title).split())]
    found = [_owner(tag, owners, common, glossary) or tag for tag in tags if tag]
    words = {word for tag in tags[:1] for word in tag.split()}
    return [tag for at, tag in enumerate(found) if not (at and set(tag.split()) < words)]


def _owner(tag: str, owners: list[str], common: frozenset[str], glossary: Glossary) -> str:
    words = set(rule_key(tag).split()) - common
    owner = next((each for each in owners if words & set(rule_key(each).split())), "")
    if not owner or any(name_key(each.title) == name_key(tag) for each in glossary.tree):
        return ""
    return _distinction(owner, set(), common)


def _distinction(title: str, kind: set[str], common: frozenset[str]) -> str:
    """`Wizard` for `Level 3 Wizard Spells`."""
    if _SORTED_BY.search(title):
        return ""
    plain = RANK.sub("", without_layout(bare_title(title)))
    # In `Choose a Charm`, the other words say what to do, and not which charms these are.
    if any(a.lower() in common and rule_key(b) in kind for a, b in pairwise(plain.split()[1:])):
        return ""
    words = [word for word in plain.split() if rule_key(word) not in kind]
    telling = [at for at, word in enumerate(words) if word.lower() not in common]
    if not telling or len(words) > _LONGEST_TAG_WORDS:
        return ""
    return " ".join(words[telling[0] : telling[-1] + 1]).strip(" :,–—-")
