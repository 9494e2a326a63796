"""Tells a run-in term (`**Final Blow.** You strike…`) from other emphasis and from stat labels."""

import re
from collections import Counter
from collections.abc import Container, Iterator
from dataclasses import replace
from itertools import groupby, pairwise
from typing import NamedTuple

from glossary.model.body import Paragraph
from glossary.model.rich_text import Mark, Rich, Style, joined
from glossary.text.names import WORD
from glossary.text.sentences import ends_sentence
from ingest.blocks import Block, Heading, Term, TermReason
from ingest.structure.text_predicates import (
    can_be_bold_title,
    is_remark_label,
    is_sentence,
    is_short,
    leads_in,
)

_STOP_AFTER = re.compile(r" ?(?:[.:](?=\s|$)|[：。—]|(?:–|--?)(?=\s))")
_STOPS = ".:：。—– "
_UNIT = re.compile(r"\d ?[^\W\d]{1,3}\.$")  # `10 ft.` ends in a stop, but is no sentence
_QUOTES = tuple('"“„«「')
# A title used this often is a label that every stat block has.
_TEMPLATE_USES = 4
# With fewer words, the text after a label is a value, such as `Longsword or axe`.
_PHRASE_WORDS = 4
# Text that opens with a figure is a stat's value unless it is a sentence of this many words.
FIGURE_SENTENCE_WORDS = 9
# No value is longer than this, so a longer line is prose even without its full stop.
_MAX_VALUE_WORDS = 20
# A shorter list of labels is more likely a few stats than a glossary.
_MIN_LISTED_TERMS = 3
# Bold words that open more paragraphs than this are a label.
_MAX_SUBJECT_USES = 8
# A shorter sentence after bold words is a stat's value.
_MIN_PREDICATE_WORDS = 6
# In a series of terms, at least one paragraph in this many opens with one.
_PARAGRAPHS_PER_TERM = 3


class RunIn(NamedTuple):
    title: str
    rest: Rich
    reason: TermReason

    @property
    def certain(self) -> bool:
        """One that is not has so little text that it may be a stat label."""
        return self.reason != TermReason.AMONG_TERMS


def find_run_ins(blocks: list[Block]) -> dict[int, RunIn]:
    """The run-ins of a file, by the index of their block."""
    found = {}
    for index, block in enumerate(blocks):
        if isinstance(block.content, Paragraph):
            following = blocks[index + 1].content if index + 1 < len(blocks) else None
            before_list = isinstance(following, Paragraph) and following.depth > block.content.depth
            if run_in := _candidate(block.content, before_list):
                found[index] = run_in
    found |= _titles_on_their_own_lines(blocks, found)
    # In an example of play, the same name opens one quotation after another.
    speeches = {index for index, run_in in found.items() if run_in.rest.text.startswith(_QUOTES)}
    turns = Counter(found[index].title for index in speeches)
    found = {i: r for i, r in found.items() if i not in speeches or turns[r.title] < 2}
    # A short definition keeps company with others. A label recurs, once for each stat block.
    uses = Counter(run_in.title for run_in in found.values() if not run_in.certain)
    found = {i: r for i, r in found.items() if r.certain or uses[r.title] < _TEMPLATE_USES}
    return {i: r for i, r in found.items() if r.certain or i - 1 in found or i + 1 in found}


def _titles_on_their_own_lines(blocks: list[Block], taken: Container[int]) -> dict[int, RunIn]:
    """A bold line may be only a stress, so it needs a fellow, or a sentence close beneath it."""
    sections: list[dict[int, RunIn]] = [{}]
    for index, block in enumerate(blocks):
        if isinstance(block.content, Heading):
            sections.append({})
        elif index not in taken and isinstance(block.content, Paragraph):
            below = blocks[index + 1 : index + 2] if index + 1 not in taken else []
            if run_in := _bold_title(block.content, below[0] if below else None):
                sections[-1][index] = run_in
    uses = Counter(run_in.title for section in sections for run_in in section.values())
    found: dict[int, RunIn] = {}
    for section in sections:
        distinct = {i: each for i, each in section.items() if uses[each.title] < _TEMPLATE_USES}
        found |= {
            index: each
            for index, each in distinct.items()
            if len(distinct) > 1 or is_sentence(each.rest.text.partition("\n")[0])
        }
    return found


