"""What every front end calls: `Queries` to read, `commands` to write, and `dice`.

`commands` is imported where it is needed, since it takes longer to load than a search to run.
"""

from kb._search import MAX_QUERY
from kb._service.binder_file import BinderFile, queries_on
from kb._service.live_copy import LiveCopy, file_needs_copy, file_stamp, needs_copy
from kb._service.queries import Queries
from kb._storage.connection import (
    diagnosed,
    is_binder,
    is_outdated,
    sqlite_uri,
    undo_unfinished_write,
)
from kb._storage.tables import TABLES

__all__ = [
    "MAX_QUERY",
    "TABLES",
    "BinderFile",
    "LiveCopy",
    "Queries",
    "diagnosed",
    "file_needs_copy",
    "file_stamp",
    "is_binder",
    "is_outdated",
    "needs_copy",
    "queries_on",
    "sqlite_uri",
    "undo_unfinished_write",
]
