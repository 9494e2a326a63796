"""Serve one binder with Datasette until the user stops it."""

import errno
import ipaddress
import signal
import socket
import sqlite3
import threading
import webbrowser
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import uvicorn
from datasette.app import Datasette
from datasette.database import Database

from glossary._errors import RulebinderError

_OFF_ON_A_NETWORK = ("default_allow_sql", "allow_download", "allow_csv_stream")


def serve(
    path: Path, *, host: str, port: int, open_browser: bool, announce: Callable[[str], None]
) -> None:
    """Calls `announce` with the site's address once it is bound. Returns on Ctrl-C or SIGTERM."""
    with _listen(host, port) as listener:
        address, port = listener.getsockname()[:2]
        datasette = site(path, address)
        config = uvicorn.Config(
            datasette.app(), log_level="warning", lifespan="on", timeout_graceful_shutdown=3
        )
        server = uvicorn.Server(config)
        with closing(datasette.get_database("binder")), _stopped_by_signals(server):
            url = _url(address, port)
            announce(url)
            if open_browser:
                # A terminal browser would block until it is closed.
                threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()
            server.run(sockets=[listener])


def site(path: Path, address: str) -> Any:
    """A Datasette for the binder, set up for the people who can reach that IP address."""
    # The limit is wall time, which a busy laptop uses up without any slow query.
    settings: dict[str, object] = {"sql_time_limit_ms": 5000}
    if not ipaddress.ip_address(address).is_loopback:
        settings |= dict.fromkeys(_OFF_ON_A_NETWORK, False)
    # Datasette 1.0 moves plugin settings from metadata to its config.
    metadata = {"title": "Rulebinder", "plugins": {"rulebinder": {"home_at_root": True}}}
    datasette = Datasette(settings=settings, metadata=metadata)
    # A fixed name, since a file's own may be one that Datasette keeps for itself.
    datasette.add_database(_BinderFile(datasette, path), name="binder")
    datasette.remove_database("_memory")
    return datasette


class _BinderFile(Database):  # type: ignore[misc]
    """Datasette puts a path into a URI unescaped, which breaks on `?`, `#` and `%`."""

    def __init__(self, datasette: Any, path: Path) -> None:
        super().__init__(datasette, str(path), is_mutable=True)
        self._uri = f"{path.resolve().as_uri()}?mode=ro"
        self._opened: list[sqlite3.Connection] = []

    def connect(self, write: bool = False) -> sqlite3.Connection:
        connection = sqlite3.connect(self._uri, uri=True, check_same_thread=False)
        self._opened.append(connection)
        return connection

    def close(self) -> None:
        super().close()
        # Windows cannot delete a temporary binder while it is open.
        for connection in self._opened:
            connection.close()


def _listen(host: str, port: int) -> socket.socket:
    if not 0 <= port <= 65535:
        raise RulebinderError(f"There is no port {port}. Give --port a number from 0 to 65535.")
    try:
        found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
        # IPv4 where a name has both, because every client tries that.
        family, _, _, _, address = min(found, key=lambda each: each[0] != socket.AF_INET)
        listener = socket.create_server(address, family=family)
    except (OSError, UnicodeError) as error:
        raise RulebinderError(_refusal(host, port, error)) from error
    # asyncio does this only for sockets it made; without it each reply waits 40 ms for an ACK.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _refusal(host: str, port: int, error: Exception) -> str:
    code = getattr(error, "errno", None)
    if code == errno.EADDRINUSE:
        return f"Port {port} is in use. Choose another with --port, or --port 0 for any free one."
    if code == errno.EACCES:
        return f"You may not use port {port}. Choose one above 1023 with --port."
    return (
        f"Cannot listen on “{host}”: it is not an address of this computer. "
        "Use --host 127.0.0.1 for yourself alone, or --host 0.0.0.0 for your network."
    )


def _url(address: str, port: int) -> str:
    # "Every address" is not one that a browser can open.
    address = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(address, address)
    return f"http://[{address}]:{port}/" if ":" in address else f"http://{address}:{port}/"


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
