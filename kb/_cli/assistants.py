"""The command that takes a binder to an assistant."""

from pathlib import Path

import click

from glossary.errors import RulebinderError
from kb._cli.options import binder_or_starter, db_option
from kb._cli.terminal import tell


@click.command()
@click.option("--players", is_flag=True, help="Leave out the game-master-only books.")
@db_option
def mcp(players: bool, db: Path | None) -> None:
    """Let an assistant read the binder, over standard input and output."""
    try:
        from kb._mcp import run
    except ImportError as error:
        raise RulebinderError(
            "This command needs the mcp extra. Install it with: pip install 'rulebinder[mcp]'"
        ) from error
    with binder_or_starter(db) as binder:
        run(binder.path, players=players, ready=_warn_of)


def _warn_of(hidden: list[str]) -> None:
    if hidden:
        tell(
            f"The assistant can read game-master-only books: {', '.join(hidden)}. "
            "Add --players to leave them out."
        )
