"""Closing Datasette's own tables, SQL and download of a binder that has hidden books.

Our own two permissions are granted here too.
"""

import sqlite3
from typing import Any

from datasette.utils import actor_matches_allow

from datasette_rulebinder.permissions import (
    EDIT,
    VIEW_GM_ONLY,
    Actor,
    asking_for_site,
    binders,
    may_see_gm_only,
    owner_of,
)
from kb._service import Queries

_GUARDED = ("view-database", "view-database-download", "view-table", "view-query", "execute-sql")
# Our permissions, and the setting whose allow block grants each.
_SETTINGS = {VIEW_GM_ONLY: "game_masters", EDIT: "editors"}
_REASON = "The binder has game-master-only books"


def concerns(action: str) -> bool:
    return action in _SETTINGS or (action in _GUARDED and not asking_for_site.get())


async def opinion(datasette: Any, actor: Actor, action: str, resource: Any) -> bool | None:
    """For Datasette 0.65."""
    if action in _SETTINGS:
        return _is_granted(datasette, actor, action) or None
    name = resource if isinstance(resource, str | None) else resource[0]
    return False if name in await _closed(datasette, actor) else None


async def rules(datasette: Any, actor: Actor, action: str) -> list[Any]:
    """For Datasette 1.0, where a rule for a table outranks one for its database."""
    from datasette.permissions import PermissionSQL

    if action in _SETTINGS:
        is_granted = _is_granted(datasette, actor, action)
        return [PermissionSQL.allow(f"Listed under {_SETTINGS[action]}")] if is_granted else []
    places: list[tuple[str, str | None]] = []
    for name in await _closed(datasette, actor):
        places.append((name, None))
        if action == "view-table":
            database = datasette.get_database(name)
            tables = [*await database.table_names(), *await database.view_names()]
            places += ((name, table) for table in tables)
    rows = []
    values: dict[str, str | None] = {"rulebinder_reason": _REASON}
    for at, (parent, child) in enumerate(places):
        values |= {f"rulebinder_p{at}": parent, f"rulebinder_c{at}": child}
        rows.append(
            f"SELECT :rulebinder_p{at} AS parent, :rulebinder_c{at} AS child,"
            " 0 AS allow, :rulebinder_reason AS reason"
        )
    return [PermissionSQL(sql=" UNION ALL ".join(rows), params=values)] if rows else []


def actions() -> list[Any]:
    from datasette.permissions import Action
    from datasette.resources import DatabaseResource

    about = {VIEW_GM_ONLY: "See a binder's game-master-only books", EDIT: "Change a binder"}
    return [
        Action(name=name, description=text, resource_class=DatabaseResource)
        for name, text in about.items()
    ]


def _is_granted(datasette: Any, actor: Actor, action: str) -> bool:
    if (owner := owner_of(datasette)) and owner.is_signed_in(actor):
        return True
    allow = (datasette.plugin_config("rulebinder") or {}).get(_SETTINGS[action])
    # To Datasette, no allow block means everyone.
    return allow is not None and bool(actor_matches_allow(actor, allow))


async def _closed(datasette: Any, actor: Actor) -> list[str]:
    names = [
        database.name
        async for database in binders(datasette)
        if await database.execute_fn(_has_hidden_books)
        and not await may_see_gm_only(datasette, actor, database.name)
    ]
    # With --crossdb, that one can query all the others.
    return [*names, "_memory"] if names and datasette.crossdb else names


def _has_hidden_books(connection: sqlite3.Connection) -> bool:
    try:
        return bool(Queries(connection).hidden_books())
    except sqlite3.Error:
        return True
