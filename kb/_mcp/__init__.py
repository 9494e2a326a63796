"""The binder as read-only tools for an assistant, on the Model Context Protocol's own SDK."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from importlib.metadata import version
from pathlib import Path

from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations

from glossary.errors import RulebinderError
from kb._mcp.tools import INSTRUCTIONS, Reader, Tools
from kb._model.selection import Selection
from kb._service import BinderFile, LiveCopy, Queries, file_needs_copy, queries_on

_READ_ONLY = ToolAnnotations(read_only_hint=True, idempotent_hint=True, open_world_hint=False)


def run(path: Path, *, players: bool, ready: Callable[[list[str]], None]) -> None:
    """Answers until standard input ends. `ready` gets the game-master-only books that it offers."""
    selection = Selection(for_players=players)
    with closing(BinderFile(path)) as binder, closing(LiveCopy(path, selection)) as copy:
        read = partial(_queries, binder, copy, selection)
        # A binder that cannot be read is refused at once, and not at the first question.
        with read() as queries:
            ready(queries.hidden_books())
        tools = Tools(partial(_with_messages, read))
        server = MCPServer(
            "rulebinder",
            instructions=INSTRUCTIONS,
            version=version("rulebinder"),
            log_level="WARNING",
        )
        for tool in (tools.list_games, tools.search, tools.lookup, tools.filter):
            server.tool(annotations=_READ_ONLY)(tool)
        server.run("stdio")


@contextmanager
def _queries(binder: BinderFile, copy: LiveCopy, selection: Selection) -> Iterator[Queries]:
    """Players always read the copy, since a book could be hidden between a check and a read."""
    if selection.for_players or file_needs_copy(binder.path, selection):
        copy.refresh()
        with copy.connection() as conn, queries_on(conn, binder.path) as queries:
            yield queries
    else:
        with binder.queries() as queries:
            yield queries


@contextmanager
def _with_messages(read: Reader) -> Iterator[Queries]:
    """The SDK keeps the message of any other error from the assistant."""
    try:
        with read() as queries:
            yield queries
    except RulebinderError as error:
        raise ToolError(str(error)) from error
