"""Links from the names in a table's first column to the entries of its rows."""

from collections import defaultdict

from glossary.entries.table_rows import named_rows
from glossary.model.body import Table
from glossary.model.book import TABLE_ROW, Link, LinkReason, Passage
from glossary.model.glossary import Glossary


def row_links(glossary: Glossary) -> dict[Passage, list[Link]]:
    """By the passage that holds the table."""
    rows: dict[Passage, dict[tuple[int, str], Passage]] = defaultdict(dict)
    for row in glossary.tree:
        if row.kind == TABLE_ROW and row.parent:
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
