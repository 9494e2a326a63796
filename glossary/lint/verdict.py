"""How far a book's reading can be trusted, in a sentence."""

from enum import StrEnum, auto
from typing import NamedTuple

from glossary.model.book import Book

# Up to this share of doubted passages, they are odd faults. Beyond the next, the layout was missed.
_FEW, _MANY = 0.05, 0.2
# The same for their share of the text. Missed titles leave few passages to doubt, but long ones.
_LITTLE, _MOST = 0.15, 0.5
# In characters. A passage this long is some five pages without a heading.
_LONGEST_RULE = 15_000


class Grade(StrEnum):
    GOOD = auto()
    FAIR = auto()
    POOR = auto()


class Verdict(NamedTuple):
    grade: Grade
    doubted: int
    message: str


def verdict(book: Book) -> Verdict:
    passages = book.printed
    total, doubted = len(passages), sum(bool(each.doubts) for each in passages)
    lengths = [len(each.body.text) for each in passages]
    if 2 * sum(length for length in lengths if length > _LONGEST_RULE) > sum(lengths):
        message = "Read badly: few headings were found, so most of it stands in very long entries."
        return Verdict(Grade.POOR, doubted, message)
    if not doubted:
        return Verdict(Grade.GOOD, 0, "Read with no sign of a fault.")
    count = f"{doubted:,} of its {total:,} passages may be misread"
    text = sum(len(each.body.text) for each in passages if each.doubts)
    share = text / max(sum(lengths), 1)
    if doubted <= _FEW * total and share <= _LITTLE:
        return Verdict(Grade.GOOD, doubted, f"Read well, though {count}.")
    if share > _LITTLE and doubted > 1:
        count += f", and they hold {share:.0%} of its text"
    if (doubted <= _MANY * total and share <= _MOST) or doubted == 1:
        return Verdict(Grade.FAIR, doubted, f"Read with faults: {count}.")
    return Verdict(Grade.POOR, doubted, f"Read badly: {count}. Keep the book at hand.")
