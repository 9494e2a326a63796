"""The passages that a correction means by a name."""

from collections import defaultdict
from functools import cached_property

from glossary.model.book import SETTINGS_FILE, Book, Passage
from glossary.model.glossary import BookNotes
from glossary.model.tree import Tree
from glossary.notes import Note, make_note
from glossary.text.names import bare_title, name_key


def is_named(passage: Passage, name: str) -> bool:
    """Whether `name` is its title, or a path to it such as `Combat > Cover`."""

    def keys(title: str) -> set[str]:
        return {name_key(title), name_key(bare_title(title))}

    *owners, title = map(name_key, name.split(" > "))
    if title not in keys(passage.title):
        return False
    above = [keys(ancestor.title) for ancestor in passage.ancestors()]
    return all(any(owner in titles for titles in above) for owner in owners)


def unused_correction(setting: str, quoted: str) -> Note:
    return make_note("unused-correction", SETTINGS_FILE, setting=setting, quoted=quoted)


class PassageLookup:
    """Finds passages anywhere in a game, by title or by path."""

    def __init__(self, tree: Tree) -> None:
        self._tree = tree

    @cached_property
    def _by_title(self) -> dict[str, list[Passage]]:
        found: dict[str, list[Passage]] = defaultdict(list)
        for passage in self._tree:
            for key in {name_key(passage.title), name_key(bare_title(passage.title))}:
                found[key].append(passage)
        return found

    def named(self, name: str) -> list[Passage]:
        titled = self._by_title.get(name_key(name.split(" > ")[-1]), [])
        return [passage for passage in titled if is_named(passage, name)]

    def find(self, name: str, book: Book, setting: str, notes: BookNotes) -> list[Passage]:
        """What one of a book's corrections names. If that is nothing, it says so in `notes`."""
        found = self.named(name)
        if not found:
            notes.append((book, unused_correction(setting, name)))
        return found
