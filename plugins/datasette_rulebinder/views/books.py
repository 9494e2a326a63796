"""The pages for browsing: a game, its A–Z, a book's contents and its continuous text."""

from sqlite3 import Connection

from datasette_rulebinder.http.request import Asked
from datasette_rulebinder.http.results import Page, Redirect, Reply
from glossary.errors import NotFound
from kb._model.urls import entry_path, game_path
from kb._queries.browsing import by_initial
from kb._queries.catalog import Catalog
from kb._queries.entry_view import changed_entries
from kb._queries.outline import Heading, Outline

# Names on one page of the A–Z or of the contents.
_NAMES = 600


def game(connection: Connection, asked: Asked) -> Reply:
    catalog = Catalog(connection)
    chosen = catalog.game(asked.parts["game"])
    if chosen["id"] != asked.parts["game"]:
        return Redirect(game_path(chosen["id"]))
    if asked.json:
        return Page("game", catalog.contents(chosen["id"]))
    entries = catalog.listed(chosen["id"])
    books = [key for key, book in catalog.books.items() if book["game"] == chosen["id"]]
    context = {
        "game": chosen,
        "languages": catalog.languages,
        "outlines": [Outline(catalog, book) for book in books],
        "letters": by_initial(entries),
        "total": len(entries),
        "limit": _NAMES,
    }
    return Page("game", {}, context)


def letter(connection: Connection, asked: Asked) -> Reply:
    catalog = Catalog(connection)
    chosen = catalog.game(asked.parts["game"])
    letters = by_initial(catalog.listed(chosen["id"]))
    initial = asked.parts["letter"]
    initial = initial if initial in letters else initial.upper()
    if initial not in letters:
        raise NotFound(f"{chosen['name']} has no rules under “{asked.parts['letter']}”.")
    offset = asked.number("offset", 0)
    data = {
        "game": chosen,
        "letter": initial,
        "letters": {each: len(entries) for each, entries in letters.items()},
        "entries": letters[initial][offset : offset + _NAMES],
    }
    return Page("letter", data, _context(catalog, asked) | {"offset": offset, "limit": _NAMES})


def contents(connection: Connection, asked: Asked) -> Reply:
    catalog = Catalog(connection)
    outline = _outline(catalog, asked)
    heading = outline.at(int(asked.parts["position"]))
    offset = asked.number("offset", 0)
    shown = heading.children[offset : offset + _NAMES]
    data = {
        "book": outline.book,
        "title": heading.title,
        "contents": [_listing(each) | {"total": len(each.children)} for each in shown],
        "total": len(heading.children),
    }
    context = {"heading": heading, "shown": shown, "offset": offset, "limit": _NAMES}
    return Page("contents", data, _context(catalog, asked) | context)


def read(connection: Connection, asked: Asked) -> Reply:
    catalog = Catalog(connection)
    outline = _outline(catalog, asked)
    stretch = outline.stretch(int(asked.parts["position"]))
    first, following = stretch.sections[0][0], stretch.next
    data: dict[str, object] = {
        "book": outline.book,
        "chapter": stretch.chapter.title,
        "part": stretch.number,
        "parts": stretch.total,
        "previous": stretch.previous.position if stretch.previous else None,
        "next": following.position if following else None,
    }
    if asked.json:
        stop = following.position if following else None
        data["passages"] = catalog.passages(outline.book["id"], first.position, stop)
    context = {"stretch": stretch, "changed": changed_entries(catalog, outline.book)}
    return Page("read", data, _context(catalog, asked) | context)


def _outline(catalog: Catalog, asked: Asked) -> Outline:
    return Outline(catalog, f"{catalog.game(asked.parts['game'])['id']}:{asked.parts['book']}")


def _context(catalog: Catalog, asked: Asked) -> dict[str, object]:
    return {"game": catalog.game(asked.parts["game"]), "languages": catalog.languages}


def _listing(heading: Heading) -> dict[str, object]:
    entry = heading.entry
    return {
        "id": entry,
        "title": heading.title,
        "url": entry_path(entry),
        "position": heading.position,
    }
