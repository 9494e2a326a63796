"""Telling Rulebinder's own output from a book, so that a folder's rules are not read twice."""

import re

from glossary.errors import SourceError
from ingest.sources.discover import PICTURE_SUFFIXES, File

# Reaches past a JSON export's list of books, to the first entry's keys.
_OPENING_BYTES = 500_000
_LEAD = b"\xef\xbb\xbf\xff\xfe \t\r\n"  # byte order marks and space
_JSON_SUFFIXES = ("", ".json", ".jsonl", ".ndjson")
_JSON_SIGNS = (rb'"passages"\s*:\s*\[|"format"\s*:\s*\d', rb'"in_force"\s*:|"games"\s*:\s*\[')
_CSV_COLUMNS = (b"id", b"game", b"title", b"qualifier", b"aliases", b"summary", b"text")

_FOUNDRY = re.compile(rb'\{.*?"flags"\s*:\s*\{\s*"rulebinder"\s*:', re.DOTALL)
# A spreadsheet program may have saved it again, with other quotes and separators.
_CSV = re.compile(b'"?' + rb'"?[,;\t]"?'.join(_CSV_COLUMNS))
_HTML = re.compile(rb"(?is:<!doctype html>.{0,500}?)<title>(?:[^<]* \xc2\xb7 )?Rulebinder</title>")
_SITE_PAGE = re.compile(rb'<!doctype html>.{0,2000}?href="[./]*site--assets/', re.DOTALL)
_VAULT_NOTE = re.compile(rb"---\r?\n(?:[^\n]+\n){0,200}?tags:\r?\n *- rules/[^\s/]+\r?\n")
_BINDER = re.compile(rb"SQLite format 3\0.{52}RBND", re.DOTALL)


def is_json_export(file: File) -> bool:
    """JSON or JSON Lines, which can be added again whole."""
    if file.suffix not in _JSON_SUFFIXES:
        return False
    text = _text(_opening(file))
    return text.startswith(b"{") and all(re.search(sign, text) for sign in _JSON_SIGNS)


def own_output(files: list[File], *, is_export: bool) -> dict[File, str]:
    """Those of a folder's files that Rulebinder wrote, each with what it is.

    The pages of a vault or a site are left to be read if the folder is that export itself.
    """
    found, pages = {}, {}
    for file in files:
        opening = _opening(file)
        text = _text(opening)
        if _BINDER.match(opening):
            found[file] = "is a binder, not a book."
        elif _SITE_PAGE.match(text) or _VAULT_NOTE.match(text):
            pages[file] = "is a page of a Rulebinder export."
        elif is_json_export(file) or any(sign.match(text) for sign in (_FOUNDRY, _CSV, _HTML)):
            found[file] = "is a Rulebinder export. Add it by itself."
    others = (file for file in files if file not in found and file not in pages)
    only_pages = all(file.suffix in (".css", ".js", *PICTURE_SUFFIXES) for file in others)
    return found if is_export or only_pages else found | pages


def _opening(file: File) -> bytes:
    try:
        with file.open() as stream:
            return stream.read(_OPENING_BYTES)
    except (OSError, SourceError):
        return b""  # The ordinary reader will say why.


def _text(opening: bytes) -> bytes:
    """Without its zero bytes, UTF-16 matches as UTF-8 does."""
    return opening.replace(b"\0", b"").lstrip(_LEAD)
