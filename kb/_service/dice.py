"""Rolls and odds as JSON: the same for the command line and the site."""

from collections.abc import Mapping
from fractions import Fraction
from random import Random
from typing import TypedDict

from glossary.dice import attempt_at, check_of
from glossary.dice.model import Attempt, Check


class ThrownDie(TypedDict):
    """`rule` is the name of the entry that explains it, here and below."""

    die: str
    face: str
    value: int
    kept: bool
    rule: str | None


class RollOutcome(TypedDict):
    key: str
    label: str
    rule: str | None


class DiceQuestion(TypedDict):
    game: str | None
    expression: str
    against: int | None
    assumptions: list[str]


class Rolled(DiceQuestion):
    """`lowest` and `highest` bound the expression as written, before a check's own rules.

    Exploding dice have no `highest`.
    """

    dice: list[ThrownDie]
    modifier: int
    total: int
    lowest: int
    highest: int | None
    success: bool | None
    effect: int | None
    outcomes: list[RollOutcome]


class OddsFigure(TypedDict):
    key: str
    label: str
    value: float
    fraction: str
    is_chance: bool
    rule: str | None


class Total(TypedDict):
    total: int
    chance: float


class Chances(DiceQuestion):
    """If it is `open_ended`, the last of the `distribution` stands for that total or more."""

    success: float | None
    success_fraction: str | None
    mean: float
    figures: list[OddsFigure]
    distribution: list[Total]
    open_ended: bool


def attempt(
    dice: str, game: str | None, options: Mapping[str, int | None]
) -> tuple[Check, Attempt]:
    check = check_of(game)
    return check, attempt_at(check, dice, **options)


def _question(check: Check, attempt: Attempt) -> DiceQuestion:
    return {
        "game": check.game or None,
        "expression": str(attempt.dice),
        "against": attempt.against,
        "assumptions": list(check.assumptions),
    }


def rolled(check: Check, attempt: Attempt, seed: int | None = None) -> Rolled:
    roll = check.roll(attempt, Random(seed))
    return {
        **_question(check, attempt),
        "dice": [
            {"die": die, "face": face, "value": value, "kept": kept, "rule": rule}
            for die, face, value, kept, rule in roll.dice
        ],
        "modifier": attempt.dice.modifier,
        "total": roll.total,
        "lowest": attempt.dice.lowest,
        "highest": attempt.dice.highest,
        "success": roll.success,
        "effect": roll.effect,
        "outcomes": [
            {"key": key, "label": label, "rule": rule} for key, label, rule in roll.outcomes
        ],
    }


def chances(check: Check, attempt: Attempt) -> Chances:
    odds = check.odds(attempt)
    return {
        **_question(check, attempt),
        "success": None if odds.success is None else float(odds.success),
        "success_fraction": None if odds.success is None else str(odds.success),
        "mean": float(odds.mean),
        "figures": [
            {
                "key": key,
                "label": label,
                "value": float(value),
                "fraction": str(value),
                "is_chance": is_chance,
                "rule": rule,
            }
            for key, label, value, rule, is_chance in odds.figures
        ],
        "distribution": [{"total": t, "chance": float(c)} for t, c in sorted(odds.totals.items())],
        "open_ended": odds.open_ended,
    }


def signed_face(die: ThrownDie) -> str:
    """A subtracted die shows its minus, and a multiplied one its factor."""
    face, value = die["face"], die["value"]
    if not face.isdigit() or not int(face):
        return face
    factor = value // int(face)
    return f"{face} × {factor}" if abs(factor) > 1 else str(value)


def range_of(roll: Rolled) -> str:
    highest = roll["highest"]
    return f"{roll['lowest']} {'upwards' if highest is None else f'to {highest}'}"


def percent(chance: float | Fraction) -> str:
    """Only what is certain or impossible is shown so."""
    shown = f"{float(chance):.1%}"
    if shown in ("0.0%", "100.0%") and 0 < chance < 1:
        return "under 0.1%" if chance < 0.5 else "over 99.9%"
    return shown
