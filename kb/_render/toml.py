"""The keys of a `rulebinder.toml` as the text of one."""

import json
from collections.abc import Iterator, Mapping
from typing import Any


def toml_text(keys: Mapping[str, Any]) -> str:
    given = {key: value for key, value in keys.items() if value}
    tables = {key: value for key, value in given.items() if _is_table(value)}
    plain = "".join(f"{key} = {_value(given[key])}\n" for key in given if key not in tables)
    parts = [plain, *(text for key in tables for text in _tables(key, tables[key]))]
    return "\n".join(filter(None, parts))


def _is_table(value: Any) -> bool:
    return isinstance(value, dict) or (isinstance(value, list) and isinstance(value[0], dict))


def _tables(key: str, value: Any) -> Iterator[str]:
    if isinstance(value, dict):
        yield f"[{key}]\n" + "".join(f"{_value(k)} = {_value(v)}\n" for k, v in value.items())
        return
    for table in value:
        yield f"[[{key}]]\n" + "".join(f"{k} = {_value(v)}\n" for k, v in table.items())


def _value(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_value(k)} = {_value(v)}" for k, v in value.items()) + "}"
    if isinstance(value, list):
        return f"[{', '.join(map(_value, value))}]"
    # TOML's escapes are JSON's, except that it bars one more control character.
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
