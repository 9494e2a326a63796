"""Cool Name RPG's Action Check."""

from dataclasses import replace
from fractions import Fraction
from random import Random

from glossary.dice import plain
from glossary.dice.expression import DiceError, Expression
from glossary.dice.model import Attempt, Check, Figure, Odds, Outcome, Roll

# Open-ended dice have no highest total, so these keep their exact odds quick.
_MOST_DICE, _MOST_SIDES, _HIGHEST_DIFFICULTY = 12, 20, 200


def _open_ended(dice: Expression) -> Expression:
    if sum(term.number for term in dice.terms) > _MOST_DICE or any(
        factor != 1 or keep or not die.is_ordinary or len(die.faces) > _MOST_SIDES
        for die, _, factor, keep, _ in dice.terms
    ):
        raise DiceError(
            f"“{dice}” cannot be Action Dice. Add up to {_MOST_DICE} dice of up to "
            f"{_MOST_SIDES} sides, as in d6+d8."
        )
    return replace(dice, terms=tuple(term._replace(explodes=True) for term in dice.terms))


def _action_dice(attempt: Attempt) -> Expression:
    dice = _open_ended(attempt.dice)
    if (attempt.against or 0) - dice.modifier > _HIGHEST_DIFFICULTY:
        raise DiceError(f"That Difficulty Score is too high. Keep it to {_HIGHEST_DIFFICULTY}.")
    return dice


def _roll(attempt: Attempt, random: Random) -> Roll:
    dice = plain.throw_all(_action_dice(attempt), random, ("Action Dice", "Open Ended Rolls"))
    total = plain.total_of(dice, attempt.dice.modifier)
    if attempt.against is None or total < attempt.against:
        return Roll(dice, total, plain.meets(total, attempt.against))
    effect = max(1, total - attempt.against)
    return Roll(dice, total, True, [Outcome("effect", f"Effect {effect}", "Effect")], effect)


def _odds(attempt: Attempt) -> Odds:
    against = attempt.against
    odds = plain.odds_of(_action_dice(attempt), against, beyond=3)
    totals, mean, success = odds.totals, odds.mean, odds.success
    if against is None or success is None:
        return odds
    # The mean takes care of the endless tail: only the totals that fail need to be counted.
    shortfall = sum(
        (against - total) * chance for total, chance in totals.items() if total < against
    )
    effect = mean - against + shortfall + totals.get(against, 0)
    least = sum((totals.get(against + over, Fraction()) for over in (0, 1)), Fraction())
    figures = [
        Figure("effect_1", "Success with an Effect of 1", least, "Effect"),
        Figure("mean_effect", "Average Effect of an attempt", effect, "Effect", is_chance=False),
        Figure(
            "mean_effect_on_success",
            "Average Effect of a success",
            effect / success,
            "Effect",
            False,
        ),
    ]
    return replace(odds, figures=figures)


CHECK = Check(
    game="cool-name-rpg",
    name="Action Checks",
    against="Difficulty Score",
    example="d6+d8",
    options=(),
    rules=(
        *("Action Checks", "Action Dice", "Action Score", "Difficulty Score", "Open Ended Rolls"),
        *("Determine the Result", "Effect"),
    ),
    assumptions=(
        "You name the dice, because the Action Chart is not in the rules that we have. "
        "Its one known row gives d6+d8 for an Action Score of 7.",
        "Each die open-ends by itself, without limit.",
        "A failure counts as an Effect of 0 in the average for an attempt.",
    ),
    roll=_roll,
    odds=_odds,
    throws=_open_ended,
)
