"""Storing a fix and taking one back, with or without reading its book again."""

from collections.abc import Callable
from pathlib import Path

from glossary.entries.passage_lookup import unused_correction
from glossary.errors import RulebinderError
from glossary.model.fixes import Fix, names_in, reading_keys
from glossary.model.ids import EntryId
from ingest.options import Options
from kb._books.add_remove import store_books
from kb._books.draft import Draft, apply_change
from kb._books.entry_fixes import EntryFixer
from kb._books.placement import Placement
from kb._books.reread import placed_again, read_again
from kb._model import records
from kb._model.fixes import EntryFix
from kb._queries.originals import Readable
from kb._queries.repository import Repository
from kb._search.embeddings.sync import Embedder

_Change = Callable[[tuple[Fix, ...]], tuple[Fix, ...]]


def fix_entry(path: Path, fix_id: str, wanted: EntryFix) -> Fix:
    def plan(draft: Draft) -> Fix:
        entry = EntryId.parse(draft.repo.entry_row(wanted.entry)["ref"])
        game = draft.edit(entry.game)
        EntryFixer(draft.repo, game, fix_id, entry.slug).apply(wanted)
        return next(f for book in game.books.values() for f in book.fixes.made if f.id == fix_id)

    return apply_change(path, plan, Embedder())


def undo_fix(path: Path, game_id: str, fix_id: str) -> None:
    """Those that change how a book is read are left alone."""

    def plan(draft: Draft) -> None:
        for book in draft.edit(draft.repo.game(game_id)["id"]).books.values():
            kept = [fix for fix in book.fixes.made if fix.id != fix_id or reading_keys([fix])]
            if len(kept) < len(book.fixes.made):
                book.set_fixes(kept)

    apply_change(path, plan, Embedder())


def reread_with(path: Path, book: Readable, fix: Fix, options: Options) -> list[records.Added]:
    """A fix that matches nothing is refused."""
    return _reread(path, book, lambda made: (*_without(made, fix.id), fix), options, fix)


def reread_without(
    path: Path, book: Readable, fix_id: str, options: Options
) -> list[records.Added]:
    return _reread(path, book, lambda made: _without(made, fix_id), options)


def _without(made: tuple[Fix, ...], fix_id: str) -> tuple[Fix, ...]:
    return tuple(fix for fix in made if fix.id != fix_id)


def _reread(
    path: Path, book: Readable, change: _Change, options: Options, new: Fix | None = None
) -> list[records.Added]:
    found = read_again(path, book._replace(fixes=change(book.fixes)), options)
    for key, name in names_in(new.keys) if new else ():
        if unused_correction(key, name) in found.book.notes:
            raise RulebinderError(
                f"“{name}” is not in the book as it is printed, so nothing was changed. "
                "If an earlier fix wrote those words, undo that one first."
            )

    def place(repo: Repository) -> list[Placement]:
        placement = placed_again(repo, book, found)
        placement.fixes = change(placement.fixes or ())
        return [placement]

    options.progress("Linking and indexing", 0, 0)
    return store_books(path, place, Embedder(None, options.progress))
