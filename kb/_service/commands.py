"""Every change that a front end can make to a binder. Each is all or nothing."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from glossary.errors import RulebinderError
from glossary.layers.entry_names import split_path
from glossary.model.book import Layer
from glossary.model.ids import EntryId
from ingest import read_source
from ingest.gc_tuning import relaxed_gc
from ingest.options import Options, Progress
from kb._books.add_remove import add_books, remove_book
from kb._books.house import make_ruling, withdraw_ruling
from kb._books.starter import starter_books
from kb._model.records import Added, Book, Ruling
from kb._queries.repository import storable
from kb._search.embeddings.model_files import obtain
from kb._search.embeddings.sync import Embedder
from kb._service.binder_file import BinderFile


@dataclass(frozen=True, slots=True)
class Destination:
    """Where added books go. `book` gives a new book its id, and `replace` names an old one."""

    game: str | None = None
    book: str | None = None
    replace: str | None = None
    layer: Layer | None = None


@relaxed_gc()
def add(
    binder: BinderFile,
    sources: Sequence[Path],
    to: Destination,
    options: Options,
    embedder: Embedder,
) -> list[Added]:
    if not sources:
        raise RulebinderError("There is nothing to add. Name a file or a folder.")
    if to.layer not in (None, "rules", "errata", "house"):
        raise RulebinderError(f"There is no layer {to.layer!r}. Use rules, errata or house.")
    game, book, licence, credit = (
        each and storable(each) for each in (to.game, to.book, options.licence, options.credit)
    )
    options = replace(options, licence=licence, credit=credit)
    found = [each for path in sources for each in read_source(path, game=game, options=options)]
    options.progress("Linking and indexing", 0, 0)
    return add_books(binder.path, found, embedder, book, to.replace, to.layer)


def add_starter(binder: BinderFile, embedder: Embedder) -> list[Added]:
    return add_books(binder.path, starter_books(), embedder)


def remove(binder: BinderFile, book: str) -> Book:
    # Reading first refuses a missing binder, which writing would make.
    with binder.queries() as queries:
        (book_id,) = queries.book_ids([book])
    return remove_book(binder.path, book_id)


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
        elif name and (named := queries.lookup(split_path(name)[-1])["entries"]):
            games = list(dict.fromkeys(EntryId.parse(each["id"]).game for each in named))
    if not games:
        raise RulebinderError(f"{binder.path} holds no game to rule on. Add a book first.")
    if withdraw:
        return withdraw_ruling(binder.path, games, name, text)
    return make_ruling(binder.path, games, name, text, replaces=replaces, new=new)


def embedder(is_wanted: bool, model: str | None, progress: Progress) -> Embedder:
    """Unless vectors are wanted, it only keeps up those that a game already has."""
    if not (is_wanted or model):
        return Embedder(None, progress)
    progress("Loading the sentence model", 0, 0)
    return Embedder(obtain(model), progress)
