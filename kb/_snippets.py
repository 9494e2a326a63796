"""The part of an entry that shows why it was found."""

from collections.abc import Collection

from glossary._language import function_words, stemmer
from glossary._names import WORD, fold

_LENGTH = 220
_LEAD_IN = 50
# Matches beyond this are too deep in an entry to be worth the time it takes to find them.
_SCANNED = 6000


def snippet(text: str, terms: Collection[str], language: str) -> tuple[str, list[list[int]]]:
    """Plain text, and the ranges of it that match the stems in `terms`."""
    text = " ".join(text[:_SCANNED].replace("\t", " · ").split())
    stem, common = stemmer(language), function_words(language)
    matches = [word for word in WORD.finditer(text) if stem(word[0]) in terms]
    matches = [word for word in matches if fold(word[0]) not in common] or matches

    def covered(start: int) -> int:
        return len({stem(word[0]) for word in matches if start <= word.start() < start + _LENGTH})

    # The opening wins ties, because it is usually the definition.
    start = max([0, *(max(0, word.start() - _LEAD_IN) for word in matches[:30])], key=covered)
    if start:
        sentence = text.rfind(". ", start, start + _LEAD_IN)
        start = (
            sentence + 2 if sentence >= 0 else text.find(" ", start, start + _LEAD_IN) + 1 or start
        )
    end = start + _LENGTH
    if end < len(text):
        end = max(text.rfind(" ", end - _LEAD_IN, end), 0) or end
    before, after = "…" * bool(start), "…" * (end < len(text))
    shift = len(before) - start
    marks = [
        [w.start() + shift, w.end() + shift]
        for w in matches
        if start <= w.start() and w.end() <= end
    ]
    return f"{before}{text[start:end]}{after}", marks
