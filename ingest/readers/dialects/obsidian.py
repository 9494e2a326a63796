"""The dice and stat blocks of Obsidian's Dice Roller and Fantasy Statblocks, as Markdown."""

import re
from collections.abc import Iterator

from glossary.errors import SourceError
from glossary.notes import Note, make_note
from glossary.text.names import name_key
from ingest.readers.json_yaml import Node, yaml_tree

_PIECE = re.compile(
    r"^(?P<fence>`{3,}|~{3,}) *(?P<language>[^\n`]*)\n(?P<code>(?s:.*?))(?:^(?P=fence)[ \t]*$|\Z)"
    r"|^(?P<level>#{1,6}) (?=(?P<title>.*))"
    r"|`dice(?:-mod|\+|-)?: *(?P<dice>[^`\n]+)`",
    re.MULTILINE,
)
_LABEL = re.compile(r"\|text\(([^()]*)\)")
_FLAGS = re.compile(r"(?:\\?\|[\w-]+(?:\([^()]*\))?)+$")
_LAYOUT = ("layout", "image", "dice", "render", "columns", "columnWidth", "forceColumns")
_LONGEST_ABBREVIATION = 2  # `ac` and `hp`


def with_plugins_written(text: str, file: str) -> tuple[str, list[Note]]:
    if "`dice" not in text and "statblock" not in text:
        return text, []
    notes: list[Note] = []
    level, title = 0, ""

    def written(piece: re.Match[str]) -> str:
        nonlocal level, title
        if piece["level"]:
            level, title = len(piece["level"]), piece["title"]
        elif dice := piece["dice"]:
            formula, label = _FLAGS.sub("", dice).strip(), _LABEL.search(dice)
            formula = formula.replace("*", "\\*")
            return f"{label[1]} ({formula})" if label and label[1] != formula else formula
        elif piece["language"].strip() == "statblock":
            above = text.count("\n", 0, piece.start("code"))
            try:
                block, comments = yaml_tree("\n" * above + piece["code"], file)
            except SourceError:
                block = Node("text", above)
            if block.kind != "mapping":
                notes.append(make_note("tool-tag", file, above, text=piece[0]))
                return piece[0]
            notes.extend([*comments, *block.take(_LAYOUT, file)])
            markdown = "\n".join(_stat_block(block, level, title))
            return markdown + "\n" * (piece[0].count("\n") - markdown.count("\n"))
        return piece[0]

    return _PIECE.sub(written, text), notes


def _stat_block(block: Node, level: int, title: str) -> Iterator[str]:
    """Its figures, its traits, and then a section for each other list of named things."""
    name = _line(block.get("name"))
    yield ""
    if name and name_key(name) != name_key(title):
        level += 1
        yield f"{'#' * min(level, 6)} {name}"
    lists = [(k, v) for k, v in block.pairs() if any(i.get("desc").text for i in v.items)]
    for key, value in block.pairs():
        if key.text != "name" and (key, value) not in lists and value.written():
            yield f"- **{_label(key)}:** {_line(value)}"
    for key, value in sorted(lists, key=lambda pair: pair[0].text != "traits"):
        if key.text != "traits":
            yield f"{'#' * min(level + 1, 6)} {_label(key)}"
        for item in value.items:
            name = _line(item.get("name")).rstrip(".")
            rest = [
                _line(each) if field.text == "desc" else f"({_label(field)}: {_line(each)})"
                for field, each in item.pairs()
                if field.text != "name"
            ]
            said = " ".join(rest) if item.kind == "mapping" else _line(item)
            yield f"\n***{name}.*** {said}" if name else f"\n{said}"


def _label(key: Node) -> str:
    label = key.text.replace("_", " ")
    return label.upper() if len(label) <= _LONGEST_ABBREVIATION else label.capitalize()


def _line(node: Node) -> str:
    return " ".join(node.written().split())
