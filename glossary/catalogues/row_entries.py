"""Table rows into entries: their own, or those that describe the same things."""

from collections import Counter, defaultdict
from itertools import islice

from glossary.entries.table_rows import MOST, row_fields
from glossary.model.book import TABLE_ROW, Entry, MergeReason, Passage
from glossary.model.glossary import Glossary
from glossary.model.tree import Tree
from glossary.templates.descriptors import descriptors
from glossary.text.names import name_key, rule_key

# One name in common between a table and a section may be chance.
_FEWEST_SHARED = 2
# A name with more meanings than this says nothing of which is meant.
_MOST_NAMESAKES = 12


def add_rows(glossary: Glossary) -> None:
    """A row joins the entry that describes the same thing, or else is an entry of its own."""
    exported = {entry.exported.slug: entry for entry in glossary.entries if entry.exported}
    named: dict[str, list[Entry]] = defaultdict(list)
    for entry in glossary.entries:
        if not entry.local:
            named[rule_key(entry.title)].append(entry)
    for rows in _tables(glossary.tree):
        described = _described(rows, named, glossary.tree)
        for row in rows:
            found = exported.get(row.exported.slug) if row.exported else described.get(row)
            if found:
                found.passages.append(row)
                found.listed = True
                found.reasons[row] = MergeReason.ROW_OF_RULE
                glossary.entry_of[row] = found
                continue
            entry = Entry([row], owner=row.parent, reasons={row: MergeReason.ROW_ALONE})
            glossary.add(entry)
            named[rule_key(row.title)].append(entry)
            if row.exported:
                exported[row.exported.slug] = entry


def _tables(tree: Tree) -> list[list[Passage]]:
    tables: dict[tuple[Passage | None, int], list[Passage]] = defaultdict(list)
    for row in (passage for passage in tree if passage.kind == TABLE_ROW):
        tables[row.parent, row.anchor].append(row)
    return list(tables.values())


def _described(
    rows: list[Passage], named: dict[str, list[Entry]], tree: Tree
) -> dict[Passage, Entry]:
    """A name is not enough: a shield in a table of armour is not the spell called Shield.

    The further the entry is from the table, the more of its neighbours the table must name.
    """
    keys = Counter(rule_key(row.title) for row in rows)
    candidates = {
        row: [
            entry
            for entry in namesakes
            if tree.book_of[entry.home] is tree.book_of[row]
            and (keys[key] == 1 or name_key(entry.title) == name_key(row.title))
            and _agrees(row, entry)
        ]
        for row in rows
        if len(namesakes := named.get(key := rule_key(row.title), [])) <= _MOST_NAMESAKES
    }
    shared = Counter(
        parent for found in candidates.values() for parent in {e.home.parent for e in found}
    )
    above = set(rows[0].ancestors()) - tree.book_titles
    # A potion's table of giants says what the potion does, and nothing of the giants.
    is_of_a_thing = any(descriptors(each, tree) for each in islice(rows[0].ancestors(), 2))

    def evidence(entry: Entry) -> tuple[int, int]:
        siblings = shared[entry.home.parent]
        nearness = len(above.intersection([entry.home, *entry.home.ancestors()]))
        in_section = nearness > 1 or rows[0].parent in (entry.home, entry.home.parent)
        in_company = siblings >= _FEWEST_SHARED and (nearness or siblings >= MOST * len(rows))
        fits = not is_of_a_thing or rows[0].parent in (entry.home, entry.home.parent)
        return (siblings, nearness) if fits and (in_section or in_company) else (0, 0)

    described = {}
    for row, found in candidates.items():
        best = max(map(evidence, found), default=(0, 0))
        fitting = [entry for entry in found if evidence(entry) == best]
        if any(best) and len(fitting) == 1:
            described[row] = fitting[0]
    return described


def _agrees(row: Passage, entry: Entry) -> bool:
    """Two rows are of one thing if they have the same title, and no column in which they differ."""
    if entry.is_table_row and name_key(entry.title) != name_key(row.title):
        return False
    own = {field.key: field.value for field in row_fields(row)}
    others = (field for other in rows_of(entry) for field in row_fields(other))
    return all(own.get(field.key, field.value) == field.value for field in others)


def rows_of(entry: Entry) -> list[Passage]:
    return [passage for passage in entry.passages if passage.kind == TABLE_ROW]
