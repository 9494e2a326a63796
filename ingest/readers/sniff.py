"""The format of a file that has no suffix, such as standard input."""

import re

from ingest.readers.input import Input

_PDF = b"%PDF-"
_ZIP_SIGNATURES = {
    ".epub": rb"PK\x03\x04.{26}mimetypeapplication/epub",
    ".odt": rb"PK\x03\x04.{26}mimetypeapplication/vnd.oasis.opendocument.text",
    ".docx": rb"PK\x03\x04.*word/",
    ".xlsx": rb"PK\x03\x04.*xl/",
}
_TEXT_SIGNATURES = {
    ".html": r"(?i)\s*<(?:!doctype html|html|head|body|h1|div|\?xml)",
    ".jsonl": r'\{"[^\n]*\}\s*\n\{"',
    ".json": r'\s*(?:\[\s*\{|\{)\s*"',
}
_OPENING_LENGTH = 2000  # enough for a header and the start of a row
_MOST_HEADER_WORDS = 3  # a longer cell is a clause of prose, cut at its commas


def sniffed_suffix(source: Input) -> str:
    with source.file.open() as stream:
        if stream.read(len(_PDF)) == _PDF:
            return ".pdf"
    for suffix, signature in _ZIP_SIGNATURES.items():
        if re.match(signature, source.data, re.DOTALL):
            return suffix
    for suffix, opening in _TEXT_SIGNATURES.items():
        if re.match(opening, source.text):
            return suffix
    return ".csv" if _opens_with_header(source.text) else ".md"


def _opens_with_header(text: str) -> bool:
    from ingest.readers.tabular.columns import names_both

    first, _, rest = text[:_OPENING_LENGTH].partition("\n")
    if first.startswith("#") or not re.match("[^\n]*[,;]", rest):
        return False
    cells = [cell.strip('" ') for cell in re.split("[,;]", first)]
    return all(len(cell.split()) <= _MOST_HEADER_WORDS for cell in cells) and names_both(cells)
