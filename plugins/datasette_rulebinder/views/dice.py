"""The pages for plain dice and for each game's check."""

import re
import secrets
from dataclasses import replace
from functools import partial

from datasette_rulebinder.http.request import RequestParams
from datasette_rulebinder.http.results import Later, Reply
from glossary.dice import BOUNDS, DEFAULTS, attempt_at, check_of
from glossary.dice.expression import DiceError
from glossary.dice.model import Check
from kb import NotFound, RulebinderError
from kb._service import Queries
from kb._service.dice import Chances, Rolled, chances, rolled
from kb._site.dice import DicePage, chart_of
from kb._site.pages import problem

_WHOLE_NUMBER = re.compile(r"[-+]?[0-9]{1,9}")
_YES, _NO = ("1", "on", "true"), ("0", "off", "false")
_SEEDS = 10**9
# A little more than the parser reads, so that a refused form stays small and is refused again.
_LONGEST_KEPT = 250


class DiceReply(Chances):
    """The odds. `roll` and its `seed` are null unless a roll was asked for."""

    roll: Rolled | None
    seed: int | None


def dice(queries: Queries, params: RequestParams) -> Reply:
    return _page(queries, params, check_of(None), "")


def game_dice(queries: Queries, params: RequestParams) -> Reply:
    """The address names a game of the binder, or else a check."""
    name, checks = params.parts["check"], queries.dice_checks()
    try:
        check = checks.get(name) or check_of(name)
    except DiceError as error:
        raise NotFound(str(error)) from error
    following = (game for game, its in checks.items() if its is check)
    return _page(queries, params, check, name if name in checks else next(following, check.game))


def is_roll(view: object, params: RequestParams) -> bool:
    return view in (dice, game_dice) and _wants_roll(params)


def _wants_roll(params: RequestParams) -> bool:
    return bool(params.text("seed")) or params.text("roll").lower() not in ("", *_NO)


def _page(queries: Queries, params: RequestParams, check: Check, address: str) -> Later:
    games, checks = {game["id"]: game for game in queries.games()}, queries.dice_checks()
    rules = {
        name: found[0]
        for name in (check.rules if address in checks and not params.json else ())
        if (found := queries.lookup(name, address)["entries"])
    }
    form = {key: params.text(key)[:_LONGEST_KEPT] for key in ("against", *check.options)}
    form |= {key: "1" * (form[key].lower() in _YES) for key in form if key not in BOUNDS}
    form["dice"] = _written(check, params)[:_LONGEST_KEPT]
    offered = [(games[key], each) for key, each in checks.items()]
    page = DicePage(
        check=check,
        address=address,
        game=games.get(address),
        offered=offered,
        rules=rules,
        form=form,
    )
    return Later(partial(_worked_out, page, params))


def _written(check: Check, params: RequestParams) -> str:
    return params.text("dice").strip() or check.example


def _worked_out(page: DicePage, params: RequestParams) -> DicePage:
    check, written = page.check, _written(page.check, params)
    try:
        attempt = attempt_at(check, written, **{key: _option(params, key) for key in DEFAULTS})
        seed = params.number("seed", secrets.randbelow(_SEEDS)) if _wants_roll(params) else None
        odds = chances(check, attempt)
        roll = None if seed is None else rolled(check, attempt, seed)
    except RulebinderError as error:
        return replace(page, data=problem(400, str(error)), status=400)
    data: DiceReply = {**odds, "roll": roll, "seed": seed}
    return replace(page, data=data, chart=chart_of(odds))


def _option(params: RequestParams, key: str) -> int | bool | None:
    given, words = params.text(key).strip().lower(), key.replace("_", " ")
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
