"""The options given for a book, which hold until they are changed."""

from collections.abc import Mapping
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path

from glossary.errors import BinderError, SourceError
from glossary.model.book import Book
from glossary.model.fixes import Keys, laid_over
from glossary.text.language import language_code
from ingest.found import Found
from ingest.options import Options
from ingest.pipeline import read_books
from ingest.sources.discover import find_files
from kb._books.placement import Destination, Placement, place
from kb._queries.known_books import GivenOptions, given_options
from kb._queries.repository import Repository
from kb._storage.connection import connect, explained, reading

# These change how a file is read. The others describe the book afterwards.
READING_OPTIONS = ("encoding", "term_column", "definition_column")


def apply_options(book: Book) -> None:
    options = book.options
    book.title = options.get("title") or book.title
    book.language = language_code(options.get("language", "")) or book.language
    book.licence = options.get("licence", book.licence) or None
    book.credit = options.get("credit", book.credit) or None
    if options.get("original") == "no":
        book.originals = {}
    if not book.originals:
        book.source = {}


def inherit(book: Book, earlier: Book) -> None:
    """What a new version keeps. Not every licence came by an option: an export's, for one."""
    book.options = earlier.options | book.options
    book.set_fixes(earlier.fixes.made)
    book.licence, book.credit = book.licence or earlier.licence, book.credit or earlier.credit
    if earlier.guessed_from is None:
        book.guessed_from = None


def read_as_before(binder: Path, path: Path, to: Destination, options: Options) -> list[Found]:
    """Read a source with the options and fixes that its books were given before.

    The place suggests them, but only the text can show which book it is, so it may be read twice.
    """
    source = find_files(path)
    stored = _stored(binder)
    origins = {source.origin, *(file.origin for file in source.files)}
    here = [book for book in stored if book.origin in origins]
    # A folder that was one book stays one, whatever its files seem to be about.
    options = replace(options, is_one_book=any(book.origin == source.origin for book in here))
    fixes = {book.origin: book.fixes for book in here if book.fixes}
    used = replace(_with_options_of(here, options), fixes=fixes)
    try:
        found, is_readable = read_books(source, to.game, used), True
    except SourceError:
        if used == replace(options, fixes=fixes):
            raise
        used = replace(options, fixes=fixes)
        found, is_readable = read_books(source, to.game, used), False
    if _with_options_of(stored, options) == options and not any(book.fixes for book in stored):
        return found
    with closing(connect(binder)) as conn, reading(conn, binder):
        placements = place(Repository(conn), found, to)
    replaced = {old for each in placements for old in each.replaces}
    # Options that the source could not be read with are not tried again.
    earlier = [book for book in stored if book.id in replaced] if is_readable else []
    wanted = replace(_with_options_of(earlier, options), fixes=_fixes_of(placements, stored))
    return found if wanted == used else read_books(source, to.game, wanted)


def _fixes_of(placements: list[Placement], stored: list[GivenOptions]) -> dict[str, Keys]:
    """Each book takes those of all that it replaces."""
    fixes = {book.id: book.fixes for book in stored}
    return {
        each.found.book.origin: keys
        for each in placements
        if (keys := laid_over({}, (fixes.get(old, {}) for old in each.replaces)))
    }


def _stored(binder: Path) -> list[GivenOptions]:
    """Nothing from a file that is missing or of another format: writing will deal with that."""
    with suppress(BinderError), explained(binder), closing(connect(binder)) as conn, reading(conn):
        return given_options(Repository(conn))
    return []


def _with_options_of(books: list[GivenOptions], options: Options) -> Options:
    given = {key: value for book in books for key, value in book.options.items()}
    return with_reading_options(given, options)


def with_reading_options(given: Mapping[str, str], options: Options) -> Options:
    encoding, term, definition = (
        getattr(options, key) or given.get(key) for key in READING_OPTIONS
    )
    return replace(options, encoding=encoding, term_column=term, definition_column=definition)
