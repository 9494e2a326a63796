"""Changing what the binder says of a book or a game, without reading the book again."""

from dataclasses import dataclass
from pathlib import Path

from glossary.entries.identity import Fingerprint
from glossary.errors import BookConflict, RulebinderError
from glossary.model.book import RULINGS, Book, Layer, is_secrets
from glossary.model.ids import BookId, game_id
from kb._books.draft import Draft, GameDraft, apply_change
from kb._books.moving import move_books
from kb._books.options import apply_options
from kb._books.secrets import describe_secrets
from kb._model import records
from kb._search.embeddings.sync import Embedder


@dataclass(frozen=True, slots=True)
class BookEdit:
    """None leaves a value as it is. An empty licence or credit takes it away."""

    title: str | None = None
    game: str | None = None
    layer: Layer | None = None
    licence: str | None = None
    credit: str | None = None
    gm_only: bool | None = None


def edit_book(path: Path, book_id: BookId, edit: BookEdit) -> records.Edited:
    def plan(draft: Draft) -> records.Edited:
        stored = BookId.parse(draft.repo.book(str(book_id))["id"])
        game = draft.edit(stored.game)
        book = game.books[stored.slug]
        if (book.layer == "summary" or book.slug == RULINGS) and (edit.game or edit.layer):
            raise RulebinderError(
                f"{stored} is not a book that you added, so it keeps its game and layer."
            )
        if is_secrets(book.slug):
            raise RulebinderError(
                f"{stored} holds another book's secrets, and follows it. Edit that book instead."
            )
        moved: dict[BookId, BookId] = {}
        if edit.game is not None:
            game = draft.edit(draft.repo.id_for_game(edit.game), edit.game)
            _refuse_copy(book, game)
            moved = move_books(draft, [stored], game)
            book.guessed_from, book.options["game"] = None, game.id
        _apply(edit, book)
        describe_secrets(game, book)
        return {
            "book": records.book_record(game.id, book),
            "game": game.game,
            "moved": records.move_records(moved),
        }

    return apply_change(path, plan, Embedder())


def _refuse_copy(book: Book, game: GameDraft) -> None:
    text = Fingerprint.of(book)
    for other in game.books.values():
        if other is not book and other.layer == book.layer and text.is_same(Fingerprint.of(other)):
            raise BookConflict(
                f"{game.id} already has the same text, as the book {other.slug}. "
                "Remove one of the two instead."
            )


def _apply(edit: BookEdit, book: Book) -> None:
    given = {"title": edit.title, "licence": edit.licence, "credit": edit.credit}
    book.options |= {key: value for key, value in given.items() if value is not None}
    apply_options(book)
    if edit.gm_only is not None:
        book.gm_only = edit.gm_only
    book.layer = edit.layer or book.layer


def rename_game(path: Path, game: str, name: str) -> records.Game:
    def plan(draft: Draft) -> records.Game:
        renamed = draft.edit(draft.repo.game(game)["id"])
        for other in draft.repo.games():
            if other["id"] != renamed.id and game_id(name) in (other["id"], game_id(other["name"])):
                raise RulebinderError(
                    f"There is already a game {other['name']} ({other['id']}).",
                    "To join the two, "
                    f"move each book with: rulebinder edit BOOK --game {other['id']}",
                    site_remedy="To join the two, press “Edit” on each book and change its game.",
                )
        renamed.game["name"] = name
        return renamed.game

    return apply_change(path, plan, Embedder())
