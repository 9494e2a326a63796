"""A catalogue as a table: what a reader asks of it, and the rows and facets that answer."""

from dataclasses import dataclass, replace
from typing import Self, TypedDict
from urllib.parse import urlencode

from kb._model.records import EntryRef, Field, Game

# What `sort` calls the two columns that are no field's. No field's key has an underscore.
BY_TITLE = "_title"
BY_TAGS = "_tags"
# A column that is mostly empty wastes the table's width.
_LEAST_COLUMN_SHARE = 0.4


def is_common(count: int, total: int) -> bool:
    """Whether what `count` rows have is worth a column."""
    return count >= _LEAST_COLUMN_SHARE * total


class CatalogueRef(TypedDict):
    """`total` is how many entries the catalogue has."""

    id: str
    game: str
    title: str
    total: int
    url: str


class Column(TypedDict):
    """A field of a catalogue. `shown` says that it is common and short enough for the table."""

    key: str
    name: str
    shown: bool


class FacetValue(TypedDict):
    """`count` is how many entries have this value and fit the other filters."""

    value: str
    count: int
    selected: bool


class Facet(TypedDict):
    """The values of the field with this `key`, or with none the tags."""

    key: str | None
    name: str
    values: list[FacetValue]


class CatalogueRow(EntryRef):
    """`fields` are by their columns' keys."""

    fields: dict[str, Field]
    tags: list[str]


class CatalogueTable(TypedDict):
    """One page of the `total` entries that fit. `next` is the address of the page after it."""

    game: Game
    catalogue: CatalogueRef
    columns: list[Column]
    facets: list[Facet]
    entries: list[CatalogueRow]
    total: int
    next: str | None


@dataclass(frozen=True, slots=True)
class CatalogueQuery:
    """Each of `fields` is `key:value`. `sort` is a key, after a minus sign for descending order."""

    q: str = ""
    fields: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    sort: str = ""

    @property
    def is_filtered(self) -> bool:
        return bool(self.q or self.fields or self.tags)

    def sorted_by(self, key: str) -> Self:
        """As after a click on a column's header: the second click reverses the order."""
        return replace(self, sort=f"-{key}" if (self.sort or BY_TITLE) == key else key)

    def parameters(self) -> list[tuple[str, str]]:
        pairs = [("q", self.q), *(("field", each) for each in self.fields)]
        pairs += [*(("tag", each) for each in self.tags), ("sort", self.sort)]
        return [(name, value) for name, value in pairs if value]

    def address(self, path: str, **paging: int) -> str:
        pairs = [*self.parameters(), *((name, str(n)) for name, n in paging.items() if n)]
        return f"{path}?{urlencode(pairs, safe=':')}" if pairs else path
