"""Dice as books write them: `2d6`, `1d8 + 3`, `d%`, `4dF`, `4d6kh3`, `d6!`, `1d4 × 10`, `d66`."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import product
from math import gcd, prod

from glossary.dice.expression import DiceError, Die, Expression, Term
from glossary.text.names import UNSPACED

# Above the largest rolls in print, and low enough that exact odds take a moment.
MOST_DICE = 100
MOST_TOTALS = 1000
LARGEST_NUMBER = 10_000
# The same for dice that explode or are kept, whose odds take more work.
_MOST_SPECIAL_DICE, _MOST_SPECIAL_SIDES = 20, 400
_LONGEST = 200
# These are read as the digits of two or three dice. No die is made with so many sides.
_DIGIT_DICE = ("66", "666", "88")

_TIMES = "[×xX*]"
_FACTOR = r"(?:[0-9]{1,3}(?:[,.\u00a0\u202f ][0-9]{3})+|[0-9]{1,9})"
_TERM = re.compile(
    rf"\s*(?P<sign>[-+−–]?)\s*(?:(?P<before>{_FACTOR})\s*{_TIMES}\s*)?"
    r"(?:(?P<count>[0-9]{1,9})?d(?P<sides>[0-9]{1,9}|%|f)(?P<explodes>!)?"
    r"(?:(?P<keep>k[hl]?|d[hl])(?P<kept>[0-9]{1,9})?)?|(?P<number>[0-9]{1,9}))"
    rf"(?:\s*{_TIMES}\s*(?P<after>{_FACTOR}))?\s*",
    re.IGNORECASE,
)
_BRACKETED = re.compile(rf"\s*\((?P<sum>[^()]+)\)\s*{_TIMES}\s*(?P<factor>{_FACTOR})\s*")

_ENDS_NUMBER = r"(?![0-9dD%]|[.,/][0-9])"
_BY = rf"\s?{_TIMES}\s?{_FACTOR}{_ENDS_NUMBER}"
# In "Roll a d6!" the mark ends a sentence. It belongs to the dice where the sentence goes on.
_EXPLODES = r"!(?=[,.;:)+]| [-+−–×a-z])"
_ONE = (
    rf"[0-9]{{0,3}}[dD](?:[0-9]{{1,4}}|%|F)(?:{_EXPLODES})?"
    rf"(?:(?:k[hl]?|d[hl])[0-9]{{0,2}})?(?:{_BY})?"
)
# A hyphen with no spaces before more dice is a range, as in "1d4-1d6".
_SUM = rf"{_ONE}(?: ?\+ ?{_ONE}| [-−–] {_ONE}| ?[-+−–] ?[0-9]{{1,4}}{_ENDS_NUMBER}(?:{_BY})?)*"
# Chinese and Japanese put no space around dice.
_LETTER = rf"(?!{UNSPACED.pattern})\w"
_IN_TEXT = re.compile(
    rf"^[0-9]{{0,3}}[dD][0-9]{{1,4}}!$|(?:\({_SUM}\){_BY}|(?<!{_LETTER}|\.){_SUM})(?!{_LETTER}|%)"
)
_DIE = re.compile("[dD][0-9%F]")
_ONLY_NOTATION = re.compile(r"(?:[\W\d]|[dfkhlx](?![a-z]{2}))*", re.IGNORECASE)


def parse(text: str) -> Expression:
    if len(text) > _LONGEST:
        raise DiceError(f"Those dice are too long to read. Keep them to {_LONGEST} characters.")
    bracketed = _BRACKETED.fullmatch(text)
    written, times = (bracketed["sum"], _factor(bracketed["factor"])) if bracketed else (text, 1)
    terms: list[Term] = []
    modifier = at = 0
    while at < len(written):
        found = _TERM.match(written, at)
        if not found or (at and not found["sign"]):
            break
        sign, at = -1 if found["sign"] not in ("", "+") else 1, found.end()
        factor = sign * times * _factor(found["before"]) * _factor(found["after"])
        if found["number"]:
            modifier += factor * int(found["number"])
        else:
            terms.append(_term(found, factor, text))
    if at < len(written) or not terms or not all(term.number and term.factor for term in terms):
        raise DiceError(
            f"“{text}” is not dice. Write them as 2d6, 1d8+3, d%, 4dF, 4d6kh3, d6! or 1d4×10."
        )
    expression = Expression(_gathered(terms), modifier)
    _check_size(expression, text)
    return expression


def looks_like_dice(text: str) -> bool:
    """Whether it has no word in it, so that it was meant as dice even if it is mistyped."""
    return bool(_ONLY_NOTATION.fullmatch(text))


def may_hold_dice(text: str) -> bool:
    """A quick test, which most text fails."""
    return bool(_DIE.search(text))


def find_dice(text: str) -> Iterator[tuple[int, int, Expression]]:
    """Where a text has dice that can be rolled."""
    for found in _IN_TEXT.finditer(text) if may_hold_dice(text) else ():
        try:
            yield found.start(), found.end(), parse(found[0])
        except DiceError:
            continue


def _factor(written: str | None) -> int:
    return int(re.sub(r"\D", "", written)) if written else 1


def _term(found: re.Match[str], factor: int, text: str) -> Term:
    die, number = _die(found["sides"], text), int(found["count"] or 1)
    keep, how = 0, (found["keep"] or "").lower()
    if how:
        named = int(found["kept"] or 1)
        kept = number - named if how.startswith("d") else named
        if not 0 < kept <= number:
            raise DiceError(f"“{text}” must keep from 1 to {number} of its dice, as in 4d6kh3.")
        keep = -kept if how in ("kl", "dh") else kept
    if found["explodes"] and (keep or factor < 0 or not die.is_ordinary):
        raise DiceError(
            f"“{text}” cannot explode. Only ordinary dice that are all added can, as in 2d6!+1."
        )
    return Term(die, number, factor, keep, bool(found["explodes"]))


def _die(sides: str, text: str) -> Die:
    if sides in "fF":
        return Die("dF", (-1, 0, 1))
    if sides == "%":
        return Die("d%", Die.of(100).faces)
    if sides in _DIGIT_DICE:
        digits = product("12345678"[: int(sides[0])], repeat=len(sides))
        return Die(f"d{sides}", tuple(int("".join(each)) for each in digits))
    if int(sides) < 2:
        raise DiceError(f"“{text}” has a die with too few sides. A die needs at least 2.")
    # One side too many is enough to be refused for its size.
    return Die.of(min(int(sides), MOST_TOTALS + 1))


def _gathered(terms: list[Term]) -> tuple[Term, ...]:
    """`d6+d6` is `2d6`. Dice that are kept stay in their own pools."""
    numbers: Counter[tuple[Term, int]] = Counter()
    for at, term in enumerate(terms):
        numbers[term._replace(number=0), at if term.keep else -1] += term.number
    return tuple(term._replace(number=number) for (term, _), number in numbers.items())


def _check_size(dice: Expression, text: str) -> None:
    terms = dice.terms
    if sum(term.number for term in terms) > MOST_DICE:
        raise DiceError(f"“{text}” is too many dice. Roll at most {MOST_DICE}.")
    special = [term.die for term in terms if term.keep or term.explodes for _ in range(term.number)]
    sides = sum(len(die.faces) for die in special)
    if len(special) > _MOST_SPECIAL_DICE or sides > _MOST_SPECIAL_SIDES:
        raise DiceError(
            f"“{text}” is too many dice to keep from or explode. Roll at most "
            f"{_MOST_SPECIAL_DICE}, with {_MOST_SPECIAL_SIDES} sides among them."
        )
    spans = [(term.ends[1] - term.ends[0], abs(term.factor)) for term in terms]
    totals = min(
        sum(span for span, _ in spans) // gcd(*(factor for _, factor in spans)) + 1,
        prod(span // factor + 1 for span, factor in spans),
    )
    largest = max(abs(dice.modifier), *(factor for _, factor in spans))
    if totals > MOST_TOTALS or largest > LARGEST_NUMBER:
        raise DiceError(
            f"“{text}” is too large. Keep to {MOST_TOTALS:,} possible totals, "
            f"and to a modifier or multiplier of {LARGEST_NUMBER:,}."
        )
