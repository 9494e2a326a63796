"""Where each added book goes: its game, its id, and the books whose place it takes."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from itertools import count

from glossary.entries.identity import Arrival, Fingerprint, KnownBook, earlier_version
from glossary.errors import Question, RulebinderError
from glossary.model.book import OVERLAYS, RULINGS, Layer, is_secrets
from glossary.model.fixes import Fix
from glossary.model.ids import BookId
from glossary.text.names import slugify
from ingest.found import Found, GameFrom
from kb._queries.known_books import similar_books
from kb._queries.repository import Repository


@dataclass(frozen=True, slots=True)
class Destination:
    """What the user said of where books go. `book` is a new id, and `replace` an old one.

    `versions` says, by a book's origin, which book it replaces, or with "" that it replaces none.
    """

    game: str | None = None
    book: str | None = None
    replace: str | None = None
    layer: Layer | None = None
    versions: Mapping[str, str] = field(default_factory=dict)


@dataclass(slots=True)
class Placement:
    """`replaces` is its earlier version, or if it `is_joined`, the parts that it was read as.

    `copy_of` is a book of another game that has mostly the same text, and stays.
    `fixes` take the place of those that its earlier version has.
    """

    found: Found
    id: BookId
    game_from: GameFrom
    replaces: list[BookId] = field(default_factory=list)
    is_joined: bool = False
    copy_of: BookId | None = None
    fixes: tuple[Fix, ...] | None = None


def place(repo: Repository, found: list[Found], to: Destination) -> list[Placement]:
    if to.book is not None and to.replace is not None:
        raise RulebinderError(
            "Give --book for a new book or --replace for a new version, not both."
        )
    if (to.book is not None or to.replace is not None) and len(found) != 1:
        raise RulebinderError(
            f"--book and --replace name one book, and there are {len(found)} here. "
            "Add them one at a time."
        )
    if to.replace is not None:
        return [_in_place_of(repo, found[0], to.replace, to.game)]
    if to.book is not None:
        found[0].book.slug = _book_slug(to.book)
    placer = _Placer(repo, found, to)
    return list(map(placer.place, found))


def _book_slug(name: str) -> str:
    if slug := slugify(name.rpartition(":")[2]):
        return slug
    raise RulebinderError(f"{name!r} cannot be a book's id: it needs a letter or a digit.")


def _in_place_of(repo: Repository, found: Found, book: str, game: str | None) -> Placement:
    """The book to replace settles the game too, unless the user named one."""
    named = repo.id_for_game(found.game)
    has_it = any(BookId.parse(each) == (named, slugify(book)) for each in repo.books)
    is_named = game or (found.game_from is GameFrom.GIVEN and has_it)
    target = BookId.parse(repo.book(book, named if is_named else None)["id"])
    game_from = found.game_from if target.game == named else GameFrom.REPLACED_BOOK
    return Placement(found, target, game_from, [target])


class _Placer:
    def __init__(self, repo: Repository, found: list[Found], to: Destination) -> None:
        self._repo, self._to = repo, to
        books, sources = [each.book for each in found], {each.source for each in found}
        self._stored = similar_books(repo, books, sources) if repo.books else []
        self._known = {
            each.known.id: each.known
            for each in self._stored
            if each.known.id.slug != RULINGS and not is_secrets(each.known.id.slug)
        }
        self._texts = {each.book: Fingerprint.of(each.book) for each in found}
        self._games = [game["id"] for game in repo.games()]

    def place(self, found: Found) -> Placement:
        if found.book.slug == RULINGS:
            return self._place_rulings(found)
        if is_secrets(found.book.slug):
            return Placement(found, BookId(self._game_of(found), found.book.slug), found.game_from)
        if replaced := self._to.versions.get(found.book.origin):
            self._known.pop(BookId.parse(replaced), None)
            return _in_place_of(self._repo, found, replaced, None)
        if replaced is not None:
            found.book.slug = self._free_slug(found.book.slug)
        new, parts = self._arrival(found), self._take_parts(found)
        old = earlier_version(new, list(self._known.values()))
        if not old and self._to.layer in OVERLAYS and new.id.game not in self._games:
            game = self._game_to_lay_over(found, new)
            new = replace(new, id=new.id._replace(game=game), is_game_stated=True)
            old = earlier_version(new, list(self._known.values()))
        stays = old and (not new.is_game_stated or (found.restored and new.id in old.former_ids))
        book = old.id if old and stays else BookId(new.id.game, (old or new).id.slug)
        is_as_named = book.game == self._game_of(found)
        placement = Placement(found, book, found.game_from if is_as_named else GameFrom.BINDER)
        if old:
            placement.replaces = [] if old.is_arriving else [old.id]
            del self._known[old.id]
        else:
            placement.copy_of = self._copy_in_other_game(new)
        placement.replaces += parts
        placement.is_joined = bool(parts)
        layer = new.layer or (old.layer if old else found.book.layer)
        self._known[book] = KnownBook(
            book, layer, new.origin, new.text, not new.is_game_stated, is_arriving=True
        )
        return placement

    def _free_slug(self, slug: str) -> str:
        ids = [*map(BookId.parse, self._repo.books), *self._known]
        ids += (old for each in self._known.values() for old in each.former_ids)
        taken = {each.slug for each in ids}
        numbered = (f"{slug}-{number}" if number > 1 else slug for number in count(1))
        return next(each for each in numbered if each not in taken)

    def _place_rulings(self, found: Found) -> Placement:
        """An export's rulings join the game's, wherever it has gone."""
        book = BookId(self._game_of(found), RULINGS)
        moved = (each.known.id for each in self._stored if book in each.known.former_ids)
        return Placement(found, next(moved, book), found.game_from)

    def _take_parts(self, whole: Found) -> list[BookId]:
        """A folder's files may have been taken for books of several games, and now are one."""
        parts = [
            each.known.id
            for each in self._stored
            if each.guessed_from == whole.book.origin != each.known.origin
            and self._known.get(each.known.id) is each.known
            and each.known.text.is_mostly_in(self._texts[whole.book])
        ]
        for part in parts:
            del self._known[part]
        return parts

    def _game_of(self, found: Found) -> str:
        return found.game_id or self._repo.id_for_game(found.game)

    def _arrival(self, found: Found) -> Arrival:
        book, to = found.book, self._to
        files = {passage.file for passage in book.passages}
        is_own = found.restored or book.layer == "summary"
        return Arrival(
            id=BookId(self._game_of(found), book.slug),
            name=min(files) if len(files) == 1 else book.title,
            layer=to.layer or (book.layer if is_own else None),
            origin=book.origin,
            text=self._texts[book],
            is_game_stated=bool(to.game or is_own or self._names_its_game(found)),
            is_id_stated=bool(to.book or is_own or book.origin in to.versions),
        )

    def _names_its_game(self, found: Found) -> bool:
        """Its own word for its game holds, unless the user has overruled that."""
        if found.game_from not in (GameFrom.GIVEN, GameFrom.FRONT_MATTER):
            return False
        return not any(
            "game" in each.options
            and each.known.origin == found.book.origin
            and each.known.text.overlaps(self._texts[found.book])
            for each in self._stored
        )

    def _copy_in_other_game(self, new: Arrival) -> BookId | None:
        others = (old for old in self._known.values() if old.id.game != new.id.game)
        copies = (old.id for old in others if not old.is_arriving and new.text.is_mostly(old.text))
        return next(copies, None)

    def _game_to_lay_over(self, found: Found, new: Arrival) -> str:
        """Errata may come before their book, but not under a guessed name or a mistyped one."""
        games = self._games
        if not new.is_game_stated and len(games) == 1:
            return games[0]
        if new.is_game_stated and not get_close_matches(new.id.game, games):
            return new.id.game
        known = f" The binder has: {', '.join(games)}." if games else ""
        fault = (
            f"there is no game {found.game!r}."
            if new.is_game_stated
            else "it does not say which game it changes."
        )
        raise RulebinderError(
            f"{found.book.title}: {fault}",
            f"Name one with --game.{known}",
            question=Question("game", choices=tuple(games)),
        )
