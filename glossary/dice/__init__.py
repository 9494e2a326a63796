"""Dice, and the core checks of the games that the starter library covers."""

from dataclasses import fields

from glossary.dice.expression import DiceError
from glossary.dice.games import cool_name, cosmere, storypath
from glossary.dice.model import Attempt, Check
from glossary.dice.notation import LARGEST_NUMBER, parse
from glossary.dice.plain import PLAIN
from glossary.text.names import slugify

CHECKS = {check.game: check for check in (cool_name.CHECK, cosmere.CHECK, storypath.CHECK)}
# The lowest and highest value of each option that is a number.
BOUNDS = {
    "against": (-LARGEST_NUMBER, LARGEST_NUMBER),
    "advantage": (0, 10),
    "disadvantage": (0, 10),
    "opportunity_range": (1, 20),
    "complication_range": (1, 20),
    "determination": (0, 10),
}
DEFAULTS = {each.name: each.default for each in fields(Attempt)[1:]}
# Words that a game's name may have or lack, and still be the same game.
_GENERIC_WORDS = frozenset({"the", "rpg", "ttrpg", "roleplaying", "role", "playing", "game"})


def _telling_words(name: str) -> list[str]:
    return [word for word in slugify(name).split("-") if word not in _GENERIC_WORDS]


def check_named(name: str) -> Check | None:
    """By its game's id or name. "plain" names plain dice."""
    wanted, known = _telling_words(name), CHECKS | {"plain": PLAIN}
    return next((check for key, check in known.items() if _telling_words(key) == wanted), None)


def check_of(game: str | None) -> Check:
    if check := check_named(game or "plain"):
        return check
    raise DiceError(
        f"There is no check for {game!r}. Choose from {', '.join(CHECKS)}, "
        "or name no game for plain dice."
    )


def attempt_at(check: Check, dice: str, **options: int | bool | None) -> Attempt:
    """An option that the check lacks is refused, since ignoring it would give the wrong odds."""
    if unknown := sorted(options.keys() - DEFAULTS.keys()):
        raise DiceError(f"There is no option {unknown[0]!r}. Choose from: {', '.join(DEFAULTS)}.")
    given = {
        key: value for key, value in options.items() if value is not None and value != DEFAULTS[key]
    }
    for key, value in given.items():
        words = key.replace("_", " ")
        if key != "against" and key not in check.options:
            games = " or ".join(game for game in CHECKS if key in CHECKS[game].options)
            raise DiceError(f"This roll has no {words}. For that, choose the game {games}.")
        low, high = BOUNDS.get(key, (0, 1))
        if value is not None and not low <= value <= high:
            raise DiceError(f"{value} is out of range for {words}. Give {low:,} to {high:,}.")
    return Attempt(parse(dice), **given)  # type: ignore[arg-type]
