"""Putting books into a binder and taking them out: which game, and which book they replace."""

from collections import defaultdict
from dataclasses import asdict
from dataclasses import replace as replace_fields
from difflib import get_close_matches
from pathlib import Path
from typing import cast

from sqlite_utils import Database

from glossary.build import build_glossary
from glossary.entries.previous_build import PreviousBuild
from glossary.entries.revisions import revision
from glossary.entries.similarity import mostly_shared, phrases
from glossary.errors import BookConflict, NotFound, RulebinderError
from glossary.layers.errata_lists import split_changes
from glossary.model.book import OVERLAYS, Book, Layer
from glossary.model.glossary import Glossary
from glossary.model.ids import game_id
from glossary.text.names import slugify
from ingest import read_source
from ingest.found import Found, GameFrom
from kb._model import records
from kb._queries.catalog import Catalog
from kb._search.embeddings.sync import VectorKeeper
from kb._storage import revisions
from kb._storage.load_game import load_game
from kb._storage.write_game import GameWriter, delete_game, purge_indexes

STARTER_BOOK = "starter-summary"


def starter_books() -> list[Found]:
    import glossary

    folders = sorted(path for path in (Path(glossary.__path__[0]) / "starter").iterdir())
    found = [each for folder in folders if folder.is_dir() for each in read_source(folder)]
    for each in found:
        each.book.slug = each.book.origin = STARTER_BOOK
        each.book.layer = "summary"
    return found


