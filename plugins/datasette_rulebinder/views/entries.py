"""One function a page. Each runs in a database thread, inside one read transaction."""

from collections.abc import Callable

from datasette_rulebinder.http.request import BACKLINKS, ENTRIES, HITS, MOST_NAMES, RequestParams
from datasette_rulebinder.http.results import Data, Redirect, Reply
from glossary.model.ids import EntryId
from kb import NotFound, RulebinderError
from kb._model.records import Game
from kb._model.urls import entry_path
from kb._service import Queries
from kb._site import pages

View = Callable[[Queries, RequestParams], Reply]


def home(queries: Queries, params: RequestParams) -> Reply:
    return pages.HomePage.of(queries)


def search(queries: Queries, params: RequestParams) -> Reply:
    game = _chosen_game(queries, params)
    limit, offset = params.limit(HITS), params.number("offset", 0)
    results = queries.search(params.text("q"), game["id"] if game else None, limit, offset)
    if params.json:
        return Data(results)
    # A mere mention of an undefined term is no answer to show in full.
    has_answer = results["hits"] and not (offset or results["undefined"])
    first = results["hits"][0]["id"] if has_answer else None
    top = queries.view(first) if first and not queries.long_entry(first) else None
    around = pages.frame(queries, game)
    return pages.SearchPage(data=results, limit=limit, offset=offset, top=top, **around)


def lookup(queries: Queries, params: RequestParams) -> Reply:
    game = _chosen_game(queries, params)
    game_id = game["id"] if game else None
    names = params.arguments.get("name", [])
    if not any(names):
        raise RulebinderError("Say which rule to look up: add ?name= and its name to the address.")
    if len(names) > MOST_NAMES:
        raise RulebinderError(f"Look up at most {MOST_NAMES} names in one request.")
    if params.json:
        return Data(queries.answers(names, game_id))
    found = queries.lookup(names[0], game_id)
    if len(found["entries"]) == 1:
        return Redirect(found["entries"][0]["url"], keep_query=False)
    status = 200 if found["entries"] else 404
    return pages.LookupPage(data=found, status=status, **pages.frame(queries, game))


def entry(queries: Queries, params: RequestParams) -> Reply:
    wanted = _entry_id(params)
    if not (view := queries.view_if_any(str(wanted))):
        return pages.ProblemPage.no_entry(queries, queries.game(wanted.game), wanted.slug)
    if view.entry["id"] != str(wanted):
        return Redirect(entry_path(view.entry["id"]))
    offset = params.number("offset", 0)
    limit = params.limit(BACKLINKS) if params.json else BACKLINKS.usual
    return pages.EntryPage.of(queries, pages.frame(queries, view.game), view, limit, offset)


def entries(queries: Queries, params: RequestParams) -> Reply:
    game = queries.game(params.parts["game"])
    return Data(queries.entry_list(game, params.limit(ENTRIES), params.number("offset", 0)))


def compare(queries: Queries, params: RequestParams) -> Reply:
    return pages.ComparePage.of(queries, str(_entry_id(params)))


def check(queries: Queries, params: RequestParams) -> Reply:
    game = _chosen_game(queries, params)
    around = pages.frame(queries, game)
    return pages.CheckPage(data=queries.check(game["id"] if game else None), **around)


def unknown(queries: Queries, params: RequestParams) -> Reply:
    raise NotFound("There is no page at this address.")


def _entry_id(params: RequestParams) -> EntryId:
    return EntryId(params.parts["game"], params.parts["slug"])


def _chosen_game(queries: Queries, params: RequestParams) -> Game | None:
    return queries.game(params.text("game")) if params.text("game") else None
