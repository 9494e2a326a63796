"""Which lines of plain text are a label with its value, as in a stat block."""

import re
from collections import Counter
from dataclasses import replace

from ingest.readers.text.unwrap import Line
from ingest.structure.text_predicates import LABELLED, is_fragment, is_short, is_title_case

NUMBERED_LABEL = re.compile(r"(?:[^\W\d_]+ (?:\d+|[IVX]+|[A-Z])|[IVX]+|[A-Z]) ?[:.–—] |第.{1,4}：")

_FIGURE = re.compile(r"(?P<label>[^\W\d_][^\d:+−(]{0,30}?) [+−-]?[\d¼-¾⅐-⅞]")
_SCORE = re.compile(r"[+−–-]?\d+(?: ?\([+−–-]?\d+\))?")
_LONGEST_ABBREVIATION = 4
_DASHED = re.compile(r"(?P<label>[^\W\d_][^—]{0,40})—(?=\S)")
_PAGE_COUNT = re.compile(r"[^\W\d_]+ \d+ \S{1,3} \d+")
# A label that is used this often belongs to a template.
_RECURRING = 3
# A word is a label only if this share of the short lines that it opens are among stats.
_AMONG_STATS_SHARE = 0.25


def with_scores_as_rows(lines: list[Line]) -> list[Line]:
    """A row of scores is often copied as a column, `STR`, `8`, `DEX`, `15`. It is a table again."""
    result: list[Line] = []
    start = 0
    while start < len(lines):
        end = start
        while end + 1 < len(lines) and _is_score(lines[end].text, lines[end + 1].text):
            end += 2
        names, scores = lines[start:end:2], lines[start + 1 : end : 2]
        # After a figure, each figure may as well belong to the name below it.
        if len(names) < _RECURRING or (start and _SCORE.fullmatch(lines[start - 1].text)):
            end = max(end, start + 1)
            result += lines[start:end]
        else:
            result.append(replace(names[0], text="\t".join(line.text for line in names)))
            row = "\t".join(line.text for line in scores)
            result.append(replace(scores[0], text=row, spaced=False))
        start = end
    return result


def _is_score(name: str, value: str) -> bool:
    is_abbreviation = name.isalpha() and name.isupper() and 1 < len(name) <= _LONGEST_ABBREVIATION
    return is_abbreviation and bool(_SCORE.fullmatch(value))


def stat_lines(lines: list[Line]) -> set[int]:
    """The indexes of lines like `Range: Touch`, `Hit Points 7 (2d6)` and `Languages None`."""
    found = {
        index: match
        for index, line in enumerate(lines)
        if not (line.is_row or NUMBERED_LABEL.match(line.text)) and (match := _label(line.text))
    }
    uses = Counter(match["label"] for match in found.values())
    # The labels that the first pass finds vouch for their neighbours in the second.
    wordy = _wordy_stats(lines, _wordy_stats(lines, set(found)) | set(found))

    def in_company(index: int) -> bool:
        return any(
            (other in wordy or (other in found and is_short(lines[other].text)))
            and (not lines[max(index, other)].spaced or _both_have_colons(found, index, other))
            for other in (index - 1, index + 1)
        )

    def is_stat(index: int, match: re.Match[str]) -> bool:
        label_uses = uses[match["label"]]
        if in_company(index) or (label_uses >= _RECURRING and _PAGE_COUNT.fullmatch(match.string)):
            return True
        return match.re is LABELLED and not _is_subtitled(match["value"], label_uses, lines, index)

    return wordy | {index for index, match in found.items() if is_stat(index, match)}


def _both_have_colons(found: dict[int, re.Match[str]], *indexes: int) -> bool:
    return all(index in found and found[index].re is LABELLED for index in indexes)


def is_above_prose(lines: list[Line], index: int) -> bool:
    below = lines[index + 1 : index + 2]
    return any(not line.is_row and not is_fragment(line.text) for line in below)


def _label(text: str) -> re.Match[str] | None:
    return LABELLED.match(text) or _FIGURE.match(text) or _DASHED.match(text)


def _is_subtitled(value: str, label_uses: int, lines: list[Line], index: int) -> bool:
    """Whether a line with a colon is a title like `Time: Rounds and Turns`."""
    if any(map(str.isdigit, value)):
        return False
    several_words = " " in value
    if label_uses == 1:
        return is_above_prose(lines, index) or (several_words and is_title_case(value))
    is_rare = label_uses <= _RECURRING
    return is_rare and several_words and value[0].islower() and is_above_prose(lines, index)


def _wordy_stats(lines: list[Line], labelled: set[int]) -> set[int]:
    """A label without colon or figure is known by its first word, seen among other stats."""
    first_words = {
        index: line.text.partition(" ")[0]
        for index, line in enumerate(lines)
        if " " in line.text and is_short(line.text) and not (line.is_row or line.is_item)
    }
    among_stats = Counter(
        word
        for index, word in first_words.items()
        if index + 1 in labelled
        and not lines[index + 1].spaced
        and (index - 1 in labelled or (index > 0 and lines[index - 1].is_row))
    )
    uses = Counter(first_words.values())
    return {
        index
        for index, word in first_words.items()
        if among_stats[word] >= max(_RECURRING, uses[word] * _AMONG_STATS_SHARE)
        and (index + 1 in labelled or not is_above_prose(lines, index))
    }
