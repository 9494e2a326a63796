"""The pages for plain dice and for each game's check."""

import re
import secrets
from collections.abc import Mapping
from functools import partial
from sqlite3 import Connection

from datasette_rulebinder.http.request import Asked
from datasette_rulebinder.http.results import Later, Page, Reply, problem
from glossary.dice import BOUNDS, CHECKS, DEFAULTS, attempt_at, check_of
from glossary.dice.expression import DiceError
from glossary.dice.model import Check
from glossary.errors import NotFound, RulebinderError
from kb import _search
from kb._queries.catalog import Catalog
from kb._service.dice import Chances, Rolled, chances, rolled
from kb._site.dice_chart import LABELS, chart_of

_WHOLE_NUMBER = re.compile(r"[-+]?[0-9]{1,9}")
_YES, _NO = ("1", "on", "true"), ("0", "off", "false")
_SEEDS = 10**9
# A little more than the parser reads, so that a refused form stays small and is refused again.
_LONGEST_KEPT = 250


class DicePage(Chances):
    """The odds. `roll` and its `seed` are null unless a roll was asked for."""

    roll: Rolled | None
    seed: int | None


def dice(connection: Connection, asked: Asked) -> Reply:
    return _page(connection, asked, check_of(None))


def game_dice(connection: Connection, asked: Asked) -> Reply:
    try:
        check = check_of(asked.parts["check"])
    except DiceError as error:
        raise NotFound(str(error)) from error
    return _page(connection, asked, check)


def is_roll(view: object, asked: Asked) -> bool:
    return view in (dice, game_dice) and _wants_roll(asked)


def _wants_roll(asked: Asked) -> bool:
    return bool(asked.text("seed")) or asked.text("roll").lower() not in ("", *_NO)


def _page(connection: Connection, asked: Asked, check: Check) -> Later:
    games = {game["id"]: game for game in Catalog(connection).games()}
    rules = {
        name: found[0]
        for name in (check.rules if check.game in games and not asked.json else ())
        if (found := _search.lookup(connection, name, check.game)["entries"])
    }
    context = {
        "check": check,
        "game": games.get(check.game),
        "offered": [(games[key], each) for key, each in CHECKS.items() if key in games],
        "rules": rules,
    }
    return Later(partial(_worked_out, check, asked, context))


def _worked_out(check: Check, asked: Asked, context: Mapping[str, object]) -> Page:
    written = asked.text("dice").strip() or check.example
    form = {key: asked.text(key)[:_LONGEST_KEPT] for key in ("against", *check.options)}
    form |= {key: "1" * (form[key].lower() in _YES) for key in form if key not in BOUNDS}
    form["dice"] = written[:_LONGEST_KEPT]
    context = {**context, "form": form, "labels": LABELS, "bounds": BOUNDS, "defaults": DEFAULTS}
    try:
        attempt = attempt_at(check, written, **{key: _option(asked, key) for key in DEFAULTS})
        seed = asked.number("seed", secrets.randbelow(_SEEDS)) if _wants_roll(asked) else None
        odds = chances(check, attempt)
        roll = None if seed is None else rolled(check, attempt, seed)
    except RulebinderError as error:
        return Page("dice", problem(400, str(error)).data, context, 400)
    data: DicePage = {**odds, "roll": roll, "seed": seed}
    return Page("dice", data, {**context, "chart": chart_of(odds)})


def _option(asked: Asked, key: str) -> int | bool | None:
    given, words = asked.text(key).strip().lower(), key.replace("_", " ")
    if not given:
        return None
    if key not in BOUNDS:
        if given not in (*_YES, *_NO):
            raise DiceError(f"Give 1 or 0 for {words}.")
        return given in _YES
    if not _WHOLE_NUMBER.fullmatch(given):
        low, high = BOUNDS[key]
        raise DiceError(f"Give a whole number from {low:,} to {high:,} for “{words}”.")
    return int(given)
