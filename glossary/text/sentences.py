"""The sentence in which a link stands."""

import re

_SENTENCE_BREAK = re.compile(r"(?<=[.!?])\s+(?=[^\sa-z])|[\n。]")
_SENTENCE_REACH = 160


def sentence_at(text: str, position: int) -> str:
    """The sentence around a position, shortened if it is very long."""
    low, high = max(0, position - _SENTENCE_REACH), position + _SENTENCE_REACH
    starts = [found.end() for found in _SENTENCE_BREAK.finditer(text, low, position + 1)]
    end = _SENTENCE_BREAK.search(text, position + 1, high)
    sentence = text[starts[-1] if starts else low : end.start() if end else high]
    words = sentence.replace("\t", " · ").split()
    if low and not starts and len(words) > 1:
        words[0] = "…"
    if high < len(text) and not end and len(words) > 1:
        words[-1] = "…"
    return " ".join(words)
