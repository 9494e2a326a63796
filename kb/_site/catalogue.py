"""The context of a catalogue's page."""

from dataclasses import dataclass, replace
from typing import Self

from glossary.text.names import slugify
from kb._model.catalogues import (
    BY_TAGS,
    BY_TITLE,
    CatalogueQuery,
    CatalogueRow,
    CatalogueTable,
    Facet,
    is_common,
)
from kb._site.pages import Frame, Page


@dataclass(frozen=True, slots=True)
class Header:
    """`order` is the value of `aria-sort`, and `query` what a click on the header asks for."""

    key: str
    name: str
    order: str
    query: CatalogueQuery


@dataclass(frozen=True, slots=True)
class Option:
    """A facet's value. `query` selects it, or clears it if it is selected."""

    value: str
    count: int
    selected: bool
    query: CatalogueQuery


@dataclass(frozen=True, kw_only=True)
class CataloguePage(Page):
    """`facets` are each a name with its options. `summaries` are by the entries' ids."""

    template = "catalogue.html"
    data: CatalogueTable
    query: CatalogueQuery
    headers: list[Header]
    facets: list[tuple[str, list[Option]]]
    summaries: dict[str, str]
    limit: int
    offset: int

    @classmethod
    def of(
        cls, around: Frame, table: CatalogueTable, query: CatalogueQuery, limit: int, offset: int
    ) -> Self:
        query = _as_printed(query, table["facets"])
        return cls(
            data=table,
            query=query,
            headers=_headers(table, query),
            facets=[(each["name"], _options(each, query)) for each in table["facets"]],
            summaries={row["id"]: row["summary"] for row in table["entries"] if _says_more(row)},
            limit=limit,
            offset=offset,
            **around,
        )

    @classmethod
    def whole(cls, around: Frame, table: CatalogueTable) -> Self:
        """For an export, which neither filters nor pages."""
        return cls.of(around, table, CatalogueQuery(), table["total"], 0)


def _says_more(row: CatalogueRow) -> bool:
    """The text of a table's row only repeats its fields."""
    labels = tuple(f"{field['name']}: " for field in row["fields"].values())
    return bool(row["summary"]) and not row["summary"].startswith(labels)


def _as_printed(query: CatalogueQuery, facets: list[Facet]) -> CatalogueQuery:
    """The same query in the book's spelling, however it was typed."""
    selected = [(f["key"], v["value"]) for f in facets for v in f["values"] if v["selected"]]
    label = query.sort.removeprefix("-")
    key = label if label in (BY_TITLE, BY_TAGS) else slugify(label)
    return replace(
        query,
        fields=tuple(f"{key}:{value}" for key, value in selected if key is not None),
        tags=tuple(value for key, value in selected if key is None),
        sort=query.sort.removesuffix(label) + key if label else "",
    )


def _headers(table: CatalogueTable, query: CatalogueQuery) -> list[Header]:
    rows, sort = table["entries"], query.sort or BY_TITLE
    asked = {sort.removeprefix("-"), *(each.partition(":")[0] for each in query.fields)}
    names = {BY_TITLE: "Name"}
    if BY_TAGS in asked or is_common(sum(bool(row["tags"]) for row in rows), len(rows)):
        names[BY_TAGS] = "Tags"
    names |= {c["key"]: c["name"] for c in table["columns"] if c["shown"] or c["key"] in asked}
    orders = {sort[1:]: "descending"} if sort.startswith("-") else {sort: "ascending"}
    return [
        Header(key, name, orders.get(key, ""), query.sorted_by(key)) for key, name in names.items()
    ]


def _options(facet: Facet, query: CatalogueQuery) -> list[Option]:
    def toggled(value: str) -> CatalogueQuery:
        if facet["key"] is None:
            return replace(query, tags=tuple(sorted({*query.tags} ^ {value})))
        return replace(query, fields=tuple(sorted({*query.fields} ^ {f"{facet['key']}:{value}"})))

    return [Option(**each, query=toggled(each["value"])) for each in facet["values"]]
