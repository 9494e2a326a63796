"""Catalogues: entries with much the same fields, named from the headings above them."""

from collections import Counter
from itertools import count

from glossary.model.book import Entry
from glossary.model.fields import Catalogue
from glossary.model.glossary import Glossary
from glossary.text.names import bare_title, slugify

_FEWEST_MEMBERS = 4
# A heading names a catalogue if it stands over nearly as many members as any other does.
_NEARLY = 0.9


def assign_catalogues(glossary: Glossary) -> None:
    taken: set[str] = set()
    for members in _alike([entry for entry in glossary.entries if entry.fields]):
        title = _title(members, glossary)
        base = slugify(title) or "catalogue"
        slugs = (f"{base}-{number}" if number > 1 else base for number in count(1))
        catalogue = Catalogue(next(slug for slug in slugs if slug not in taken), title)
        taken.add(catalogue.slug)
        for entry in members:
            entry.catalogue = catalogue


def _alike(entries: list[Entry]) -> list[list[Entry]]:
    """The commonest sets of labels found the groups, which the others join. Largest first."""
    labels = {entry: frozenset(field.key for field in entry.fields) for entry in entries}
    groups: dict[frozenset[str], list[Entry]] = {}
    founder: dict[frozenset[str], frozenset[str]] = {}
    for own, _ in Counter(labels.values()).most_common():
        fitting = (other for other in groups if 2 * len(own & other) > len(own | other))
        founder[own] = next(fitting, own)
        groups.setdefault(founder[own], [])
    for entry in entries:
        groups[founder[labels[entry]]].append(entry)
    return sorted((g for g in groups.values() if len(g) >= _FEWEST_MEMBERS), key=len, reverse=True)


def _title(members: list[Entry], glossary: Glossary) -> str:
    tree = glossary.tree
    over: Counter[str] = Counter()
    for entry in members:
        above = (each for each in entry.home.ancestors() if each not in tree.book_titles)
        over.update(dict.fromkeys((bare_title(each.title) for each in above), 1))
    if not over:
        return tree.book_of[members[0].home].title
    return next(title for title in over if over[title] >= _NEARLY * max(over.values()))
