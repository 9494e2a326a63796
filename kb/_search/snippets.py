"""The part of an entry that shows why it was found."""

from collections.abc import Iterator

from glossary.text.list_markers import opens_with_amount
from glossary.text.names import UNSPACED
from glossary.text.struck import excerpt

# In characters: about two lines of a list of hits, and the context before the first match.
_LENGTH = 220
_LEAD_IN = 50
# A match that starts later than this might be cut off.
_LAST_START = _LENGTH - 20


def snippet(text: str, terms: list[list[str]]) -> tuple[str, list[list[int]]]:
    """Plain text, and the ranges of it that match. Each term is its spellings, in lower case."""
    start = _best_start(_lowered(text), terms) if len(text) > _LENGTH else 0
    end = start + _LENGTH
    if end < len(text):
        end = max(text.rfind(" ", end - _LEAD_IN, end), 0) or end
    first, *others = excerpt(text, start, end).replace("\t", " · ").split("\n")
    shown = " ".join([_with_bullet(first, ""), *(_with_bullet(line, "• ") for line in others)])
    shown = "…" * bool(start) + " ".join(shown.split()) + "…" * (end < len(text))
    lowered = _lowered(shown)
    marks: list[list[int]] = []
    for at, stop in sorted(
        span for term in terms for word in term for span in _found(lowered, word)
    ):
        if marks and at <= marks[-1][1]:
            marks[-1][1] = max(marks[-1][1], stop)
        else:
            marks.append([at, stop])
    return shown, marks


def _with_bullet(line: str, bullet: str) -> str:
    """A hyphen before an amount is a minus."""
    is_item = line.startswith("- ") and not opens_with_amount(line[2:])
    return bullet + line[2:] if is_item else line


def _lowered(text: str) -> str:
    """Of the same length, which a dotted capital I would spoil."""
    return text.replace("İ", "i").lower()


def _found(text: str, word: str) -> Iterator[tuple[int, int]]:
    at = text.find(word)
    while at >= 0:
        end = at + len(word)
        is_whole = not (text[at - 1 : at].isalnum() or text[end : end + 1].isalnum())
        if is_whole or UNSPACED.match(word):
            yield at, end
        at = text.find(word, end)


def _best_start(text: str, terms: list[list[str]]) -> int:
    """Where the most terms stand together. The opening wins ties, being usually the definition."""
    firsts = []
    for term in terms:
        places = [
            span[0] for word in term if word in text and (span := next(_found(text, word), None))
        ]
        if places:
            firsts.append(min(places))
    if not firsts or max(firsts) < _LAST_START:
        return 0
    starts = [0, *(max(0, place - _LEAD_IN) for place in firsts)]
    start = max(starts, key=lambda at: sum(at <= place < at + _LAST_START for place in firsts))
    if not start:
        return 0
    sentence = max(text.rfind(mark, start, start + _LEAD_IN) for mark in (". ", "\n"))
    return sentence + 1 if sentence >= 0 else text.find(" ", start, start + _LEAD_IN) + 1 or start
