"""A sum of dice and a number, with its bounds and the chance of each total."""

from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from glossary.errors import RulebinderError

# How far exploding dice are followed: beyond any target in print, and still worked out in a moment.
_LONGEST_EXPLOSION = 400

Distribution = dict[int, Fraction]


class DiceError(RulebinderError):
    """Dice that cannot be rolled."""


class Die(NamedTuple):
    """`faces` are in rising order."""

    name: str
    faces: tuple[int, ...]

    @classmethod
    def of(cls, sides: int) -> "Die":
        return cls(f"d{sides}", tuple(range(1, sides + 1)))

    @property
    def is_ordinary(self) -> bool:
        """Whether it is numbered from 1 with no gaps."""
        return self.faces[-1] == len(self.faces)


class Term(NamedTuple):
    """Dice of one kind. Their sum is multiplied by `factor`, which is negative to subtract it.

    `keep` counts only so many of the highest or, if negative, of the lowest. 0 keeps them all.
    A die that `explodes` is thrown again, and added, whenever it shows its highest face.
    """

    die: Die
    number: int = 1
    factor: int = 1
    keep: int = 0
    explodes: bool = False

    @property
    def ends(self) -> list[int]:
        """Its lowest and highest sum, if nothing explodes."""
        kept = abs(self.keep) or self.number
        return sorted(self.factor * kept * self.die.faces[at] for at in (0, -1))

    def __str__(self) -> str:
        keep = f"k{'h' if self.keep > 0 else 'l'}{abs(self.keep)}" if self.keep else ""
        times = f"×{abs(self.factor)}" if abs(self.factor) > 1 else ""
        sign = "+" if self.factor > 0 else "-"
        return f"{sign}{self.number}{self.die.name}{'!' * self.explodes}{keep}{times}"


@dataclass(frozen=True, slots=True)
class Expression:
    terms: tuple[Term, ...]
    modifier: int = 0

    @property
    def explodes(self) -> bool:
        return any(term.explodes for term in self.terms)

    @property
    def lowest(self) -> int:
        return self.modifier + sum(term.ends[0] for term in self.terms)

    @property
    def highest(self) -> int | None:
        """Exploding dice have none."""
        return None if self.explodes else self.modifier + sum(term.ends[1] for term in self.terms)

    def __str__(self) -> str:
        modifier = f"{self.modifier:+}" if self.modifier else ""
        return ("".join(map(str, self.terms)) + modifier).removeprefix("+")

    def distribution(self, *, exploding_up_to: int = 0) -> Distribution:
        """With exploding dice, every total from `exploding_up_to` on is counted as that one."""
        import icepool

        total = icepool.Die([self.modifier])
        for die, number, factor, keep, _ in (term for term in self.terms if not term.explodes):
            one = icepool.Die(die.faces)
            best = one.highest if keep > 0 else one.lowest
            total += (best(number, abs(keep)) if keep else number @ one) * factor
        floor = total.min_outcome()
        for die, number, factor, _, _ in (term for term in self.terms if term.explodes):
            reach = max(0, exploding_up_to - floor) // factor + 1
            if reach > _LONGEST_EXPLOSION:
                raise DiceError(
                    f"The odds of “{self}” reach too far to work out. "
                    "Give a lower target, or smaller dice."
                )
            one = icepool.Die(die.faces).explode(depth=reach // die.faces[-1]).clip(None, reach)
            for _ in range(number):
                total = (total + one * factor).clip(None, exploding_up_to)
        return {outcome: Fraction(ways, total.denominator()) for outcome, ways in total.items()}
