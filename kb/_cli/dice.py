"""The commands that roll dice and give their odds."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from kb._cli.options import DEFAULT_BINDER, db_option, json_option, own_binder
from kb._cli.terminal import say, say_json, tell, wrapped

if TYPE_CHECKING:
    from kb._service.dice import Chances
    from kb._service.random_tables import TableRolls

_BAR = 40
_MOST_ROWS = 60
_LONGEST_FRACTION = 24

_OPTIONS = (
    click.argument("dice", nargs=-1, required=True),
    click.option("--against", type=int, metavar="N", help="The number to meet or beat."),
    click.option("--game", metavar="ID", help="Use this game's check. Default: plain dice."),
    click.option("--advantage", count=True, help="Repeat it for more."),
    click.option("--disadvantage", count=True, help="Repeat it for more."),
    click.option("--plot-die", is_flag=True, help="Raise the stakes."),
    click.option("--plot-die-first", is_flag=True, help="Double it before the d20."),
    click.option("--opportunity-range", type=int, metavar="N", help="From this d20 face up."),
    click.option("--complication-range", type=int, metavar="N", help="Up to this d20 face."),
    click.option("--determination", count=True, help="Add 1d6. Repeat it for more."),
    db_option,
    json_option,
)


def _dice_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


@click.command()
@_dice_options
@click.option("--seed", type=int, metavar="N", help="The same seed gives the same roll.")
def roll(
    dice: tuple[str, ...],
    game: str | None,
    db: Path | None,
    as_json: bool,
    seed: int | None,
    **options: Any,
) -> None:
    """Roll dice, such as 2d6+3, a game's check, or a random table by its name."""
    from glossary.dice.notation import looks_like_dice
    from kb._service.dice import attempt, range_of, rolled, signed_face

    written = " ".join(dice)
    if not looks_like_dice(written):
        if given := [key for key, value in options.items() if value]:
            option = given[0].replace("_", "-")
            raise click.UsageError(f"{written!r} is not dice, and a table takes no --{option}.")
        if _has_binder(db):
            with own_binder(db) as binder:
                tables = binder.roll_table(written, game=game, seed=seed)
            (say_json if as_json else _print_tables)(tables)
            return
    check, asked = attempt(written, _check_name(game, db), options)
    result = rolled(check, asked, seed)
    if as_json:
        say_json(result)
        return
    thrown = [
        f"{die['die']}: {signed_face(die)}{'' if die['kept'] else ' (dropped)'}"
        for die in result["dice"]
    ]
    say(wrapped(", ".join(thrown + [f"{result['modifier']:+}"] * bool(result["modifier"]))))
    span = f" (from {range_of(result)})" * (not check.game)
    say(f"Total: {result['total']}{span}", bold=True)
    if result["success"] is not None:
        verdict = "Success" if result["success"] else "Failure"
        say(f"{verdict} against {check.against} {result['against']}", bold=True)
    for outcome in result["outcomes"]:
        say(outcome["label"])


def _has_binder(db: Path | None) -> bool:
    return bool(db) or os.path.lexists(DEFAULT_BINDER)


def _check_name(game: str | None, db: Path | None) -> str | None:
    """A name that is no check's may be that of a game in the binder."""
    from glossary.dice import check_named

    if not game or check_named(game) or not _has_binder(db):
        return game
    with own_binder(db) as binder:
        return binder.dice_check(game)


def _print_tables(rolls: "TableRolls") -> None:
    for table in rolls["tables"]:
        roll = table["roll"]
        say(f"{table['title']} ({roll['expression']}): {roll['total']}", bold=True)
        for row in table["rows"]:
            say(f"▶ {row['cells'][0]}")
            for title, cell in list(zip(row["columns"], row["cells"], strict=False))[1:]:
                say(wrapped(f"{title}: {cell}" if title else cell, "  ", "    "))
        if not table["rows"]:
            say(f"The table has no row for {roll['total']}.")


@click.command()
@_dice_options
def odds(
    dice: tuple[str, ...], game: str | None, db: Path | None, as_json: bool, **options: Any
) -> None:
    """Give the exact odds of dice, or of a game's check."""
    from kb._service.dice import attempt, chances, percent

    check, asked = attempt(" ".join(dice), _check_name(game, db), options)
    result = chances(check, asked)
    if as_json:
        say_json(result)
        return
    if result["success"] is not None:
        exact = f" ({result['success_fraction']})"
        exact *= len(exact) < _LONGEST_FRACTION
        target = f"{check.against} {result['against']}"
        say(f"Success against {target}: {percent(result['success'])}{exact}", bold=True)
    for figure in result["figures"]:
        value = percent(figure["value"]) if figure["is_chance"] else f"{figure['value']:.2f}"
        say(f"{figure['label']}: {value}")
    say(f"Average total: {result['mean']:.2f}\n")
    _print_chart(result)
    for assumption in result["assumptions"] if check.game else ():
        tell(wrapped(f"Assumed: {assumption}", "", "  "))


def _print_chart(result: "Chances") -> None:
    from kb._service.dice import percent

    totals = result["distribution"]
    size = -(-len(totals) // _MOST_ROWS)
    groups = [totals[at : at + size] for at in range(0, len(totals), size)]
    shares = [sum(each["chance"] for each in group) for group in groups]
    for group, share in zip(groups, shares, strict=True):
        label = " to ".join(dict.fromkeys(str(each["total"]) for each in (group[0], group[-1])))
        label += "+" * (result["open_ended"] and group is groups[-1])
        bar = "█" * round(_BAR * share / max(shares))
        say(f"{label:>{10 if size > 1 else 4}} {percent(share):>10} {bar}".rstrip())
