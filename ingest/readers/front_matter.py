"""The YAML at the top of a Markdown file."""

import re
from typing import NamedTuple

from glossary.notes import Note, make_note

_FENCED = re.compile(r"\s*---[ \t]*\n((?:.*\n){0,200}?)(?:---|\.\.\.)[ \t]*(?:\n|\Z)")
_FIELD = re.compile(r"^([\w-]+):(?:[ \t]+(.*))?$", re.MULTILINE)
_KEYS = {
    "title": "title",
    "game": "game",
    "language": "language",
    "lang": "language",
    "licence": "licence",
    "license": "licence",
    "credit": "credit",
}


class FrontMatter(NamedTuple):
    """`text` is the file with blank lines in place of the front matter."""

    text: str
    meta: dict[str, str]
    aliases: tuple[str, ...] = ()
    notes: tuple[Note, ...] = ()


def front_matter(text: str, file: str) -> FrontMatter:
    """What the file says of itself, with a note of the fields that mean nothing here."""
    fenced = _FENCED.match(text)
    # Prose between two rules is not front matter.
    if not fenced or not _FIELD.match(re.sub(r"(?m)^#.*", "", fenced[1]).lstrip()):
        return FrontMatter(text, {})
    meta: dict[str, str] = {}
    aliases: list[str] = []
    used = set()
    for key, value in _fields(fenced[1]).items():
        name, values = key.lower(), _strings(value)
        if name in ("alias", "aliases"):
            aliases += _strings(value.split(",")) if isinstance(value, str) else values
        elif values and name in _KEYS:
            meta[_KEYS[name]] = ", ".join(values)
        elif values and name in ("author", "authors"):
            meta["credit"] = ", ".join(filter(None, [meta.get("credit"), *values]))
        else:
            continue
        used.add(key)
    rest = "\n" * fenced[0].count("\n") + text[fenced.end() :]
    first_line = text.count("\n", 0, fenced.start(1)) + 1
    return FrontMatter(rest, meta, tuple(aliases), _unused(fenced[1], used, file, first_line))


def _strings(value: object) -> list[str]:
    values = value if isinstance(value, list) else [value]
    return [" ".join(each.split()) for each in values if isinstance(each, str) and each.strip()]


def _unused(source: str, used: set[str], file: str, first_line: int) -> tuple[Note, ...]:
    unused = []
    is_used = False
    for number, line in enumerate(source.split("\n"), first_line):
        if field := _FIELD.match(line):
            is_used = field[1] in used
        if line.strip() and not is_used:
            unused.append((number, line))
    if not unused:
        return ()
    text = "\n".join(line for _, line in unused)
    return (make_note("front-matter", file, unused[0][0], text=text),)


def _fields(source: str) -> dict[str, object]:
    import yaml

    try:
        # The base loader makes only strings: `language: no` is Norwegian, not false.
        fields = yaml.load(source, yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError):
        fields = None
    # `title: Part 1: Combat` is not YAML, but its meaning is plain.
    return fields if isinstance(fields, dict) else dict(_FIELD.findall(source))
