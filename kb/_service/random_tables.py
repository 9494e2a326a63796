"""Finding a binder's random tables by name, and rolling on them."""

from collections.abc import Iterator
from random import Random
from typing import NamedTuple, TypedDict

from glossary.dice.model import Attempt
from glossary.dice.plain import PLAIN
from glossary.dice.tables import RandomTable, random_tables
from glossary.errors import NotFound
from glossary.model.body import Table
from glossary.model.captions import caption_before
from glossary.text.names import words
from kb._model.views import EntryView
from kb._service.dice import Rolled, rolled
from kb._service.queries import Queries, did_you_mean

# A table's caption is no entry's name, so it is looked for among this many search results.
_SEARCHED = 30


class RolledRow(TypedDict):
    columns: list[str]
    cells: list[str]


class RolledTable(TypedDict):
    """`rows` has the row that the roll chose: none or several where the book has a misprint."""

    entry: str
    title: str
    roll: Rolled
    rows: list[RolledRow]


class TableRolls(TypedDict):
    tables: list[RolledTable]


class _Found(NamedTuple):
    entry: str
    title: str
    table: Table
    random: RandomTable

    def cells(self, row: int, columns: range) -> list[str]:
        return [cell.text for cell in self.table.rows[row][columns.start : columns.stop]]

    def titles(self, columns: range) -> list[str]:
        head = self.random.head
        if head is None and self.random.results[0].row:
            head = 0
        return [""] * len(columns) if head is None else self.cells(head, columns)

    def is_named(self, name: str) -> bool:
        """By its caption or a column's title. A caption may begin with "Table 3:" or the like."""
        wanted = words(name)
        titles = self.titles(self.random.results[0].columns)
        return words(self.title)[-len(wanted) :] == wanted or wanted in map(words, titles)


def roll_tables(queries: Queries, name: str, game: str | None, seed: int | None) -> TableRolls:
    """Rolls each random table of the entry with this name or id, or the one with this caption."""
    found = _named(queries, name, game)
    entries = list(dict.fromkeys(each.entry for each in found))
    if len(entries) > 1:
        raise NotFound(f"Several entries have a table {name!r}. Roll one: {', '.join(entries)}.")
    random = Random(seed)
    return {"tables": [_rolled(each, random) for each in found]}


def _named(queries: Queries, name: str, game: str | None) -> list[_Found]:
    lookup, by_id = queries.lookup(name, game), queries.view_if_any(name)
    views = [by_id] if by_id else [queries.view(ref["id"]) for ref in lookup["entries"]]
    if found := [each for view in views for each in _tables(view)]:
        return found
    hits = queries.search(name, game, _SEARCHED)["hits"]
    near = dict.fromkeys(each for hit in hits for each in _tables(queries.view(hit["id"])))
    if found := [each for each in near if each.is_named(name)]:
        return found
    if views:
        raise NotFound(
            f"{views[0].entry['id']} has no random table: one with dice at the head of a column. "
            "Roll the dice that its text names."
        )
    remedy = did_you_mean(lookup["suggestions"]) or "Write dice as 2d6, or try: rulebinder search"
    raise NotFound(f"{name!r} is not dice, and no random table has that name. {remedy}")


def _tables(view: EntryView) -> Iterator[_Found]:
    for section in (inner for each in (*view.sections, *view.parts) for inner in each.with_run_ins):
        blocks = section.body.blocks
        for at, block in enumerate(blocks):
            if isinstance(block, Table):
                title = caption_before(blocks, at) or section.title
                yield from (_Found(section.entry, title, block, r) for r in random_tables(block))


def _rolled(found: _Found, random: Random) -> RolledTable:
    table = found.random
    roll = rolled(PLAIN, Attempt(table.dice), random.getrandbits(64))
    rows: list[RolledRow] = [
        {
            "columns": found.titles(each.columns),
            "cells": found.cells(each.row, each.columns),
        }
        for each in table.results
        if each.has(roll["total"])
    ]
    return {"entry": found.entry, "title": found.title, "roll": roll, "rows": rows}
