"""Dice as books write them: `2d6`, `1d8 + 3`, `d%`, `4dF`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from glossary.errors import RulebinderError
from glossary.text.names import UNSPACED

# Above the largest rolls in print, and low enough that exact odds take a moment.
MOST_DICE = 100
MOST_TOTALS = 1000
LARGEST_NUMBER = 10_000
_LONGEST = 200

_DICE = r"(?P<count>[0-9]{1,9})?[dD](?P<sides>[0-9]{1,9}|%|[fF])"
_TERM = re.compile(rf"\s*(?P<sign>[-+−–]?)\s*(?:{_DICE}|(?P<number>[0-9]{{1,9}}))\s*")
_ONE = r"[0-9]{0,3}[dD](?:[0-9]{1,4}|%|F)"
# Chinese and Japanese put no space around dice.
_LETTER = rf"(?!{UNSPACED.pattern})\w"
# A hyphen with no spaces before more dice is a range, as in "1d4-1d6".
_IN_TEXT = re.compile(
    rf"(?<!{_LETTER}|\.){_ONE}(?: ?\+ ?{_ONE}| [-−–] {_ONE}"
    rf"| ?[-+−–] ?[0-9]{{1,4}}(?![0-9dD%]|[.,/][0-9]))*(?!{_LETTER}|%)"
)

Distribution = dict[int, Fraction]


class DiceError(RulebinderError):
    """Dice that cannot be rolled."""


class Die(NamedTuple):
    """`faces` count as written; `sign` is -1 for a die that is subtracted."""

    name: str
    faces: range
    sign: int = 1


@dataclass(frozen=True, slots=True)
class Expression:
    dice: tuple[Die, ...]
    modifier: int = 0

    @property
    def lowest(self) -> int:
        return self.modifier + sum(min(die.sign * f for f in _ends(die)) for die in self.dice)

    @property
    def highest(self) -> int:
        return self.modifier + sum(max(die.sign * f for f in _ends(die)) for die in self.dice)

    def __str__(self) -> str:
        groups = dict.fromkeys(self.dice)
        terms = [
            f"{'+' if die.sign > 0 else '-'}{self.dice.count(die)}{die.name}" for die in groups
        ]
        return ("".join(terms) + f"{self.modifier:+}" * bool(self.modifier)).removeprefix("+")

    def distribution(self, *, exploding_up_to: int | None = None) -> Distribution:
        """With exploding dice, every total from `exploding_up_to` on is counted as that one."""
        import icepool

        total = icepool.Die([0])
        for die in dict.fromkeys(self.dice):
            one = icepool.Die([die.sign * face for face in die.faces])
            if exploding_up_to is None:
                total += self.dice.count(die) @ one
                continue
            cap = max(0, exploding_up_to - self.modifier)
            one = one.explode(depth=cap // die.faces[-1]).clip(None, cap)
            for _ in range(self.dice.count(die)):
                total = (total + one).clip(None, cap)
        return {
            outcome + self.modifier: Fraction(ways, total.denominator())
            for outcome, ways in total.items()
        }


def _ends(die: Die) -> tuple[int, int]:
    return die.faces[0], die.faces[-1]


def parse(text: str) -> Expression:
    if len(text) > _LONGEST:
        raise DiceError(f"Those dice are too long to read. Keep them to {_LONGEST} characters.")
    dice: list[Die] = []
    modifier = at = 0
    while at < len(text):
        term = _TERM.match(text, at)
        if not term or (at and not term["sign"]):
            break
        sign, at = -1 if term["sign"] not in ("", "+") else 1, term.end()
        if term["number"]:
            modifier += sign * int(term["number"])
        else:
            count = int(term["count"] or 1)
            if len(dice) + count > MOST_DICE:
                raise DiceError(f"“{text}” is too many dice. Roll at most {MOST_DICE}.")
            dice += [_die(term["sides"], sign, text)] * count
    if at < len(text) or not dice:
        raise DiceError(f"“{text}” is not dice. Write them as 2d6, 1d8+3, d% or 4dF.")
    expression = Expression(tuple(dice), modifier)
    if expression.highest - expression.lowest >= MOST_TOTALS or abs(modifier) > LARGEST_NUMBER:
        raise DiceError(
            f"“{text}” is too large. Keep to {MOST_TOTALS:,} possible totals, "
            f"and to a modifier of {LARGEST_NUMBER:,}."
        )
    return expression


def _die(sides: str, sign: int, text: str) -> Die:
    if sides in "fF":
        return Die("dF", range(-1, 2), sign)
    if sides == "%":
        return Die("d%", range(1, 101), sign)
    if int(sides) < 2:
        raise DiceError(f"“{text}” has a die with too few sides. A die needs at least 2.")
    return Die(f"d{int(sides)}", range(1, int(sides) + 1), sign)


def find_dice(text: str) -> Iterator[tuple[int, int, Expression]]:
    """Where a text has dice that can be rolled."""
    for found in _IN_TEXT.finditer(text):
        try:
            yield found.start(), found.end(), parse(found[0])
        except DiceError:
            continue
