"""Markdown to blocks."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import takewhile
from typing import Literal

from markdown_it import MarkdownIt
from markdown_it.token import Token

from glossary._body import Paragraph, Table
from glossary._errors import SourceError
from glossary._rich import Rich
from ingest._blocks import Block, Document, Heading
from ingest._front_matter import split_front_matter
from ingest._markdown_inline import html_text, rich_text
from ingest._text import text_blocks

# The parser drops, without a word, whatever lies deeper than this.
_MAX_NESTING = 100
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_HEADING_ID = re.compile(r" ?\{:? ?#[^{}]*\}$")
# Lists are no sign of Markdown: plain text has them too.
_MARKUP = frozenset(
    {"heading_open", "table_open", "fence", "blockquote_open", "html_block"}
    | {"strong_open", "em_open", "link_open", "image", "code_inline"}
)


def markdown_document(text: str, file: str) -> Document:
    meta, text = split_front_matter(text)
    tokens = _parser().parse(text)
    if any(token.level >= _MAX_NESTING - 1 for token in tokens):
        raise SourceError(f"{file} nests lists or quotes too deeply to be read. Flatten them.")
    blocks = list(_Walker(tokens).blocks()) if _has_markup(tokens) else text_blocks(text)
    return Document(file, blocks, meta=meta)


@cache
def _parser() -> MarkdownIt:
    # HTML is recognised only to take its tags out: none of it is passed on. Struck-out text
    # keeps its tildes, since without them it would read as a rule in force.
    options = {"html": True, "maxNesting": _MAX_NESTING}
    return MarkdownIt("js-default", options).disable("strikethrough")


def _has_markup(tokens: list[Token]) -> bool:
    return any(each.type in _MARKUP for token in tokens for each in token.children or [token])


class _Walker:
    """Reads the flat list of tokens once, keeping count of the lists and quotes it is inside."""

    def __init__(self, tokens: list[Token]) -> None:
        self._tokens = iter(tokens)
        self._next_numbers: list[int | None] = []  # one for each open list; None for bullets
        self._marker = ""
        self._quotes = 0

    def blocks(self) -> Iterator[Block]:
        for token in self._tokens:
            line = token.map[0] + 1 if token.map else None
            if token.type == "heading_open":
                title = " ".join(rich_text(next(self._tokens).children or ()).text.split())
                if title := _HEADING_ID.sub("", title):
                    yield Block(Heading(title, int(token.tag[1])), line)
            elif token.type == "table_open":
                yield from self._table(line)
            elif token.type == "inline":
                yield from self._paragraph(rich_text(token.children or ()), line)
            elif token.type in ("fence", "code_block"):
                yield from self._paragraph(Rich(token.content.strip("\n")), line, "code")
            elif token.type == "html_block":
                yield from self._paragraph(html_text(_COMMENT.sub("", token.content)), line)
            else:
                self._track_container(token)

    def _track_container(self, token: Token) -> None:
        if token.tag == "blockquote":
            self._quotes += token.nesting
        elif token.type == "bullet_list_open":
            self._next_numbers.append(None)
        elif token.type == "ordered_list_open":
            self._next_numbers.append(int(token.attrs.get("start", 1)))
        elif token.tag in ("ul", "ol"):
            self._next_numbers.pop()
        elif token.type == "list_item_open":
            number = self._next_numbers[-1]
            self._marker = "-" if number is None else f"{number}."
            self._next_numbers[-1] = None if number is None else number + 1
        elif token.type == "list_item_close":
            self._marker = ""

    def _paragraph(
        self, rich: Rich, line: int | None, kind: Literal["text", "code"] = "text"
    ) -> Iterator[Block]:
        if rich.text.strip():
            depth = len(self._next_numbers)
            yield Block(Paragraph(rich, kind, depth, self._marker, self._quotes > 0), line)
            self._marker = ""

    def _table(self, line: int | None) -> Iterator[Block]:
        rows: list[list[Rich]] = []
        lines: list[int] = []
        for token in takewhile(lambda token: token.type != "table_close", self._tokens):
            if token.type == "tr_open":
                rows.append([])
                lines.append(token.map[0] + 1 if token.map else 0)
            elif token.type == "inline":
                rows[-1].append(rich_text(token.children or ()))
        # Markdown demands a header, so authors who want none leave it empty.
        header = any(cell.text for cell in rows[0])
        first = 0 if header else 1
        table = Table(tuple(map(tuple, rows[first:])), header)
        if table.rows:
            yield Block(table, line, row_lines=tuple(lines[first:]))
