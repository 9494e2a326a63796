"""Every change that a front end can make to a binder. Each is all or nothing."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import cast

from glossary.errors import RulebinderError, SourceError
from glossary.layers.entry_names import split_path
from glossary.model.ids import BookId, EntryId
from ingest.found import Found
from ingest.gc_tuning import relaxed_gc
from ingest.options import Options, Progress
from ingest.sources.discover import skipped_file
from ingest.tally import Tally
from kb._books.add_remove import add_books, remove_book
from kb._books.dismiss import set_dismissed
from kb._books.edit import BookEdit, edit_book, rename_game
from kb._books.house import make_ruling, withdraw_ruling
from kb._books.options import READING_OPTIONS, read_as_before
from kb._books.placement import Destination
from kb._books.reread import reread_books, why_unreadable
from kb._books.starter import starter_books
from kb._model.records import Added, Book, Edited, Game, ListedFinding, Note, Reread, Ruling
from kb._queries.repository import storable
from kb._search.embeddings.model_files import obtain
from kb._search.embeddings.sync import Embedder
from kb._service.binder_file import BinderFile

__all__ = [
    "BookEdit",
    "Destination",
    "add",
    "add_starter",
    "add_uploaded",
    "dismiss",
    "edit",
    "embedder",
    "remove",
    "rename",
    "reread",
]


@relaxed_gc()
def add(
    binder: BinderFile,
    sources: Sequence[Path],
    to: Destination,
    options: Options,
    embedder: Embedder,
    title: str | None = None,
    gm_only: bool = False,
    original: bool | None = None,
) -> list[Added]:
    if not sources:
        raise RulebinderError("There is nothing to add. Name a file or a folder.")
    _check_layer(to.layer)
    to = replace(to, game=_text(to.game), book=_text(to.book))
    read = _reader(binder, to)
    found = [each for path in sources for each in read(path, options)]
    if title is not None and len(found) > 1:
        raise RulebinderError(
            f"--title names one book, and there are {len(found)} here. Add them without it, "
            "then use: rulebinder edit BOOK --title TEXT"
        )
    title = _name(title, "A title")
    for each in found:
        _note_options(each, to, options, title, gm_only, original)
    options.progress("Linking and indexing", 0, 0)
    return add_books(binder.path, found, to, embedder, keep_originals=original is not False)


@relaxed_gc()
def add_uploaded(
    binder: BinderFile, sources: Mapping[Path, Options], to: Destination, gm_only: bool
) -> list[Added]:
    """Each source has its own options, and a question about reading one is `about` its name.

    As in a folder, one that cannot be read is skipped, with a note on the first book.
    """
    _check_layer(to.layer)
    to, found = replace(to, game=_text(to.game)), []
    skipped: dict[Path, SourceError] = {}
    read = _reader(binder, to, skipped)
    for path, options in sources.items():
        found += [(each, options) for each in read(path, options)]
        if (error := skipped.get(path)) and error.question:
            error.question = error.question._replace(about=path.name)
            raise error
    if not found:
        raise SourceError("\n".join(error.on_site for error in skipped.values()))
    for each, options in found:
        _note_options(each, to, options, None, gm_only, None)
    options.progress("Linking and indexing", 0, 0)
    books = [each for each, _ in found]
    added = add_books(binder.path, books, to, Embedder(None, options.progress), keep_originals=True)
    # Not stored with the book, whose readers have no business with the other files' names.
    notes = (skipped_file(path.name, error.on_site) for path, error in skipped.items())
    added[0]["notes"][:0] = [cast(Note, asdict(note)) for note in notes]
    return added


def _reader(
    binder: BinderFile, to: Destination, skipped: dict[Path, SourceError] | None = None
) -> Callable[[Path, Options], list[Found]]:
    """It refuses the source that makes too much to hold at once. An export is restored whole.

    With `skipped`, the error of a source that cannot be read goes there.
    """
    tally = Tally("What you are adding", "Add fewer books at a time, and to several games.")

    def read(path: Path, options: Options) -> list[Found]:
        try:
            found = read_as_before(binder.path, path, to, options)
        except SourceError as error:
            if skipped is None:
                raise
            skipped[path], found = error, []
        for each in found:
            if not each.restored:
                tally.add_book(each.book)
        return found

    return read


def _note_options(
    found: Found,
    to: Destination,
    options: Options,
    title: str | None,
    gm_only: bool,
    original: bool | None,
) -> None:
    given = {
        key: getattr(options, key) for key in (*READING_OPTIONS, "language", "licence", "credit")
    }
    given |= {"title": title, "game": to.game}
    given["original"] = {True: "yes", False: "no", None: None}[original]
    found.book.options = {key: storable(text) for key, text in given.items() if text is not None}
    found.book.gm_only |= gm_only


def add_starter(binder: BinderFile, embedder: Embedder) -> list[Added]:
    return add_books(binder.path, starter_books(), Destination(), embedder, keep_originals=False)


@relaxed_gc()
def reread(binder: BinderFile, names: Sequence[str], options: Options) -> Reread:
    """With no book named, those that cannot be read again are passed over."""
    with binder.queries() as queries:
        named, books = queries.book_ids(names), queries.readable_books()
    if named:
        books, skipped = [book for book in books if str(book.id) in named], []
    else:
        reasons = [(book, why_unreadable(binder.path, book)) for book in books]
        books = [book for book, reason in reasons if not reason]
        skipped = [{"book": str(book.id), "reason": reason} for book, reason in reasons if reason]
    read = reread_books(binder.path, books, options, Embedder(None, options.progress))
    return {"books": read, "skipped": skipped}


@relaxed_gc()
def remove(binder: BinderFile, book: str, reveal: bool = False) -> Book:
    return remove_book(binder.path, str(_book_id(binder, book)), reveal)


@relaxed_gc()
def edit(binder: BinderFile, book: str, change: BookEdit) -> Edited:
    if change == BookEdit():
        raise RulebinderError("Say what to change, such as --title TEXT or --game NAME.")
    _check_layer(change.layer)
    change = replace(
        change,
        title=_name(change.title, "A title"),
        game=_name(change.game, "A game's name"),
        licence=_text(change.licence),
        credit=_text(change.credit),
    )
    return edit_book(binder.path, _book_id(binder, book), change)


@relaxed_gc()
def rename(binder: BinderFile, game: str, name: str) -> Game:
    with binder.queries() as queries:
        game = queries.game(game)["id"]
    return rename_game(binder.path, game, _name(name, "A game's name") or "")


def dismiss(
    binder: BinderFile, names: Sequence[str], game: str | None, *, restore: bool = False
) -> list[ListedFinding]:
    if not names:
        raise RulebinderError("Name a finding, by its id or by the name that it is about.")
    with binder.queries() as queries:
        games = [queries.game(game)] if game else queries.games()
    ids = [each["id"] for each in games]
    return set_dismissed(binder.path, ids, [storable(name) for name in names], not restore)


def _book_id(binder: BinderFile, name: str) -> BookId:
    """Reading first refuses a missing binder, which writing would make."""
    with binder.queries() as queries:
        return BookId.parse(queries.book_ids([name])[0])


def _check_layer(layer: str | None) -> None:
    if layer not in (None, "rules", "errata", "house"):
        raise RulebinderError(f"There is no layer {layer!r}. Use rules, errata or house.")


def _text(given: str | None) -> str | None:
    return given and storable(given)


def _name(given: str | None, what: str) -> str | None:
    if given is not None and not given.strip():
        raise RulebinderError(f"{what} cannot be empty. Give some text.")
    return given and " ".join(storable(given).split())


@relaxed_gc()
def house(
    binder: BinderFile,
    name: str,
    text: str,
    game: str | None,
    *,
    replaces: bool,
    new: bool,
    withdraw: bool,
) -> Ruling:
    if withdraw and (replaces or new):
        raise RulebinderError("--withdraw takes a ruling back, so leave out --replaces and --new.")
    name, text = " ".join(storable(name).split()), storable(text)
    with binder.queries() as queries:
        games = [each["id"] for each in queries.games()]
        if game is not None:
            games = [queries.game(game)["id"]]
        elif view := queries.view_if_any(name):
            name = view.entry["id"]
            games = [EntryId.parse(name).game]
        elif name and games[1:] and (named := queries.lookup(split_path(name)[-1])["entries"]):
            games = list(dict.fromkeys(EntryId.parse(each["id"]).game for each in named))
    if not games:
        raise RulebinderError(f"{binder.path} holds no game to rule on. Add a book first.")
    if withdraw:
        return withdraw_ruling(binder.path, games, name, text)
    return make_ruling(binder.path, games, name, text, replaces=replaces, new=new)


@relaxed_gc()
def rule_on(binder: BinderFile, entry: str, text: str, replaces: bool, instead_of: str) -> Ruling:
    """`instead_of` is the text of the entry's ruling to change, or empty for one more."""
    games = [EntryId.parse(entry).game]
    return make_ruling(
        binder.path, games, entry, storable(text), replaces=replaces, new=False, old=instead_of
    )


def embedder(is_wanted: bool, model: str | None, progress: Progress) -> Embedder:
    """Unless vectors are wanted, it only keeps up those that a game already has."""
    if not (is_wanted or model):
        return Embedder(None, progress)
    progress("Loading the sentence model", 0, 0)
    return Embedder(obtain(model), progress)
