"""The file that `serve` gives Datasette: the binder, or a copy without what is kept back."""

import asyncio
import logging
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from datasette.database import Database

from kb._model.selection import Selection
from kb._service import LiveCopy, file_needs_copy, file_stamp, sqlite_uri


class ServedFile(Database):  # type: ignore[misc]
    """It is the binder itself until a copy is first needed, and from then on the copy."""

    def __init__(self, datasette: Any, source: Path, selection: Selection) -> None:
        super().__init__(datasette, str(source), is_mutable=True)
        self.source, self._selection = source, selection
        self._copy = LiveCopy(source, selection)
        self._opened: list[sqlite3.Connection] = []
        self._lock = asyncio.Lock()
        self._seen = file_stamp(source)
        self.file = source
        self._switch_to(self._current_file())

    async def refresh(self) -> bool:
        """Whether it is safe to read. It asks only for the file's status while that stays."""
        if file_stamp(self.source) == self._seen:
            return True
        async with self._lock:
            if (stamp := file_stamp(self.source)) == self._seen:
                return True
            try:
                self._switch_to(await asyncio.to_thread(self._current_file))
            except Exception as error:
                logging.getLogger(__name__).error("Serving nothing for now: %s", error)
                return False
            self._seen = stamp
            return True

    def connect(self, write: bool = False) -> sqlite3.Connection:
        # Datasette puts a path into a URI unescaped, which breaks on `?`, `#` and `%`.
        uri = sqlite_uri(self.file.resolve(), "mode=ro")
        connection = sqlite3.connect(uri, uri=True, check_same_thread=False)
        self._opened.append(connection)
        return connection

    def close(self) -> None:
        super().close()
        # Windows cannot delete a temporary binder while it is open.
        for connection in self._opened:
            connection.close()
        self._copy.close()

    def _current_file(self) -> Path:
        if self.file == self.source and not file_needs_copy(self.source, self._selection):
            return self.source
        self._copy.refresh()
        return self._copy.path

    def _switch_to(self, file: Path) -> None:
        if file != self.file:
            self.file, self.path = file, str(file)
            # Each of Datasette's threads keeps its connection for good, so it needs new threads.
            old = self.ds.executor
            self.ds.executor = ThreadPoolExecutor(self.ds.setting("num_sql_threads"))
            old.shutdown(wait=False)
