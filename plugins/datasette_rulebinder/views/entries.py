"""One function a page. Each runs in a database thread, inside one read transaction."""

from collections.abc import Callable
from sqlite3 import Connection

from datasette_rulebinder.http.request import BACKLINKS, ENTRIES, HITS, MOST_NAMES, Asked
from datasette_rulebinder.http.results import Data, Page, Redirect, Reply, problem
from glossary.errors import NotFound, RulebinderError
from glossary.notes import FINDING_TITLES
from kb import _search
from kb._books import check as _check
from kb._model.records import Game
from kb._model.urls import entry_path
from kb._queries import browsing
from kb._queries.catalog import Catalog
from kb._service import queries

View = Callable[[Connection, Asked], Reply]


def home(connection: Connection, asked: Asked) -> Reply:
    catalog = Catalog(connection)
    return Page("home", {"games": catalog.shelf()}, {"rules": browsing.rule_counts(catalog)})


def search(connection: Connection, asked: Asked) -> Reply:
    catalog = Catalog(connection)
    game = _chosen_game(catalog, asked)
    limit = asked.limit(HITS)
    offset = asked.number("offset", 0)
    game_id = game["id"] if game else None
    results = queries.search_page(connection, asked.text("q"), game_id, limit, offset)
    # A mere mention of an undefined term is no answer to show in full.
    has_answer = results["hits"] and not (offset or asked.json or results["undefined"])
    top = catalog.view(results["hits"][0]["id"]) if has_answer else None
    context = _context(catalog, game) | {"limit": limit, "offset": offset, "top": top}
    return Page("search", results, context)


def lookup(connection: Connection, asked: Asked) -> Reply:
    catalog = Catalog(connection)
    game = _chosen_game(catalog, asked)
    game_id = game["id"] if game else None
    names = asked.arguments.get("name", [])
    if not any(names):
        raise RulebinderError("Say which rule to look up: add ?name= and its name to the address.")
    if len(names) > MOST_NAMES:
        raise RulebinderError(f"Look up at most {MOST_NAMES} names in one request.")
    if asked.json:
        return Data(queries.answers(connection, names, game_id))
    found = _search.lookup(connection, names[0], game_id)
    if len(found["entries"]) == 1:
        return Redirect(found["entries"][0]["url"], keep_query=False)
    return Page("lookup", found, _context(catalog, game), 200 if found["entries"] else 404)


def entry(connection: Connection, asked: Asked) -> Reply:
    catalog = Catalog(connection)
    entry_id = f"{asked.parts['game']}/{asked.parts['slug']}"
    try:
        view = catalog.view(entry_id)
    except NotFound:
        return _missing_entry(connection, catalog.game(asked.parts["game"]), asked.parts["slug"])
    if view.entry["id"] != entry_id:
        return Redirect(entry_path(view.entry["id"]))
    offset = asked.number("offset", 0)
    limit = asked.limit(BACKLINKS) if asked.json else BACKLINKS.usual
    data = queries.entry_page(catalog, view, limit, offset)
    home = browsing.home_section(view)
    context = {"view": view, "home": home, "limit": limit, "offset": offset}
    return Page("entry", data, _context(catalog, view.game) | context)


def entries(connection: Connection, asked: Asked) -> Reply:
    catalog = Catalog(connection)
    game = catalog.game(asked.parts["game"])
    return Data(queries.entry_list(catalog, game, asked.limit(ENTRIES), asked.number("offset", 0)))


def compare(connection: Connection, asked: Asked) -> Reply:
    catalog = Catalog(connection)
    own = catalog.view(f"{asked.parts['game']}/{asked.parts['slug']}")
    others = browsing.elsewhere(catalog, own.entry["id"])
    views = [own, *(catalog.view(other["id"]) for other in others)]
    data = {"name": own.entry["title"], "entries": [view.entry for view in views]}
    return Page("compare", data, _context(catalog, None) | {"views": views})


def check(connection: Connection, asked: Asked) -> Reply:
    catalog = Catalog(connection)
    game = _chosen_game(catalog, asked)
    report = _check.check(connection, game["id"] if game else None)
    context = {"game": game, "games": catalog.games(), "titles": FINDING_TITLES}
    return Page("check", report, context)


def unknown(connection: Connection, asked: Asked) -> Reply:
    raise NotFound("There is no page at this address.")


def _context(catalog: Catalog, game: Game | None) -> dict[str, object]:
    return {"game": game, "games": catalog.games(), "languages": catalog.languages}


def _chosen_game(catalog: Catalog, asked: Asked) -> Game | None:
    return catalog.game(asked.text("game")) if asked.text("game") else None


def _missing_entry(connection: Connection, game: Game, slug: str) -> Page:
    near = _search.lookup(connection, slug.replace("-", " "), game["id"])
    message = f"{game['name']} has no entry “{slug}”."
    return problem(404, message, game=game, suggestions=near["entries"] + near["suggestions"])
