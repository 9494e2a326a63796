"""Serving a binder, or some of its books, until the user stops it."""

import socket
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path

from kb._server import app
from kb._server.live_subset import live_subset
from kb._service import BinderFile


@dataclass(frozen=True, slots=True)
class ServeOptions:
    """`game` and `books` limit what is served. `host_names` are answered besides localhost."""

    game: str | None = None
    books: Sequence[str] = ()
    open_browser: bool = False
    cors: bool = False
    trust_network: bool = False
    host_names: Sequence[str] = ()


def run(
    path: Path, listener: socket.socket, options: ServeOptions, ready: Callable[[list[str]], None]
) -> None:
    """`ready` is told the ids of the books, if only some are served."""
    # A file that is no binder is refused here, not page by page.
    with closing(BinderFile(path)) as binder, binder.queries():
        pass
    with ExitStack() as stack:
        subset = None
        if options.books or options.game:
            subset = stack.enter_context(live_subset(path, options.books, options.game))
        datasette = app.site(
            subset.path if subset else path,
            listener.getsockname()[0],
            trust_network=options.trust_network,
            cors=options.cors,
            host_names=options.host_names,
            refresh=subset.refresh if subset else None,
        )
        app.serve(
            datasette,
            listener,
            open_browser=options.open_browser,
            announce=lambda: ready(subset.books if subset else []),
        )
