"""Undoing the half-made commit of a writer that was killed.

Datasette's connections are read-only, so they fail until one that may write has read the file.
"""

import asyncio
import os
from pathlib import Path
from typing import Any

from kb._service import undo_unfinished_write


def recover(database: Any) -> None:
    if path := _with_journal(database):
        undo_unfinished_write(path)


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
