"""Storypath's Action Roll."""

from fractions import Fraction
from random import Random

from glossary.dice import plain
from glossary.dice.expression import Die, Expression, Term
from glossary.dice.model import Attempt, Check, Figure, Odds, Outcome, Roll

_D6 = Die.of(6)
_LEAN = "Advantage/Disadvantage"
_CRITICALS = {
    20: Outcome("critical_success", "Critical Success", "Critical Success"),
    1: Outcome("critical_failure", "Critical Failure", "Critical Failure"),
}


def _roll(attempt: Attempt, random: Random) -> Roll:
    extra = plain.without_d20(attempt.dice)
    dice = plain.throw_d20(plain.lean_of(attempt), random, (_LEAN, _LEAN))
    dice += plain.throw_all(extra, random)
    dice += (plain.throw(_D6, random, "Determination") for _ in range(attempt.determination))
    total = plain.total_of(dice, extra.modifier)
    if critical := _CRITICALS.get(dice[0].value):
        return Roll(
            dice, total, None if attempt.against is None else dice[0].value == 20, [critical]
        )
    return Roll(dice, total, plain.meets(total, attempt.against))


def _odds(attempt: Attempt) -> Odds:
    added = plain.without_d20(attempt.dice)
    terms = (*added.terms, Term(_D6, attempt.determination))
    extra = Expression(terms, added.modifier).distribution()
    d20 = dict(plain.d20_faces(plain.lean_of(attempt)))
    success = None
    if (against := attempt.against) is not None:
        ordinary = (d20[face] * plain.at_least(extra, against - face) for face in range(2, 20))
        success = d20[20] + sum(ordinary, Fraction())
    figures = [
        Figure(key, label, d20[face], rule) for face, (key, label, rule) in _CRITICALS.items()
    ]
    totals = plain.summed(d20, extra)
    return Odds(totals, plain.mean_of(totals), success, figures)


CHECK = Check(
    game="storypath",
    name="Action Rolls",
    against="Challenge",
    example="1d20+2",
    options=("advantage", "disadvantage", "determination"),
    rules=(
        *("Action Rolls", "Challenge", "Defense", _LEAN, "Critical Success", "Critical Failure"),
        *("Determination", "Chance Recovery"),
    ),
    assumptions=(
        "A Defense is met just as a Challenge is.",
        "A natural 20 always succeeds and a natural 1 always fails, whatever the total.",
        "Only the die that is kept can be a critical.",
        "Advantage and Disadvantage do not stack, and cancel each other.",
        "Determination is spent before the roll. Each use adds 1d6.",
    ),
    roll=_roll,
    odds=_odds,
    throws=plain.with_one_d20,
    naturals={face: outcome.label for face, outcome in _CRITICALS.items()},
)
