"""The pages that the scripts and the browser ask for: a rule's card, the screen and OpenSearch."""

from sqlite3 import Connection

from datasette_rulebinder.http.request import Asked
from datasette_rulebinder.http.results import Page, Reply
from glossary.errors import NotFound, RulebinderError
from kb._model.views import EntryView
from kb._queries.catalog import Catalog

_MOST_PINS = 200


def card(connection: Connection, asked: Asked) -> Reply:
    if not asked.text("id"):
        raise RulebinderError("Say which rule to show: add ?id= and its id to the address.")
    # A stale pin is ordinary, so it gets an empty card and not an error.
    view = _view(Catalog(connection), asked.text("id"))
    return Page("card", {"entry": view.entry if view else None}, {"view": view})


def screen(connection: Connection, asked: Asked) -> Reply:
    pins = [pin for pin in dict.fromkeys(asked.arguments.get("pin", [])) if pin]
    if len(pins) > _MOST_PINS:
        raise RulebinderError(f"A shared screen holds at most {_MOST_PINS} rules. Unpin some.")
    catalog = Catalog(connection)
    found = {pin: _view(catalog, pin) for pin in pins}
    # Two pins are one entry if their entries have been merged since.
    views = list({view.entry["id"]: view for view in found.values() if view}.values())
    data = {
        "entries": [view.entry for view in views],
        "missing": [pin for pin, view in found.items() if not view],
    }
    return Page("screen", data, {"views": views, "shared": bool(pins)})


def opensearch(connection: Connection, asked: Asked) -> Reply:
    kind = "application/opensearchdescription+xml; charset=utf-8"
    return Page("opensearch.xml", {}, content_type=kind)


def _view(catalog: Catalog, entry_id: str) -> EntryView | None:
    try:
        return catalog.view(entry_id)
    except NotFound:
        return None
