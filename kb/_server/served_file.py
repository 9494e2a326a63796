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
from kb._service.forms import holds_anything


class ServedFile(Database):  # type: ignore[misc]
    """It is the binder itself until a copy is first needed, and from then on the copy.

    `source` is the binder, or the `stand_in` that is shown until there is one.
    """

    def __init__(
        self, datasette: Any, binder: Path, selection: Selection, stand_in: Path | None = None
    ) -> None:
        self.binder, self._stand_in, self._selection = binder, stand_in, selection
        source = self.source
        super().__init__(datasette, str(source), is_mutable=True)
        self._copies = {each: LiveCopy(each, selection) for each in (binder, source)}
        self._opened: list[sqlite3.Connection] = []
        self._lock = asyncio.Lock()
        self._seen = file_stamp(source)
        self.file = source
        self._switch_to(self._current_file())

    @property
    def source(self) -> Path:
        if self._stand_in and holds_anything(self.binder):
            self._stand_in = None
        return self._stand_in or self.binder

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
        for copy in self._copies.values():
            copy.close()

    def _current_file(self) -> Path:
        source = self.source
        if self.file in self._copies and not file_needs_copy(source, self._selection):
            return source
        self._copies[source].refresh()
        return self._copies[source].path

    def _switch_to(self, file: Path) -> None:
        if file != self.file:
            self.file, self.path = file, str(file)
            # Each of Datasette's threads keeps its connection for good, so it needs new threads.
            old = self.ds.executor
            self.ds.executor = ThreadPoolExecutor(self.ds.setting("num_sql_threads"))
            old.shutdown(wait=False)
