"""Cool Name RPG's Action Check."""

from fractions import Fraction
from random import Random

from glossary.dice import plain
from glossary.dice.expression import DiceError
from glossary.dice.model import Attempt, Check, Figure, Odds, Outcome, Roll, Thrown

# Open-ended dice have no highest total, so these keep their exact odds quick.
_MOST_DICE, _MOST_SIDES, _HIGHEST_DIFFICULTY = 12, 20, 200


def _check(attempt: Attempt) -> None:
    dice = attempt.dice.dice
    if len(dice) > _MOST_DICE or any(
        die.sign < 0 or die.faces[0] != 1 or len(die.faces) > _MOST_SIDES for die in dice
    ):
        raise DiceError(
            f"“{attempt.dice}” cannot be Action Dice. Add up to {_MOST_DICE} dice of up to "
            f"{_MOST_SIDES} sides, as in d6+d8."
        )
    if (attempt.against or 0) - attempt.dice.modifier > _HIGHEST_DIFFICULTY:
        raise DiceError(f"That Difficulty Score is too high. Keep it to {_HIGHEST_DIFFICULTY}.")


def _roll(attempt: Attempt, random: Random) -> Roll:
    _check(attempt)
    dice: list[Thrown] = []
    for die in attempt.dice.dice:
        dice.append(plain.throw(die, random, "Action Dice"))
        while dice[-1].value == die.faces[-1]:
            dice.append(plain.throw(die, random, "Open Ended Rolls"))
    total = plain.total_of(dice, attempt.dice.modifier)
    if attempt.against is None or total < attempt.against:
        return Roll(dice, total, plain.meets(total, attempt.against))
    effect = max(1, total - attempt.against)
    return Roll(dice, total, True, [Outcome("effect", f"Effect {effect}", "Effect")], effect)


def _odds(attempt: Attempt) -> Odds:
    _check(attempt)
    dice, against = attempt.dice, attempt.against
    # A die of n sides is thrown n / (n - 1) times on average.
    sides = [len(die.faces) for die in dice.dice]
    mean = dice.modifier + sum((Fraction(n * (n + 1), 2 * (n - 1)) for n in sides), Fraction())
    shown = max(
        round(mean) + 2 * max(sides) + 2 * len(sides),
        (dice.modifier if against is None else against) + 3,
    )
    totals = dice.distribution(exploding_up_to=shown)
    if against is None:
        return Odds(totals, mean, None, open_ended=True)
    success = plain.at_least(totals, against)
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
    return Odds(totals, mean, success, figures, open_ended=True)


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
)
