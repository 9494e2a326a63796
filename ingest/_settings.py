"""The optional `rulebinder.toml` that stands beside a book's files."""

import os
import tomllib
from pathlib import Path

from glossary._errors import SourceError
from ingest._decode import decode

SETTINGS_FILE = "rulebinder.toml"

_KEYS = ("game", "title", "language", "licence", "credit")


def read_settings(folder: Path) -> dict[str, str]:
    """The same keys as a document's `meta`, which they overrule."""
    path = folder / SETTINGS_FILE
    if not os.path.isfile(path):
        return {}
    try:
        data = path.read_bytes()
        table = tomllib.loads(decode(data, str(path))) if data.strip() else {}
    except OSError as error:
        message = f"{path} cannot be read ({error.strerror}). Check its permissions."
        raise SourceError(message) from error
    except tomllib.TOMLDecodeError as error:
        message = f'{path} is not valid TOML: {error}. Write each line as key = "value".'
        raise SourceError(message) from error
    if "license" in table:
        table["licence"] = table.pop("license")
    for key, value in table.items():
        if key not in _KEYS:
            raise SourceError(f"{path} has an unknown key, {key!r}. Use: {', '.join(_KEYS)}.")
        if not isinstance(value, str):
            raise SourceError(f"{path} gives {key} a value that is not text. Put it in quotes.")
    return {key: value.strip() for key, value in table.items() if value.strip()}
