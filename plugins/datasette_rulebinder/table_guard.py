"""Closing Datasette's own tables, SQL and download of a binder that has hidden books."""

import sqlite3
from typing import Any

from datasette.utils import actor_matches_allow

from datasette_rulebinder.permissions import (
    VIEW_GM_ONLY,
    Actor,
    asking_for_site,
    binders,
    may_see_gm_only,
)
from kb._service import Queries

_GUARDED = ("view-database", "view-database-download", "view-table", "view-query", "execute-sql")
_REASON = "The binder has game-master-only books"


def concerns(action: str) -> bool:
    return action == VIEW_GM_ONLY or (action in _GUARDED and not asking_for_site.get())


async def opinion(datasette: Any, actor: Actor, action: str, resource: Any) -> bool | None:
    """For Datasette 0.65."""
    if action == VIEW_GM_ONLY:
        return _is_game_master(datasette, actor) or None
    name = resource if isinstance(resource, str | None) else resource[0]
    return False if name in await _closed(datasette, actor) else None


async def rules(datasette: Any, actor: Actor, action: str) -> list[Any]:
    """For Datasette 1.0, where a rule for a table outranks one for its database."""
    from datasette.permissions import PermissionSQL

    if action == VIEW_GM_ONLY:
        is_granted = _is_game_master(datasette, actor)
        return [PermissionSQL.allow("Listed under game_masters")] if is_granted else []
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

    about = "See a binder's game-master-only books"
    return [Action(name=VIEW_GM_ONLY, description=about, resource_class=DatabaseResource)]


def _is_game_master(datasette: Any, actor: Actor) -> bool:
    allow = (datasette.plugin_config("rulebinder") or {}).get("game_masters")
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