def _bold_title(paragraph: Paragraph, below: Block | None) -> RunIn | None:
    """A first line all in bold, with prose or stat labels on the next line or in `below`."""
    if paragraph.kind != "text" or paragraph.depth or not paragraph.rich.marks:
        return None
    line = paragraph.rich.text.partition("\n")[0].rstrip()
    title = line.rstrip(":： ")
    if not WORD.search(title) or emphasis_end(paragraph.rich, ("bold",)) < len(title):
        return None
    rest = text = paragraph.rich.cut(len(line)).stripped()
    if not rest.text and below and isinstance(content := below.content, Paragraph):
        text = content.rich if content.kind == "text" else rest
    if not text.text or is_remark_label(title) or not can_be_bold_title(title):
        return None
    label_end = emphasis_end(text, ("bold",))
    is_labelled = ":" in text.text[: label_end + 1] and 0 < label_end < len(text.text) - 1
    has_text = is_labelled or (not label_end and _is_prose(text.text))
    return RunIn(title, rest, TermReason.BOLD_LINE) if has_text else None


def one_run_in_each(block: Block) -> Iterator[Block]:
    """The block, divided where a later line of it opens with a term of its own."""
    paragraph = block.content
    if not isinstance(paragraph, Paragraph) or paragraph.depth or "\n" not in paragraph.rich.text:
        yield block
        return
    lines = _lines(paragraph.rich)
    opening = _opening_styles(lines[0])
    starts = [0]
    for index, (before, line) in enumerate(pairwise(lines), 1):
        styles = _opening_styles(line)
        # A label in lighter type is a part of the term above it.
        is_peer = styles == opening if opening else "bold" in styles
        ended = ends_sentence(before.text) or leads_in(before.text)
        if is_peer and ended and _candidate(replace(paragraph, rich=line), False):
            starts.append(index)
    for start, end in pairwise([*starts, len(lines)]):
        rich = joined(lines[start:end], "\n") if len(starts) > 1 else paragraph.rich
        line_number = block.line and block.line + start
        yield replace(block, content=replace(paragraph, rich=rich), line=line_number)


def _lines(rich: Rich) -> list[Rich]:
    """One pass over the marks, since cutting each line from the whole would be quadratic."""
    waiting = sorted(rich.marks, reverse=True)
    marks: list[Mark] = []
    lines = []
    start = 0
    for text in rich.text.split("\n"):
        end = start + len(text)
        marks = [mark for mark in marks if mark.end > start]
        while waiting and waiting[-1].start < end:
            marks.append(waiting.pop())
        lines.append(Rich(rich.text, tuple(marks)).cut(start, end))
        start = end + 1
    return lines


def _opening_styles(rich: Rich) -> set[Style]:
    return {mark.style for mark in rich.marks if not mark.start} & {"bold", "italic"}


def _candidate(paragraph: Paragraph, before_list: bool) -> RunIn | None:
    """`before_list` says that a list follows, which may be all the text that the term has."""
    if paragraph.kind != "text" or paragraph.depth != bool(paragraph.marker):
        return None
    text = paragraph.rich.text
    # In `**Bite.** _Attack:_ +5`, the italics that follow the term are a part of its text.
    end = emphasis_end(paragraph.rich, ("bold",))
    if not text[:end].rstrip().endswith(tuple(".:。：")):
        end = emphasis_end(paragraph.rich)
    end = len(text[:end].rstrip())
    if not end:
        return None
    if stop := _STOP_AFTER.match(text, end):
        end = stop.end()
    elif text[end - 1] not in _STOPS.strip() + "!?":
        return None
    title = " ".join(text[:end].rstrip(_STOPS + "-").split())
    if not is_short(title) or not WORD.search(title) or is_remark_label(title):
        return None
    if paragraph.marker not in ("", "-"):
        title = f"{paragraph.marker} {title}"  # a step is nothing without its place in the order
    rest = paragraph.rich.cut(end).stripped()
    if not rest.text:
        return RunIn(title, rest, TermReason.EMPHASIS_LIST) if before_list else None
    reason = _reason_to_define(text[end - 1], rest, is_item=paragraph.depth > 0)
    return RunIn(title, rest, reason) if reason else None


def _reason_to_define(stop: str, rest: Rich, is_item: bool) -> TermReason | None:
    """Why the text after a term and its `stop` is a definition, if it is one."""
    if stop in ":：" and _is_row_of_stats(rest):
        return None
    if stop in ".。!?":
        return TermReason.EMPHASIS_STOP
    if _is_prose(rest.text):
        return TermReason.EMPHASIS_PROSE
    # A bullet needs no full stop, so long as it holds a phrase and not a figure.
    is_phrase = rest.text[0].isalpha() and len(rest.text.split()) >= _PHRASE_WORDS
    is_complete = ends_sentence(rest.text) or (is_item and is_phrase)
    if is_complete and "\n" not in rest.text and not _UNIT.search(rest.text):
        return TermReason.AMONG_TERMS
    return None


