"""Records whose definition lies deeper than their name, as virtual tabletops' data has it."""

from collections.abc import Iterator

from ingest.readers.json_yaml import Node
from ingest.readers.tabular.columns import header_key, surest
from ingest.structure.column_names import DEFINITIONS, TERMS

_HOLDERS = ("system", "data", "fields", "attributes", "properties")
_WRAPPED_TEXT = ("value", "html", "text")
_BLOCK_KEYS = frozenset(
    {"type", "name", "caption", "items", "entries", "rows", "col labels", "col styles", "style"}
)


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
    fields = _fields(record)
    if any(fields[key].text for key in surest(fields, DEFINITIONS)):
        return
    pairs = []
    for key, value in record.pairs():
        holds = key.text in _HOLDERS and value.kind == "mapping"
        pairs += value.pairs() if holds and surest(_fields(value), DEFINITIONS) else [(key, value)]
    definitions = set(surest((key.text for key, _ in pairs), DEFINITIONS))
    record.items = [
        each
        for key, value in pairs
        for each in (_as_text(key, value) if key.text in definitions else (key, value))
    ]


def _as_text(key: Node, value: Node) -> list[Node]:
    """The keys and values that stand for one pair. A shape that is not known stays as it is."""
    if value.kind == "mapping":
        for inner, text in value.pairs():
            if inner.text in _WRAPPED_TEXT and text.text:
                rest = (each for pair in value.pairs() if pair[0] is not inner for each in pair)
                return [key, text, *rest]
    elif value.depth > 1 and all(map(_is_block, value.items)):
        return [key, Node("text", value.line, "\n\n".join(_paragraphs(value.items)))]
    return [key, value]


def _is_block(node: Node) -> bool:
    """A paragraph, or a list, table or box that says which it is and holds nothing else."""
    if node.kind != "mapping":
        return node.kind == "text"
    fields = _fields(node)
    parts = [fields[key] for key in ("items", "entries", "rows") if key in fields]
    return (
        "type" in fields
        and fields.keys() <= _BLOCK_KEYS
        and [part.kind for part in parts] == ["list"]
        and ("rows" in fields or all(map(_is_block, parts[0].items)))
    )


def _paragraphs(blocks: list[Node]) -> Iterator[str]:
    """As Markdown, in order."""
    for block in blocks:
        fields = _fields(block)
        if block.text:
            yield block.text
        yield from (f"**{fields[key].written()}**" for key in ("name", "caption") if key in fields)
        if "rows" in fields:
            yield _table(fields.get("col labels", Node("list", 0)), fields["rows"])
        elif "items" in fields:
            yield "\n".join(f"- {' '.join(_paragraphs([item]))}" for item in fields["items"].items)
        elif "entries" in fields:
            yield from _paragraphs(fields["entries"].items)


def _table(head: Node, rows: Node) -> str:
    cells = [[_cell(cell) for cell in row.items or [row]] for row in (head, *rows.items)]
    width = max(map(len, cells))
    cells.insert(1, ["---"] * width)
    return "\n".join(f"| {' | '.join(row + [''] * (width - len(row)))} |" for row in cells)


def _cell(node: Node) -> str:
    return " ".join(node.written().split()).replace("|", "\\|")
