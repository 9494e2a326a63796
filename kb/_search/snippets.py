"""The part of an entry that answers a query, as a line of plain text."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from glossary.text.list_markers import opens_with_amount
from glossary.text.struck import excerpt
from kb._search.answer import Sought, Span, answer_span, find_word, header_of, lowered

# In characters: about two lines of a list of hits.
_LENGTH = 220
# A sentence of up to this length is shown whole. A longer one starts `_LEAD_IN` before a match.
_MAX_SENTENCE, _LEAD_IN = 300, 50
_BETWEEN_CELLS = " · "


class Snippet(NamedTuple):
    """`marks` are the ranges of `text` that match. `answer` is as the entry's text has it."""

    text: str
    marks: list[list[int]]
    answer: str | None


def snippet(
    text: str,
    title: str,
    sought: Sequence[Sought],
    has_headers: Callable[[], bool] = lambda: True,
    *,
    named: bool = False,
) -> Snippet:
    """An entry that the query has `named` shows its opening, which is usually the definition."""
    lower = lowered(text[:_LENGTH] if named else text) if sought else ""
    present: list[Sought] = []
    words: list[str] = []
    for weight, spellings in sought:
        if found := [*filter(lower.__contains__, spellings)]:
            present.append((weight, found))
            words += found
    span = answer_span(text, lower, title, present) if present and not named else None
    if span is None:
        shown = _stretch(text, 0, _word_end(text, _LENGTH))
    elif header := header_of(text, span):
        names = text[slice(*header)].split("\t") if has_headers() else []
        shown = _row(text[slice(*span)].split("\t"), names, words)
    else:
        shown = _stretch(text, *_around_sentence(text, span, words))
    marks = _marks(lowered(shown), words) if words else []
    return Snippet(shown, marks, span and excerpt(text, *span))


def _around_sentence(text: str, span: Span, words: list[str]) -> Span:
    """The sentence, and what fits of those after it, which often give the figure."""
    start, end = span
    if end - start > _MAX_SENTENCE:
        marks = _marks(lowered(text[start:end]), words)
        first = start + marks[0][0] if marks else start
        if first - start > _MAX_SENTENCE - _LENGTH:
            start = text.find(" ", first - _LEAD_IN, first) + 1 or first - _LEAD_IN
        return start, _word_end(text, start + _MAX_SENTENCE)
    return start, max(end, _word_end(text, start + _LENGTH))


def _word_end(text: str, limit: int) -> int:
    if limit >= len(text):
        return len(text)
    return max(text.rfind(" ", limit - _LEAD_IN, limit), 0) or limit


def _stretch(text: str, start: int, end: int) -> str:
    shown = excerpt(text, start, end).replace("\t", _BETWEEN_CELLS)
    if "- " in shown:
        first, *others = shown.split("\n")
        shown = " ".join([_with_bullet(first, ""), *(_with_bullet(line, "• ") for line in others)])
    shown = shown.replace("\n\n", " ").replace("\n", " ")
    if "  " in shown:
        shown = " ".join(shown.split())
    return "…" * bool(start) + shown + "…" * (end < len(text) and not shown.endswith("."))


def _with_bullet(line: str, bullet: str) -> str:
    """A hyphen before an amount is a minus."""
    is_item = line.startswith("- ") and not opens_with_amount(line[2:])
    return bullet + line[2:] if is_item else line


def _row(cells: list[str], names: list[str], words: list[str]) -> str:
    """Each cell after its header. A long row keeps its first cell and those that match."""
    # A blank header is under one that spans columns, so the first row does not name each cell.
    if len(names) != len(cells) or not all(names[1:]):
        names = [""] * len(cells)
    pairs = zip(names, cells, strict=True)
    pieces = [f"{name}: {cell}" if name else cell for name, cell in pairs if cell]
    shown = _BETWEEN_CELLS.join(pieces)
    if len(shown) > _MAX_SENTENCE:
        kept = [each for each in pieces[1:] if _marks(lowered(each), words)]
        shown = _BETWEEN_CELLS.join([pieces[0], *(kept or pieces[1:])])
    return _stretch(shown, 0, _word_end(shown, _MAX_SENTENCE))


def _marks(lower: str, words: list[str]) -> list[list[int]]:
    marks: list[list[int]] = []
    found = []
    for word in words:
        stop = 0
        while (at := find_word(lower, word, stop)) >= 0:
            found.append((at, stop := at + len(word)))
    for at, stop in sorted(found):
        if marks and at <= marks[-1][1]:
            marks[-1][1] = max(marks[-1][1], stop)
        else:
            marks.append([at, stop])
    return marks
