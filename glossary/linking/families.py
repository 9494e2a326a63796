"""The entries that stand together, and that a book therefore tends to treat alike."""

from collections import Counter

from glossary.model.book import Entry
from glossary.model.tree import Tree

Family = tuple[object, ...]


def find_families(entries: list[Entry], tree: Tree) -> dict[Entry, Family]:
    """Those of one kind under a heading, in a table, in a file, or in a folder of short notes."""
    tops = Counter(passage.file for passage in tree if not passage.parent)

    def family(entry: Entry) -> Family:
        home = entry.home
        if home.parent:
            return home.parent, home.kind, entry.is_table_row and home.anchor
        return home.file if tops[home.file] > 1 else home.file.rpartition("/")[0], home.kind

    return {entry: family(entry) for entry in entries}
