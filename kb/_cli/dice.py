"""The commands that roll dice and give their odds."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click

from kb._cli.options import json_option
from kb._cli.terminal import say, say_json, tell, wrapped

if TYPE_CHECKING:
    from kb._service.dice import Chances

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
    dice: tuple[str, ...], game: str | None, as_json: bool, seed: int | None, **options: Any
) -> None:
    """Roll dice, such as 2d6+3, or a game's check."""
    from kb._service.dice import attempt, rolled, signed_face

    check, asked = attempt(" ".join(dice), game, options)
    result = rolled(check, asked, seed)
    if as_json:
        say_json(result)
        return
    thrown = [
        f"{die['die']}: {signed_face(die)}{'' if die['kept'] else ' (dropped)'}"
        for die in result["dice"]
    ]
    say(wrapped(", ".join(thrown + [f"{result['modifier']:+}"] * bool(result["modifier"]))))
    span = f" (from {result['lowest']} to {result['highest']})" * (not check.game)
    say(f"Total: {result['total']}{span}", bold=True)
    if result["success"] is not None:
        verdict = "Success" if result["success"] else "Failure"
        say(f"{verdict} against {check.against} {result['against']}", bold=True)
    for outcome in result["outcomes"]:
        say(outcome["label"])


@click.command()
@_dice_options
def odds(dice: tuple[str, ...], game: str | None, as_json: bool, **options: Any) -> None:
    """Give the exact odds of dice, or of a game's check."""
    from kb._service.dice import attempt, chances, percent

    check, asked = attempt(" ".join(dice), game, options)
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
