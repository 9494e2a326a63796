"""What the plugin adds to Datasette's own pages: default facets, entry links and a menu item."""

from typing import Any
from weakref import WeakKeyDictionary

from datasette import Forbidden
from markupsafe import Markup

from datasette_rulebinder.permissions import Actor, binders, visible_binder
from kb._model.urls import ROOT, entry_path
from kb._service import TABLES

_SETTINGS: dict[str, dict[str, object]] = {
    "books": {"facets": ["game", "layer"]},
    # Left to itself, Datasette 1.0 would label an entry by its ref.
    "entries": {"facets": ["game", "book", "kind"], "label_column": "title"},
    "catalogues": {
        "description": "Lists of like things, such as spells. An entry names its catalogue.",
        "facets": ["game"],
        "label_column": "title",
    },
    "fields": {
        "description": "Entries' labelled values, as printed.",
        "columns": {
            "key": "The name as a search filter writes it",
            "number": "The number that the value starts with, if any",
        },
        "facets": ["key"],
    },
    "tags": {"description": "Entries' unlabelled descriptors, as printed.", "facets": ["tag"]},
    "passages": {"facets": ["book", "kind"]},
    "notes": {"facets": ["book", "code"]},
    **{name: {"hidden": True} for name, table in TABLES.items() if table.internal},
}

# The binders that each Datasette started with. Kept because the hooks that need them run for
# every cell and every setting, and cannot wait for a query.
_attached: WeakKeyDictionary[Any, list[str]] = WeakKeyDictionary()


async def configure(datasette: Any) -> None:
    _attached[datasette] = [database.name async for database in binders(datasette)]
    if hasattr(datasette, "config"):  # Datasette 1.0 reads table settings from here alone.
        datasette.config = _beneath(datasette.config or {}, metadata(datasette))


def metadata(datasette: Any) -> dict[str, Any]:
    """Table settings for the binders, made afresh because Datasette merges its own into them."""
    databases = {
        name: {"tables": {table: dict(settings) for table, settings in _SETTINGS.items()}}
        for name in _attached.get(datasette, [])
    }
    # On 0.65 a database's "tables" would mask top-level ones, and the allow rules in them.
    if not databases or "tables" in getattr(datasette, "_metadata_local", {}):
        return {}
    return {"databases": databases}


def entry_link(datasette: Any, database: str, ref: str) -> Markup | None:
    # The site shows one binder, so another's refs would lead to the wrong rule or to none.
    if database not in _attached.get(datasette, [])[:1]:
        return None
    return Markup('<a href="{}">{}</a>').format(datasette.urls.path(entry_path(ref)), ref)


async def menu(datasette: Any, actor: Actor) -> list[dict[str, str]]:
    try:
        database = await visible_binder(datasette, actor)
    except Forbidden:
        return []
    return [{"href": datasette.urls.path(ROOT), "label": "Rules"}] if database else []


def _beneath(own: dict[str, Any], defaults: dict[str, Any]) -> dict[str, Any]:
    """The owner's settings, with the defaults wherever they say nothing."""
    merged = defaults | own
    for key, default in defaults.items():
        if isinstance(default, dict) and isinstance(own.get(key), dict):
            merged[key] = _beneath(own[key], default)
    return merged
