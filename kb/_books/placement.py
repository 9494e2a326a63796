"""Which game and layer an added book goes to, where the user has not said."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from difflib import get_close_matches
from typing import cast

from glossary.errors import RulebinderError
from glossary.model.book import OVERLAYS, Layer
from glossary.model.ids import BookId, game_id
from ingest.found import Found, GameFrom
from kb._queries.repository import Repository


def in_place_of(repo: Repository, found: Found, book: str) -> Found:
    """The book to replace settles the game too, unless the user named one."""
    target = repo.book(book, game_id(found.game) if found.game_from is GameFrom.GIVEN else None)
    found.book.slug = BookId.parse(target["id"]).slug
    if game_id(found.game) == target["game"]:
        return found
    return Found(found.book, target["game"], GameFrom.REPLACED_BOOK, found.source)


def placed(repo: Repository, found: Found, layer: Layer | None) -> Found:
    """A book that is added again stays in its game and its layer."""
    games = [game["id"] for game in repo.games()]
    earlier = repo.books_from(found.book.origin)
    is_guess = found.game_from not in (GameFrom.GIVEN, GameFrom.FRONT_MATTER)
    if is_guess and len(earlier) == 1 and game_id(found.game) != earlier[0].game:
        found = replace(found, game=earlier[0].game, game_from=GameFrom.BINDER)
    elif layer in OVERLAYS and game_id(found.game) not in games:
        found = _game_to_lay_over(found, games, is_guess)
    stored = repo.books.get(str(book_id(found)))
    if layer or (stored and stored["as"] in OVERLAYS and not found.restored):
        found.book.layer = layer or cast(Layer, stored and stored["as"])
    return found


def book_id(found: Found) -> BookId:
    return BookId(game_id(found.game), found.book.slug)


def _game_to_lay_over(found: Found, games: list[str], is_guess: bool) -> Found:
    """Errata may come before their book, but not under a guessed name or a mistyped one."""
    if is_guess and len(games) == 1:
        return replace(found, game=games[0], game_from=GameFrom.BINDER)
    if is_guess or get_close_matches(game_id(found.game), games):
        known = f" The binder has: {', '.join(games)}." if games else ""
        fault = (
            "say which game it changes"
            if is_guess
            else f"there is no game {found.game!r}. Name one"
        )
        raise RulebinderError(f"{found.book.title}: {fault}, with --game.{known}")
    return found


def wrong_guesses(repo: Repository, found: list[Found]) -> Iterator[BookId]:
    """Adding a source again with its game named moves it out of the games that were guessed."""
    files: dict[str, set[str]] = defaultdict(set)
    for each in found:
        if each.game_from is GameFrom.GIVEN:
            files[each.source] |= {passage.file for passage in each.book.passages}
    staying = set(map(book_id, found))
    for source, added in files.items():
        for book, held in repo.files_of_guessed_books(source).items():
            # A book whose files have since left the folder is all that remains of them.
            if book not in staying and held <= added:
                yield book
