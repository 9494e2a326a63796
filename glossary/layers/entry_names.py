"""Which entries a name in errata or house rules can mean."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

from glossary.layers.near_names import NearNames
from glossary.model.book import Entry
from glossary.text.names import bare_title, name_key, rule_key, title_tag

PATH_SEPARATOR = " > "
# No more near names than fit a line.
_NAMES_OFFERED = 3
# A name that this many local entries share is a slot in a template, such as a common trait.
_TEMPLATE_USES = 3
_CHOICES_LISTED = 12
# Two ancestors reach past a stat block's "Actions" to its creature.
_ANCESTORS_NAMED = 2


class EntryNames:
    """Entries by title and alias."""

    def __init__(self, entries: Iterable[Entry]) -> None:
        self._named: dict[str, list[Entry]] = defaultdict(list)
        self._near = NearNames()
        for entry in entries:
            self.add(entry)

    def add(self, entry: Entry) -> None:
        for key in dict.fromkeys(map(rule_key, [entry.title, *entry.aliases])):
            if key not in self._named:
                self._near.add(key)
            self._named[key].append(entry)

    def named(self, title: str) -> list[Entry]:
        return self._named.get(rule_key(title), [])

    def meant(self, name: str, hints: Sequence[str] = ()) -> list[Entry]:
        """The entries that fit a name or a path best. `hints` may name their ancestors."""
        *owners, title = split_path(name)
        found = [e for e in self.named(title) if all(_has_ancestor(e, each) for each in owners)]
        for hint in (title_tag(title), *hints):
            found = [entry for entry in found if _has_ancestor(entry, hint)] or found
        if title_tag(title):
            found = _preferring(found, lambda entry: name_key(entry.title) == name_key(title))
        found = _preferring(_most_general(found), lambda e: rule_key(e.title) == rule_key(title))
        return _preferring(found, lambda entry: name_key(entry.title) == name_key(title))

    def near(self, name: str) -> list[str]:
        """The titles that are most like a name."""
        near = self._near.nearest(rule_key(split_path(name)[-1]), _NAMES_OFFERED)
        return list(dict.fromkeys(self._named[each][0].title for each in near))

    def has_typo_of(self, title: str) -> bool:
        return self._near.nearly_has(rule_key(title))


def split_path(name: str) -> list[str]:
    return re.split(" [>›] ", name)


def short_path(entry: Entry) -> str:
    return PATH_SEPARATOR.join([*entry.home.path[-_ANCESTORS_NAMED:], entry.title])


def listed(choices: Sequence[str], separator: str = "; ") -> str:
    rest = len(choices) - _CHOICES_LISTED
    return separator.join([*choices[:_CHOICES_LISTED], *[f"and {rest} more"] * (rest > 0)])


def _most_general(found: list[Entry]) -> list[Entry]:
    """A section of its own comes before a run-in, such as a creature's trait.

    Being local is weaker evidence, since a class's feature is local too, by its place.
    """
    sections = _preferring(list(filter(_is_section, found)), lambda entry: entry.listed)
    if general := [entry for entry in sections if not entry.local]:
        return general
    found = _preferring(found, lambda entry: entry.listed)
    if len(sections) >= _TEMPLATE_USES:
        # These may be traits that are set as headings, beside a rule that is a run-in.
        return [entry for entry in found if _is_section(entry) or not entry.local]
    if sections:
        return sections
    is_common_trait = sum(entry.local for entry in found) >= _TEMPLATE_USES
    return _preferring(found, lambda entry: not entry.local) if is_common_trait else found


def _is_section(entry: Entry) -> bool:
    return any(passage.kind in ("heading", "row") for passage in entry.printed or entry.passages)


def _preferring(found: list[Entry], is_better: Callable[[Entry], bool]) -> list[Entry]:
    return list(filter(is_better, found)) or found


def _has_ancestor(entry: Entry, title: str) -> bool:
    paths = (passage.path for passage in entry.every_passage)
    return bool(bare_title(title)) and any(rule_key(title) in map(rule_key, path) for path in paths)
