"""The passages that a correction means by a name, and a name that means just one passage."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property

from glossary.model.book import SETTINGS_FILE, Book, Passage
from glossary.model.glossary import BookNotes
from glossary.notes import Note, make_note
from glossary.text.names import WORD, bare_title, name_key

_UNDER, _OPENING, _FROM_TOP = " > ", " ~ ", "> "
# In words. The fewer are quoted, the likelier they are to stand in the book's next version.
_OPENINGS = (3, 6, 12, 24)


def unused_correction(setting: str, quoted: str) -> Note:
    return make_note("unused-correction", SETTINGS_FILE, setting=setting, quoted=quoted)


class PassageLookup:
    """Finds passages by title, by path (`Combat > Cover`) or by opening (`Cover ~ A wall`).

    A path may skip steps, unless it starts at the top of the book (`> Combat > Cover`).
    A name that fits nothing now may fit a passage as it was read, before it was retitled or moved.
    """

    def __init__(self, passages: Iterable[Passage]) -> None:
        self._passages = passages

    @cached_property
    def _by_title(self) -> dict[str, list[Passage]]:
        found: dict[str, list[Passage]] = defaultdict(list)
        for passage in self._passages:
            for key in _keys(passage.title) | _keys(passage.read_title):
                found[key].append(passage)
        return found

    def named(self, name: str) -> list[Passage]:
        found, now = self._fitting(name)
        return now or found

    def find(self, name: str, book: Book, setting: str, notes: BookNotes) -> list[Passage]:
        """What one of a book's corrections names. If that is nothing, it says so in `notes`."""
        found = self.named(name)
        if not found:
            notes.append((book, unused_correction(setting, name)))
        return found

    def name_of(self, passage: Passage, allowed: Iterable[Passage] = ()) -> str | None:
        """A name that fits it and none but the `allowed`, whatever is retitled or moved later."""
        wanted = {passage, *allowed}
        for name in _names(passage):
            if passage in (found := self._fitting(name)[0]) and wanted.issuperset(found):
                return name
        return None

    def _fitting(self, name: str) -> tuple[list[Passage], list[Passage]]:
        """Those that it fits now or as read, and those that it fits now."""
        for path, _, opening in ((name, "", ""), name.rpartition(_OPENING)):
            *owners, title = map(name_key, path.split(_UNDER))
            titled = (each for each in self._by_title.get(title, []) if _opens(each, opening))
            fits = _is_exactly if path.startswith(_FROM_TOP) else _is_under
            if found := [e for e in titled if fits(e.path, owners) or fits(e.read_path, owners)]:
                now = (each for each in found if title in _keys(each.title))
                return found, [each for each in now if fits(each.path, owners)]
        return [], []


def _keys(title: str) -> set[str]:
    return {name_key(title), name_key(bare_title(title))}


def _is_exactly(path: list[str], owners: list[str]) -> bool:
    return list(map(name_key, path)) == owners


def _is_under(path: list[str], owners: list[str]) -> bool:
    return not owners or {key for title in path for key in _keys(title)}.issuperset(owners)


def _opens(passage: Passage, opening: str) -> bool:
    wanted = name_key(opening).split()
    return not wanted or name_key(_opening(passage, len(wanted))).split() == wanted


def _opening(passage: Passage, count: int) -> str:
    found = zip(range(count), WORD.finditer(passage.body.text), strict=False)
    return " ".join(word[0] for _, word in found)


def _names(passage: Passage) -> Iterator[str]:
    """Shortest first. Its parent is always named, since another book may bring a namesake."""
    titles = [*passage.read_path, passage.read_title]
    steps = [
        title.removeprefix(_FROM_TOP).replace(_UNDER, " ").replace(_OPENING, " ")
        for title in titles
    ]
    paths = [_UNDER.join(steps[at:]) for at in reversed(range(max(len(steps) - 1, 1)))]
    paths.append(_FROM_TOP + paths[-1])
    yield from paths
    for count in _OPENINGS if WORD.search(passage.body.text) else ():
        yield from (f"{path}{_OPENING}{_opening(passage, count)}" for path in paths)
