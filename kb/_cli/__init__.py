"""The `rulebinder` command."""

import atexit
import gc
import sys

import click

from glossary.errors import RulebinderError
from ingest.gc_tuning import relax_gc
from kb._cli import assistants, books, check, dice, export_serve, house, search_show
from kb._cli.streams import OutputError, standard_streams
from kb._cli.terminal import tell


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except RulebinderError as error:
            tell(f"Error: {error}")
            ctx.exit(1)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)


@click.group(
    cls=_Commands,
    commands=[
        *(books.add, books.reread, books.list_books, books.edit, books.rename, books.remove),
        house.house,
        *(search_show.search, search_show.show, check.check),
        *(export_serve.export, export_serve.serve, assistants.mcp),
        *(dice.roll, dice.odds),
    ],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="rulebinder")
def cli() -> None:
    """Turn the rulebooks you own into a linked, searchable rules reference."""


def main() -> None:
    if sys.argv[1:2] in (["add"], ["reread"]):
        # The process ends with the command, so what it built need never be collected.
        relax_gc()
        atexit.register(gc.freeze)
    try:
        with standard_streams():
            cli(prog_name="rulebinder")
    except OutputError as error:
        # A reader such as `head` closes the pipe on purpose.
        if not isinstance(error.__cause__, BrokenPipeError):
            tell(f"Error: {error}")
        sys.exit(1)
