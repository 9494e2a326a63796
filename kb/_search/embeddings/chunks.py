"""An entry as the short texts that a sentence model reads well."""

from collections.abc import Sequence

from glossary.text.sentences import split_sentences

# In characters. One vector for a longer text blurs the rules in it together.
_CHUNK_LENGTH = 200
# It bounds the time and space that a very long entry takes.
_MAX_CHUNKS = 12
# The parent says whose rule it is. Higher headings would blur the entries under them together.
_ANCESTORS = 1


def chunks(title: str, path: Sequence[str], text: str) -> list[str]:
    """Whole sentences where they fit, each chunk under the entry's title and parent."""
    ancestors = ", ".join(reversed(path[-_ANCESTORS:]))
    heading = (f"{title} ({ancestors})" if ancestors else title)[:_CHUNK_LENGTH]
    parts = [""]
    for sentence in split_sentences(text[: _CHUNK_LENGTH * _MAX_CHUNKS]):
        for start in range(0, len(sentence), _CHUNK_LENGTH):
            piece = sentence[start : start + _CHUNK_LENGTH]
            if parts[-1] and len(parts[-1]) + len(piece) > _CHUNK_LENGTH:
                parts.append("")
            parts[-1] += f" {piece}"
    return list(dict.fromkeys(f"{heading}:{part}" for part in parts[:_MAX_CHUNKS]))
