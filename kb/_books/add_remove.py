"""Adding books to a binder, and removing them."""

from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import NamedTuple, cast

from glossary.entries.identity import check_identity
from glossary.errors import RulebinderError
from glossary.model.book import RULINGS, Book, Layer
from glossary.model.ids import BookId, EntryId
from glossary.notes import Note
from glossary.text.names import slugify
from ingest.found import Found
from kb._books.draft import Draft, GameDraft, apply_change
from kb._books.house import merge_rulings
from kb._books.landings import landings
from kb._books.placement import book_id, in_place_of, placed, wrong_guesses
from kb._model import records
from kb._queries.repository import Place
from kb._search.embeddings.sync import Embedder


class _Addition(NamedTuple):
    """The books added to one game. `laid` are the places of its errata that had a rule before."""

    game: GameDraft
    books: list[Found]
    laid: set[Place]


def add_books(
    path: Path,
    found: list[Found],
    embedder: Embedder,
    book: str | None = None,
    replace: str | None = None,
    layer: Layer | None = None,
) -> list[records.Added]:
    """Store all the books or none. `book` or `replace` gives the one book its id."""
    if book is not None and replace is not None:
        raise RulebinderError(
            "Give --book for a new book or --replace for a new version, not both."
        )
    if (book is not None or replace is not None) and len(found) != 1:
        raise RulebinderError(
            f"--book and --replace name one book, and there are {len(found)} here. "
            "Add them one at a time."
        )
    if book is not None:
        found[0].book.slug = _book_slug(book)

    def plan(draft: Draft) -> list[_Addition]:
        aimed = found if replace is None else [in_place_of(draft.repo, found[0], replace)]
        books = [placed(draft.repo, each, layer) for each in aimed]
        for wrong in wrong_guesses(draft.repo, books):
            del draft.edit(wrong.game).books[wrong.slug]
        return _add(draft, books, is_named=book is not None, is_replacing=replace is not None)

    additions = apply_change(path, plan, embedder)
    return [added for each in additions for added in _report(each, embedder)]


def remove_book(path: Path, name: str) -> records.Book:
    def plan(draft: Draft) -> records.Book:
        removed = draft.repo.book(name)
        game, slug = BookId.parse(removed["id"])
        del draft.edit(game).books[slug]
        return removed

    return apply_change(path, plan, Embedder())


def _book_slug(name: str) -> str:
    if slug := slugify(name.rpartition(":")[2]):
        return slug
    raise RulebinderError(f"{name!r} cannot be a book's id: it needs a letter or a digit.")


def _add(draft: Draft, found: list[Found], is_named: bool, is_replacing: bool) -> list[_Addition]:
    additions: dict[str, _Addition] = {}
    for each in found:
        game_id = book_id(each).game
        game = draft.edit(game_id)
        if game_id not in additions:
            additions[game_id] = _Addition(game, [], draft.repo.laid_places(game_id))
        if not game.books:
            game.game["name"] = " ".join(each.game.split())
        if each.book.slug == RULINGS:
            merge_rulings(game, each)
        elif not is_replacing:
            check_identity(each.book, game.books, game_id, is_named or each.restored)
        game.books[each.book.slug], game.is_added_to = each.book, True
        additions[game_id].books.append(each)
    return list(additions.values())


def _report(addition: _Addition, embedder: Embedder) -> Iterator[records.Added]:
    game, game_id = addition.game, addition.game.game["id"]
    stored = [each for each in addition.books if game.books[each.book.slug] is each.book]
    for each in stored:
        book, changes = each.book, None
        if revised := game.revisions.get(book.slug):
            new, gone, changed = ([str(EntryId(game_id, s)) for s in slugs] for slugs in revised)
            changes = records.Changes(added=new, removed=gone, changed=changed)
        notes = [
            *(embedder.notes(game_id, book.title) if each is stored[0] else ()),
            *_build_notes(addition, each),
            *book.notes,
        ]
        yield {
            "book": records.book_record(game_id, book),
            "game": game.game,
            "game_from": each.game_from.value,
            "passages": len(book.passages),
            "replaced": changes is not None,
            "changes": changes,
            "landings": landings(game_id, game.built.glossary, _reported(addition, each)),
            "notes": [cast(records.Note, asdict(note)) for note in notes],
        }


def _reported(addition: _Addition, found: Found) -> list[Book]:
    """The book itself; and with the last, any errata that were waiting for the game's rules."""
    game = addition.game
    waited = found is addition.books[-1] and all(b.is_overlay for b in game.stored.values())
    kept = [book for slug, book in game.stored.items() if game.books.get(slug) is book]
    return [found.book, *kept] if waited and not found.book.is_overlay else [found.book]


def _build_notes(addition: _Addition, found: Found) -> Iterator[Note]:
    """Its own; and with the last book, those on errata that a new version left with no rule."""
    glossary = addition.game.built.glossary
    still_laid = {
        Place(book.slug, passage.file, passage.line, passage.page)
        for book in glossary.tree.books
        for passage in book.passages
        if passage.effect
    }
    loose = addition.laid - still_laid if found is addition.books[-1] else set()
    reported = _reported(addition, found)
    for owner, note in glossary.notes:
        if owner in reported or Place(owner.slug, note.file, note.line, note.page) in loose:
            yield note
