"""Reading books again from their originals, with today's readers."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from glossary.errors import BookConflict, NotFound, SourceError
from glossary.model.book import RULINGS, is_secrets
from glossary.model.fixes import reading_keys
from glossary.model.ids import BookId
from ingest.found import Found, GameFrom
from ingest.options import Options
from ingest.pipeline import read_books
from ingest.sources.discover import File, recorded_source
from kb._books.add_remove import store_books
from kb._books.options import with_reading_options
from kb._books.placement import Placement
from kb._books.starter import STARTER_BOOK
from kb._model import records
from kb._queries.originals import Readable, readable_books
from kb._queries.repository import Repository
from kb._search.embeddings.sync import Embedder
from kb._storage.originals import folder_of, original_path

_ADD_AGAIN = "Add its file again to keep one."


def reread_books(
    path: Path, books: Sequence[Readable], options: Options, embedder: Embedder
) -> list[records.Added]:
    found = {book.id: read_again(path, book, options) for book in books}

    def place(repo: Repository) -> list[Placement]:
        return [placed_again(repo, book, found[book.id]) for book in books]

    return store_books(path, place, embedder) if books else []


def placed_again(repo: Repository, book: Readable, found: Found) -> Placement:
    """`book` is as it was stored when the reading began."""
    now = next((each for each in readable_books(repo) if each.id == book.id), None)
    is_same = now and reading_keys(now.fixes) == reading_keys(book.fixes)
    if not (now and is_same and now.originals == book.originals):
        raise BookConflict(f"{book.id} was changed while it was being read. Try again.")
    read, stored = found.book, repo.books[str(book.id)]
    # Only the reading is new. What is said of the book may have been edited since.
    read.title = stored["title"]
    read.licence, read.credit = stored["licence"], stored["credit"]
    read.origin, read.guessed_from = book.origin, book.guessed_from
    read.originals, read.source = book.originals, book.source
    return Placement(found, book.id, GameFrom.GIVEN, [book.id], fixes=now.fixes)


def why_unreadable(path: Path, book: Readable) -> str | None:
    if book.id.slug in (STARTER_BOOK, RULINGS):
        return f"{book.id} was not read from a file of yours."
    if is_secrets(book.id.slug):
        return f"{book.id} holds another book's secrets, and is read again with that book."
    if not book.originals:
        return f"{book.id} has no original. {_ADD_AGAIN}"
    if not all(original_path(path, digest) for digest in book.originals.values()):
        return f"The original of {book.id} is not in {folder_of(path)}. {_ADD_AGAIN}"
    return None


def read_again(path: Path, book: Readable, options: Options) -> Found:
    if reason := why_unreadable(path, book):
        raise NotFound(reason)
    files = [_file(path, book.id, name, digest) for name, digest in book.originals.items()]
    options = replace(with_reading_options(book.options, options), is_one_book=True)
    source = recorded_source(book.source, files)
    origins = [source.origin, *(file.origin for file in files)]
    options = replace(options, fixes=dict.fromkeys(origins, reading_keys(book.fixes)))
    found = read_books(source, book.id.game, options)
    # A chapter that is skipped now would take its rules out of the binder.
    skipped = [note for each in found for note in each.book.notes if note.code == "skipped-file"]
    if skipped or len(found) != 1:
        cause = skipped[0].message if skipped else "It is now read as several books."
        raise SourceError(f"{book.id} cannot be read again, and stays as it was. {cause}")
    return found[0]


def _file(path: Path, book: BookId, name: str, digest: str) -> File:
    original = folder_of(path) / digest
    with original.open("rb") as stream:
        if hashlib.file_digest(stream, "sha256").hexdigest() != digest:
            raise SourceError(f"The original of {book} is damaged: {original}. {_ADD_AGAIN}")
    return File(name, lambda: original.open("rb"), digest)
