"""A note's front matter, which Obsidian shows as its properties."""

import re
from collections.abc import Mapping

import yaml

from kb._model.records import Game
from kb._model.views import EntryView

# The properties that we write, and those that Obsidian or its Publish service acts on.
_RESERVED = {
    *("id", "aliases", "tags", "catalogue", "descriptors"),
    *("alias", "tag", "cssclass", "cssclasses", "publish", "permalink"),
}
# Only a number that reads back as printed: not "+2", "08" or "1.500".
_WHOLE_NUMBER = re.compile(r"0|-?[1-9][0-9]{0,14}")
_LINK = re.compile(r"\[(?=\[)|\](?=\()")


class _Quoted(str):
    """PyYAML leaves `1e3` and `08` bare, which Obsidian's newer YAML would read as numbers."""


class _Dumper(yaml.SafeDumper):
    pass


_Dumper.add_representer(
    _Quoted, lambda dumper, text: dumper.represent_scalar("tag:yaml.org,2002:str", text, '"')
)


def front_matter(ref: str, aliases: list[str], game: Game, more: Mapping[str, object]) -> str:
    aliases = [_unlinked(alias) for alias in dict.fromkeys(aliases)]
    properties = {"id": ref, "aliases": aliases, "tags": [f"rules/{game['id']}"], **more}
    text = yaml.dump(properties, Dumper=_Dumper, allow_unicode=True, sort_keys=False, width=1000)
    return f"---\n{text}---"


def properties_of(view: EntryView) -> dict[str, object]:
    """An entry's catalogue, its tags, and each field under its printed name."""
    properties: dict[str, object] = {}
    if view.catalogue:
        properties["catalogue"] = _text(view.catalogue)
    # Obsidian's own tags can hold no spaces.
    if tags := view.entry["tags"]:
        properties["descriptors"] = [_text(tag) for tag in tags]
    for field in view.entry["fields"]:
        name, value = _unlinked(field["name"]), field["value"]
        name += " (field)" if name.casefold() in _RESERVED else ""
        properties[name] = int(value) if _WHOLE_NUMBER.fullmatch(value) else _text(value)
    return properties


def _text(text: str) -> _Quoted:
    return _Quoted(_unlinked(text))


def _unlinked(text: str) -> str:
    """A property has no escapes, and Obsidian follows a link in one."""
    return _LINK.sub(r"\g<0> ", text)
