"""Making a fix, and undoing one. Each is all or nothing."""

from pathlib import Path

from glossary.model.book import RULINGS, is_secrets
from glossary.model.fixes import Fix
from ingest.gc_tuning import relaxed_gc
from ingest.options import Options
from kb._books import fixes
from kb._books.reread import why_unreadable
from kb._books.starter import STARTER_BOOK
from kb._model.fixes import EntryFix
from kb._model.records import Reread
from kb._queries.originals import Readable
from kb._queries.repository import storable
from kb._service.binder_file import BinderFile
from kb._service.queries import Queries


@relaxed_gc()
def fix_entry(binder: BinderFile, fix_id: str, wanted: EntryFix) -> Fix:
    with binder.queries() as queries:
        queries.entry(wanted.entry)
    return fixes.fix_entry(binder.path, fix_id, wanted._replace(value=storable(wanted.value)))


@relaxed_gc()
def undo(binder: BinderFile, game: str, fix_id: str) -> None:
    with binder.queries() as queries:
        game = queries.game(game)["id"]
    fixes.undo_fix(binder.path, game, fix_id)


@relaxed_gc()
def reread_with(binder: BinderFile, book: str, fix: Fix, options: Options) -> Reread:
    read = fixes.reread_with(binder.path, _readable(binder, book), fix, options)
    return {"books": read, "skipped": []}


@relaxed_gc()
def reread_without(binder: BinderFile, book: str, fix_id: str, options: Options) -> Reread:
    read = fixes.reread_without(binder.path, _readable(binder, book), fix_id, options)
    return {"books": read, "skipped": []}


def why_not_reread(queries: Queries, binder: Path, book: str) -> str:
    """Empty if the book can be read again."""
    [book] = queries.book_ids([book])
    found = next(each for each in queries.readable_books() if str(each.id) == book)
    if not why_unreadable(binder, found):
        return ""
    if found.id.slug in (STARTER_BOOK, RULINGS) or is_secrets(found.id.slug):
        return "This takes reading the book again, and it has no file of its own to read."
    return (
        "This takes reading the book again, and the binder has no copy of its file. "
        "Add the file again to keep one."
    )


def _readable(binder: BinderFile, book: str) -> Readable:
    with binder.queries() as queries:
        [book] = queries.book_ids([book])
        return next(each for each in queries.readable_books() if str(each.id) == book)
