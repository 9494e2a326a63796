"""Adding books to a binder, and removing them."""

from collections.abc import Callable, Iterator
from dataclasses import asdict
from pathlib import Path
from typing import NamedTuple, cast

from glossary.entries.identity import Fingerprint
from glossary.errors import SourceError
from glossary.lint.verdict import verdict
from glossary.model.book import RULINGS, Book, Layer, secrets_slug
from glossary.model.ids import BookId, EntryId
from glossary.notes import Note, make_note
from ingest.found import Found
from ingest.sources.discover import File, unreadable
from ingest.tally import Tally
from kb._books.draft import Draft, GameDraft, apply_change
from kb._books.house import merge_rulings
from kb._books.landings import landings
from kb._books.moving import join_books, move_books
from kb._books.options import apply_options, inherit
from kb._books.placement import Destination, Placement, place
from kb._books.secrets import put_secrets
from kb._model import records
from kb._queries.repository import Place, Repository
from kb._search.embeddings.sync import Embedder
from kb._storage.originals import Staging


class _Addition(NamedTuple):
    """The books added to one game. `laid` are the places of its errata that had a rule before."""

    game: GameDraft
    books: list[Placement]
    laid: set[Place]
    moved: dict[BookId, BookId]


def add_books(
    path: Path, found: list[Found], to: Destination, embedder: Embedder, keep_originals: bool
) -> list[records.Added]:
    with Staging(path) as staging:
        for each in found if keep_originals else ():
            each.book.originals = {file.name: _staged(file, staging) for file in each.files}
        return store_books(path, lambda repo: place(repo, found, to), embedder, to.layer, staging)


def _staged(file: File, staging: Staging) -> str:
    try:
        with file.open() as stream:
            return staging.add(stream, file.name)
    except OSError as error:
        raise SourceError(unreadable(file.name, error)) from error


def store_books(
    path: Path,
    placed: Callable[[Repository], list[Placement]],
    embedder: Embedder,
    layer: Layer | None = None,
    staging: Staging | None = None,
) -> list[records.Added]:
    """Store all the books or none."""

    def plan(draft: Draft) -> list[_Addition]:
        additions: dict[str, _Addition] = {}
        for each in placed(draft.repo):
            if each.id.game not in additions:
                game = draft.edit(each.id.game, each.found.game)
                additions[game.id] = _Addition(game, [], draft.repo.laid_places(game.id), {})
            additions[each.id.game].books.append(each)
        for addition in additions.values():
            _gather_earlier_versions(draft, addition)
        for addition in additions.values():
            for each in addition.books:
                _put(each, addition.game, layer)
            _refuse_if_too_large(addition.game)
        return list(additions.values())

    additions = apply_change(path, plan, embedder, staging)
    return [added for each in additions for added in _report(each, embedder)]


def remove_book(path: Path, name: str, reveal: bool = False) -> records.Book:
    """With `reveal`, players may then see the changes that were hidden with its rules."""

    def plan(draft: Draft) -> records.Book:
        removed = draft.repo.book(name)
        draft.may_reveal = reveal
        game, slug = BookId.parse(removed["id"])
        del draft.edit(game).books[slug]
        draft.edit(game).books.pop(secrets_slug(slug), None)
        return removed

    return apply_change(path, plan, Embedder())


def _gather_earlier_versions(draft: Draft, addition: _Addition) -> None:
    """Bring what each book replaces into its game, and under its id."""
    game, moved = addition.game, addition.moved
    moved |= move_books(draft, [old for each in addition.books for old in each.replaces], game)
    for each in addition.books:
        slugs = [moved.get(old, old).slug for old in each.replaces]
        if each.is_joined:
            join_books(draft, game, slugs, each.id.slug)
            moved |= dict.fromkeys(each.replaces, each.id)
        elif slugs:
            each.id = BookId(game.id, slugs[0])


