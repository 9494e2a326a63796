"""Links to the entries of a table's rows: from its first column, and which prose may have."""

from collections import defaultdict
from collections.abc import Container

from glossary.entries.table_rows import named_rows, row_fields
from glossary.linking.families import Family
from glossary.model.body import Table
from glossary.model.book import TABLE_ROW, Entry, Link, LinkReason, Passage
from glossary.model.glossary import Glossary

# A row says what its thing is if it has this many columns of stats, or this many words.
_FEWEST_STATS, _FEWEST_WORDS = 3, 10


def described_rows(families: dict[Entry, Family]) -> set[Entry]:
    """Those of tables that describe their things. A table of prices is not what "Rare" means."""
    tables: dict[Family, list[Entry]] = defaultdict(list)
    for entry, family in families.items():
        if entry.is_table_row:
            tables[family].append(entry)

    def describes(row: Entry) -> bool:
        values = [field.value for field in row_fields(row.home)]
        return len(values) >= _FEWEST_STATS or len(" ".join(values).split()) >= _FEWEST_WORDS

    return {
        row for rows in tables.values() if 2 * sum(map(describes, rows)) > len(rows) for row in rows
    }


def row_links(glossary: Glossary, holders: Container[Passage]) -> dict[Passage, list[Link]]:
    """By the passage that holds the table."""
    rows: dict[Passage, dict[tuple[int, str], Passage]] = defaultdict(dict)
    for row in glossary.tree:
        if row.kind == TABLE_ROW and row.parent and row.parent in holders:
            rows[row.parent].setdefault((row.anchor, row.title), row)
    links: dict[Passage, list[Link]] = defaultdict(list)
    for holder, own in rows.items():
        # Equal cells stand in different places, so each is known by its identity.
        offsets = {id(rich): offset for offset, rich in holder.body.pieces}
        for at, block in enumerate(holder.body.blocks):
            for name, cell, _ in named_rows(block) if isinstance(block, Table) else ():
                if (at, name) in own and name in cell.text:
                    start = offsets[id(cell)] + cell.text.index(name)
                    target = glossary.entry_of[own[at, name]]
                    link = Link(holder, start, start + len(name), target, LinkReason.ROW_NAME)
                    links[holder].append(link)
    return links
