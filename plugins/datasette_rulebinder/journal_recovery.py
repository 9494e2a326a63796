"""Undoing the half-made commit of a writer that was killed.

Datasette's connections are read-only, so they fail until one that may write has read the file.
"""

import asyncio
import os
import sqlite3
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from kb._storage.connection import is_binder


def recover(database: Any) -> None:
    if path := _with_journal(database):
        _roll_back(path.as_uri())


def recovering(datasette: Any, app: Any) -> Any:
    """Wraps the whole app, so that Datasette's own pages recover too."""

    async def recover_first(scope: Any, receive: Any, send: Any) -> None:
        for database in list(filter(_with_journal, datasette.databases.values())):
            await asyncio.to_thread(recover, database)
        await app(scope, receive, send)

    return recover_first


def _with_journal(database: Any) -> Path | None:
    if not (database.path and database.is_mutable):
        return None
    # SQLite keeps the journal beside the file itself, not beside a link to it.
    path = os.path.realpath(database.path)
    return Path(path) if os.path.exists(f"{path}-journal") else None


def _roll_back(uri: str) -> None:
    # A journal whose writer is alive is left alone by SQLite, and is no reason to wait.
    with suppress(sqlite3.Error):
        with closing(sqlite3.connect(f"{uri}?immutable=1", uri=True)) as as_it_lies:
            # Lets the header be read although the file is shorter than it says.
            as_it_lies.execute("pragma writable_schema = on")
            if not is_binder(as_it_lies):
                return
        with closing(sqlite3.connect(f"{uri}?mode=rw", uri=True, timeout=0)) as connection:
            connection.execute("pragma schema_version")
