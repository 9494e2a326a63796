"""The Cosmere RPG's skill test."""

from collections import defaultdict
from fractions import Fraction
from random import Random
from typing import NamedTuple

from glossary.dice import plain
from glossary.dice.expression import Distribution
from glossary.dice.model import Attempt, Check, Figure, Odds, Outcome, Roll, Thrown


class _Face(NamedTuple):
    name: str
    bonus: int = 0


_BLANK, _OPPORTUNITY = _Face("blank"), _Face("Opportunity")
# Worst first, as on the ordinary d6 that can stand in for it.
_PLOT_DIE = (
    _Face("Complication +2", 2),
    _Face("Complication +4", 4),
    *[_BLANK] * 2,
    *[_OPPORTUNITY] * 2,
)
_LEANS = ("Advantage", "Disadvantage")


def _leans(attempt: Attempt) -> tuple[int, int]:
    """For the d20 and the plot die: whether it is doubled for better (1) or for worse (-1)."""
    net = attempt.advantage - attempt.disadvantage
    first, second = (max(-1, min(1, net)) * (abs(net) > at) for at in range(2))
    return (second, first) if attempt.plot_die and attempt.plot_die_first else (first, second)


def _roll(attempt: Attempt, random: Random) -> Roll:
    extra, (d20_lean, plot_lean) = plain.without_d20(attempt.dice), _leans(attempt)
    dice = plain.throw_d20(d20_lean, random, _LEANS)
    outcomes = []
    if dice[0].value >= attempt.opportunity_range:
        outcomes.append(Outcome("opportunity", "Opportunity from the d20", "Opportunity Range"))
    if dice[0].value <= attempt.complication_range:
        outcomes.append(Outcome("complication", "Complication from the d20", "Complication Range"))
    if attempt.plot_die:
        places = sorted(
            (random.randrange(6) for _ in range(1 + abs(plot_lean))), reverse=plot_lean > 0
        )
        faces = [_PLOT_DIE[place] for place in places]
        dice += (
            Thrown("plot die", f.name, f.bonus, not at, "Plot Die") for at, f in enumerate(faces)
        )
        if faces[0] != _BLANK:
            rule = "Complication" if faces[0].bonus else "Opportunity"
            outcomes.append(Outcome(rule.lower(), f"{rule} from the plot die", rule))
    dice += plain.throw_all(extra, random)
    total = plain.total_of(dice, extra.modifier)
    return Roll(dice, total, plain.meets(total, attempt.against), outcomes)


def _odds(attempt: Attempt) -> Odds:
    extra, (d20_lean, plot_lean) = plain.without_d20(attempt.dice).distribution(), _leans(attempt)
    plot = zip(_PLOT_DIE, plain.kept_place(6, plot_lean), strict=True)
    rolled: Distribution = defaultdict(Fraction)
    chances: dict[str, Fraction] = defaultdict(Fraction)
    for face, face_chance in plot if attempt.plot_die else [(_BLANK, Fraction(1))]:
        for d20, d20_chance in plain.d20_faces(d20_lean):
            chance = face_chance * d20_chance
            rolled[d20 + face.bonus] += chance
            wins = chance * plain.at_least(extra, (attempt.against or 0) - d20 - face.bonus)
            for key, gained in (
                ("opportunity", face == _OPPORTUNITY or d20 >= attempt.opportunity_range),
                ("complication", face.bonus > 0 or d20 <= attempt.complication_range),
            ):
                chances[key] += chance * gained
                chances[f"success_with_{key}"] += wins * gained
    figures = [
        Figure(
            f"{prefix}{rule.lower()}", f"{label} {rule}", chances[f"{prefix}{rule.lower()}"], rule
        )
        for prefix, label in (("", "At least one"), ("success_with_", "Success and at least one"))
        for rule in ("Opportunity", "Complication")
        if not prefix or attempt.against is not None
    ]
    totals = plain.summed(rolled, extra)
    success = None if attempt.against is None else plain.at_least(totals, attempt.against)
    return Odds(totals, plain.mean_of(totals), success, figures)


CHECK = Check(
    game="cosmere-rpg",
    name="Skill Test",
    against="Difficulty Class",
    example="1d20+3",
    options=(
        *("advantage", "disadvantage", "plot_die", "plot_die_first"),
        *("opportunity_range", "complication_range"),
    ),
    rules=(
        *("Skill Test", "Rolling a Skill Test", "Difficulty Class", "Skill Modifier", *_LEANS),
        *("Plot Die", "Raising the Stakes", "Opportunity", "Complication", "Complication Bonus"),
        *("Opportunity Range", "Complication Range", "Natural 20", "Natural 1"),
    ),
    assumptions=(
        "A natural 20 or 1 does not settle the test. It brings an Opportunity or a Complication.",
        "After cancelling, the first advantage or disadvantage doubles the d20 and the second the "
        "plot die, unless you put the plot die first. Any more would go to damage dice, which are "
        "no part of the test.",
        "Of two plot dice, the better is the higher on an ordinary d6: Complication +2, then "
        "Complication +4, blank and Opportunity. A player might keep a Complication for its bonus.",
    ),
    roll=_roll,
    odds=_odds,
    throws=plain.with_one_d20,
    naturals={20: "Opportunity", 1: "Complication"},
)
