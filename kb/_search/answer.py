"""Which sentence or table row of an entry's text answers a query."""

import re
from collections.abc import Sequence
from operator import itemgetter

from glossary.text.names import UNSPACED
from glossary.text.sentences import SENTENCE_GAP

# Only so many places of one word are tried, which keeps a huge table as cheap as a small one.
_MAX_PLACES = 64
# Up to three words that open a paragraph are a run-in's title or a number, and no sentence.
_LEAD = re.compile(r"(?:[^\s.]++ ){0,2}[^\s.]++\. ")
# In characters. No sentence or row is followed further than this from a match.
_REACH = 600

Span = tuple[int, int]
# One word of a query: a weight that grows with its rarity, and its spellings in lower case.
Sought = tuple[float, Sequence[str]]


def lowered(text: str) -> str:
    """Of the same length, which a dotted capital I would spoil."""
    return text.replace("İ", "i").lower()


def find_word(lower: str, word: str, start: int = 0) -> int:
    """Where the word next stands whole, or -1."""
    while (at := lower.find(word, start)) >= 0:
        start = at + len(word)
        is_part = lower[at - 1 : at].isalnum() or lower[start : start + 1].isalnum()
        if not is_part or UNSPACED.match(word):
            break
    return at


def answer_span(text: str, lower: str, title: str, sought: list[Sought]) -> Span | None:
    """The one whose words weigh most, or None if it would have none. `sought` is heaviest first.

    All of an entry is about its title, so the title's words tell no sentence from another.
    """
    title = lowered(title)
    # Those that may stand in a sentence that has not been tried.
    left = [each for each in sought if not _has(title, each[1])]
    if not left:
        return None
    most = sum(map(itemgetter(0), left))
    best, best_score = None, 0.0
    headers: dict[int, str] = {}
    for each in left.copy():
        if best_score >= most:
            break
        left.remove(each)
        weight, words = each
        for word in words:
            end = 0
            for _ in range(_MAX_PLACES):
                if (at := find_word(lower, word, end)) < 0:
                    break
                start, end = span = _around(text, at)
                score = weight + _weight(lower, span, left, headers) if left else weight
                if score > best_score or (best and score == best_score and start < best[0]):
                    best, best_score = span, score
                if score >= most:
                    break
            else:
                left.append(each)
                break
        else:
            most -= weight
    return best


def header_of(text: str, span: Span) -> Span | None:
    """The first row of the table, if the span is a later one."""
    start, end = span
    if text.find("\t", start, end) < 0 or text[start - 1 : start] != "\n":
        return None
    gap = text.rfind("\n\n", 0, start)
    first = gap + 2 if gap >= 0 else 0
    return (first, text.find("\n", first)) if first < start else None


def _header_text(lower: str, row: Span, seen: dict[int, str]) -> str:
    """`seen` has those of rows by their starts, so that a huge table's top is sought just once."""
    before = next(reversed(seen), row[0])
    if before < row[0] and seen[before] and lower.find("\n\n", before, row[0]) < 0:
        seen[row[0]] = seen[before]
    else:
        seen[row[0]] = lower[slice(*header)] if (header := header_of(lower, row)) else ""
    return seen[row[0]]


def _weight(lower: str, span: Span, sought: list[Sought], headers: dict[int, str]) -> float:
    """A row has the words of its headers too."""
    piece = lower[span[0] : span[1]]
    if "\t" in piece:
        piece += "\n" + _header_text(lower, span, headers)
    total = 0.0
    for weight, words in sought:
        if _has(piece, words):
            total += weight
    return total


def _has(lower: str, words: Sequence[str]) -> bool:
    for word in words:  # noqa: SIM110 (a generator would double the time)
        if word in lower and find_word(lower, word) >= 0:
            return True
    return False


def _around(text: str, at: int) -> Span:
    """The table row or the sentence at a position."""
    low = at - _REACH if at > _REACH else 0
    start = text.rfind("\n", low, at) + 1 or low
    end = text.find("\n", at, at + _REACH)
    if end < 0:
        end = min(at + _REACH, len(text))
    if text.find("\t", start, end) < 0:
        lead = _LEAD.match(text, start)
        for gap in SENTENCE_GAP.finditer(text, lead.end() if lead else start, end):
            if gap.end() > at:
                return start, gap.end()
            start = gap.end()
    return start, end
