"""The owner's fixes: making them, undoing them, and seeing beforehand what one would change.

A fix to an entry is made at once. One to a book's words, lines or icons is first proposed, by
`words` or `lines`, and then made by reading the book again.
"""

from glossary.errors import NotFound
from glossary.model.fixes import Fix
from ingest.gc_tuning import relaxed_gc
from ingest.options import Options
from kb._books import fixes
from kb._books.reread import why_unreadable
from kb._model.fixes import EntryFix
from kb._model.records import Reread
from kb._queries.originals import Readable
from kb._queries.repository import storable
from kb._service.binder_file import BinderFile


@relaxed_gc()
def fix_entry(binder: BinderFile, fix_id: str, wanted: EntryFix) -> None:
    with binder.queries() as queries:
        queries.entry(wanted.entry)
    fixes.fix_entry(binder.path, fix_id, wanted._replace(value=storable(wanted.value)))


@relaxed_gc()
def undo(binder: BinderFile, game: str, fix_id: str) -> None:
    with binder.queries() as queries:
        game = queries.game(game)["id"]
    fixes.undo_fix(binder.path, game, fix_id)


@relaxed_gc()
def reread_with(binder: BinderFile, book: str, fix: Fix, options: Options) -> Reread:
    read = fixes.reread_with(binder.path, readable(binder, book), fix, options)
    return {"books": read, "skipped": []}


@relaxed_gc()
def reread_without(binder: BinderFile, book: str, fix_id: str, options: Options) -> Reread:
    read = fixes.reread_without(binder.path, readable(binder, book), fix_id, options)
    return {"books": read, "skipped": []}


def readable(binder: BinderFile, book: str) -> Readable:
    """Refuses a book that cannot be read again."""
    with binder.queries() as queries:
        [book] = queries.book_ids([book])
        found = next(each for each in queries.readable_books() if str(each.id) == book)
    if reason := why_unreadable(binder.path, found):
        raise NotFound(f"This takes reading the book again, but {reason}")
    return found
