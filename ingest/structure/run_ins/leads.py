"""The emphasised words that open a paragraph, and what the text after them says of them."""

import re
from typing import NamedTuple

from glossary.model.body import Content, Paragraph
from glossary.model.rich_text import Rich, Style
from glossary.text.list_markers import opens_with_amount
from glossary.text.names import WORD
from glossary.text.sentences import ends_sentence
from ingest.blocks import Block, TermReason
from ingest.structure.text_predicates import (
    is_remark_label,
    is_sentence,
    is_short,
    leads_in,
)

_STOP_AFTER = re.compile(r" ?(?:[.:](?=\s|$)|[：。—]|(?:–|--?)(?=\s))")
_STOPS = ".:：。—– "
_UNIT = re.compile(r"\d ?[^\W\d]{1,3}\.$")  # `10 ft.` ends in a stop, but is no sentence
# With fewer words, the text after a label is a value, such as `Longsword or axe`.
_PHRASE_WORDS = 4
# Text that opens with a figure is a stat's value unless it is a sentence of this many words.
FIGURE_SENTENCE_WORDS = 9
# No value is longer than this, so a longer line is prose even without its full stop.
_MAX_VALUE_WORDS = 20
# A shorter sentence after bold words is a stat's value.
_MIN_PREDICATE_WORDS = 6


class RunIn(NamedTuple):
    title: str
    rest: Rich
    reason: TermReason

    @property
    def certain(self) -> bool:
        """One that is not has so little text that it may be a stat label."""
        return self.reason not in (TermReason.AMONG_TERMS, TermReason.BOLD_LABELS)


def lead_of(paragraph: Paragraph, before_list: bool) -> RunIn | None:
    """`before_list` says that a list follows, which may be all the text that the term has."""
    if paragraph.kind != "text" or paragraph.depth != bool(paragraph.marker):
        return None
    if not paragraph.rich.marks:
        return None
    text, end = paragraph.rich.text, _lead_end(paragraph.rich)
    title = " ".join(text[:end].rstrip(_STOPS + "-").split())
    if not is_short(title) or not WORD.search(title) or is_remark_label(title):
        return None
    if paragraph.marker not in ("", "-"):
        title = f"{paragraph.marker} {title}"  # a step is nothing without its place in the order
    rest = paragraph.rich.cut(end).stripped()
    if not rest.text:
        return RunIn(title, rest, TermReason.EMPHASIS_LIST) if before_list else None
    reason = _reason_to_define(text[end - 1], rest, is_item=paragraph.depth > 0)
    if text[end - 2 : end] == " -" and opens_with_amount(rest.text):
        rest = paragraph.rich.cut(end - 1).stripped()  # the hyphen may be a minus
    return RunIn(title, rest, reason) if reason else None


def _lead_end(rich: Rich) -> int:
    """Where the stop after the opening emphasis ends; 0 if there is none."""
    text = rich.text
    # In `**Bite.** _Attack:_ +5` and `**_Bite:_ Spend a die** to…`, one style outlasts the term.
    for end in (emphasis_end(rich, ("bold",)), emphasis_end(rich, ("italic",))):
        if (lead := text[:end].rstrip()).endswith(tuple(".:。：")):
            return len(lead)
    end = len(text[: emphasis_end(rich)].rstrip())
    if end and (stop := _STOP_AFTER.match(text, end)):
        return stop.end()
    return end if end and text[end - 1] in _STOPS.strip() + "!?" else 0


def _reason_to_define(stop: str, rest: Rich, is_item: bool) -> TermReason | None:
    """Why the text after a term and its `stop` is a definition, if it is one."""
    if stop in ":：" and _is_row_of_stats(rest):
        return None
    if stop in ".。!?":
        return TermReason.EMPHASIS_STOP
    if is_prose(rest.text):
        return TermReason.EMPHASIS_PROSE
    # A bullet needs no full stop, so long as it holds a phrase and not a figure.
    is_phrase = rest.text[0].isalpha() and len(rest.text.split()) >= _PHRASE_WORDS
    is_complete = ends_sentence(rest.text) or (is_item and is_phrase)
    if is_complete and "\n" not in rest.text and not _UNIT.search(rest.text):
        return TermReason.AMONG_TERMS
    return None if "\n" in rest.text else TermReason.BOLD_LABELS


def emphasis_end(rich: Rich, styles: tuple[Style, ...] = ("bold", "italic")) -> int:
    """Where the emphasis that opens the text ends; 0 if there is none."""
    end = 0
    for mark in sorted(rich.marks):
        if mark.style in styles and mark.start <= end:
            end = max(end, mark.end)
    return end


def _is_row_of_stats(rest: Rich) -> bool:
    """Whether a bare value is followed by the next label, as in `Wits **Weight:** 2 lb.`

    A value that has a line to itself may be of any length.
    """
    label = min((mark for mark in rest.marks if mark.style == "bold"), default=None)
    if not label or ":" not in rest.text[label.end - 1 : label.end + 1]:
        return False
    before = rest.text[: label.start]
    value = before.strip()
    is_line = before.endswith("\n") and "\n" not in value and not leads_in(value)
    is_value = is_line or 0 < len(value.split()) < _PHRASE_WORDS
    return is_value and not ends_sentence(value)


def is_prose(text: str) -> bool:
    """As against a stat label's value: `30 feet`, `60 ft.`, `1d6 fire damage.`"""
    first_line = text.partition("\n")[0].rstrip()
    if first_line[0] in "+-−0123456789":
        return is_sentence(first_line, min_words=FIGURE_SENTENCE_WORDS)
    is_long = len(first_line.split()) > _MAX_VALUE_WORDS
    return is_sentence(first_line) or leads_in(first_line) or is_long


def continues_list(run_in: list[Content], following: Paragraph) -> bool:
    """Whether a run-in announced a list without bullets, and this is one more line of it."""
    opening = run_in[0]
    announces = isinstance(opening, Paragraph) and leads_in(opening.rich.text)
    return announces and _is_labelled_line(run_in[-1]) and _is_labelled_line(following)


def _is_labelled_line(content: Content) -> bool:
    """As in `Twice a day: fog, gust`. A bold label is a stat of the section."""
    if not isinstance(content, Paragraph) or emphasis_end(content.rich, ("bold",)):
        return False
    return ": " in content.rich.text and not ends_sentence(content.rich.text)


def bold_subject(block: Block) -> str:
    """Bold words that begin their own sentence, with no stop after them."""
    content = block.content
    if not isinstance(content, Paragraph) or content.depth or content.quoted:
        return ""
    text, marks = content.rich
    if not marks or marks[0].start or marks[0].style != "bold":
        return ""
    subject, rest = text[: marks[0].end], text[marks[0].end :]
    runs_on = subject[-1].isalpha() and rest[:1] == " " and rest[1:2].isalpha()
    is_term = runs_on and is_short(subject) and is_sentence(rest, _MIN_PREDICATE_WORDS)
    return subject if is_term else ""
