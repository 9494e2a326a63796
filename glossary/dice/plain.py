"""Dice with no game's rules, and the parts of a d20 check that games have in common."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import product
from random import Random

from glossary.dice.expression import DiceError, Die, Distribution, Expression, Term
from glossary.dice.model import Attempt, Check, Odds, Roll, Thrown

D20 = Die.of(20)
_FUDGE_FACES = {-1: "−", 0: "0", 1: "+"}


def throw(die: Die, random: Random, rule: str | None = None) -> Thrown:
    face = random.choice(die.faces)
    shown = _FUDGE_FACES[face] if die.name == "dF" else str(face)
    return Thrown(die.name, shown, face, rule=rule)


def throw_all(
    dice: Expression, random: Random, rules: tuple[str | None, str | None] = (None, None)
) -> list[Thrown]:
    """`rules` name the entries behind a die's first throw, and behind those after it explodes."""
    table: list[Thrown] = []
    for die, number, factor, keep, explodes in dice.terms:
        thrown: list[Thrown] = []
        for _ in range(number):
            thrown.append(throw(die, random, rules[0]))
            while explodes and thrown[-1].value == die.faces[-1]:
                thrown.append(throw(die, random, rules[1]))
        ranked = sorted((each.value * -keep, at) for at, each in enumerate(thrown))
        dropped = {at for _, at in ranked[abs(keep) :] if keep}
        table += (
            each._replace(value=each.value * factor, kept=at not in dropped)
            for at, each in enumerate(thrown)
        )
    return table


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
    added = tuple(term for term in dice.terms if term != Term(D20))
    if len(added) == len(dice.terms):
        raise DiceError(f"“{dice}” does not fit this check, which has one d20. Write it as 1d20+3.")
    if dice.explodes:
        raise DiceError(f"“{dice}” does not fit this check, whose dice do not explode. Remove “!”.")
    return Expression(added, dice.modifier)


def with_one_d20(dice: Expression) -> Expression:
    without_d20(dice)
    return dice


def lean_of(attempt: Attempt) -> int:
    """Where advantage and disadvantage cancel, and do not stack."""
    return bool(attempt.advantage) - bool(attempt.disadvantage)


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


def odds_of(dice: Expression, against: int | None, *, beyond: int = 1) -> Odds:
    """Exploding dice have each total's own chance until `beyond` past the target, at least."""
    exploding = [term for term in dice.terms if term.explodes]
    rest = replace(dice, terms=tuple(term for term in dice.terms if not term.explodes))
    totals = rest.distribution()
    mean, shown = mean_of(totals), max(totals)
    if exploding:
        for die, number, factor, _, _ in exploding:
            # A die of n sides is thrown n / (n - 1) times on average.
            n = len(die.faces)
            added = factor * number * Fraction(n * (n + 1), 2 * (n - 1))
            mean, shown = mean + added, shown + round(added) + 2 * factor * number
        shown += 2 * max(term.factor * len(term.die.faces) for term in exploding)
        shown = shown if against is None else max(shown, against + beyond)
        totals = dice.distribution(exploding_up_to=shown)
    success = None if against is None else at_least(totals, against)
    return Odds(totals, mean, success, open_ended=dice.explodes)


def _leaning(attempt: Attempt) -> Expression:
    """Advantage makes the d20 `2d20kh1`, and disadvantage `2d20kl1`."""
    dice, lean = attempt.dice, lean_of(attempt)
    if (attempt.advantage or attempt.disadvantage) and Term(D20) not in dice.terms:
        raise DiceError(
            f"Advantage and disadvantage need one d20, which “{dice}” lacks. "
            "For other dice, say which to keep, as in 2d6kh1."
        )
    terms = (Term(D20, 2, keep=lean) if lean and each == Term(D20) else each for each in dice.terms)
    return replace(dice, terms=tuple(terms))


def _roll(attempt: Attempt, random: Random) -> Roll:
    dice = throw_all(_leaning(attempt), random)
    total = total_of(dice, attempt.dice.modifier)
    return Roll(dice, total, meets(total, attempt.against))


def _odds(attempt: Attempt) -> Odds:
    return odds_of(_leaning(attempt), attempt.against)


PLAIN = Check(
    game="",
    name="Dice",
    against="Target",
    example="2d6",
    options=("advantage", "disadvantage"),
    rules=(),
    assumptions=(
        "A total that equals the target succeeds.",
        "Advantage keeps the higher of two d20s, and disadvantage the lower. "
        "They cancel each other, and do not stack.",
    ),
    roll=_roll,
    odds=_odds,
    throws=lambda dice: dice,
)
