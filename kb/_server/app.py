"""Serve one binder with Datasette until the user stops it."""

import signal
import socket
import threading
import webbrowser
from collections.abc import Callable, Collection, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import uvicorn
from datasette import Request
from datasette.app import Datasette

from kb._model.selection import Selection
from kb._model.urls import MANAGE, ROOT
from kb._server.middleware import Gate
from kb._server.network import is_loopback, own_url, player_urls
from kb._server.owner import ACTOR_COOKIE, PLAYER_COOKIE, Owner
from kb._server.served_file import ServedFile

_OFF_FOR_GUESTS = ("default_allow_sql", "allow_download", "allow_csv_stream")
_FOR_PLAYERS = Selection(for_players=True)


def serve(
    datasette: Any, listener: socket.socket, *, open_browser: bool, announce: Callable[[], None]
) -> None:
    """Calls `announce` when it is ready. Returns on Ctrl-C or SIGTERM."""
    config = uvicorn.Config(
        datasette.app(), log_level="warning", lifespan="on", timeout_graceful_shutdown=3
    )
    server = uvicorn.Server(config)
    with closing(datasette.get_database("binder")), _stopped_by_signals(server):
        announce()
        if open_browser:
            url = datasette.rulebinder_owner.link(own_url(*listener.getsockname()[:2]))
            # A terminal browser would block until it is closed.
            threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()
        server.run(sockets=[listener])


def site(
    path: Path,
    address: str,
    *,
    trust_network: bool = False,
    cors: bool = False,
    host_names: Collection[str] = (),
    selection: Selection = _FOR_PLAYERS,
    stand_in: Path | None = None,
    port: int | None = None,
) -> Any:
    """A Datasette for the binder, set up for the people who can reach that IP address."""
    for_guests = not (is_loopback(address) or trust_network)
    # The limit is wall time, which a busy laptop uses up without any slow query.
    settings: dict[str, object] = {"sql_time_limit_ms": 5000}
    if for_guests:
        settings |= dict.fromkeys(_OFF_FOR_GUESTS, False)
    # Not Datasette's own `cors`, which would let any web page run SQL and see file paths too.
    plugin = {"home_at_root": True, "cors": cors}
    # Datasette 1.0 moves plugin settings from metadata to its config.
    metadata = {"title": "Rulebinder", "plugins": {"rulebinder": plugin}}
    names = {name.lower() for name in host_names} if is_loopback(address) else None
    gate = Gate(
        names, for_guests, lambda: served.refresh(), lambda scope: _is_owners(datasette, scope)
    )
    datasette: Any = _GatedDatasette(gate, settings=settings, metadata=metadata)
    served: ServedFile = ServedFile(datasette, path, selection, stand_in)
    datasette.rulebinder_owner = Owner(player_urls(address, port) if port else ())
    # A fixed name, since a file's own may be one that Datasette keeps for itself.
    datasette.add_database(served, name="binder")
    datasette.remove_database("_memory")
    return datasette


def _is_owners(datasette: Any, scope: Any) -> bool:
    """Whether it asks for a page of the site in the owner's own view."""
    try:
        cookies = Request(scope, None).cookies
        actor = datasette.unsign(cookies[ACTOR_COOKIE], "actor")["a"]
    except Exception:  # There is no cookie, or it is not one of this run's.
        return False
    is_own_view = scope["path"].startswith(MANAGE if cookies.get(PLAYER_COOKIE) else f"{ROOT}/")
    return is_own_view and bool(datasette.rulebinder_owner.is_signed_in(actor))


class _GatedDatasette(Datasette):  # type: ignore[misc]
    def __init__(self, gate: Gate, **options: Any) -> None:
        self._gate = gate
        super().__init__(**options)

    def app(self) -> Any:
        return self._gate.around(super().app())


@contextmanager
def _stopped_by_signals(server: uvicorn.Server) -> Iterator[None]:
    """Uvicorn raises a signal again after shutting down, which would skip the caller's clean-up."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return

    def stop(*_: object) -> None:
        server.should_exit = True

    before = {each: signal.signal(each, stop) for each in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield
    finally:
        for each, handler in before.items():
            signal.signal(each, handler)
