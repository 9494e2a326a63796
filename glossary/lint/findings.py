"""A finding, with its places and the id by which it is dismissed."""

import hashlib
import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from glossary.entries.passage_lookup import unused_correction
from glossary.model.book import Book, Passage
from glossary.model.glossary import BookNotes
from glossary.notes import FINDING_TITLES, Note
from glossary.text.names import rule_key, slugify

_QUOTED = re.compile(r"“(.+?)”")
_DIGEST_LENGTH = 8


@dataclass(frozen=True, slots=True)
class Finding:
    """It `is_dismissed` if a book's corrections say so."""

    book: Book
    note: Note
    places: Sequence[Passage] = ()
    is_dismissed: bool = False

    @property
    def id(self) -> str:
        """Its code, and the name that it quotes. No line is in it, so it holds in a new version."""
        note = self.note
        quoted = _QUOTED.search(note.message)
        if quoted and (slug := slugify(quoted[1])):
            return f"{note.code}/{slug}"
        said = repr((note.file, note.page, note.message, note.text))
        return f"{note.code}/{hashlib.sha256(said.encode()).hexdigest()[:_DIGEST_LENGTH]}"

    @property
    def key(self) -> str:
        return finding_key(*self.id.split("/", 1))


def finding_key(code: str, name: str) -> str:
    """The same for a name and its plural, since either may be the one that a message quotes."""
    return f"{code}/{rule_key(slugify(name))}"


def keys_meant(given: str) -> set[str]:
    """An id means one kind of finding, and a bare name means every kind."""
    code, slash, name = given.strip().partition("/")
    if slash and code in FINDING_TITLES:
        return {finding_key(code, name)}
    return {finding_key(each, given) for each in FINDING_TITLES}


def with_dismissals(findings: list[Finding], books: Sequence[Book]) -> list[Finding]:
    """Marks those that the books dismiss, and adds one for each dismissal that matches nothing."""
    given = {name: book for book in reversed(books) for name in book.corrections.dismiss}
    if not given:
        return findings
    keys = {each.key for each in findings}
    unused = (name for name in given if keys.isdisjoint(keys_meant(name)))
    dismissed = {key for name in given for key in keys_meant(name)}
    return [
        *(replace(each, is_dismissed=each.key in dismissed) for each in findings),
        *(Finding(given[name], unused_correction("dismiss", name)) for name in unused),
    ]


def located(notes: BookNotes) -> Iterator[Finding]:
    """Each with the passage that holds its line. A page may hold several, so it gives none."""
    files: dict[tuple[Book, str], list[Passage]] = defaultdict(list)
    for book in dict.fromkeys(book for book, note in notes if note.line):
        for passage in sorted(book.printed, key=_line):
            files[book, passage.file].append(passage)
    for book, note in notes:
        passages = files[book, note.file] if note.line else []
        at = bisect_right(passages, note.line or 0, key=_line)
        yield Finding(book, note, passages[max(at - 1, 0) : at])


def _line(passage: Passage) -> int:
    return passage.line or 0
