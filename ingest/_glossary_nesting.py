"""Records whose definition lies deeper than their name, as virtual tabletops' data has it."""

from collections.abc import Iterator

from ingest._glossary_columns import DEFINITIONS, TERMS, header_key, surest
from ingest._glossary_data import Node

_HOLDERS = ("system", "data", "fields", "attributes", "properties")
_WRAPPED_TEXT = ("value", "html", "text")
_TABLE_HEADS = ("col labels", "headers", "header", "columns")


def raise_definitions(root: Node) -> None:
    """Make each such definition a text beside its name."""
    # A node may stand in many places, through YAML's aliases.
    waiting, seen = [root], {root}
    while waiting:
        node = waiting.pop()
        if node.kind == "mapping" and node.depth > 1 and _name(node):
            _raise(node)
        fresh = [item for item in node.items if item.items and item not in seen]
        seen.update(fresh)
        waiting += fresh


def _name(record: Node) -> str:
    texts = {key.text: value.text for key, value in record.pairs() if value.text}
    return next((texts[key] for key in surest(texts, TERMS[:3])), "")


def _fields(record: Node) -> dict[str, Node]:
    return {header_key(key.text): value for key, value in record.pairs()}


def _raise(record: Node) -> None:
    if any(_fields(record)[key].text for key in surest(_fields(record), DEFINITIONS)):
        return
    pairs = []
    for key, value in record.pairs():
        holds = key.text in _HOLDERS and value.kind == "mapping"
        pairs += value.pairs() if holds and surest(_fields(value), DEFINITIONS) else [(key, value)]
    definitions = surest((key.text for key, _ in pairs), DEFINITIONS)
    record.items = [
        each
        for key, value in pairs
        for each in (key, _as_text(value) if key.text in definitions else value)
    ]


def _as_text(value: Node) -> Node:
    if value.kind == "mapping":
        fields = _fields(value)
        return next((fields[k] for k in _WRAPPED_TEXT if k in fields and fields[k].text), value)
    # A list of named records is a section with entries of its own.
    if value.depth <= 1 or all(item.kind == "mapping" and _name(item) for item in value.items):
        return value
    return Node("text", value.line, "\n\n".join(_paragraphs(value)))


def _paragraphs(node: Node) -> Iterator[str]:
    """As Markdown, in order."""
    if node.kind != "mapping":
        yield from [node.text] if node.text else (p for n in node.items for p in _paragraphs(n))
        return
    fields = _fields(node)
    head = next((fields.pop(key) for key in _TABLE_HEADS if key in fields), Node("list", 0))
    for key, value in fields.items():
        if key == "rows" and value.items:
            yield _table(head, value)
        elif key == "items":
            yield "\n".join(f"- {' '.join(_paragraphs(item))}" for item in value.items)
        elif key in ("name", "caption") and value.text:
            yield f"**{value.text}**"
        elif key != "type" and "style" not in key:
            yield from _paragraphs(value)


def _table(head: Node, rows: Node) -> str:
    cells = [[cell.written() for cell in row.items or [row]] for row in (head, *rows.items)]
    width = max(map(len, cells))
    cells.insert(1, ["---"] * width)
    padded = ([c.replace("|", "\\|") for c in row] + [""] * (width - len(row)) for row in cells)
    return "\n".join(f"| {' | '.join(row)} |" for row in padded)
