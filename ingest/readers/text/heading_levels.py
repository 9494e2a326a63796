"""The levels of plain text's headings, as far as the text gives evidence of them."""

import re
from collections import Counter

from ingest.readers.text.unwrap import SECTION_NUMBER, SQUARED, Line
from ingest.structure.text_predicates import MAX_ABBREVIATION_LENGTH

_NUMBER = r" (?:\d+|[IVX]+|[A-Z]|one|two|three|four|five|six|seven|eight|nine|ten)\b"
_PART = re.compile(rf"(?:part|parte|partie|teil|часть){_NUMBER}|第.{{1,3}}部", re.IGNORECASE)
_CHAPTER = re.compile(
    r"(?:chapter|appendix|cap[ií]tulo|capitolo|ap[eéê]ndice|chapitre|annexe|kapitel|anhang|глава"
    rf"|приложение){_NUMBER}|第.{{1,3}}章",
    re.IGNORECASE,
)
# A title used this often is a part of something else, as "Actions" is of each monster.
_RECURRING = 3
# Numbers that start later, with no subsections, count the steps of one procedure.
_FIRST_CHAPTER_WITHIN = 3
_STATED, _PLAIN, _MINOR = range(3)


def heading_levels(lines: list[Line], headings: set[int]) -> dict[int, int]:
    """The level of each heading, by its index in `lines`.

    Stated ranks come first. Below them, a heading outranks one that it stands directly on.
    """
    ordered = sorted(headings)
    mixed_case = not all(lines[index].text.isupper() for index in ordered)
    uses = Counter(lines[index].text for index in ordered)
    opening = ordered[:_FIRST_CHAPTER_WITHIN]
    numbers_chapters = any(_is_numbered(lines[index]) for index in opening) or any(
        SECTION_NUMBER.match(lines[index].text) for index in ordered
    )
    ranks: dict[int, tuple[int, int]] = {}
    for index in reversed(ordered):
        line, below = lines[index], ranks.get(index + 1)
        stated = _stated_rank(line, mixed_case, numbers_chapters)
        if uses[line.text] >= _RECURRING and not below and not SECTION_NUMBER.match(line.text):
            ranks[index] = (_MINOR, 0)
        elif stated is not None:
            ranks[index] = (_STATED, stated)
        elif _is_numbered(line):
            ranks[index] = (_MINOR, -1)
        else:
            ranks[index] = (_PLAIN, below[1] - 1 if below and below[0] == _PLAIN else 0)
    level_of = {rank: level for level, rank in enumerate(sorted(set(ranks.values())), 1)}
    return {index: level_of[rank] for index, rank in ranks.items()}


def _is_numbered(line: Line) -> bool:
    return line.is_item and not SQUARED.match(line.text)


def _stated_rank(line: Line, mixed_case: bool, numbers_chapters: bool) -> int | None:
    if number := SECTION_NUMBER.match(line.text):
        return 1 + number[1].removesuffix(".0").count(".")
    if line.signs:
        return line.signs - 1
    if line.underline:
        return 0 if line.underline == "=" else 1
    if _PART.match(line.text):
        return -1
    if _CHAPTER.match(line.text):
        return 0
    in_capitals = mixed_case and line.text.isupper() and len(line.text) > MAX_ABBREVIATION_LENGTH
    return 1 if in_capitals or (_is_numbered(line) and numbers_chapters) else None
