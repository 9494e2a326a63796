"""Rulings: house rules that were each made for one entry, and that stay on it.

A ruling's title is its entry's whole path. That is used only when the entry cannot be followed
from the previous build or from an export, as when its book is removed and later added again.
"""

from collections import defaultdict
from functools import cached_property

from glossary.entries.previous_build import PreviousBuild
from glossary.entries.slugs import generality
from glossary.layers.entry_names import PATH_SEPARATOR, EntryNames, split_path
from glossary.model.book import Effect, Entry, Passage
from glossary.model.glossary import Glossary
from glossary.text.names import name_key

_REPLACES = " (replaces)"


def ruling_title(name: str, replaces: bool) -> str:
    return name + _REPLACES * replaces


def ruling_name(ruling: Passage) -> str:
    return ruling.title.removesuffix(_REPLACES)


def ruling_effect(ruling: Passage) -> Effect:
    return "replaces" if ruling.title.endswith(_REPLACES) else "amends"


def whole_path(entry: Entry) -> str:
    return PATH_SEPARATOR.join([*entry.home.path, entry.title])


class RulingTargets:
    """Ask only when every other book has been laid."""

    def __init__(
        self,
        glossary: Glossary,
        previous: PreviousBuild,
        earlier: dict[Passage, Passage],
        names: EntryNames,
    ) -> None:
        self._earlier = earlier
        self._glossary, self._previous, self._names = glossary, previous, names

    def of(self, ruling: Passage) -> list[Entry]:
        name = ruling_name(ruling)
        slug = self._previous.ruled_on.get(ruling) or self._previous.slugs.get(ruling, "")
        if heirs := self._heirs.get(slug):
            return [min(heirs, key=lambda entry: (whole_path(entry) != name, generality(entry)))]
        if ruling.exported and (entry := self._exported.get(ruling.exported.slug)):
            return [entry]
        # An entry that only rulings make has the whole path for its title.
        found = dict.fromkeys([*self._names.named(split_path(name)[-1]), *self._names.named(name)])
        return [entry for entry in found if name_key(whole_path(entry)) == name_key(name)]

    @cached_property
    def _heirs(self) -> dict[str, list[Entry]]:
        """The entries that each former slug's own passages are in now."""
        heirs: dict[str, list[Entry]] = defaultdict(list)
        for entry in self._glossary.entries:
            for passage in entry.printed or entry.passages:
                if passage in self._earlier:
                    heirs[self._previous.slugs[self._earlier[passage]]].append(entry)
        return heirs

    @cached_property
    def _exported(self) -> dict[str, Entry]:
        return {each.slug: entry for entry in self._glossary.entries if (each := entry.exported)}
