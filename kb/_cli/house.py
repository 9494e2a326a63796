"""The `house` command, and the report of where changes landed."""

import re
from collections.abc import Sequence
from pathlib import Path

import click

from kb._cli.options import db_option, game_option, json_option, own_binder
from kb._cli.terminal import say, say_json
from kb._model.records import Landing

_OPTION = re.compile(r"-h|--[a-z][a-z-]*(?:=.*)?", re.DOTALL)
_EFFECTS = {"new": "is the new entry", "none": "changes nothing, and stands at"}
_STATUSES = {"made": "Ruled", "unchanged": "Already ruled", "withdrawn": "Withdrawn"}


class _TakesAnyText(click.Command):
    """Click would read a ruling such as "-1 to hit" as a run of short options."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        options = (each for each in self.params if isinstance(each, click.Option))
        with_value = {name for each in options if not each.is_flag for name in each.opts}
        named, texts, rest = [], [], iter(args)
        for arg in rest:
            if arg == "--":
                texts += list(rest)
            elif not _OPTION.fullmatch(arg):
                texts.append(arg)
            elif arg not in with_value:
                named.append(arg)
            elif (value := next(rest, None)) is not None:
                named += [arg, value]
            else:
                raise click.BadOptionUsage(arg, f"Option {arg!r} requires an argument.", ctx)
        return super().parse_args(ctx, [*named, "--", *texts])


@click.command(cls=_TakesAnyText)
@click.argument("name")
@click.argument("text", default="")
@game_option
@click.option("--replaces", is_flag=True, help="Put the printed rule out of force.")
@click.option("--new", is_flag=True, help="Make a new rule, though its name is near another.")
@click.option("--withdraw", is_flag=True, help="Take a ruling back. TEXT says which of several.")
@json_option
@db_option
def house(
    name: str, text: str, game: str | None, as_json: bool, db: Path | None, **how: bool
) -> None:
    """Make a ruling on the entry with a name, a path or an id."""
    with own_binder(db) as binder:
        ruling = binder.house(name, text, game=game, **how)
    if as_json:
        say_json(ruling)
        return
    is_gone = ruling["status"] == "withdrawn"
    where = f"the ruling on {ruling['entry']}" if is_gone else _line(ruling)
    say(f"{_STATUSES[ruling['status']]}: {where}\n  {ruling['text']}")


def report_landings(landings: Sequence[Landing]) -> None:
    for each in landings:
        say(f"  {_line(each)}")


def _line(landing: Landing) -> str:
    effect = _EFFECTS.get(landing["effect"], landing["effect"])
    return f"“{landing['title']}” {effect} {landing['entry']} ({' > '.join(landing['path'])})"
