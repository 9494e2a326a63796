"""The rows of each table as a catalogue."""

from collections import defaultdict
from itertools import islice

from glossary.catalogues.grouping import new_catalogue
from glossary.catalogues.row_entries import rows_of
from glossary.catalogues.titles import is_rank, plain_title
from glossary.entries.table_rows import row_fields, title_row
from glossary.model.body import Table
from glossary.model.book import Entry, Passage
from glossary.model.captions import caption_before, table_name
from glossary.model.glossary import Glossary
from glossary.text.names import bare_title, name_key

# Fewer rows are read at a glance, and need no page to sort them.
_FEWEST_MEMBERS = 4
# A shorter table may well be a scale, such as the sizes or the degrees of success.
_LONG = 8


def catalogue_rows(glossary: Glossary) -> None:
    """An entry that has a template of its own, like a spell in a list, stays in its catalogue."""
    members: dict[str, list[Entry]] = defaultdict(list)
    for entry in glossary.entries:
        if rows := rows_of(entry):
            columns = {field.key for row in rows for field in row_fields(row)}
            own = {field.key for field in entry.fields}
            if entry.is_table_row or not entry.catalogue or own <= columns:
                entry.catalogue = None
                members[_table_title(rows[0])].append(entry)
    things = {
        passage for entry in glossary.entries if entry.catalogue for passage in entry.passages
    }
    taken = {entry.catalogue for entry in glossary.entries if entry.catalogue}
    for entries in members.values():
        # The table in a spell is for looking up what that spell does.
        entries[:] = (e for e in entries if things.isdisjoint(islice(rows_of(e)[0].ancestors(), 2)))
    tags = {name_key(tag) for entry in glossary.entries for tag in entry.tags}
    # A short price list is of a kind with the long ones.
    layouts = {_columns(entries) for entries in members.values() if _are_things(entries, tags)}
    for title, entries in members.items():
        if len(entries) >= _FEWEST_MEMBERS and _columns(entries) in layouts:
            taken.add(catalogue := new_catalogue(plain_title(title, glossary.tree), taken))
            for entry in entries:
                entry.catalogue = catalogue


def _columns(entries: list[Entry]) -> frozenset[str]:
    return frozenset(field.key for entry in entries for field in row_fields(rows_of(entry)[0]))


def _are_things(entries: list[Entry], tags: set[str]) -> bool:
    """A scale has one column, or is of words that describe things, like `Small` and `Rare`."""
    descriptors = sum(name_key(bare_title(entry.title)) in tags for entry in entries)
    is_scale = len(_columns(entries)) <= 1 or 2 * descriptors > len(entries)
    return len(entries) >= (_LONG if is_scale else _FEWEST_MEMBERS)


def _table_title(row: Passage) -> str:
    """Its caption, or else the nearest heading that may say what its rows are."""
    blocks = row.parent.body.blocks if row.parent else ()
    tables = (each for each in blocks[row.anchor : row.anchor + 1] if isinstance(each, Table))
    titles = [*map(title_row, tables), table_name(caption_before(blocks, row.anchor))]
    titles += (bare_title(each.title) for each in row.ancestors() if each.kind == "heading")
    # `Tier 2` only divides a list, and `Speed` is about one column of it.
    columns = {name_key(field.name) for field in row_fields(row)}
    telling = (t for t in titles if t and not is_rank(t) and name_key(t) not in columns)
    return next(telling, bare_title((row.parent or row).title))
