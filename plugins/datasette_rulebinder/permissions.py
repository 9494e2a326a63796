"""Which binder a visitor may read. Datasette checks nothing for a plugin's routes."""

import sqlite3
from collections.abc import AsyncIterator
from contextvars import ContextVar
from typing import Any, NamedTuple
from weakref import WeakSet

from datasette import Forbidden

from kb._server.owner import Owner
from kb._service import is_binder

Actor = dict[str, Any] | None

PRIVATE = "You do not have permission to read these rules."
VIEW_GM_ONLY = "rulebinder-view-gm-only"
EDIT = "rulebinder-edit"

# Set while the site asks for itself. Hidden books close the tables, but not the site.
asking_for_site = ContextVar("asking_for_site", default=False)

# Every page mixes these, so one private table closes the whole site. Later tables only restate
# these, and asking for them too would shut out whoever has been granted these alone.
_TABLES = ("games", "books", "entries", "passages", "aliases", "links", "notes")

# Saves a query a request. Every read checks the file again, and no permission is ever kept.
_known_binders: WeakSet[Any] = WeakSet()


class Access(NamedTuple):
    """Whether a visitor sees game-master-only books, and earlier wordings."""

    gm_only: bool
    history: bool


async def access_to(datasette: Any, actor: Actor, database: str) -> Access:
    return Access(
        await may_see_gm_only(datasette, actor, database),
        await _allowed(datasette, actor, "view-table", database, "revisions"),
    )


async def may_see_gm_only(datasette: Any, actor: Actor, database: str) -> bool:
    """Whoever may edit could show any book to everyone, so nothing is kept from them."""
    for action in (VIEW_GM_ONLY, EDIT):
        if await _allowed(datasette, actor, action, database):
            return True
    return False


async def may_edit(datasette: Any, actor: Actor, database: Any) -> bool:
    return bool(database.is_mutable) and await _allowed(datasette, actor, EDIT, database.name)


def owner_of(datasette: Any) -> Owner | None:
    """Only `serve` has one. It is no plugin setting, since Datasette shows those to visitors."""
    return getattr(datasette, "rulebinder_owner", None)


async def binders(datasette: Any) -> AsyncIterator[Any]:
    """The attached databases that are binders, in the order they were attached."""
    for database in list(datasette.databases.values()):
        if database in _known_binders or (
            not database.is_memory and await database.execute_fn(_is_binder)
        ):
            _known_binders.add(database)
            yield database


async def visible_binder(datasette: Any, actor: Actor) -> Any | None:
    """The first binder the actor may read. Raises Forbidden if there are only private ones."""
    if not await _allowed(datasette, actor, "view-instance"):
        raise Forbidden(PRIVATE)
    refused = False
    async for database in binders(datasette):
        if await _may_read(datasette, actor, database.name):
            return database
        refused = True
    if refused:
        raise Forbidden(PRIVATE)
    return None


def _is_binder(connection: sqlite3.Connection) -> bool:
    try:
        return is_binder(connection)
    except sqlite3.Error:
        # Somebody else's broken database must not take the rules down with it.
        return False


async def _may_read(datasette: Any, actor: Actor, database: str) -> bool:
    if not await _allowed(datasette, actor, "view-database", database):
        return False
    for table in _TABLES:
        if not await _allowed(datasette, actor, "view-table", database, table):
            return False
    return True


async def _allowed(datasette: Any, actor: Actor, action: str, *names: str) -> bool:
    """`names` is nothing for the instance, a database, or a database and a table."""
    token = asking_for_site.set(True)
    try:
        return await _ask(datasette, actor, action, names)
    finally:
        asking_for_site.reset(token)


async def _ask(datasette: Any, actor: Actor, action: str, names: tuple[str, ...]) -> bool:
    if not hasattr(datasette, "allowed"):  # Datasette 0.65
        if action == "view-table":
            return await _table_allowed(datasette, actor, names)
        resource = names[0] if names else None
        default = action not in (VIEW_GM_ONLY, EDIT)
        return bool(await datasette.permission_allowed(actor, action, resource, default=default))

    from datasette.resources import DatabaseResource, TableResource

    kind = DatabaseResource if len(names) == 1 else TableResource
    resource = kind(*names) if names else None
    return bool(await datasette.allowed(action=action, resource=resource, actor=actor))


async def _table_allowed(datasette: Any, actor: Actor, table: tuple[str, ...]) -> bool:
    """Asks the hooks that 0.65 asks, without its query for the table's spelling, which we know."""
    from datasette.plugins import pm
    from datasette.utils import await_me_maybe

    checks = pm.hook.permission_allowed(
        datasette=datasette, actor=actor, action="view-table", resource=table
    )
    answers = [await await_me_maybe(check) for check in checks]
    return next((bool(answer) for answer in reversed(answers) if answer is not None), True)
