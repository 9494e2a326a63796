"""Catalogues: entries with much the same fields, named from the headings above them."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import count

from glossary.catalogues.titles import catalogue_title
from glossary.model.book import Entry, Passage
from glossary.model.fields import Catalogue
from glossary.model.glossary import Glossary
from glossary.model.tree import Tree
from glossary.text.names import slugify

_FEWEST_MEMBERS = 4
# Descriptors are weaker evidence of a template than labels are.
_FEWEST_ONLY_TAGGED = 8
# A stat block may leave out most of its template, but a few labels are shared by many kinds.
_FEWEST_OF_SHORTENED = 5
_MOST = 0.8


def assign_catalogues(glossary: Glossary) -> None:
    labels: dict[Catalogue, set[str]] = {}

    def add(members: list[Entry]) -> None:
        title = catalogue_title([entry.home for entry in members], glossary.tree)
        own = {field.key for entry in members for field in entry.fields}
        # Groups with one name and a label in common are variants of one template.
        variants = (each for each in labels if each.title == title and labels[each] & own)
        catalogue = next(variants, None) or new_catalogue(title, labels)
        labels.setdefault(catalogue, own)
        for entry in members:
            entry.catalogue = catalogue

    for members in filter(_is_catalogue, _alike([e for e in glossary.entries if e.fields])):
        if any(len(entry.fields) > 1 for entry in members) or _stand_together(members, glossary):
            add(members)
    _join_siblings(glossary.entries)
    for members in filter(_is_catalogue, _only_tagged(glossary.entries, glossary.tree)):
        add(members)


def new_catalogue(title: str, others: Iterable[Catalogue]) -> Catalogue:
    base, taken = slugify(title) or "catalogue", {each.slug for each in others}
    slugs = (f"{base}-{number}" if number > 1 else base for number in count(1))
    return Catalogue(next(slug for slug in slugs if slug not in taken), title)


def _alike(entries: list[Entry]) -> list[list[Entry]]:
    """The commonest sets of labels found the groups, which the others join. Largest first."""
    labels = {entry: frozenset(field.key for field in entry.fields) for entry in entries}
    groups: dict[frozenset[str], list[Entry]] = {}
    founder: dict[frozenset[str], frozenset[str]] = {}
    for own, _ in Counter(labels.values()).most_common():
        fitting = (other for other in groups if _is_like(own, other))
        founder[own] = next(fitting, own)
        groups.setdefault(founder[own], [])
    for entry in entries:
        groups[founder[labels[entry]]].append(entry)
    return sorted((g for g in groups.values() if len(g) >= _FEWEST_MEMBERS), key=len, reverse=True)


def _is_like(own: frozenset[str], other: frozenset[str]) -> bool:
    shared = len(own & other)
    is_shortened = shared >= _FEWEST_OF_SHORTENED and shared >= _MOST * len(own)
    return 2 * shared > len(own | other) or is_shortened


def _is_catalogue(members: list[Entry]) -> bool:
    """A slot that every class has, or a key printed under each of its tables, is none."""
    names = {entry.title for entry in members}
    values = {(*entry.fields, *entry.tags) for entry in members}
    return 2 * len(names) > len(members) and len(values) > 1


def _stand_together(members: list[Entry], glossary: Glossary) -> bool:
    """Whether they are most of what their headings hold. One label alone proves little."""
    parents = {entry.home.parent for entry in members}
    siblings = sum(len(glossary.tree.children(parent)) for parent in parents if parent)
    return 2 * len(members) > siblings and all(entry.home.kind != "run-in" for entry in members)


def _join_siblings(entries: list[Entry]) -> None:
    """A thing whose labels were misread, or replaced by a house rule, is like those around it."""
    families: dict[Passage, list[Entry]] = defaultdict(list)
    for entry in entries:
        if entry.home.parent and entry.home.kind == "heading" and not entry.withdrawn:
            families[entry.home.parent].append(entry)
    for siblings in families.values():
        catalogue, members = Counter(entry.catalogue for entry in siblings).most_common(1)[0]
        for entry in siblings if members >= _MOST * len(siblings) else ():
            if not entry.catalogue and (entry.fields or entry.tags or entry.printed):
                entry.catalogue = catalogue


def _only_tagged(entries: list[Entry], tree: Tree) -> list[list[Entry]]:
    """Things with no stats, such as treasures: those of a chapter that descriptors connect."""
    groups: list[tuple[set[tuple[Passage | None, str]], set[Entry]]] = []
    for entry in entries:
        if entry.tags and not entry.catalogue:
            above = [each for each in entry.home.ancestors() if each not in tree.book_titles]
            chapter = above[-1] if above else entry.home.parent
            tags, members = {(chapter, tag.casefold()) for tag in entry.tags}, {entry}
            for group in [group for group in groups if group[0] & tags]:
                groups.remove(group)
                tags, members = tags | group[0], members | group[1]
            groups.append((tags, members))
    large = (members for _, members in groups if len(members) >= _FEWEST_ONLY_TAGGED)
    return [[entry for entry in entries if entry in members] for members in large]
