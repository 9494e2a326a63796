"""A body's structure as JSON, in which every piece of text is a range of the passage's text."""

import json
from typing import Any

from glossary.model.body import Body, Content, Paragraph, Table
from glossary.model.book import PageBox
from glossary.model.rich_text import Mark, Rich

# What stands in a layout that has a table with no header row.
HEADERLESS = '"header":false'


def dump_layout(body: Body) -> str:
    ranges = ([start, start + len(rich.text), *rich.marks] for start, rich in body.pieces)
    blocks: list[dict[str, object]] = []
    for block in body.blocks:
        if isinstance(block, Table):
            rows = [[next(ranges) for _ in row] for row in block.rows]
            blocks.append({"rows": rows, "header": block.header})
        else:
            form = {"depth": block.depth, "marker": block.marker, "quoted": block.quoted}
            blocks.append({block.kind: next(ranges)} | {k: v for k, v in form.items() if v})
    return json.dumps(blocks, ensure_ascii=False, separators=(",", ":"))


def load_body(text: str, layout: str) -> Body:
    """A layout that makes no sense, as a stranger's binder might hold, gives the bare text."""

    def rich(piece: list[Any]) -> Rich:
        if len(piece) == 2:
            return Rich(text[piece[0] : piece[1]])
        marks = (Mark(int(a), int(b), style, str(target)) for a, b, style, target in piece[2:])
        return Rich(text[piece[0] : piece[1]], tuple(marks))

    def content(block: dict[str, Any]) -> Content:
        if "rows" in block:
            return Table(tuple(tuple(map(rich, row)) for row in block["rows"]), block["header"])
        kind: Any = next(iter(block))
        depth, marker = min(int(block.get("depth", 0)), 100), str(block.get("marker", ""))
        return Paragraph(rich(block[kind]), kind, max(depth, 0), marker, "quoted" in block)

    try:
        return Body([content(block) for block in json.loads(layout)])
    except (ValueError, TypeError, LookupError, AttributeError, StopIteration, RecursionError):
        return Body([Paragraph(Rich(text))])


class StoredBody(Body):
    """Its layout is read when first needed, since a small change needs few of a game's."""

    __slots__ = ("_layout",)

    def __init__(self, text: str, layout: str) -> None:
        self.text, self._layout = text, layout

    @property
    def addresses(self) -> list[str]:
        return super().addresses if '"link"' in self._layout else []

    def __getattr__(self, name: str) -> Any:
        if name not in ("blocks", "pieces"):
            raise AttributeError(name)
        body = load_body(self.text, self._layout)
        body = body if body.text == self.text else Body([Paragraph(Rich(self.text))])
        self.blocks, self.pieces = body.blocks, body.pieces
        return getattr(body, name)


def load_boxes(stored: str) -> tuple[PageBox, ...]:
    """Always numbers, whatever a stranger's binder holds, since they go into pages."""
    try:
        return tuple(PageBox(int(page), *map(float, edges)) for page, *edges in json.loads(stored))
    except (ValueError, TypeError, OverflowError, RecursionError):
        return ()
