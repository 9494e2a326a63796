"""Which lines of plain text are headings, and at what level."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby

from ingest._lines import LIST_MARKER, Line
from ingest._shapes import (
    LABELLED,
    PERMALINK,
    ends_sentence,
    is_fragment,
    is_short,
    is_title_case,
    leads_in,
    opens_with_capital,
)

# More short lines in a row than this are a menu or a list, not a part, its chapter and a section.
_TALLEST_STACK = 3
_SECTION_NUMBER = re.compile(r"(?:§ ?)?(\d{1,3}(?:\.\d{1,3})+)\.?[ \t]+")
_NUMBERED_LABEL = re.compile(r"[^\W\d_]+ (?:\d+|[IVX]+|[A-Z]) ?[:.–—] ")
_DIVISION = re.compile(r"(?:part|chapter|appendix) (?:\d+|[IVX]+|[A-Z])\b", re.IGNORECASE)


def heading_levels(lines: list[Line]) -> dict[int, int]:
    """The level of each heading, by its index in `lines`."""
    evident = {index for index in range(len(lines)) if _is_evident(lines, index)}
    likely = set(_likely_headings(lines))
    with_permalink = {index for index in evident if PERMALINK.search(lines[index].text)}
    # A page that marks its headings marks them all.
    if len(with_permalink) > max(2, len(likely) / 2):
        likely.clear()
    return _levels(lines, evident | likely)


def _is_evident(lines: list[Line], index: int) -> bool:
    """A heading by its own marks: an underline, a permalink or a section number."""
    line = lines[index]
    if line.underline or (PERMALINK.search(line.text) and not line.is_row):
        return is_fragment(line.text)
    number = _SECTION_NUMBER.match(line.text) or LIST_MARKER.match(line.text)
    if not number or not number[1]:
        return False
    title = line.text[number.end() :]
    if "\t" in title or not is_fragment(title) or not opens_with_capital(title):
        return False
    before, after = lines[max(0, index - 1) : index], lines[index + 1 : index + 2]
    if not line.is_item:
        return not (line.is_row and any(other.is_row for other in before + after))
    in_list = any(other.is_item or leads_in(other.text) for other in before)
    return bool(after) and not in_list and not after[0].is_item


def _likely_headings(lines: list[Line]) -> Iterator[int]:
    labels = Counter(found["label"] for line in lines if (found := LABELLED.match(line.text)))
    bare = [_stands_bare(line, labels) for line in lines]
    for is_bare, indexes in groupby(range(len(lines)), bare.__getitem__):
        if is_bare:
            chosen = _headings_in_run(lines, list(indexes))
            yield from (index for index in chosen if _could_be_title(lines[index].text))


def _stands_bare(line: Line, labels: Counter[str]) -> bool:
    """A short line that is not an item, a row, or a label with its value."""
    if line.is_item or line.is_row or not is_fragment(line.text):
        return False
    found = LABELLED.match(line.text)
    if not found or _NUMBERED_LABEL.match(line.text):
        return True
    value = found["value"]
    return labels[found["label"]] == 1 and is_title_case(value) and " " in value


def _headings_in_run(lines: list[Line], run: list[int]) -> list[int]:
    """Those of some consecutive short lines that head something."""
    first, last = run[0], run[-1]
    introduced = first > 0 and leads_in(lines[first - 1].text)
    if last == len(lines) - 1:
        return [first] if len(run) > 2 and not introduced and lines[first].spaced else []
    if introduced:
        return [last] if _stands_apart(lines, run) else []
    if len(run) <= _TALLEST_STACK:
        return run
    if first == 0:
        return [last]
    return [first, last] if _stands_apart(lines, run) else [first]


def _stands_apart(lines: list[Line], run: list[int]) -> bool:
    """Whether the last of the short lines is unlike the list that the others make."""
    *items, last = (lines[index] for index in run)
    if not items:
        following = lines[run[-1] + 1]
        return is_title_case(last.text) and not following.is_row and not is_short(following.text)
    if last.spaced and not all(item.spaced for item in items):
        return True
    return is_title_case(last.text) and not all(is_title_case(item.text) for item in items)


def _could_be_title(text: str) -> bool:
    if not opens_with_capital(text) or ". " in _NUMBERED_LABEL.sub("", text).replace("vs. ", ""):
        return False
    if ends_sentence(text):
        return is_title_case(text) or (text.endswith("?") and len(text.split()) <= 6)
    return is_title_case(text) or len(text.split()) <= 7


def _levels(lines: list[Line], headings: set[int]) -> dict[int, int]:
    """Stated ranks come first. Below them, a heading outranks one that it stands directly on."""
    mixed_case = not all(lines[index].text.isupper() for index in headings)
    ranks: dict[int, tuple[int, int]] = {}
    for index in sorted(headings, reverse=True):
        stated = _stated_rank(lines[index], mixed_case)
        below = ranks.get(index + 1)
        if stated is not None:
            ranks[index] = (0, stated)
        else:
            ranks[index] = (1, below[1] - 1 if below and below[0] else 0)
    level_of = {rank: level for level, rank in enumerate(sorted(set(ranks.values())), 1)}
    return {index: level_of[rank] for index, rank in ranks.items()}


def _stated_rank(line: Line, mixed_case: bool) -> int | None:
    if number := _SECTION_NUMBER.match(line.text):
        return 1 + number[1].removesuffix(".0").count(".")
    if line.underline:
        return 0 if line.underline == "=" else 1
    if _DIVISION.match(line.text):
        return -1 if line.text.lower().startswith("part") else 0
    # A short word in capitals is more likely an abbreviation than a chapter.
    shouted = mixed_case and line.text.isupper() and len(line.text) > 4
    return 1 if line.is_item or shouted else None