def _put(placement: Placement, game: GameDraft, layer: Layer | None) -> None:
    book, restored = placement.found.book, placement.found.restored
    book.slug = placement.id.slug
    if earlier := game.books.get(book.slug):
        inherit(book, earlier)
        if restored and Fingerprint.of(book).is_same(Fingerprint.of(earlier)):
            book.originals, book.source = earlier.originals, earlier.source
        book.gm_only |= earlier.gm_only
        if earlier.is_overlay and not restored:
            book.layer = earlier.layer
    if placement.fixes is not None:
        book.set_fixes(placement.fixes)
    book.layer = layer or book.layer
    apply_options(book)
    if book.slug == RULINGS:
        merge_rulings(game, placement.found)
    game.books[book.slug], game.is_added_to = book, True
    if not restored:  # An export lists secrets as a book of their own.
        put_secrets(game, book, placement.found.secrets)


def _refuse_if_too_large(game: GameDraft) -> None:
    """A game is built whole, so its books count together."""
    tally = Tally(f"With this, {game.game['name']}", "Put some of its books in another game.")
    for book in game.books.values():
        tally.add_book(book)


def _report(addition: _Addition, embedder: Embedder) -> Iterator[records.Added]:
    game, game_id = addition.game, addition.game.id
    stored = [each for each in addition.books if game.books[each.id.slug] is each.found.book]
    for each in stored:
        book, changes = each.found.book, None
        if revised := game.revisions.get(book.slug):
            new, gone, changed = ([str(EntryId(game_id, s)) for s in slugs] for slugs in revised)
            changes = records.Changes(added=new, removed=gone, changed=changed)
        notes = [
            *(embedder.notes(game_id, book.title) if each is stored[0] else ()),
            *(_hidden_notes(game) if each is stored[0] else ()),
            *_copy_notes(each),
            *_secrets_notes(each),
            *_build_notes(addition, each),
            *book.notes,
        ]
        grade, doubted, message = verdict(book)
        yield {
            "book": records.book_record(game_id, book),
            "game": game.game,
            "game_from": each.game_from.value,
            "passages": len(book.printed),
            "replaced": changes is not None,
            "changes": changes,
            "landings": landings(game_id, game.built.glossary, _reported(addition, each)),
            "verdict": {"grade": grade.value, "doubted": doubted, "message": message},
            "moved": records.move_records(addition.moved) if each is stored[0] else [],
            "notes": [cast(records.Note, asdict(note)) for note in notes],
        }


def _hidden_notes(game: GameDraft) -> Iterator[Note]:
    return (make_note("now-hidden", book.title, title=book.title) for book in game.newly_hidden)


def _copy_notes(added: Placement) -> Iterator[Note]:
    if other := added.copy_of:
        title = added.found.book.title
        yield make_note("copy", title, other=other, book=added.id, game=added.id.game)


def _secrets_notes(added: Placement) -> Iterator[Note]:
    if added.found.secrets:
        book = BookId(added.id.game, secrets_slug(added.id.slug))
        yield make_note("secrets", added.found.book.title, book=book)


def _reported(addition: _Addition, placement: Placement) -> list[Book]:
    """The book itself; and with the last, any errata that were waiting for the game's rules."""
    game, added = addition.game, placement.found.book
    waited = placement is addition.books[-1] and all(b.is_overlay for b in game.stored.values())
    kept = (book for slug, book in game.stored.items() if game.books.get(slug) is book)
    return [added, *kept] if waited and not added.is_overlay else [added]


def _build_notes(addition: _Addition, placement: Placement) -> Iterator[Note]:
    """Its own; and with the last book, those on errata that a new version left with no rule."""
    glossary = addition.game.built.glossary
    still_laid = (
        Place(book.slug, passage.file, passage.line, passage.page)
        for book in glossary.tree.books
        for passage in book.passages
        if passage.effect
    )
    loose = addition.laid.difference(still_laid) if placement is addition.books[-1] else set()
    reported = _reported(addition, placement)
    for owner, note in glossary.notes:
        if owner in reported or (
            loose and Place(owner.slug, note.file, note.line, note.page) in loose
        ):
            yield note
