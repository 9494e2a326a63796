"""Rulebinder's Datasette plugin: a binder's rules as a site, under /-/rules."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any

import pluggy

from datasette_rulebinder import (
    copies,
    journal_recovery,
    permissions,
    routes,
    table_guard,
    table_metadata,
)
from datasette_rulebinder.http import cors
from datasette_rulebinder.manage import jobs, upload_token
from kb._server.turns import keep_pauses_short

# Datasette's own marker is untyped, which would make every hook untyped too.
hookimpl = pluggy.HookimplMarker("datasette")

Later = Callable[[], Awaitable[object]]


@hookimpl
def register_routes(datasette: Any) -> list[tuple[str, routes.Handler]]:
    config = datasette.plugin_config("rulebinder") or {}
    return routes.routes(home_at_root=bool(config.get("home_at_root")))


@hookimpl
def menu_links(datasette: Any, actor: permissions.Actor) -> Later:
    return partial(table_metadata.menu, datasette, actor)


# Last, so that a login plugin may answer first.
@hookimpl(trylast=True)
def forbidden(datasette: Any, request: Any, message: str) -> Later | None:
    return partial(routes.forbidden, datasette, request) if message == permissions.PRIVATE else None


@hookimpl
def startup(datasette: Any) -> Later:
    keep_pauses_short()
    return partial(table_metadata.configure, datasette)


# Not in `startup`: Datasette 1.0 reads every database before that.
@hookimpl
def prepare_connection(database: str, datasette: Any) -> None:
    if database in datasette.databases:
        journal_recovery.recover(datasette.databases[database])


@hookimpl
def asgi_wrapper(datasette: Any) -> Callable[[Any], Any]:
    def wrap(app: Any) -> Any:
        app = upload_token.in_header(app)
        app = jobs.stopped_at_exit(datasette, copies.removed_at_exit(datasette, app))
        return cors.guarded(datasette, journal_recovery.recovering(datasette, app))

    return wrap


# Datasette 0.65, where the last answer counts.
@hookimpl(optionalhook=True, trylast=True)
def permission_allowed(
    datasette: Any, actor: permissions.Actor, action: str, resource: Any
) -> Later | None:
    if not table_guard.concerns(action):
        return None
    return partial(table_guard.opinion, datasette, actor, action, resource)


# This and the next are Datasette 1.0's.
@hookimpl(optionalhook=True)
def permission_resources_sql(datasette: Any, actor: permissions.Actor, action: str) -> Later | None:
    if not table_guard.concerns(action):
        return None
    return partial(table_guard.rules, datasette, actor, action)


@hookimpl(optionalhook=True)
def register_actions() -> list[Any]:
    return table_guard.actions()


# Datasette 1.0 has no such hook.
@hookimpl(optionalhook=True)
def get_metadata(datasette: Any) -> dict[str, Any]:
    return table_metadata.metadata(datasette)


@hookimpl
def render_cell(
    value: object, column: str, table: str | None, database: str, datasette: Any
) -> str | None:
    if (table, column) != ("entries", "ref") or not isinstance(value, str):
        return None
    return table_metadata.entry_link(datasette, database, value)
