"""JSON and YAML as one kind of tree, in which every value is text and knows its line."""

import json
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from typing import Any, Literal

from glossary.errors import SourceError
from glossary.notes import Note, make_note
from ingest.limits import MAX_NESTING, MAX_TEXT_BYTES, too_deep
from ingest.sources.encoding import cleaned

_MAX_VALUES = 2_000_000  # ten for each row of the largest table allowed
_LEAST_ALLOWANCE = 100_000  # characters, so that a small file may use aliases freely
_MAX_GROWTH = 20  # how many times its own size a file may become through aliases
_JSON_TOKEN = re.compile(r'"(?:[^"\\]++|\\.)*+"|[\[\]{}\n]|[^\s\[\]{},:"]+')
_JSON_EXTRA = re.compile(
    r'("(?:[^"\\]++|\\.)*+"?)|(//[^\n]*|/\*.*?(?:\*/|\Z))|,(?=\s*+[\]}])', re.DOTALL
)
_SPACE = re.compile(r"\s*")
_NULLS = ("~", "null")


@dataclass(slots=True, eq=False)
class Node:
    """A mapping's `items` are its keys and values in turn. `size` counts aliases in full."""

    kind: Literal["text", "list", "mapping"]
    line: int
    text: str = ""
    items: list["Node"] = field(default_factory=list)
    size: int = 1
    depth: int = 0

    def pairs(self) -> list[tuple["Node", "Node"]]:
        return list(zip(self.items[::2], self.items[1::2], strict=False))

    def get(self, key: str) -> "Node":
        """A mapping's value, or an empty text if it has none."""
        pairs = self.pairs() if self.kind == "mapping" else ()
        return next((value for name, value in pairs if name.text == key), Node("text", self.line))

    def take(self, keys: Collection[str], file: str) -> list[Note]:
        """Remove some of a mapping's pairs, and give a note for each that held anything."""
        taken = [pair for pair in self.pairs() if pair[0].text in keys]
        self.items = [each for pair in self.pairs() if pair not in taken for each in pair]
        return [
            make_note("unread-data", file, key.line, text=f"{key.text}: {value.written()}")
            for key, value in taken
            if value.written()
        ]

    def walk(self) -> Iterator["Node"]:
        """Itself and all within it, in order. One that aliases put in many places comes once."""
        waiting, seen = [self], set()
        while waiting:
            if (node := waiting.pop()) not in seen:
                seen.add(node)
                yield node
                waiting += reversed(node.items)

    def written(self) -> str:
        if self.kind == "mapping":
            return "; ".join(f"{key.written()}: {value.written()}" for key, value in self.pairs())
        return self.text or ", ".join(item.written() for item in self.items)


class _Builder:
    def __init__(self, text: str, file: str) -> None:
        self._file = file
        self._open = [Node("list", 1)]
        self._values = 0
        self._allowance = min(max(len(text) * _MAX_GROWTH, _LEAST_ALLOWANCE), MAX_TEXT_BYTES * 2)

    def root(self) -> Node:
        documents = self._open[0]
        return documents.items[0] if len(documents.items) == 1 else documents

    def wants_key(self) -> bool:
        return self._open[-1].kind == "mapping" and len(self._open[-1].items) % 2 == 0

    def open(self, kind: Literal["list", "mapping"], line: int) -> None:
        self._open.append(Node(kind, line))
        if len(self._open) > MAX_NESTING:
            raise too_deep(self._file)

    def close(self) -> Node:
        return self.add(self._open.pop())

    def scalar(self, text: str, line: int) -> Node:
        return self.add(Node("text", line, cleaned(text).strip(), size=len(text) + 1))

    def add(self, node: Node) -> Node:
        parent = self._open[-1]
        parent.items.append(node)
        parent.size += node.size
        parent.depth = max(parent.depth, node.depth + 1)
        self._values += 1
        if parent.depth > MAX_NESTING:
            raise too_deep(self._file)
        if parent.size > self._allowance or self._values > _MAX_VALUES:
            raise SourceError(
                f"{self._file} holds, or its aliases expand to, more data than a glossary can. "
                "Write the entries out, or split the file."
            )
        return node


def _strict_json(text: str, file: str) -> tuple[str, list[Note]]:
    """Without the comments and trailing commas that people type. Lines keep their numbers."""
    notes: list[Note] = []
    line, counted = 1, 0

    def kept(match: re.Match[str]) -> str:
        nonlocal line, counted
        if match[2]:
            line, counted = line + text.count("\n", counted, match.start()), match.start()
            notes.append(make_note("comment.tabular", file, line, text=match[2]))
        return match[1] or "\n" * match[0].count("\n")

    return _JSON_EXTRA.sub(kept, text), notes


