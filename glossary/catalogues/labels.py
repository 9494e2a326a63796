"""The labelled values that a passage seems to print. `fields` decides which of them are fields."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

from glossary.model.body import Content, Paragraph, Table
from glossary.model.fields import Field
from glossary.model.rich_text import Rich
from glossary.text.sentences import ends_sentence

_LONGEST_LABEL_WORDS = 4
_LONGEST_LABEL = 32
# A longer value is a paragraph of rules, which nobody sorts or filters by.
_LONGEST_VALUE = 400
_AFTER_LABEL, _BETWEEN_FIELDS = " :：", " ,;|•·\t"
_WORDS = r"[^\W\d_][\w'’/-]*(?: [^\W\d_][\w'’/-]*){0,3}"
_FIGURE = r"[-+−]?(?:\d|d\d|[½¼¾])"
_COLON_LABEL = re.compile(rf"(?:^|(?<=[,;|•·] ))({_WORDS}(?: \([^()]+\))?) ?[:：] ")
_LABEL_FIRST = re.compile(rf"(?P<name>{_WORDS}) (?P<value>{_FIGURE}.*)")
_VALUE_FIRST = re.compile(rf"(?P<value>{_FIGURE}\S*) (?P<name>[^\W\d_]+(?: [^\W\d_]+)?)")
_RANK = re.compile(r"([^\W\d_]+) (\d+) ([^\W\d_]{3,})\b[^\d]*")
_LAST_LETTER = re.compile(r"(?<=[a-z])[a-z]\b")
# A separator within brackets or a number is part of a value.
_SEPARATOR = re.compile(r"[,;|•·]\s+(?![^(\[]*[)\]])|\t")


def labelled_values(blocks: Iterable[Content]) -> Iterator[Field]:
    for block in blocks:
        found = _of_table(block) if isinstance(block, Table) else _of_paragraph(block)
        for name, value in found:
            name, value = name.strip(_AFTER_LABEL), value.strip(_BETWEEN_FIELDS)
            if _is_label(name) and 0 < len(value) <= _LONGEST_VALUE:
                yield Field(name, value)


def _is_label(text: str) -> bool:
    is_short = len(text) <= _LONGEST_LABEL and len(text.split()) <= _LONGEST_LABEL_WORDS
    return is_short and text[:1].isalpha() and not ends_sentence(text)


def _of_paragraph(paragraph: Paragraph) -> Iterator[tuple[str, str]]:
    if paragraph.kind != "text":
        return
    start = 0
    for text in paragraph.rich.text.split("\n"):
        line = paragraph.rich.cut(start, start + len(text))
        start += len(text) + 1
        yield from _after_bold(line) or _after_colons(text) or _rank(line) or _packed(text)


def _after_bold(line: Rich) -> list[tuple[str, str]]:
    """`**AC** 17 **Speed:** 30 ft.`"""
    spans = sorted((mark.start, mark.end) for mark in line.marks if mark.style == "bold")
    if not spans or spans[0][0] or spans[0][1] == len(line.text):
        return []
    # Bold type may stop a letter short of its word's end.
    spans = [(start, end + bool(_LAST_LETTER.match(line.text, end))) for start, end in spans]
    # In a value that is prose, bold words are only a stress, unless they too have a colon.
    if ":" in line.text[spans[0][1] - 1 : spans[0][1] + 1]:
        spans = [(start, end) for start, end in spans if ":" in line.text[end - 1 : end + 1]]
    return _between(line.text, spans)


def _after_colons(text: str) -> list[tuple[str, str]]:
    """`Range: 30 feet; Cost: 2`"""
    spans = [found.span() for found in _COLON_LABEL.finditer(text)]
    if not spans or spans[0][0]:
        return []
    return _between(text, [span for span in spans if not text[span[0]].islower()] or spans[:1])


def _between(text: str, labels: list[tuple[int, int]]) -> list[tuple[str, str]]:
    return [
        (text[start:end], text[end:following].lstrip(_AFTER_LABEL))
        for (start, end), (following, _) in pairwise([*labels, (len(text), 0)])
    ]


def _rank(line: Rich) -> list[tuple[str, str]]:
    """`*Level 3 Evocation*`, in which the words after the number are tags, and not its unit."""
    found = _RANK.fullmatch(line.text)
    is_italic = any(mark.style == "italic" and mark.start == 0 for mark in line.marks)
    return [(found[1], found[2])] if found and is_italic and found[3].istitle() else []


def _packed(text: str) -> list[tuple[str, str]]:
    """`AC 7 [12], HD 3`, or with each value first, `6 HP, 1 Armor`."""
    if len(text) > _LONGEST_VALUE:
        return []
    items = _SEPARATOR.split(text)
    if (first := _VALUE_FIRST.fullmatch(items[0])) and len(items) > 1:
        matches = [first, *filter(None, map(_VALUE_FIRST.fullmatch, items[1:]))]
        return [(each["name"], each["value"]) for each in matches] if len(matches) > 1 else []
    found: list[tuple[str, str]] = []
    for item in items:
        if (match := _LABEL_FIRST.fullmatch(item)) and item[0].isupper():
            found.append((match["name"], match["value"]))
        elif found:
            found[-1] = found[-1][0], f"{found[-1][1]}, {item}"
        else:
            return []
    is_prose = len(found) == 1 and ends_sentence(text) and len(text.split()) > 2 * len(items) + 2
    return [] if is_prose else found


def _of_table(table: Table) -> Iterator[tuple[str, str]]:
    rows = table.rows
    if table.header and len(rows) == 2 and not any(map(_is_bold, rows[1][:1])):
        # A header above one row of values.
        yield from ((name.text, value.text) for name, value in zip(*rows, strict=False))
        return
    body = rows[table.header :]
    is_pairs = not (table.header and any(cell.text for cell in rows[0]))
    for row in body:
        for name, value in pairwise(row):
            is_label = _is_bold(name) and not _is_bold(value)
            if (is_label and sum(map(_is_bold, row)) > 1) or (is_pairs and len(row) == 2):
                yield name.text, value.text


def _is_bold(cell: Rich) -> bool:
    return any(mark.style == "bold" and mark[:2] == (0, len(cell.text)) for mark in cell.marks)
