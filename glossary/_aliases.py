"""Other names for entries."""

from glossary._model import Entry
from glossary._names import bare_title, name_key


def find_aliases(entries: list[Entry]) -> None:
    """Give each entry the other titles of its passages, their bare forms and their own aliases."""
    for entry in entries:
        names = {name_key(entry.title): entry.title}
        for passage in entry.every_passage:
            for name in (passage.title, bare_title(passage.title), *passage.aliases):
                names.setdefault(name_key(name), name)
        entry.aliases = list(names.values())[1:]
