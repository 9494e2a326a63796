"""The YAML at the top of a Markdown file."""

import re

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


def split_front_matter(text: str) -> tuple[dict[str, str], str]:
    """What the file says of itself, and its text with blank lines in place of the front matter."""
    fenced = _FENCED.match(text)
    # Prose between two rules is not front matter.
    if not fenced or not _FIELD.match(re.sub(r"(?m)^#.*", "", fenced[1]).lstrip()):
        return {}, text
    meta = {
        _KEYS[key.lower()]: " ".join(value.split())
        for key, value in _fields(fenced[1]).items()
        if key.lower() in _KEYS and isinstance(value, str) and value.strip()
    }
    return meta, "\n" * fenced[0].count("\n") + text[fenced.end() :]


def _fields(source: str) -> dict[str, object]:
    import yaml

    try:
        # The base loader makes only strings: `language: no` is Norwegian, not false.
        fields = yaml.load(source, yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError):
        fields = None
    # `title: Part 1: Combat` is not YAML, but its meaning is plain.
    return fields if isinstance(fields, dict) else dict(_FIELD.findall(source))
