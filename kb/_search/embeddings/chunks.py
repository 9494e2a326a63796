"""An entry as the short texts that a sentence model reads well."""

import re
from collections.abc import Sequence

# In characters. One vector for a longer text blurs the rules in it together.
_CHUNK_LENGTH = 200
_MOST_CHUNKS = 12
_ANCESTORS = 1
_BREAK = re.compile(r"(?<=[.!?])\s+|(?<=[。！？])|\n+")


def chunks(title: str, path: Sequence[str], text: str) -> list[str]:
    """Whole sentences where they fit, each chunk under the entry's title and parent."""
    ancestors = ", ".join(reversed(path[-_ANCESTORS:]))
    heading = (f"{title} ({ancestors})" if ancestors else title)[:_CHUNK_LENGTH]
    parts = [""]
    for sentence in _BREAK.split(text[: _CHUNK_LENGTH * _MOST_CHUNKS]):
        for start in range(0, len(sentence), _CHUNK_LENGTH):
            piece = sentence[start : start + _CHUNK_LENGTH]
            if parts[-1] and len(parts[-1]) + len(piece) > _CHUNK_LENGTH:
                parts.append("")
            parts[-1] += f" {piece}"
    return list(dict.fromkeys(f"{heading}:{part}" for part in parts[:_MOST_CHUNKS]))
