"""What a check is asked, and what it answers."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from random import Random
from typing import NamedTuple

from glossary.dice.expression import Distribution, Expression


@dataclass(frozen=True, slots=True)
class Attempt:
    """Every field after `against` is an option, which a check may or may not take."""

    dice: Expression
    against: int | None = None
    advantage: int = 0
    disadvantage: int = 0
    plot_die: bool = False
    plot_die_first: bool = False
    opportunity_range: int = 20
    complication_range: int = 1
    determination: int = 0


class Thrown(NamedTuple):
    """One die on the table. `rule` names the entry that put it there, if any does."""

    die: str
    face: str
    value: int
    kept: bool = True
    rule: str | None = None


class Outcome(NamedTuple):
    """Something that a roll brings besides its total. `key` is that of its figure in the odds."""

    key: str
    label: str
    rule: str | None = None


@dataclass(frozen=True, slots=True)
class Roll:
    dice: list[Thrown]
    total: int
    success: bool | None
    outcomes: list[Outcome] = field(default_factory=list)
    effect: int | None = None


class Figure(NamedTuple):
    """A chance, or else an average."""

    key: str
    label: str
    value: Fraction
    rule: str | None = None
    is_chance: bool = True


@dataclass(frozen=True, slots=True)
class Odds:
    """If the totals are `open_ended`, the last in `totals` stands for itself and all above it."""

    totals: Distribution
    mean: Fraction
    success: Fraction | None
    figures: list[Figure] = field(default_factory=list)
    open_ended: bool = False


@dataclass(frozen=True, slots=True)
class Check:
    """A game's core check. `rules` names the entries that explain it, the main one first.

    `throws` gives some dice as the check throws them, and refuses those that do not fit it.
    `naturals` says what a face of its d20 brings, whatever the total.
    """

    game: str
    name: str
    against: str
    example: str
    options: tuple[str, ...]
    rules: tuple[str, ...]
    assumptions: tuple[str, ...]
    roll: Callable[[Attempt, Random], Roll]
    odds: Callable[[Attempt], Odds]
    throws: Callable[[Expression], Expression]
    naturals: Mapping[int, str] = field(default_factory=dict)
