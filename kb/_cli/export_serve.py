"""The commands that take a binder to its readers."""

import sys
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

import click

from kb._cli.books import add_and_report
from kb._cli.options import (
    DEFAULT_BINDER,
    binder_or_starter,
    binder_to_serve,
    db_option,
    game_option,
)
from kb._cli.terminal import tell
from kb._exports import FORMATS
from kb._service import BinderFile


@click.command()
@click.option(
    "--format", "form", type=click.Choice(list(FORMATS)), default="json", show_default=True
)
@game_option
@click.option("--book", "books", metavar="ID", multiple=True, help="Only this book. Repeatable.")
@click.option("--players", is_flag=True, help="Leave out the game-master-only books.")
@click.option("--whole", is_flag=True, help="One note or page for a creature and all its parts.")
@click.option("-o", "--output", type=click.Path(path_type=Path), help="Default: standard output.")
@db_option
def export(
    form: str,
    game: str | None,
    books: tuple[str, ...],
    players: bool,
    whole: bool,
    output: Path | None,
    db: Path | None,
) -> None:
    """Write the binder out for other tools."""
    to_file = output and str(output) != "-"
    if not (to_file or FORMATS[form].suffix):
        raise click.UsageError(f"The {form} format is a folder. Name one with -o.")
    with binder_or_starter(db) as binder:
        binder.export(
            output if output and to_file else sys.stdout,
            format=form,
            game=game,
            books=books,
            players=players,
            whole=whole,
        )
        hidden = [] if players else _hidden_among(binder.path, game, books)
    if whole and not FORMATS[form].has_pages:
        paged = " and ".join(name for name, each in FORMATS.items() if each.has_pages)
        tell(f"--whole makes no difference to {form}. It is for {paged}.")
    if hidden:
        tell(
            f"This export holds game-master-only books: {', '.join(hidden)}. "
            "Add --players to leave them out."
        )
    if to_file:
        tell(f"Wrote {output}")


def _hidden_among(path: Path, game: str | None, books: Sequence[str]) -> list[str]:
    with closing(BinderFile(path)) as binder, binder.queries() as queries:
        of_game = queries.books(queries.game(game)["id"] if game else None)
        chosen = queries.book_ids(books, game) or [book["id"] for book in of_game]
        return [book for book in queries.hidden_books() if book in chosen]


@click.command()
@click.argument("sources", metavar="[SOURCE...]", nargs=-1)
@click.option("--game", metavar="NAME", help="The sources' game; without any, serve only this.")
@click.option("--book", "books", metavar="ID", multiple=True, help="Serve only this. Repeatable.")
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--port", type=click.IntRange(0, 65535), default=8001, show_default=True, metavar="N")
@click.option("--open", "open_browser", is_flag=True, help="Open the site, signed in.")
@click.option("--cors", is_flag=True, help="Let pages on any other site read the rules.")
@click.option("--trust-network", is_flag=True, help="Let a network run SQL and see file paths.")
@click.option(
    "--allow-host", "names", metavar="NAME", multiple=True, help="Answer to a proxy's name too."
)
@db_option
def serve(
    sources: tuple[str, ...],
    game: str | None,
    books: tuple[str, ...],
    host: str,
    port: int,
    open_browser: bool,
    cors: bool,
    trust_network: bool,
    names: tuple[str, ...],
    db: Path | None,
) -> None:
    """Serve the binder as a site, after adding any sources."""
    from kb._cli.addresses import announce
    from kb._server.network import listen
    from kb._server.run import Served, ServeOptions, run

    # First, so that nobody waits for a long book only to learn that the port is busy.
    with listen(host, port) as listener:

        def ready(served: Served) -> None:
            for label, ids in (
                ("Serving only", served.only),
                ("With the errata and house rules on those, from", served.changes),
                ("Hidden from players, as game-master-only", served.hidden),
            ):
                if ids:
                    tell(f"{label}: {', '.join(ids)}")
            address, port = listener.getsockname()[:2]
            announce(address, port, served.sign_in_link)

        if sources:
            add_and_report(db, sources, game=game)
        only_game = None if sources else game
        path = db or DEFAULT_BINDER
        with binder_to_serve(db) as binder:
            stand_in = None if binder.path == path else binder.path
            options = ServeOptions(
                only_game, books, open_browser, cors, trust_network, (host, *names), stand_in
            )
            run(path, listener, options, ready)
