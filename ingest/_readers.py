"""Which reader takes which file. A reader's libraries are imported when it is first used."""

import re
from importlib import import_module

from ingest._blocks import Document, Reader
from ingest._decode import decode
from ingest._front_matter import split_front_matter
from ingest._text import text_blocks

_MARKDOWN_HEADING = re.compile(r"^#{1,6} \S", re.MULTILINE)


def read_markdown(data: bytes, file: str) -> Document:
    return _markdown(decode(data, file), file)


def read_text(data: bytes, file: str) -> Document:
    text = decode(data, file)
    # Some editors save Markdown as .txt. A single `# ` may be a count, as in `# of players`.
    if len(_MARKDOWN_HEADING.findall(text)) > 1:
        return _markdown(text, file)
    meta, text = split_front_matter(text)
    return Document(file, text_blocks(text), meta=meta)


def _markdown(text: str, file: str) -> Document:
    from ingest._markdown import markdown_document

    return markdown_document(text, file)


def _lazy(module: str, function: str) -> Reader:
    def read(data: bytes, file: str) -> Document:
        reader: Reader = getattr(import_module(f"ingest.{module}"), function)
        return reader(data, file)

    return read


READERS: dict[str, Reader] = {
    **dict.fromkeys((".md", ".markdown"), read_markdown),
    **dict.fromkeys((".txt", ".text"), read_text),
    **dict.fromkeys((".html", ".htm", ".xhtml"), _lazy("_html", "read_html")),
    ".epub": _lazy("_epub", "read_epub"),
    ".docx": _lazy("_docx", "read_docx"),
    ".odt": _lazy("_odt", "read_odt"),
    **dict.fromkeys(
        (".csv", ".tsv", ".xlsx", ".json", ".jsonl", ".ndjson", ".yaml", ".yml"),
        _lazy("_glossary_files", "read_glossary"),
    ),
}
