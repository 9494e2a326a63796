"""The starter library, as books to add."""

from pathlib import Path

import glossary
from ingest import read_source
from ingest.found import Found

STARTER_BOOK = "starter-summary"


def starter_books() -> list[Found]:
    folders = sorted((Path(glossary.__path__[0]) / "starter").iterdir())
    found = [each for folder in folders if folder.is_dir() for each in read_source(folder)]
    for each in found:
        each.book.slug = each.book.origin = STARTER_BOOK
        each.book.layer = "summary"
    return found
