"""The optional `rulebinder.toml` that stands beside a book's files."""

import tomllib
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field, fields, replace
from difflib import get_close_matches
from typing import Any, Self, get_args, get_origin

from glossary.dice import CHECKS, check_named
from glossary.errors import SourceError
from glossary.model.corrections import Corrections
from glossary.model.fixes import Keys, laid_over
from ingest.sources.encoding import check_encoding, decode
from ingest.sources.line_rules import check_line_rules


@dataclass(frozen=True, slots=True)
class Settings:
    """Each field but the last is a key of the file, and its type is what the key must hold."""

    game: str = ""
    title: str = ""
    language: str = ""
    licence: str = ""
    credit: str = ""
    encoding: str = ""
    term_column: str = ""
    definition_column: str = ""
    headings: list[str] = field(default_factory=list)
    not_headings: list[str] = field(default_factory=list)
    replace: dict[str, str] = field(default_factory=dict)
    symbols: dict[str, str] = field(default_factory=dict)
    lines: list[dict[str, str]] = field(default_factory=list)
    corrections: Corrections = field(default_factory=Corrections)

    def fixed(self, keys: Keys | None) -> Self:
        """With the keys of some fixes laid over its own. They hold no corrections."""
        checked = _checked(keys or {}, "A stored fix")
        return replace(self, **laid_over({key: getattr(self, key) for key in checked}, [checked]))


_OWN = {each.name: each.type for each in fields(Settings)[:-1]}
_CORRECTIONS = {each.name: each.type for each in fields(Corrections)}
_TYPES = _OWN | _CORRECTIONS


class SettingsFile:
    """The keys at its top hold for every book. A `[files."NAME"]` table holds for one."""

    def __init__(self, data: bytes = b"", name: str = "") -> None:
        try:
            table = tomllib.loads(decode(data, name).text) if data.strip() else {}
        except (tomllib.TOMLDecodeError, RecursionError) as error:
            message = f'{name} is not valid TOML: {error}. Write each line as key = "value".'
            raise SourceError(message) from error
        self._load(table, name)

    @classmethod
    def from_table(cls, table: dict[str, Any], name: str) -> Self:
        settings = cls()
        settings._load(dict(table), name)
        return settings

    def table_for(self, files: Iterable[str]) -> dict[str, Any]:
        """What it says that bears on some files, as `from_table` takes it."""
        names = (name for name in map(_composed, files) if name in self._files)
        return self._shared | {"files": {name: self._files[name] for name in names}}

    def _load(self, table: dict[str, Any], name: str) -> None:
        files = table.pop("files", {})
        if not isinstance(files, dict) or not all(isinstance(f, dict) for f in files.values()):
            raise SourceError(f'{name} has a wrong value for files. Write [files."book.pdf"].')
        self._shared = _checked(table, name)
        self._files = {_composed(file): _checked(own, name) for file, own in files.items()}

    def files_not_among(self, present: Iterable[str]) -> set[str]:
        return self._files.keys() - map(_composed, present)

    def settings(self, file: str = "", *, alone: bool = True) -> Settings:
        """The title at the top is only for a book that stands `alone`."""
        shared = {key: value for key, value in self._shared.items() if alone or key != "title"}
        table = shared | self._files.get(_composed(file), {})
        corrections = Corrections(**{key: table.pop(key) for key in _CORRECTIONS if key in table})
        return Settings(**table, corrections=corrections)


def _composed(file: str) -> str:
    """macOS stores an accent in a file's name apart from its letter. A keyboard types one sign."""
    return unicodedata.normalize("NFC", file)


def _checked(table: dict[str, Any], name: str) -> dict[str, Any]:
    checked = {}
    for written, value in table.items():
        key = written.replace("-", "_").replace("license", "licence")
        if key not in _TYPES:
            known = ", ".join(get_close_matches(key, _TYPES, 1) or _TYPES)
            raise SourceError(f"{name} has an unknown key, {written!r}. Use: {known}.")
        if key.endswith("_column") and isinstance(value, int):
            value = str(value)
        if key == "lines":
            check_line_rules(value, name)
        elif not _fits(value, _TYPES[key]):
            raise SourceError(
                f"{name} gives {key} the wrong kind of value. "
                f"Write it with quotes, as in {key} = {_example(_TYPES[key])}."
            )
        if key == "encoding" and value:
            check_encoding(value, name)
        if key == "check" and value and not check_named(value):
            known = ", ".join([*CHECKS, "plain"])
            raise SourceError(f"{name} names an unknown check, {value!r}. Use one of: {known}.")
        checked[key] = value.strip() if isinstance(value, str) else value
    return checked


def _fits(value: object, kind: Any) -> bool:
    if kind is str:
        return isinstance(value, str)
    if get_origin(kind) is dict:
        return isinstance(value, dict) and all(_fits(v, get_args(kind)[1]) for v in value.values())
    return isinstance(value, list) and all(_fits(item, get_args(kind)[0]) for item in value)


def _example(kind: Any) -> str:
    if kind is str:
        return '"text"'
    inner = _example(get_args(kind)[-1])
    return f'{{"name" = {inner}}}' if get_origin(kind) is dict else f"[{inner}, {inner}]"
