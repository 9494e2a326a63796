"""Plain text to whole paragraphs, whatever the line breaks that wrapping or copying put in."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from glossary.text.list_markers import LETTERED
from glossary.text.names import FULL_WIDTH
from glossary.text.sentences import ends_sentence
from ingest.structure.text_predicates import (
    is_fragment,
    is_short,
    is_title_case,
    leads_in,
    opens_with_capital,
)

LIST_MARKER = re.compile(
    r"(?:(?P<number>\d{1,3})[.)]|[-*+–])[ \t]+(?=\S)|[•◦▪▫‣●○■□·・\uf0a7\uf0b7][ \t]*(?=\S)"
)
SECTION_NUMBER = re.compile(r"(?:§ ?)?(\d{1,3}(?:\.\d{1,3})+)\.?[ \t\u3000]+")
# Japanese sets a shape before a heading, as well as before a list item.
SQUARED = re.compile(rf"[■□◆◇●▼] ?(?={FULL_WIDTH.pattern})")

_RULE = re.compile(r"([-=_*~─━])(?: ?\1){2,}")
_SIGNED = re.compile(r"(?P<hashes>#{1,6})(?P<gap> ?)(?=[^\W\d])|=(?P<bars>={1,5}) ?(?=\w)")
_UNSPACED_HASHES = re.compile(r"^##+\w", re.MULTILINE)
_COMPOUND = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_LABEL = re.compile(r"([^.:：。]{2,40})(?:([.:]) |：)")
_HYPHENS = ("-", "\u2010", "\u00ad")
# After these a hyphen waits for its second half: `one- or two-handed`.
_CONJUNCTIONS = frozenset({"and", "or", "und", "oder", "bzw", "och", "og", "eller"})
# Text is wrapped between these widths. Wider lines are paragraphs, and narrower ones a list.
_NARROWEST_WRAP, _WIDEST_WRAP = 24, 160
# The width is taken at this percentile of the lines, so that a few long addresses do not count.
_WIDTH_PERCENTILE = 95
# A line under this share of the width ended for some other reason than the margin.
_LONG_LINE_SHARE = 0.45
# In wrapped text, at least one long line in this many breaks in mid-sentence.
_LINES_PER_BREAK = 6
# The usual reach is the lower quartile of the breaks, and the least leaves out one in fifty.
_USUAL_QUANTILE, _LEAST_QUANTILE = 4, 50
# In a proportional font, full lines differ in their number of letters, so both get some slack.
_USUAL_SLACK, _LEAST_SLACK = 0.98, 0.9
# A longer word is an address or the like, which would make any line above it look full.
_LONGEST_WORD = 30
# A line of a narrow column has at least this many words. A title often has fewer.
_MIN_COLUMN_WORDS = 5
# More words before a colon are a clause, unless they are in Title Case.
_MAX_LABEL_WORDS = 3
# A shorter half of a divided word is a syllable, even if it is also a word, like `in`.
_MIN_COMPOUND_PART = 3


@dataclass(slots=True)
class Line:
    """`spaced` says that a blank line stands above; `underline` is the character ruled below.

    `signs` is the depth of a heading written as `## Title` or `=== Title ===`. `padded` says
    that tabs followed the text, as they follow a title that spans a table.
    """

    text: str
    number: int
    indent: str
    spaced: bool
    underline: str = ""
    padded: bool = False
    signs: int = 0

    @property
    def is_item(self) -> bool:
        found = LIST_MARKER.match(self.text)
        return found is not None and "\t" not in self.text[found.end() :]

    @property
    def is_row(self) -> bool:
        if "\t" not in self.text or self.is_item:
            return False
        # One tab after a paragraph's number is how word processors copy it.
        number = SECTION_NUMBER.match(self.text)
        return not number or "\t" in self.text[number.end() :] or not self.text[-1].isalpha()


class _Wrap(NamedTuple):
    """How far a line and the next word reach when the line was broken: at least, and as a rule."""

    least: float
    usual: float


def logical_lines(text: str) -> list[Line]:
    """One line for each paragraph, heading, list item or table row."""
    lines = list(_filled_lines(text))
    wrap = _wrap(lines)
    groups: list[list[Line]] = []
    tabs = tabs_above = 0
    for line, below in zip(lines, [*lines[1:], None], strict=False):
        if groups and _continues(groups[-1], line, below, wrap, tabs_above - tabs):
            groups[-1].append(line)
            tabs += line.text.count("\t")
        else:
            groups.append([line])
            tabs_above, tabs = tabs, line.text.count("\t")
    vocabulary = Counter(_COMPOUND.findall(text.lower()))
    for group in groups:
        ends = (_line_end(a.text, b.text, vocabulary) for a, b in pairwise(group))
        group[0].text = "".join([*ends, group[-1].text])
    return [group[0] for group in groups]


def _filled_lines(text: str) -> Iterator[Line]:
    above: Line | None = None
    needs_gap = not _UNSPACED_HASHES.search(text)  # or else `#Title` is a tag
    for number, raw in enumerate(text.split("\n"), 1):
        content = raw.strip()
        if _RULE.fullmatch(content):
            if above and is_short(above.text):
                above.underline = content[0]
            above = None
        elif content:
            indent = raw[: len(raw) - len(raw.lstrip())]
            above = Line(content, number, indent, above is None, padded=raw.endswith("\t"))
            _take_signs(above, needs_gap)
            yield above
        else:
            above = None


def _take_signs(line: Line, needs_gap: bool) -> None:
    if not (found := _SIGNED.match(line.text)) or "\t" in line.text:
        return
    title = line.text[found.end() :].rstrip("= ")
    is_signed = line.text.endswith("==") if found["bars"] else found["gap"] or not needs_gap
    if is_signed and opens_with_capital(title) and is_fragment(title):
        line.text, line.signs = title, len(found["hashes"] or found["bars"])


def _columns(text: str) -> int:
    return len(text) + len(FULL_WIDTH.findall(text))


def _reach(above: Line, line: Line) -> int:
    """The width that the line above would have with this line's first word."""
    word = (
        2
        if FULL_WIDTH.match(line.text)
        else 1 + len(line.text.split(maxsplit=1)[0][:_LONGEST_WORD])
    )
    return len(above.indent) + _columns(above.text) + word


