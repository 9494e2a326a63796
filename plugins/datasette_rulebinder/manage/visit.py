"""What one of the owner's views is given, and what it may answer."""

import asyncio
import hashlib
from collections.abc import Awaitable, Callable
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias, TypeVar

from datasette import Response

from datasette_rulebinder.copies import binder_path
from datasette_rulebinder.http.request import RequestParams
from datasette_rulebinder.http.results import Data, File, Redirect
from kb._service import BinderFile, Queries, forms
from kb._service.drawing import Image
from kb._site.owner import Form
from kb._site.pages import Page

_Result = TypeVar("_Result")


@dataclass(frozen=True, slots=True)
class Done:
    """A change is made. `path` leaves out `base_url`, and its page shows the `notice`."""

    path: str
    notice: str = ""


@dataclass(frozen=True, slots=True)
class Visit:
    datasette: Any
    request: Any
    database: Any
    params: RequestParams
    form: Form = field(default_factory=Form)

    @property
    def binder(self) -> Path:
        """Where changes go. There is no file yet while the starter library stands in for it."""
        return Path(getattr(self.database, "binder", self.database.path))

    @property
    def key(self) -> str:
        """The one-time id. A form that is sent again with other values is another change."""
        sent = sorted(item for item in self.form.values.items() if item[0] != "csrftoken")
        return hashlib.sha256(ascii((self.request.path, sent)).encode()).hexdigest()[:32]

    async def read(self, ask: Callable[[Queries], _Result]) -> _Result:
        """From the whole binder, with its game-master-only books."""

        def run() -> _Result:
            with closing(BinderFile(binder_path(self.database))) as file, file.queries() as queries:
                return ask(queries)

        return await asyncio.to_thread(run)

    async def change(
        self, command: Callable[[BinderFile], _Result], check: forms.Check | None = None
    ) -> _Result:
        """Runs one command, once. `check` may raise `Conflict` from within its transaction."""

        def run() -> _Result:
            if not forms.holds_anything(self.binder):
                forms.start_from(binder_path(self.database), self.binder)
            with forms.once(self.binder, self.key, check) as binder:
                return command(binder)

        return await asyncio.to_thread(run)


Answer: TypeAlias = Page | Redirect | Data | File | Image | Done | Response
View = Callable[[Visit], Awaitable[Answer]]


class Route(NamedTuple):
    """`path` follows /-/rules/-/manage, and each `{name}` in it is one of `params.parts`.

    `show` answers GET, and shows the form again when `save` raises an error. A `save` that
    `streams` reads the request's body itself, and sees to its own one-time id.
    """

    path: str
    show: View | None = None
    save: View | None = None
    streams: bool = False
