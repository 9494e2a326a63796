"""The commands that take a binder to its readers."""

import sys
from pathlib import Path

import click

from kb._cli._books import add_and_report
from kb._cli._options import binder_or_starter, db_option, game_option
from kb._cli._terminal import say, tell


@click.command()
@click.option("--format", "form", type=click.Choice(["json"]), default="json", show_default=True)
@game_option
@click.option("-o", "--output", type=click.Path(path_type=Path), help="Default: standard output.")
@db_option
def export(form: str, game: str | None, output: Path | None, db: Path | None) -> None:
    """Write the binder out for other tools."""
    to_file = output and str(output) != "-"
    with binder_or_starter(db) as binder:
        binder.export(output if output and to_file else sys.stdout, format=form, game=game)
    if to_file:
        tell(f"Wrote {output}")


@click.command()
@click.argument("sources", metavar="[SOURCE...]", nargs=-1)
@click.option("--game", metavar="NAME", help="The game that the sources belong to.")
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--port", type=click.IntRange(0, 65535), default=8001, show_default=True, metavar="N")
@click.option("--open", "open_browser", is_flag=True, help="Open the site in a browser.")
@db_option
def serve(
    sources: tuple[str, ...],
    game: str | None,
    host: str,
    port: int,
    open_browser: bool,
    db: Path | None,
) -> None:
    """Serve the binder as a site, after adding any sources."""
    from kb import _serve

    if game and not sources:
        raise click.UsageError("--game names the game of the sources, and none were given.")
    if sources:
        add_and_report(db, sources, game=game)

    def announce(url: str) -> None:
        say(f"Serving the rules at {url} (Ctrl-C stops it)")

    with binder_or_starter(db) as binder:
        # A file that is no binder is refused here, not page by page.
        binder.games()
        binder.close()
        _serve.serve(
            binder.path, host=host, port=port, open_browser=open_browser, announce=announce
        )