def _is_finished(text: str) -> bool:
    return ends_sentence(text) or leads_in(text)


def _wrap(lines: list[Line]) -> _Wrap | None:
    """Learnt from the breaks in mid-sentence. None if the text is not hard-wrapped."""
    widths = sorted(_columns(line.text) for line in lines if not line.is_row)
    widest = widths[len(widths) * _WIDTH_PERCENTILE // 100] if widths else 0
    if not _NARROWEST_WRAP <= widest <= _WIDEST_WRAP:
        return None
    pairs = [
        (above, line)
        for above, line in pairwise(lines)
        if _columns(above.text) > widest * _LONG_LINE_SHARE and not above.is_row
    ]
    reaches = sorted(
        _reach(above, line)
        for above, line in pairs
        if not (line.spaced or line.is_row or _is_finished(above.text))
        and line.text[0].isalpha()
        and not line.text[0].isupper()
    )
    if len(reaches) < max(1, len(pairs) / _LINES_PER_BREAK):
        return None
    usual = reaches[len(reaches) // _USUAL_QUANTILE]
    least = reaches[len(reaches) // _LEAST_QUANTILE]
    return _Wrap(min(least, usual * _LEAST_SLACK), usual * _USUAL_SLACK)


def _continues(
    group: list[Line], line: Line, below: Line | None, wrap: _Wrap | None, cells_due: int
) -> bool:
    """`cells_due` is how many cells the group has fewer than the row before it."""
    first, above = group[0], group[-1]
    is_next_item = LETTERED.match(line.text) and (
        _is_finished(above.text) or LETTERED.match(first.text)
    )
    is_marked = line.underline or above.underline or line.signs or above.signs or line.padded
    if is_marked or is_next_item:
        return False
    full = wrap is not None and not line.spaced and _reach(above, line) >= wrap.least
    if line.is_row:
        return full and first.is_row and line.text.count("\t") <= cells_due
    if line.is_item:
        # A dash or a figure in a sentence may happen to fall at the start of a line.
        stray = line.text[0] in "–+" or (
            line.text[0].isdigit() and line.text[:2] not in ("1.", "1)")
        )
        return stray and full and not first.is_item and not _is_finished(above.text)
    resumes = line.text[0].islower() or line.text[0] in "(),;"
    if wrap and full:
        if resumes or (first.is_row and cells_due > 0):
            return True
        stands_alone = is_fragment(line.text) and opens_with_capital(line.text)
        if stands_alone and below and not below.spaced:
            stands_alone = _reach(line, below) < wrap.least and not below.text[0].islower()
        if _is_finished(above.text):
            anew = stands_alone or (_opens_anew(line) and not first.is_row)
            return _reach(above, line) >= wrap.usual and not anew
        if first.is_row or (above is first and is_title_case(above.text)):
            return not stands_alone and _reach(above, line) >= wrap.usual
        return not (stands_alone and _reach(above, line) < wrap.usual)
    if _is_finished(above.text) or first.is_row or not resumes:
        return False
    if wrap and not line.spaced:
        # Columns and boxes are narrower than the page.
        is_wordy = len(above.text.split()) >= _MIN_COLUMN_WORDS
        narrow = is_wordy and above.text[0].isupper() and line.text[0].islower()
        if narrow or len(group) > 1 or above.text.endswith((",", *_HYPHENS)):
            return True
    return not is_short(above.text)


def _opens_anew(line: Line) -> bool:
    """Whether the line opens with a paragraph's number or a term."""
    if SECTION_NUMBER.match(line.text):
        return True
    label = _LABEL.match(line.text)
    if not label:
        return False
    return is_title_case(label[1]) or (
        label[2] != "." and len(label[1].split()) <= _MAX_LABEL_WORDS
    )


def _line_end(text: str, following: str, vocabulary: Counter[str]) -> str:
    """The text as it joins the next line: with a space, or with a divided word mended."""
    if FULL_WIDTH.match(text[-1]) or FULL_WIDTH.match(following) or text.endswith("—"):
        return text
    if not text.endswith(_HYPHENS) or not text[-2:-1].isalnum():
        return text + " "
    before, after = (
        _COMPOUND.findall(text[-2 * _LONGEST_WORD :].lower()),
        _COMPOUND.match(following),
    )
    if text[-1] == "\u00ad":
        return text[:-1]
    if not after or not text[-2].isalpha() or (after[0][0].isupper() and text[-2].islower()):
        return text
    head, tail = before[-1], after[0].lower()
    whole, hyphened = vocabulary[head + tail], vocabulary[f"{head}-{tail}"]
    if whole or hyphened:
        return text[:-1] if whole > hyphened else text
    if tail in _CONJUNCTIONS:
        return text + " "
    # Halves that are words elsewhere in the book make a compound.
    are_long = min(len(head), len(tail)) >= _MIN_COMPOUND_PART
    compound = are_long and min(vocabulary[head], vocabulary[tail]) > 1
    return text if compound or "-" in head + tail else text[:-1]
