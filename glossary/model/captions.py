"""The captions of tables."""

import re
from collections.abc import Sequence

from glossary.model.body import Content, Paragraph, Table
from glossary.text.sentences import ends_sentence

_LONGEST_CAPTION = 60
TABLE_WORD = r"(?:tables?|charts?|tablas?|tabellen?|tableaux?|tabell?a|tabel)"
# As in `Table: Weapons` and `Table 4-2. Weapons`.
_LABEL = re.compile(rf"({TABLE_WORD} \w?\d(?:[-–.]?\d)*)[ .:–—]*|{TABLE_WORD} ?: ", re.IGNORECASE)


def caption_before(blocks: Sequence[Content], at: int) -> str:
    """The caption of the table `blocks[at]`. It is empty if that has none, or is no table."""
    if not (0 < at < len(blocks) and isinstance(blocks[at], Table)):
        return ""
    line = blocks[at - 1]
    if not isinstance(line, Paragraph) or len(text := line.rich.text) > _LONGEST_CAPTION:
        return ""
    if ends_sentence(text) and not table_number(text):
        return ""
    is_bold = any(mark[:3] == (0, len(text), "bold") for mark in line.rich.marks)
    return text.rstrip(":") if line.kind == "caption" or is_bold or table_number(text) else ""


def table_name(caption: str) -> str:
    """`Weapons` for `Table 4-2: Weapons`."""
    label = _LABEL.match(caption)
    return (label and caption[label.end() :]) or caption


def table_number(caption: str) -> str:
    """`Table 4-2` for `Table 4-2: Weapons`."""
    label = _LABEL.match(caption)
    return (label and label[1]) or ""
