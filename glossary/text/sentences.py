"""Where sentences end. The patterns differ by what a wrong break would cost their users."""

import re

from glossary.text.struck import excerpt

SUMMARY_LENGTH = 300
# A first paragraph shorter than this is more likely a subtitle than a definition.
_SHORTEST_PARAGRAPH = 20
# A summary that stopped sooner than this would say too little, so it is cut mid-sentence instead.
_SHORTEST_SUMMARY = 60
# How far a quoted sentence extends on each side: about two lines of text.
_SENTENCE_REACH = 160

_STOPS = tuple(".!?…。！？।؟")
# What may follow a stop: closing quotes and brackets, and Markdown's emphasis.
CLOSERS = "\"'”’“»«)]）」』*_ "

_END = re.compile(r"[.!?。！？](?:\s|$)")
# For indexing and embedding, where a break after an abbreviation does no harm.
SENTENCE_BREAK = re.compile(r"(?<=[.!?])\s+|(?<=[。！？])|\n+")
# For text that may still be hard-wrapped, where a line's end means nothing.
_BREAK_IN_WRAPPED_TEXT = re.compile(r"(?<=[.!?])\s+")
# For quoting to a reader, who would notice a break inside "e.g. a sword".
_BREAK_BEFORE_CAPITAL = re.compile(r"(?<=[.!?])\s+(?=[^\sa-z])|[\n。]")
# For marking a sentence within its line. It opens with the stop, which makes it quick to find.
SENTENCE_GAP = re.compile(r"[.!?。！？](?:[)”\"]? +(?=[^ a-z(])|(?<![.!?]))")
# A summary keeps the closing quote or bracket, and does not stop at a list item's line break.
_SUMMARY_END = re.compile(r"[.!?][)”\"]?(?=\s)|。")
_PARAGRAPH_END = re.compile(r"(?<=[.!?。)”\"])\n\n")
# For telling prose from a stat block's values, where a colon before a list counts as well.
_PROSE_END = re.compile(r"[.!?:][)”\"]?$")
# For a diff, whose pieces must add up to the whole text.
_SENTENCE_WITH_END = re.compile(r"[^.\n]+[.\n]*|[.\n]+")


def ends_sentence(text: str) -> bool:
    return text.rstrip(CLOSERS).endswith(_STOPS)


def ends_like_prose(text: str) -> bool:
    return bool(_PROSE_END.search(text[-2:]))


def has_sentence_end(text: str) -> bool:
    return bool(_END.search(text))


def split_sentences(text: str, *, wrapped: bool = False) -> list[str]:
    """A line break ends a sentence too, unless the text is `wrapped`. Some may be empty."""
    return (_BREAK_IN_WRAPPED_TEXT if wrapped else SENTENCE_BREAK).split(text)


def partition_sentences(text: str) -> list[str]:
    """Sentences and lines that, when joined, give back the text exactly."""
    return _SENTENCE_WITH_END.findall(text)


def sentence_at(text: str, position: int) -> str:
    """The sentence around a position, shortened if it is very long."""
    low, high = max(0, position - _SENTENCE_REACH), position + _SENTENCE_REACH
    starts = [found.end() for found in _BREAK_BEFORE_CAPITAL.finditer(text, low, position + 1)]
    end = _BREAK_BEFORE_CAPITAL.search(text, position + 1, high)
    sentence = excerpt(text, starts[-1] if starts else low, end.start() if end else high)
    words = sentence.replace("\t", " · ").split()
    if low and not starts and len(words) > 1:
        words[0] = "…"
    if high < len(text) and not end and len(words) > 1:
        words[-1] = "…"
    return " ".join(words)


def summarize(text: str) -> str:
    """The opening of a text: its first paragraph, or as many whole sentences as fit."""
    if end := _PARAGRAPH_END.search(text, _SHORTEST_PARAGRAPH, SUMMARY_LENGTH + 2):
        return text[: end.start()]
    if len(text) <= SUMMARY_LENGTH:
        return text
    ends = [end.end() for end in _SUMMARY_END.finditer(text, _SHORTEST_SUMMARY, SUMMARY_LENGTH)]
    if ends:
        return excerpt(text, 0, ends[-1])
    opening = text[: SUMMARY_LENGTH - 1]
    return excerpt(text, 0, len(opening.rpartition(" ")[0] or opening)) + "…"
