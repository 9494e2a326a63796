"""Markdown's block tokens to blocks."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import takewhile
from typing import Literal

from markdown_it.token import Token

from glossary.model.body import Content, Paragraph, Table
from glossary.model.rich_text import Rich, joined
from glossary.notes import make_note
from glossary.text.list_markers import BULLET
from ingest.blocks import Block, Heading, Term
from ingest.readers.markdown.inline import InlineReader
from ingest.readers.markdown.lists import Item, list_items
from ingest.readers.markdown.preprocess import BOX_TITLE, Source

_CELL_BAR = re.compile(r"(?<!\\)\|")
_LINKED_BAR = re.compile(r"(\[\[[^\[\]|\\]*)\|(?=[^\[\]|]*\]\])")


class Walker:
    """Reads the flat list of tokens once, keeping count of the lists and boxes it is inside."""

    def __init__(
        self,
        tokens: list[Token],
        source: Source,
        inline: InlineReader,
        file: str,
        *,
        is_export: bool = False,
    ) -> None:
        self._tokens = iter(tokens)
        self._source = source
        self._inline = inline
        self._file = file
        self._items = list_items(tokens, is_export=is_export)
        self._open_items: list[Item] = []
        self._item_line = 1
        self._sign = ""
        self._marker = ""
        self._quotes = 0
        self._footnotes: list[tuple[str, list[Block]]] = []
        self._citing_lines: dict[str, int | None] = {}

    def blocks(self) -> list[Block]:
        """Each footnote comes after the block that first cites it, or else at the end."""
        blocks = list(self._with_sidebars_last())
        after: dict[int | None, list[Block]] = {}
        for label, footnote in self._footnotes:
            after.setdefault(self._citing_lines.get(label), []).extend(footnote)
        placed = [each for block in blocks for each in (block, *after.pop(block.line or 0, ()))]
        return placed + [block for footnotes in after.values() for block in footnotes]

    def _with_sidebars_last(self) -> Iterator[Block]:
        """A box with a heading waits for its section's end, or it would take the text after it."""
        sidebar: list[Block] = []
        in_section = in_sidebar = False
        for block in self._until(None):
            while self._inline.cited:
                self._citing_lines.setdefault(self._inline.cited.pop(), block.line)
            in_box = self._is_boxed(block.line or 0)
            if isinstance(block.content, Heading):
                in_sidebar = in_box and in_section
                in_section |= not in_box
                if not in_sidebar:
                    yield from sidebar
                    sidebar = []
            in_sidebar &= in_box
            if in_sidebar:
                sidebar.append(block)
            else:
                yield block
        yield from sidebar

    def _is_boxed(self, line: int) -> bool:
        return self._quotes > 0 or line - 1 in self._source.boxed

    def _until(self, closer: str | None) -> Iterator[Block]:
        for token in self._tokens:
            line = token.map[0] + 1 if token.map else 1
            if token.type == closer:
                return
            if token.type == "inline":
                yield from self._paragraph(self._inline.read(token.content), line)
            elif token.type == "heading_open":
                yield from self._heading(int(token.tag[1]), line)
            elif token.type == "table_open":
                yield from self._table(line)
            elif token.type in ("fence", "code_block"):
                yield from self._paragraph(Rich(token.content.strip("\n")), line, "code")
            elif token.type == "html_block":
                yield from self._html(token.content, line)
            elif token.type == "admonition_title_open":
                yield from self._paragraph(self._next_text(), line, "caption")
            elif token.type == "dl_open":
                yield from self._definitions()
            elif token.type == "footnote_reference_open":
                self._take_footnote(token.meta["label"])
            else:
                if token.tag == "li":
                    yield from self._unused_marker()
                self._track_container(token)

    def _unused_marker(self) -> Iterator[Block]:
        """The number of an item with no text of its own, such as a line that says only `12.`."""
        if self._marker not in ("", BULLET):
            number, self._marker = self._marker, ""
            yield Block(Paragraph(Rich(number)), self._item_line)

    def _next_text(self) -> Rich:
        return self._inline.read(next(self._tokens).content)

    def _track_container(self, token: Token) -> None:
        if token.tag == "blockquote" or token.type in ("admonition_open", "admonition_close"):
            self._quotes += token.nesting
        elif token.type == "list_item_open":
            self._open_items.append(item := self._items[id(token)])
            self._item_line = token.map[0] + 1 if token.map else 1
            if item.is_sign:
                self._sign = f"{item.marker} "
            else:
                self._marker = item.marker
        elif token.type == "list_item_close":
            self._open_items.pop()
            self._marker = self._sign = ""

    def _heading(self, level: int, line: int) -> Iterator[Block]:
        rich = self._next_text()
        if rich.text.startswith(BOX_TITLE):
            yield from self._paragraph(rich.cut(len(BOX_TITLE)), line, "caption")
        elif title := " ".join(rich.text.split()):
            yield Block(Heading(title, level), line)

    def _paragraph(
        self, rich: Rich, line: int, kind: Literal["text", "caption", "code"] = "text"
    ) -> Iterator[Block]:
        if rich.text.strip():
            quoted = self._is_boxed(line)
            marker, self._marker = self._marker, ""
            if self._sign:
                rich, self._sign = joined([Rich(self._sign), rich]), ""
            depth = sum(not item.is_sign for item in self._open_items)
            yield Block(Paragraph(rich, kind, depth, marker, quoted), line)

    def _html(self, html: str, line: int) -> list[Block]:
        from ingest.readers.html import fragment_blocks

        blocks, notes = fragment_blocks(self._inline.cells_as_html(html), self._file, line)
        # The whole file has been searched for what is unclosed.
        self._source.notes += (note for note in notes if note.code != "unclosed")
        return blocks

    def _definitions(self) -> list[Block]:
        terms: list[tuple[str, int | None, list[Content]]] = []
        for token in takewhile(lambda token: token.type != "dl_close", self._tokens):
            if token.type == "dt_open":
                title = " ".join(self._next_text().text.split()).rstrip(":")
                terms.append((title, token.map[0] + 1 if token.map else None, []))
            elif token.type == "dd_open":
                terms[-1][2].extend(c for b in self._until("dd_close") for c in b.as_content())
        return [Block(Term(title, tuple(body), "run-in"), line) for title, line, body in terms]

    def _take_footnote(self, label: str) -> None:
        blocks = list(self._until("footnote_reference_close"))
        if blocks and isinstance(first := blocks[0].content, Paragraph):
            rich = joined([Rich(f"[{label}]"), first.rich], " ")
            blocks[0] = replace(blocks[0], content=replace(first, rich=rich))
        self._footnotes.append((label, blocks))

    def _table(self, line: int) -> Iterator[Block]:
        rows: list[list[Rich]] = []
        lines: list[int] = []
        for token in takewhile(lambda token: token.type != "table_close", self._tokens):
            if token.type == "tr_open":
                rows.append([])
                lines.append(token.map[0] + 1 if token.map else line)
            elif token.type == "inline":
                rows[-1].append(self._inline.read(token.content))
        for row, row_line in zip(rows[1:], lines[1:], strict=True):
            self._note_surplus(len(row), row_line)
        # Markdown demands a header, so authors who want none leave it empty.
        header = any(cell.text for cell in rows[0])
        first = 0 if header else 1
        table = Table(tuple(map(tuple, rows[first:])), header)
        if table.rows:
            yield Block(table, line, row_lines=tuple(lines[first:]))

    def _note_surplus(self, width: int, line: int) -> None:
        row = self._source.lines[line - 1].lstrip(" \t>").removeprefix("|")
        if surplus := "|".join(_CELL_BAR.split(row)[width:]).strip("| \t"):
            self._source.notes.append(make_note("surplus-cells", self._file, line, text=surplus))


def with_linked_bars_escaped(text: str) -> str:
    """The bar in `[[Note|label]]` would end a table's cell."""
    return _LINKED_BAR.sub(r"\1\\|", text)