def emphasis_end(rich: Rich, styles: tuple[Style, ...] = ("bold", "italic")) -> int:
    """Where the emphasis that opens the text ends; 0 if there is none."""
    end = 0
    for mark in sorted(rich.marks):
        if mark.style in styles and mark.start <= end:
            end = max(end, mark.end)
    return end


def _is_row_of_stats(rest: Rich) -> bool:
    """Whether a bare value is followed by the next label, as in `Wits **Weight:** 2 lb.`"""
    label = min((mark for mark in rest.marks if mark.style == "bold"), default=None)
    if not label or ":" not in rest.text[label.end - 1 : label.end + 1]:
        return False
    value = rest.text[: label.start].strip()
    return 0 < len(value.split()) < _PHRASE_WORDS and not ends_sentence(value)


def _is_prose(text: str) -> bool:
    """As against a stat label's value: `30 feet`, `60 ft.`, `1d6 fire damage.`"""
    first_line = text.partition("\n")[0].rstrip()
    if first_line[0] in "+-−0123456789":
        return is_sentence(first_line, min_words=FIGURE_SENTENCE_WORDS)
    is_long = len(first_line.split()) > _MAX_VALUE_WORDS
    return is_sentence(first_line) or leads_in(first_line) or is_long


def with_bold_terms(blocks: list[Block]) -> list[Block]:
    """Two more kinds of run-in, which typeset books use and the PDF reader asks for."""
    return list(_with_bold_subjects(list(_with_bold_labels(blocks))))


def _as_term(block: Block, title: str, end: int, reason: TermReason) -> Block:
    assert isinstance(block.content, Paragraph)
    rest = Paragraph(block.content.rich.cut(end).stripped())
    return replace(block, content=Term(title, (rest,), "run-in", reason=reason))


def _with_bold_labels(blocks: list[Block]) -> Iterator[Block]:
    """A list of phrases with a short value each defines them. A stat's label would recur."""
    labels = [_item_label(block) for block in blocks]
    uses = Counter(labels)
    for _, run in groupby(zip(blocks, labels, strict=True), lambda pair: bool(pair[1])):
        items = list(run)
        defines = len(items) >= _MIN_LISTED_TERMS and all(
            " " in label and uses[label] < _TEMPLATE_USES for _, label in items
        )
        for block, label in items:
            end = len(label) + 1
            yield _as_term(block, label, end, TermReason.BOLD_LABELS) if defines else block


def _item_label(block: Block) -> str:
    content = block.content
    if not isinstance(content, Paragraph) or content.marker != "-" or content.depth != 1:
        return ""
    label, _, value = content.rich.text.partition(": ")
    is_bold = 0 <= emphasis_end(content.rich, ("bold",)) - len(label) <= 1
    return label if is_bold and value and is_short(label) and not is_sentence(value) else ""


def _with_bold_subjects(blocks: list[Block]) -> Iterator[Block]:
    """Bold words that begin their own sentence are terms, where several paragraphs begin so."""
    # A section that opens with its own title in bold defines nothing more.
    titles = [block.text if isinstance(block.content, Heading) else "" for block in blocks]
    opened = zip(map(_bold_subject, blocks), ["", *titles], strict=False)
    subjects = ["" if subject == title else subject for subject, title in opened]
    uses = Counter(subjects)
    terms = [subject if uses[subject] <= _MAX_SUBJECT_USES else "" for subject in subjects]
    pairs = zip(blocks, terms, strict=True)
    in_series = False
    for is_heading, run in groupby(pairs, lambda pair: isinstance(pair[0].content, Heading)):
        section = list(run)
        prose = sum(isinstance(b.content, Paragraph) and not b.content.quoted for b, _ in section)
        if not is_heading:
            # One term is enough in a section that follows another of terms.
            needed = max(1 if in_series else 2, prose / _PARAGRAPHS_PER_TERM)
            in_series = sum(bool(term) for _, term in section) >= needed
        for block, term in section:
            defines = in_series and term
            yield _as_term(block, term, len(term), TermReason.BOLD_SUBJECT) if defines else block


def _bold_subject(block: Block) -> str:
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
