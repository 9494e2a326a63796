"""The labelled values that a passage seems to print. `fields` decides which of them are fields."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import pairwise

from glossary.model.body import Content, Table
from glossary.model.fields import Field
from glossary.model.rich_text import Mark, Rich
from glossary.text.sentences import ends_sentence

_LONGEST_LABEL_WORDS = 4
_LONGEST_LABEL = 32
# A longer value is a paragraph of rules, which nobody sorts or filters by.
_LONGEST_VALUE = 400
_AFTER_LABEL, _BETWEEN_FIELDS = " :：", " ,;|•·\t"
_DASHES = "-–—"
_WORDS = r"[^\W\d_][\w'’/-]*(?: [^\W\d_][\w'’/-]*){0,3}"
_FIGURE = r"[-+−]?(?:\d|d\d|[½¼¾])"
_ANY_FIGURE = re.compile(r"[\d½¼¾]")
_COLON_LABEL = re.compile(rf"(?:^|(?<=[,;|•·] ))({_WORDS}(?: \([^()]+\))?) ?[:：] ")
_LABEL_FIRST = re.compile(rf"(?P<name>{_WORDS}) (?P<value>{_FIGURE}.*)")
_VALUE_FIRST = re.compile(rf"(?P<value>{_FIGURE}\S*) (?P<name>[^\W\d_]+(?: [^\W\d_]+)?)")
_RANK = re.compile(r"([^\W\d_]+) (\d+) ([^\W\d_]{3,})\b[^\d]*(?:\([^()]*\))?")
_LAST_LETTER = re.compile(r"(?<=[a-z])[a-z]\b")
_UNSEPARATED = re.compile(r"(?<!\S)\d+ [^\W\d_]+(?: \d+ [^\W\d_]+)+")
# As in `STR 9, 6hp`.
_JOINED = re.compile(r"(?P<value>\d+)(?P<name>[^\W\d_]{2,3})\.?")
_NAME = re.compile(r"[^\W\d_]{3}")
_WHOLE = re.compile(r"[-+−]?\d+(?: ?[(\[].*[)\]])?")
# A separator within brackets or a number is part of a value.
_SEPARATOR = re.compile(r"[,;|•·]\s+(?![^(\[]*[)\]])|\t")


def labelled_values(blocks: Iterable[Content]) -> Iterator[Field]:
    for block in blocks:
        if isinstance(block, Table):
            yield from _fields(_of_table(block))
        elif block.kind == "text":
            yield from _of_paragraph(block.rich)


def _fields(found: Iterable[tuple[str, str]]) -> Iterator[Field]:
    for name, value in found:
        name, value = name.strip(_AFTER_LABEL + _DASHES), value.strip(_BETWEEN_FIELDS)
        if _is_label(name) and 0 < len(value) <= _LONGEST_VALUE:
            yield Field(name, value)


def _is_label(text: str) -> bool:
    is_short = len(text) <= _LONGEST_LABEL and len(text.split()) <= _LONGEST_LABEL_WORDS
    return is_short and text[:1].isalpha() and not ends_sentence(text)


# Several passes read the same paragraphs, and stat blocks repeat many of their lines.
@lru_cache(maxsize=1 << 14)
def _of_paragraph(rich: Rich) -> tuple[Field, ...]:
    start, found = 0, []
    for text in rich.text.split("\n"):
        line = rich if text == rich.text else rich.cut(start, start + len(text))
        start += len(text) + 1
        found += _after_bold(line) or _after_colons(text) or rank(line) or _packed(text)
    return tuple(_fields(found))


def _after_bold(line: Rich) -> list[tuple[str, str]]:
    """`**AC** 17 **Speed:** 30 ft.`"""
    spans = sorted((mark.start, mark.end) for mark in line.marks if mark.style == "bold")
    if not spans or spans[0][0] or spans[0][1] == len(line.text):
        return []
    if within := _after_colons(line.text[: spans[0][1]].rstrip()):
        # The value is bold as well, and what follows is something else.
        return within if len(spans) == 1 else []
    # Bold type may stop a letter short of its word's end.
    spans = [(start, end + bool(_LAST_LETTER.match(line.text, end))) for start, end in spans]
    # In a value that is prose, bold words are only a stress, unless they too have a colon.
    if ":" in line.text[spans[0][1] - 1 : spans[0][1] + 1]:
        spans = [(start, end) for start, end in spans if ":" in line.text[end - 1 : end + 1]]
    return _between(line.text, spans)


def _after_colons(text: str) -> list[tuple[str, str]]:
    """`Range: 30 feet; Cost: 2`"""
    if not _COLON_LABEL.match(text):
        return []
    spans = [found.span() for found in _COLON_LABEL.finditer(text)]
    return _between(text, [span for span in spans if not text[span[0]].islower()] or spans[:1])


def _between(text: str, labels: list[tuple[int, int]]) -> list[tuple[str, str]]:
    return [
        (text[start:end], text[end:following].lstrip(_AFTER_LABEL))
        for (start, end), (following, _) in pairwise([*labels, (len(text), 0)])
    ]


def rank(line: Rich) -> list[tuple[str, str]]:
    """`*Level 3 Evocation*`, in which the words after the number are tags, and not its unit."""
    if not (found := _RANK.fullmatch(line.text)):
        return []
    is_set_apart = any(mark.style in ("italic", "bold") and not mark.start for mark in line.marks)
    return [(found[1], found[2])] if is_set_apart and found[3].istitle() else []


def _packed(text: str) -> list[tuple[str, str]]:
    if len(text) > _LONGEST_VALUE or not _ANY_FIGURE.search(text):
        return []
    items = _SEPARATOR.split(text)
    return _values_first(text, items) or _labels_first(text, items)


def _values_first(text: str, items: list[str]) -> list[tuple[str, str]]:
    """`6 HP, 1 Armor`, or without commas, `Spear (d6) 6 HP 1 Armor`."""
    matches = list(filter(None, map(_VALUE_FIRST.fullmatch, items)))
    # One descriptor may come first, as in `Small, 2 HP, 3 Armor`.
    first = items[len(items) > 1 and items[0].isalpha() and not ends_sentence(text)]
    if len(matches) > 1 and _VALUE_FIRST.fullmatch(first):
        return [(each["name"], each["value"]) for each in matches]
    run = None if ends_sentence(text) else _UNSEPARATED.search(text)
    # After a bare word, each number may as well belong to the word before it.
    if not run or text[: run.start()].rstrip()[-1:].isalpha():
        return []
    words = run[0].split()
    is_capitalised = all(name[0].isupper() for name in words[1::2])
    return list(zip(words[1::2], words[::2], strict=True)) if is_capitalised else []


def _labels_first(text: str, items: list[str]) -> list[tuple[str, str]]:
    """`AC 7 [12], HD 3`. An item with no label goes on with the value before, if that is open."""
    found: list[tuple[str, str]] = []
    is_open = False
    for item in items:
        if (match := _LABEL_FIRST.fullmatch(item)) and item[0].isupper():
            found.append((match["name"], match["value"]))
            is_open = True
        elif not found:
            return []
        elif (is_whole := _WHOLE.fullmatch(found[-1][1])) and (match := _JOINED.fullmatch(item)):
            found.append((match["name"], match["value"]))
            is_open = False
        elif is_open := is_open and not (is_whole and len(found) > 1 and _NAME.search(item)):
            found[-1] = found[-1][0], f"{found[-1][1]}, {item}"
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
    return Mark(0, len(cell.text), "bold") in cell.marks if cell.marks else False
