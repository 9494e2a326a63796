"""The pages that the scripts and the browser ask for: a rule's card, the screen and OpenSearch."""

from datasette_rulebinder.http.request import RequestParams
from datasette_rulebinder.http.results import Reply
from kb import RulebinderError
from kb._service import Queries
from kb._site import pages

_MOST_PINS = 200


def card(queries: Queries, params: RequestParams) -> Reply:
    if not params.text("id"):
        raise RulebinderError("Say which rule to show: add ?id= and its id to the address.")
    if not params.json and (long := queries.long_entry(params.text("id"))):
        return pages.LongCardPage(entry=long)
    # A stale pin is ordinary, so it gets an empty card and not an error.
    return pages.CardPage.of(queries.view_if_any(params.text("id")))


def screen(queries: Queries, params: RequestParams) -> Reply:
    pins = [pin for pin in dict.fromkeys(params.arguments.get("pin", [])) if pin]
    if len(pins) > _MOST_PINS:
        raise RulebinderError(f"A shared screen holds at most {_MOST_PINS} rules. Unpin some.")
    return pages.ScreenPage.of(queries, pins)


def opensearch(queries: Queries, params: RequestParams) -> Reply:
    return pages.OpenSearchPage()
