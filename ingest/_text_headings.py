"""Which lines of plain text are headings."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby

from glossary._names import WORD
from ingest._lines import LIST_MARKER, SECTION_NUMBER, Line
from ingest._shapes import (
    LABELLED,
    PERMALINK,
    ends_sentence,
    is_fragment,
    is_short,
    is_title_case,
    leads_in,
    opens_with_capital,
    word_count,
)

# More short lines in a row than this are a menu or a list, not a part, its chapter and a section.
_TALLEST_STACK = 3
_NUMBERED_LABEL = re.compile(r"(?:[^\W\d_]+ (?:\d+|[IVX]+|[A-Z])|[IVX]+|[A-Z]) ?[:.–—] |第.{1,4}：")
_FIGURE = re.compile(r"(?P<label>[^\W\d_][^\d:+−(]{0,24}?) [+−-]?\d")


def stat_lines(lines: list[Line]) -> set[int]:
    """The lines that are a label with its value: `Range: Touch`, `Hit Points 7 (2d6)`."""
    found = {
        index: match
        for index, line in enumerate(lines)
        if not _NUMBERED_LABEL.match(line.text)
        and (match := LABELLED.match(line.text) or _FIGURE.match(line.text))
    }
    uses = Counter(match["label"] for match in found.values())
    stats = set()
    for index, match in found.items():
        recurs = uses[match["label"]] > 1
        in_company = any(
            other in found and is_short(lines[other].text) for other in (index - 1, index + 1)
        )
        if match.re is _FIGURE:
            is_stat = in_company
        else:
            # Between paragraphs, `Time: Rounds and Turns` is a title with its subtitle.
            has_figure = any(map(str.isdigit, match["value"]))
            is_stat = recurs or in_company or has_figure or not _above_prose(lines, index)
        if is_stat:
            stats.add(index)
    return stats


def headings(lines: list[Line], stats: set[int]) -> set[int]:
    """The indexes of the lines that are headings."""
    evident = {index for index in range(len(lines)) if _is_evident(lines, index)}
    bare = [
        index not in stats
        and index not in evident
        and not (line.is_item or line.is_row or is_caption(lines, index))
        and is_fragment(line.text)
        for index, line in enumerate(lines)
    ]
    runs = [list(run) for is_bare, run in groupby(range(len(lines)), bare.__getitem__) if is_bare]
    titled = _uses_title_case(lines, runs)
    likely = {
        index
        for run in runs
        for index in _placed_as_headings(lines, run, stats)
        if _weight(lines, index, run, titled) > 0
    }
    with_permalink = {index for index in evident if PERMALINK.search(lines[index].text)}
    # A page that marks its headings marks them all.
    return evident if len(with_permalink) > max(2, len(likely) / 2) else evident | likely


def is_caption(lines: list[Line], index: int) -> bool:
    """Whether the line is a table's first row, with one cell that spans it."""
    line, after = lines[index], lines[index + 1 : index + 2]
    return line.padded and not line.is_row and any(row.is_row and not row.spaced for row in after)


def _above_prose(lines: list[Line], index: int) -> bool:
    return any(
        not line.is_row and not is_fragment(line.text) for line in lines[index + 1 : index + 2]
    )


def _is_evident(lines: list[Line], index: int) -> bool:
    """A heading by its own marks: an underline, a permalink or a section number."""
    line = lines[index]
    if line.underline or (PERMALINK.search(line.text) and not line.is_row):
        return is_fragment(line.text)
    number = SECTION_NUMBER.match(line.text) or LIST_MARKER.match(line.text)
    if not number or not number[1]:
        return False
    title = line.text[number.end() :]
    if "\t" in title or not is_fragment(title) or not opens_with_capital(title):
        return False
    before, after = lines[max(0, index - 1) : index], lines[index + 1 : index + 2]
    if not line.is_item:
        return not ("\t" in line.text and any(other.is_row for other in before + after))
    in_list = any(other.is_item or leads_in(other.text) for other in before)
    return bool(after) and not in_list and not after[0].is_item


def _uses_title_case(lines: list[Line], runs: list[list[int]]) -> bool:
    """The book's habit, judged by the short lines that stand alone above a paragraph."""
    alone = (lines[run[0]].text for run in runs if len(run) == 1 and _above_prose(lines, run[0]))
    votes = [is_title_case(text) for text in alone if len(text.split()) > 1]
    return len(votes) >= 3 and sum(votes) >= len(votes) * 0.7


def _placed_as_headings(lines: list[Line], run: list[int], stats: set[int]) -> Iterator[int]:
    """Those of some consecutive short lines that stand where a heading could."""
    first, last = run[0], run[-1]
    introduced = first > 0 and leads_in(lines[first - 1].text)
    if last == len(lines) - 1:
        if len(run) > 2 and not introduced and lines[first].spaced:
            yield first
    elif len(run) <= _TALLEST_STACK and not introduced:
        yield from run
    elif first == 0:
        yield last
    else:
        if not introduced:
            yield first
        if _stands_apart(lines, run) or (len(run) > 2 and last + 1 in stats):
            yield last


def _stands_apart(lines: list[Line], run: list[int]) -> bool:
    """Whether the last of the short lines is unlike the list that the others make."""
    *items, last = (lines[index] for index in run)
    following = lines[run[-1] + 1]
    if not items:
        return is_title_case(last.text) and not following.is_row and not is_short(following.text)
    if last.spaced and not all(item.spaced for item in items):
        return True
    for shape in (is_title_case, str.isupper):
        if shape(last.text) and sum(shape(item.text) for item in items) <= len(items) / 2:
            return True
    # The paragraph below a heading speaks of it; the one below a list, of any item or none.
    echoed = sum(_is_echoed(item.text, following.text) for item in items)
    return _is_echoed(last.text, following.text) and echoed <= len(items) / 4


def _is_echoed(title: str, text: str) -> bool:
    """Whether the text soon uses the title's main words, in any inflection."""
    main = [word for word in WORD.findall(title.lower()) if len(word) > 3]
    opening = " " + text[:300].lower()
    used = sum(f" {word[: max(3, len(word) - 3)]}" in opening for word in main)
    return used > len(main) / 2 or (not title.isascii() and title.lower() in opening)


def _weight(lines: list[Line], index: int, run: list[int], book_is_titled: bool) -> int:
    """The evidence that a short line is a heading, less the evidence that it is not."""
    text = _NUMBERED_LABEL.sub("", lines[index].text, count=1)
    if not (opens_with_capital(text) or (text[:1].isdigit() and is_title_case(_unnumbered(text)))):
        return 0
    titled = is_title_case(text)
    above_prose = _above_prose(lines, index)
    below = lines[index + 1]
    signals = (
        (2, True),
        (2, titled),
        (1, above_prose and len(run) == 1 and not is_short(below.text)),
        (1, above_prose and _is_echoed(text, below.text)),
        (-1, not titled and book_is_titled),
        (-1, not titled and index > run[0] and not above_prose),
        (-1, not titled and "," in text),
        (-1, word_count(text) > 7),
        (-1, ends_sentence(text) and not text.endswith(("?", "？"))),
        (-1, ends_sentence(text) and not titled),
        (-2, text[0] in '"“«„「' and text[-1] in '"”»“」'),
        (-3, text[0].isdigit() and not above_prose),
        (-5, ". " in text.replace("vs. ", "") or "。" in text),
    )
    return sum(weight for weight, holds in signals if holds)


def _unnumbered(text: str) -> str:
    """What follows the number in `3 Moving About`."""
    return text.partition(" ")[2]
