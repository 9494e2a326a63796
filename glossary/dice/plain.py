"""Dice with no game's rules, and the parts of a d20 check that games have in common."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import product
from random import Random

from glossary.dice.expression import DiceError, Die, Distribution, Expression
from glossary.dice.model import Attempt, Check, Odds, Roll, Thrown

D20 = Die("d20", range(1, 21))
_FUDGE_FACES = {-1: "−", 0: "0", 1: "+"}


def throw(die: Die, random: Random, rule: str | None = None) -> Thrown:
    face = random.choice(die.faces)
    shown = _FUDGE_FACES[face] if die.name == "dF" else str(face)
    return Thrown(die.name, shown, die.sign * face, rule=rule)


def total_of(dice: Sequence[Thrown], modifier: int) -> int:
    return modifier + sum(each.value for each in dice if each.kept)


def meets(total: int, against: int | None) -> bool | None:
    return None if against is None else total >= against


def at_least(totals: Distribution, number: int) -> Fraction:
    return sum((chance for total, chance in totals.items() if total >= number), Fraction())


def mean_of(totals: Distribution) -> Fraction:
    return sum((total * chance for total, chance in totals.items()), Fraction())


def without_d20(dice: Expression) -> Expression:
    """What is added to a check's d20."""
    if dice.dice.count(D20) != 1:
        raise DiceError(f"“{dice}” does not fit this check, which has one d20. Write it as 1d20+3.")
    return Expression(tuple(die for die in dice.dice if die != D20), dice.modifier)


def kept_place(sides: int, lean: int) -> list[Fraction]:
    """Each face's chance, worst first, when `lean` keeps the better (1) or worse (-1) of two."""
    ways = [(sides, 2 * at + 1, 2 * (sides - at) - 1)[lean] for at in range(sides)]
    return [Fraction(each, sides * sides) for each in ways]


def throw_d20(lean: int, random: Random, rules: tuple[str, str]) -> list[Thrown]:
    """The die that counts comes first. `rules` name advantage and disadvantage."""
    thrown = [throw(D20, random, rules[lean < 0] if lean else None) for _ in range(1 + abs(lean))]
    kept, *dropped = sorted(thrown, key=lambda each: -lean * each.value)
    return [kept, *(each._replace(kept=False) for each in dropped)]


def summed(one: Distribution, other: Distribution) -> Distribution:
    totals: Distribution = defaultdict(Fraction)
    for (a, first), (b, second) in product(one.items(), other.items()):
        totals[a + b] += first * second
    return dict(sorted(totals.items()))


def d20_faces(lean: int) -> Iterator[tuple[int, Fraction]]:
    return zip(D20.faces, kept_place(20, lean), strict=True)


def _roll(attempt: Attempt, random: Random) -> Roll:
    dice = [throw(die, random) for die in attempt.dice.dice]
    total = total_of(dice, attempt.dice.modifier)
    return Roll(dice, total, meets(total, attempt.against))


def _odds(attempt: Attempt) -> Odds:
    totals = attempt.dice.distribution()
    success = None if attempt.against is None else at_least(totals, attempt.against)
    return Odds(totals, mean_of(totals), success)


PLAIN = Check(
    game="",
    name="Dice",
    against="Target",
    example="2d6",
    options=(),
    rules=(),
    assumptions=("A total that equals the target succeeds.",),
    roll=_roll,
    odds=_odds,
)