def add_books(
    path: Path,
    found: list[Found],
    keeper: VectorKeeper,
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
    added = keeper.write(
        path,
        lambda db: _add_books(db, found, book, replace, layer),
        lambda added: [each["game"]["id"] for each in added],
    )
    for each in added:
        if note := keeper.notes.pop(each["game"]["id"], None):
            placed = asdict(note) | {"file": each["book"]["title"]}
            each["notes"].insert(0, cast(records.Note, placed))
    return added


def _add_books(
    db: Database, found: list[Found], book: str | None, replace: str | None, layer: Layer | None
) -> list[records.Added]:
    if book is not None:
        found[0].book.slug = _book_slug(book)
    if replace is not None:
        found = [_aimed_at(Catalog(db.conn), found[0], replace)]
    found = [_layered(Catalog(db.conn), each, layer) for each in found]
    _drop_wrong_guesses(db, found)
    by_game: dict[str, list[Found]] = defaultdict(list)
    for each in found:
        by_game[game_id(each.game)].append(each)
    return [
        added
        for game, books in by_game.items()
        for added in _add_to_game(db, game, books, book is not None, replace is not None)
    ]


def remove_book(path: Path, book: str) -> records.Book:
    def change(db: Database) -> records.Book:
        removed = _remove(db, book)
        purge_indexes(db)
        return removed

    return VectorKeeper().write(path, change)


def _remove(db: Database, book: str) -> records.Book:
    catalog = Catalog(db.conn)
    removed = catalog.book(book)
    game = catalog.game(removed["game"])
    previous = load_game(db.conn, game["id"])
    slug = removed["id"].partition(":")[2]
    _rebuild(db, game, [each for each in previous.tree.books if each.slug != slug], previous)
    return removed


def _drop_wrong_guesses(db: Database, found: list[Found]) -> None:
    """Adding a source again with its game named moves it out of the games that were guessed."""
    files: dict[str, set[str]] = defaultdict(set)
    for each in found:
        if each.game_from is GameFrom.GIVEN:
            files[each.source] |= {passage.file for passage in each.book.passages}
    staying = {f"{game_id(each.game)}:{each.book.slug}" for each in found}
    for source, added in files.items():
        guessed = db.execute("select id from books where guessed_from = ?", [source]).fetchall()
        for (book,) in guessed:
            held = db.execute("select distinct file from passages where book = ?", [book])
            # A book whose files have since left the folder is all that remains of them.
            if book not in staying and {file for (file,) in held} <= added:
                _remove(db, book)


def _book_slug(name: str) -> str:
    if slug := slugify(name.rpartition(":")[2]):
        return slug
    raise RulebinderError(f"{name!r} cannot be a book's id: it needs a letter or a digit.")


def _aimed_at(catalog: Catalog, found: Found, replace: str) -> Found:
    """The book to replace settles the game too, unless the user named one."""
    target = catalog.book(
        replace, game_id(found.game) if found.game_from is GameFrom.GIVEN else None
    )
    found.book.slug = target["id"].partition(":")[2]
    if game_id(found.game) == target["game"]:
        return found
    return Found(found.book, target["game"], GameFrom.REPLACED_BOOK, found.source)


def _layered(catalog: Catalog, found: Found, layer: Layer | None) -> Found:
    """A book that is added again stays in its game and its layer."""
    games = [game["id"] for game in catalog.games()]
    earlier = [
        row[0]
        for row in catalog.rows("select game from books where origin = ?", [found.book.origin])
    ]
    is_guess = found.game_from not in (GameFrom.GIVEN, GameFrom.FRONT_MATTER)
    if is_guess and len(earlier) == 1 and game_id(found.game) != earlier[0]:
        found = replace_fields(found, game=earlier[0], game_from=GameFrom.BINDER)
    elif layer in OVERLAYS and game_id(found.game) not in games:
        found = _game_to_lay_over(found, games, is_guess)
    stored = catalog.books.get(f"{game_id(found.game)}:{found.book.slug}")
    if layer or (stored and stored["as"] in OVERLAYS and not found.restored):
        found.book.layer = layer or cast(Layer, stored and stored["as"])
    return found


def _game_to_lay_over(found: Found, games: list[str], is_guess: bool) -> Found:
    """Errata may come before their book, but not under a guessed name or a mistyped one."""
    if is_guess and len(games) == 1:
        return replace_fields(found, game=games[0], game_from=GameFrom.BINDER)
    if is_guess or get_close_matches(game_id(found.game), games):
        known = f" The binder has: {', '.join(games)}." if games else ""
        fault = (
            "say which game it changes"
            if is_guess
            else f"there is no game {found.game!r}. Name one"
        )
        raise RulebinderError(f"{found.book.title}: {fault}, with --game.{known}")
    return found


def _add_to_game(
    db: Database, identifier: str, found: list[Found], named: bool, replacing: bool
) -> list[records.Added]:
    try:
        game = Catalog(db.conn).game(identifier)
    except NotFound:
        game = {"id": identifier, "name": " ".join(found[0].game.split())}
    previous = load_game(db.conn, identifier)
    books = {book.slug: book for book in previous.tree.books}
    stored = dict(books)
    for each in found:
        if each.book.is_overlay:
            split_changes(each.book, books.values())
        if not replacing:
            _check_identity(each.book, books, identifier, named or each.restored)
        books[each.book.slug] = each.book
    laid = _laid_places(db, identifier)
    glossary = _rebuild(db, game, list(books.values()), previous)
    assert glossary
    # A new version that renames or drops a rule leaves what was laid over it with no rule.
    loose = laid - _laid_places(db, identifier)
    catalog = Catalog(db.conn)

    def added(each: Found) -> records.Added:
        book = catalog.book(f"{identifier}:{each.book.slug}")
        changes: records.Changes | None = None
        if old := stored.get(each.book.slug):
            revised = revision(old, each.book, previous, glossary)
            revisions.record(db.conn, book["id"], revised)
            new, gone, changed = ([f"{identifier}/{slug}" for slug in slugs] for slugs in revised)
            changes = {"added": new, "removed": gone, "changed": changed}
        derived = (
            note
            for owner, note in glossary.notes
            if owner is each.book
            or (
                each is found[-1]
                and (f"{identifier}:{owner.slug}", note.file, note.line, note.page) in loose
            )
        )
        return {
            "book": book,
            "game": game,
            "game_from": each.game_from.value,
            "passages": len(each.book.passages),
            "replaced": changes is not None,
            "changes": changes,
            "notes": [cast(records.Note, asdict(note)) for note in (*derived, *each.book.notes)],
        }

    return [added(each) for each in found if books[each.book.slug] is each.book]


def _laid_places(db: Database, game: str) -> set[tuple[object, ...]]:
    query = (
        "select book, file, line, page from passages where effect is not null"
        " and book in (select id from books where game = ? and layer in ('errata', 'house'))"
    )
    return set(map(tuple, db.execute(query, [game])))


def _check_identity(book: Book, shelf: dict[str, Book], game: str, named: bool) -> None:
    """Refuse to guess whether a book is a new version of another."""
    file = book.passages[0].file if len({p.file for p in book.passages}) == 1 else book.title
    if namesake := shelf.get(book.slug):
        if namesake.origin != book.origin and not (
            namesake.layer == book.layer and mostly_shared(phrases(book), phrases(namesake))
        ):
            raise BookConflict(
                f"{file}: {game} already has a different book with the id {book.slug}. "
                f"To keep both, give this one another id with --book ID; "
                f"to put it in the other's place, use --replace {book.slug}."
            )
        return
    peers = [] if named else [other for other in shelf.values() if other.layer == book.layer]
    ours = phrases(book) if peers else set()
    for other in peers:
        if mostly_shared(ours, phrases(other)):
            raise BookConflict(
                f"{file}: this is mostly the same text as the book {other.slug} of {game}. "
                f"If it is a new version, use --replace {other.slug}; "
                f"to keep both, use --book {book.slug}."
            )


def _rebuild(
    db: Database, game: records.Game, books: list[Book], previous: PreviousBuild
) -> Glossary | None:
    delete_game(db, game["id"])
    glossary = build_glossary(books, previous) if books else None
    if glossary:
        GameWriter(db, game, glossary).write()
    revisions.carry_over(db.conn, game["id"], glossary)
    return glossary
