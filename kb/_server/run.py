"""Serving a binder, or some of its books, until the user stops it."""

import socket
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from kb._model.selection import Selection
from kb._server import app
from kb._server.network import own_url
from kb._service import BinderFile


@dataclass(frozen=True, slots=True)
class ServeOptions:
    """`game` and `books` limit what is served. `host_names` are answered besides localhost.

    `stand_in` is served until the binder is made.
    """

    game: str | None = None
    books: Sequence[str] = ()
    open_browser: bool = False
    cors: bool = False
    trust_network: bool = False
    host_names: Sequence[str] = ()
    stand_in: Path | None = None


class Served(NamedTuple):
    """Book ids: the `only` ones if not all, those that add their `changes`, and the `hidden`."""

    only: list[str]
    changes: list[str]
    hidden: list[str]
    sign_in_link: str


def run(
    path: Path, listener: socket.socket, options: ServeOptions, ready: Callable[[Served], None]
) -> None:
    # A file that is no binder is refused here, not page by page.
    with closing(BinderFile(options.stand_in or path)) as binder, binder.queries() as queries:
        named = queries.book_ids(options.books, options.game)
        game = queries.game(options.game)["id"] if options.game else None
        hidden = queries.hidden_books()
    address, port = listener.getsockname()[:2]
    datasette = app.site(
        path,
        address,
        port=port,
        stand_in=options.stand_in,
        selection=Selection(named, game, for_players=True, with_changes=True),
        trust_network=options.trust_network,
        cors=options.cors,
        host_names=options.host_names,
    )
    served = Served([], [], hidden, datasette.rulebinder_owner.link(own_url(address, port)))
    if named or game:
        with (
            closing(BinderFile(datasette.get_database("binder").file)) as copy,
            copy.queries() as q,
        ):
            for book in q.books():
                is_whole = not named or book["id"] in named
                (served.only if is_whole else served.changes).append(book["id"])
    app.serve(
        datasette, listener, open_browser=options.open_browser, announce=lambda: ready(served)
    )
