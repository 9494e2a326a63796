"""The most that a source may hold. Each limit is many times what the largest real book needs."""

from glossary.errors import SourceError

MEGABYTE = 1_000_000
MAX_TEXT_BYTES = 50 * MEGABYTE  # of a file, a member of an archive, or a game
# With the text, these keep an add under 4 GB. They hold for a file, a folder and a whole game.
MAX_PIECES = 1_000_000  # paragraphs, list items and cells
MAX_PASSAGES = 250_000  # with those made from table rows
MAX_UNPACKED_BYTES = 500 * MEGABYTE  # read from one archive
MAX_FILES = 20_000  # in one folder or archive
MAX_PAGES = 10_000
MAX_PICTURE_BYTES = 30 * MEGABYTE
MAX_PICTURE_PIXELS = 40_000_000  # a poster map at 200 dots an inch; 160 MB when decoded
MAX_NESTING = 100  # of lists, quotes, elements or data


def too_large(file: str, limit: int = MAX_TEXT_BYTES) -> SourceError:
    return SourceError(
        f"{file} holds more than {limit // MEGABYTE} MB of text, which is more than a book can. "
        "Split it into smaller files."
    )


def too_deep(file: str) -> SourceError:
    return SourceError(f"{file} is nested more than {MAX_NESTING} levels deep. Flatten it.")
