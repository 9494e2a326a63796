"""5etools' data: its `{@…}` tags as Markdown, and its blocks as texts, lists and tables."""

import re
from urllib.parse import quote

from glossary.notes import Note, make_note
from ingest.limits import MAX_NESTING
from ingest.readers.json_yaml import Node

_TAG = re.compile(r"\{@(\w+) ?([^{}]*)\}")
_BOOKKEEPING = re.compile(
    r"has(?:Fluff\w*|Token|Refs)|srd\d*|basicRules\d*|\w+Tags|otherSources|reprintedAs|soundClip"
)
_EMPHASIS = {"b": "**", "bold": "**", "i": "*", "italic": "*", "s": "~~", "strike": "~~"}
# Written `name|source|label`.
_LINKS = frozenset(
    {"action", "background", "class", "condition", "creature", "disease", "feat", "hazard", "item"}
    | {"itemMastery", "itemProperty", "language", "object", "optfeature", "race", "reward", "sense"}
    | {"skill", "spell", "status", "table", "trap", "variantrule", "vehicle"}
)
# Written `formula|label`.
_ROLLS = {"damage": "{}", "dice": "{}", "autodice": "{}", "dc": "DC {}", "chance": "{} percent"}
# Written `label|…`.
_LABELS = frozenset({"note", "u", "filter", "book", "adventure", "link", "color", "quickref"})
_ATTACKS = {"m": "Melee", "r": "Ranged", "w": "Weapon", "s": "Spell"}
_BLOCK_FIELDS = ("type", "name", "caption", "colLabels", "rows", "items", "entries")


def read_fivetools(root: Node, file: str) -> list[Note]:
    """Changes the tree in place. The notes say what was left out."""
    notes: list[Note] = []
    nodes = list(root.walk())
    for node in nodes:
        if "{@" in node.text:
            node.text = _without_tags(node, file, notes)
    records = [node for node in nodes if node.get("source").text and node.get("name").text]
    if not any(record.get("entries").items for record in records) and not root.get("_meta").items:
        return notes
    for record in records:
        keys = [key.text for key, _ in record.pairs() if _BOOKKEEPING.fullmatch(key.text)]
        notes += record.take(keys, file)
        for block in record.get("entries").items:
            _simplify(block, file, notes)
    return notes


def _without_tags(node: Node, file: str, notes: list[Note]) -> str:
    def written(tag: re.Match[str]) -> str:
        if (text := _known(tag[1], tag[2])) is None:
            notes.append(make_note("tool-tag", file, node.line, text=tag[0]))
            return tag[2].partition("|")[0] or tag[1]
        return text

    text = node.text
    for _ in range(MAX_NESTING):  # The innermost tags go first.
        text, count = _TAG.subn(written, text)
        if not count:
            break
    return text


def _known(kind: str, body: str) -> str | None:
    first, second, third = [*body.split("|"), "", ""][:3]
    if kind in _EMPHASIS:
        return f"{_EMPHASIS[kind]}{body.strip()}{_EMPHASIS[kind]}"
    if kind in _LINKS:
        return f"[{third or first}](#{quote(first)})"
    if kind in _ROLLS:
        return _ROLLS[kind].format(second or first) if kind == "dc" or not second else second
    if kind in ("hit", "d20"):
        return second or (f"+{first}" if first[:1].isdecimal() else first)
    if kind in ("scaledamage", "scaledice"):
        return third
    if kind == "recharge":
        return "(Recharge 6)" if first in ("", "6") else f"(Recharge {first}–6)"
    if kind in ("atk", "atkr"):
        ways = (" ".join(_ATTACKS.get(c, c) for c in way.strip()) for way in first.split(","))
        return f"*{' or '.join(ways)} Attack:*"
    if kind == "h":
        return "*Hit:* "
    return first if kind in _LABELS else None


def _simplify(block: Node, file: str, notes: list[Note]) -> None:
    """To a text, a table, a list or titled entries. What is none of those is left in a note."""
    if block.kind != "mapping":
        return
    for key, value in block.pairs():
        if key.text == "entry":
            key.text = "entries"
            block.items[block.items.index(value)] = Node("list", value.line, items=[value])
    for row in block.get("rows").items:
        cells = row.get("row").items or row.items
        row.kind, row.items = "list", list(map(_cell, cells))
    parts = [block.get(key) for key in ("rows", "items", "entries") if block.get(key).items]
    if not parts:
        notes.append(make_note("unread-data", file, block.line, text=block.written()))
        block.kind, block.items = "text", []
        return
    notes += block.take([k.text for k, _ in block.pairs() if k.text not in _BLOCK_FIELDS], file)
    if not block.get("type").text:
        block.items += (Node("text", block.line, text) for text in ("type", "entries"))
    for inner in (*block.get("items").items, *block.get("entries").items):
        _simplify(inner, file, notes)


def _cell(cell: Node) -> Node:
    roll = cell.get("roll")
    numbers = [roll.get(key).text for key in ("exact", "min", "max") if roll.get(key).text]
    text = cell.get("entry").written() or "–".join(numbers) or cell.get("entries").written()
    return Node("text", cell.line, text) if text else cell