def json_tree(text: str, file: str) -> tuple[Node, list[Note]]:
    """Several values, as in JSON Lines, come as one list."""
    text, notes = _strict_json(text, file)
    builder, line = _Builder(text, file), 1
    decoder = json.JSONDecoder(strict=False, parse_int=str)
    try:
        end = 0
        while (space := _SPACE.match(text, end)) and space.end() < len(text):
            end = decoder.raw_decode(text, space.end())[1]
    except RecursionError as error:
        raise too_deep(file) from error
    except json.JSONDecodeError as error:
        raise SourceError(
            f"{file}, line {error.lineno}: not valid JSON ({error.msg}). Mend it there."
        ) from error
    # The decoder gives no lines, and of two values for one key it keeps only the last.
    for match in _JSON_TOKEN.finditer(text):
        token = match[0]
        if token in ("[", "{"):
            builder.open("list" if token == "[" else "mapping", line)
        elif token in ("]", "}"):
            builder.close()
        elif token[0] == '"':
            builder.scalar(decoder.decode(token), line)
        elif token != "\n":
            builder.scalar("" if token == "null" else token, line)
        line += token.count("\n")
    return builder.root(), notes


def yaml_tree(text: str, file: str) -> tuple[Node, list[Note]]:
    """Several documents come as one list. Tags are ignored, so nothing is ever constructed."""
    import yaml

    try:
        try:
            loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
            return _composed(yaml.parse(text, loader), text, file)
        except yaml.scanner.ScannerError as error:
            if not re.search("anchor|alias", error.context or ""):
                raise
            return _composed(yaml.parse(text, _lenient_loader()), text, file)
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        place = f"{file}, line {mark.line + 1}" if mark else file
        problem = getattr(error, "problem", None) or str(error).split("\n")[0]
        if "nesting depth" in problem:
            raise too_deep(file) from error
        raise SourceError(
            f"{place}: not valid YAML ({problem}). Mend it there; text with a colon needs quotes."
        ) from error


def _lenient_loader() -> Any:
    import yaml

    class Loader(yaml.BaseLoader):
        """YAML allows dots and much else in an anchor's name. PyYAML does not."""

        def scan_anchor(self: Any, token: Any) -> Any:
            start, length = self.get_mark(), 1
            while self.peek(length) not in "\0 \t\n,[]{}":
                length += 1
            name = self.prefix(length)[1:]
            self.forward(length)
            return token(name, start, self.get_mark())

    return Loader


def _composed(events: Iterator[Any], text: str, file: str) -> tuple[Node, list[Note]]:
    import yaml

    builder = _Builder(text, file)
    anchors: dict[str | None, Node] = {}
    open_anchors: list[str | None] = []
    notes: list[Note] = []
    end, end_line = 0, 1
    for event in events:
        assert event.start_mark and event.end_mark
        line = event.start_mark.line + 1
        if isinstance(event, yaml.ScalarEvent | yaml.StreamEndEvent):
            notes += _comments(text[end : event.start_mark.index], end_line, file)
            end, end_line = event.end_mark.index, event.end_mark.line + 1
        if isinstance(event, yaml.ScalarEvent):
            is_null = not event.style and event.value in _NULLS and not builder.wants_key()
            anchors[event.anchor] = builder.scalar("" if is_null else event.value, line)
        elif isinstance(event, yaml.CollectionStartEvent):
            builder.open("mapping" if isinstance(event, yaml.MappingStartEvent) else "list", line)
            open_anchors.append(event.anchor)
        elif isinstance(event, yaml.CollectionEndEvent):
            anchors[open_anchors.pop()] = _merged(builder.close())
        elif isinstance(event, yaml.AliasEvent):
            if event.anchor not in anchors:
                raise SourceError(
                    f"{file}, line {line}: the alias *{event.anchor} refers to nothing finished "
                    "above it. If it is text, put it in quotes."
                )
            builder.add(anchors[event.anchor])
    return builder.root(), notes


def _comments(gap: str, first_line: int, file: str) -> Iterator[Note]:
    """The comments between two values. An unquoted ` #` cuts a definition short, so they matter."""
    for line, written in enumerate(gap.split("\n") if "#" in gap else (), first_line):
        if comment := written.partition("#")[2].strip("# "):
            yield make_note("comment.tabular", file, line, text=comment)


def _merged(node: Node) -> Node:
    """A mapping with the pairs that it takes from others through `<<`."""
    pairs = node.pairs() if node.kind == "mapping" else []
    if bases := [value for key, value in pairs if key.text == "<<" and value.items]:
        node.items = [each for pair in pairs if pair[0].text != "<<" for each in pair]
        seen = {key.text for key in node.items[::2]}
        for base in bases:
            for source in base.items if base.kind == "list" else [base]:
                for key, value in source.pairs():
                    if key.text not in seen:
                        seen.add(key.text)
                        node.items += (key, value)
    return node
