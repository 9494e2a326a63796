"""Reading a binder as one visitor may see it, from a temporary copy where the file will not do."""

import logging
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

from datasette_rulebinder.permissions import Access
from kb import BinderError
from kb._model.selection import Selection
from kb._service import BinderFile, LiveCopy, Queries, is_outdated, needs_copy, queries_on

_NO_COPY = (
    "The rules cannot be shown just now. "
    "Whoever runs this site will find the cause in the server's log."
)

_copies: WeakKeyDictionary[Any, dict[tuple[Path, Selection], LiveCopy]] = WeakKeyDictionary()
_lock = threading.Lock()


@contextmanager
def visible_queries(
    database: Any, connection: sqlite3.Connection, access: Access
) -> Iterator[tuple[Queries, sqlite3.Connection]]:
    """The queries, and the connection that they run on."""
    selection = Selection(for_players=not access.gm_only)
    binder = binder_path(database)
    if access.gm_only and binder != Path(database.path):
        # `serve` gives Datasette the players' copy, whoever is asking.
        with closing(BinderFile(binder)) as whole, whole.queries() as queries:
            yield queries.showing(history=access.history), connection
        return
    if not is_outdated(connection, "The binder"):
        with queries_on(connection, binder) as queries:
            # In the same transaction as the page, so that no hidden book can come between.
            if not needs_copy(connection, selection):
                yield queries.showing(history=access.history), connection
                return
    with (
        _refreshed(database, selection).connection() as other,
        queries_on(other, binder) as queries,
    ):
        yield queries.showing(history=access.history), other


def binder_path(database: Any) -> Path:
    """The binder that has the originals beside it. `serve` may give Datasette a copy instead."""
    return Path(getattr(database, "source", database.path))


def removed_at_exit(datasette: Any, app: Any) -> Any:
    """A server that a signal stops runs no exit handlers."""

    async def wrapped(scope: Any, receive: Any, send: Any) -> None:
        async def watched() -> Any:
            message = await receive()
            if message["type"] == "lifespan.shutdown":
                for database in datasette.databases.values():
                    for copy in _copies.pop(database, {}).values():
                        copy.close()
            return message

        await app(scope, watched if scope["type"] == "lifespan" else receive, send)

    return wrapped


def _refreshed(database: Any, selection: Selection) -> LiveCopy:
    with _lock:
        copies = _copies.setdefault(database, {})
        path = Path(database.path)
        copy = copies.setdefault((path, selection), LiveCopy(path, selection))
    try:
        copy.refresh()
    except BinderError as error:
        # Its message names files.
        logging.getLogger(__name__).error("%s", error)
        raise BinderError(_NO_COPY) from error
    return copy
