"""Tells a glossary from the tables that are looked up by a roll, a level or a price."""

import re
from typing import NamedTuple

from glossary.model.body import Table
from glossary.model.rich_text import Rich
from glossary.text.names import name_key
from ingest.blocks import Block, TermReason
from ingest.structure.column_names import DEFINITIONS, TERMS
from ingest.structure.text_predicates import is_fragment, is_phrase, is_sentence

# In prose, `Name | Description` heads tables of every kind, so only the plainest names count.
_TERM_HEADERS = TERMS[0] | TERMS[-1]
_DEFINITION_HEADERS = DEFINITIONS[0] | {"summary"}
_KEY_HEADER = re.compile(r"\d*d(?:\d+|%)|roll|result|die|dice|level|total|score", re.IGNORECASE)
_FIGURE = re.compile(r"^[\W_]*d?\d|\d\W*$")
# This share of the rows must look like a glossary's, which allows for an odd one.
_MOST = 0.8
# A short table with a header of its own is there to compare things.
_MIN_ROWS, _MIN_ROWS_UNDER_HEADER = 2, 3


class Row(NamedTuple):
    term: str
    definition: Rich
    line: int | None
    reason: TermReason = TermReason.GLOSSARY_SHAPE


def glossary_rows(block: Block) -> list[Row]:
    """The block's rows, without the header, if it is a glossary; else none."""
    table = block.content
    if not isinstance(table, Table) or any(len(cells) != 2 for cells in table.rows):
        return []
    lines = block.row_lines or (block.line,) * len(table.rows)
    rows = [
        Row(" ".join(term.text.split()), definition, line)
        for (term, definition), line in zip(table.rows, lines, strict=True)
        if term.text or definition.text
    ]
    header = rows.pop(0) if table.header and rows else None
    if not rows or not all(row.term for row in rows):
        return []
    if header and _KEY_HEADER.fullmatch(header.term):
        return []
    terms = sum(is_fragment(row.term) and not _FIGURE.search(row.term) for row in rows)
    texts = (row.definition.text for row in rows)
    sentences = sum(is_sentence(text) or (not header and is_phrase(text)) for text in texts)
    if terms < len(rows) * _MOST:
        return []
    if header and _calls_itself_glossary(header):
        return [row._replace(reason=TermReason.GLOSSARY_HEADER) for row in rows]
    fewest = _MIN_ROWS_UNDER_HEADER if header else _MIN_ROWS
    has_shape = len(rows) >= fewest and sentences >= len(rows) * _MOST
    return rows if has_shape else []


def _calls_itself_glossary(header: Row) -> bool:
    return (
        name_key(header.term) in _TERM_HEADERS
        and name_key(header.definition.text) in _DEFINITION_HEADERS
    )
