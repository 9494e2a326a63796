import json
from collections import Counter
from fractions import Fraction
from random import Random

import pytest

from glossary.dice import CHECKS, attempt_at, check_of
from glossary.dice.notation import find_dice
from kb import Binder

COSMERE = "1d20+3 --against 15 --game cosmere-rpg"
COOL = "d6+d8 --game cool-name-rpg --against"
STORY = "--game storypath --against"
# The game, the id in its answer key, the arguments, the figure and its exact value.
KNOWN = [
    ("cosmere-rpg", "plain", COSMERE, "success", "9/20"),
    ("cosmere-rpg", "plot", f"{COSMERE} --plot-die", "success", "1/2"),
    ("cosmere-rpg", "advantage", f"{COSMERE} --advantage", "success", "279/400"),
    ("cosmere-rpg", "disadvantage", f"{COSMERE} --disadvantage", "success", "81/400"),
    (
        "cosmere-rpg",
        "plot-success-with-complication",
        f"{COSMERE} --plot-die",
        "success_with_complication",
        "1/5",
    ),
    ("cosmere-rpg", "plot-any-opportunity", f"{COSMERE} --plot-die", "opportunity", "11/30"),
    ("cool-name-rpg", "open-10", f"{COOL} 10", "success", "37/96"),
    ("cool-name-rpg", "open-6", f"{COOL} 6", "success", "19/24"),
    ("cool-name-rpg", "open-15", f"{COOL} 15", "success", "499/3456"),
    ("cool-name-rpg", "effect-10", f"{COOL} 10", "mean_effect", "68669/40320"),
    (
        "cool-name-rpg",
        "effect-10-given-success",
        f"{COOL} 10",
        "mean_effect_on_success",
        "68669/15540",
    ),
    ("cool-name-rpg", "effect-exactly-1", f"{COOL} 10", "effect_1", "157/1152"),
    ("storypath", "plain", f"1d20+2 {STORY} 12", "success", "11/20"),
    ("storypath", "advantage", f"1d20+2 {STORY} 12 --advantage", "success", "319/400"),
    ("storypath", "disadvantage", f"1d20+2 {STORY} 12 --disadvantage", "success", "121/400"),
    ("storypath", "determination", f"1d20+2+1d6 {STORY} 12", "success", "29/40"),
    ("storypath", "determination-dc8", f"1d20+2 {STORY} 8 --determination", "success", "9/10"),
    ("storypath", "chance-recovery", f"d20 {STORY} 10", "success", "11/20"),
]


def figures(run, arguments):
    odds = json.loads(run("odds", *arguments.split(), "--json").stdout)
    assert sum(each["chance"] for each in odds["distribution"]) == pytest.approx(1)
    assert odds["success"] == float(Fraction(odds["success_fraction"]))
    return {"success": odds["success_fraction"]} | {
        f["key"]: f["fraction"] for f in odds["figures"]
    }


@pytest.mark.parametrize(("arguments", "figure", "value"), [case[2:] for case in KNOWN])
def test_known_odds(run, arguments, figure, value):
    assert figures(run, arguments)[figure] == value


def test_the_known_odds_are_those_of_the_answer_keys(corpus):
    keys = {
        (game, each["id"]): each["fraction"]
        for game in CHECKS
        for each in json.loads((corpus / game / "odds.json").read_text(encoding="utf-8"))["odds"]
    }
    assert keys == {case[:2]: case[4] for case in KNOWN}


@pytest.mark.parametrize(
    ("arguments", "figure", "value"),
    [
        ("2d6 --against 7", "success", "7/12"),
        ("4dF --against 4", "success", "1/81"),
        ("d% --against 91", "success", "1/10"),
        ("1d8 - 1d4 --against 7", "success", "1/32"),
        ("4d6kh3 --against 18", "success", "7/432"),
        ("4d6dl1 --against 18", "success", "7/432"),
        ("2d20kl1 --against 11", "success", "1/4"),
        ("2d6kh1 + 2d6kh1 --against 12", "success", "121/1296"),
        ("1d20+1 --advantage --against 12", "success", "3/4"),
        ("d20 --disadvantage --against 11", "success", "1/4"),
        ("d20 --advantage --disadvantage --against 11", "success", "1/2"),
        ("1d4 × 10 --against 21", "success", "1/2"),
        ("(1d4 + 1) x 1,000 --against 5000", "success", "1/4"),
        ("d6! --against 6", "success", "1/6"),
        ("d6! --against 26", "success", "5/7776"),
        ("d6! - 1d2 --against 6", "success", "11/72"),
        ("d66 --against 17", "success", "5/6"),
        ("d666 --against 661", "success", "1/36"),
        ("1d20+3 --against 15 --game Cosmere --plot-die", "success", "1/2"),
        (f"{COSMERE} --advantage --disadvantage", "success", "9/20"),
        (f"{COSMERE} --advantage --advantage", "success", "279/400"),
        (f"{COSMERE} --plot-die --advantage --plot-die-first", "opportunity", "26/45"),
        (f"{COSMERE} --plot-die --advantage --advantage", "opportunity", "539/900"),
        (f"{COSMERE} --opportunity-range 18", "opportunity", "3/20"),
        (f"{COSMERE} --complication-range 4", "complication", "1/5"),
        (f"1d20 {STORY} 40", "success", "1/20"),
        (f"1d20+30 {STORY} 5", "success", "19/20"),
        (f"{COOL} 1", "success", "1"),
        (f"{COOL} 1", "mean_effect", "292/35"),
    ],
)
def test_odds_worked_out_by_hand(run, arguments, figure, value):
    assert figures(run, arguments)[figure] == value


@pytest.mark.parametrize(
    ("game", "dice", "options"),
    [
        (None, "2d6 - 1d4 + 2dF", {"against": 5}),
        (None, "4d6kh3 - 2d4kl1", {"against": 10}),
        (None, "2d4! × 10 + 1", {"against": 70}),
        (None, "d66", {"against": 40}),
        (None, "d20 + 2", {"against": 15, "advantage": 1}),
        ("cosmere-rpg", "1d20+3", {"against": 15, "plot_die": True, "complication_range": 3}),
        ("cosmere-rpg", "1d20+1d4", {"against": 15, "plot_die": True, "advantage": 2}),
        ("cosmere-rpg", "1d20", {"against": 9, "plot_die": True, "disadvantage": 2}),
        ("cool-name-rpg", "d6+d8", {"against": 10}),
        ("storypath", "1d20+2", {"against": 8, "determination": 1, "disadvantage": 1}),
    ],
)
def test_seeded_rolls_agree_with_the_odds(game, dice, options):
    check, random, count = check_of(game), Random(1), 10_000
    attempt = attempt_at(check, dice, **options)
    odds, rolls = check.odds(attempt), [check.roll(attempt, random) for _ in range(count)]
    totals = Counter(min(roll.total, max(odds.totals)) for roll in rolls)
    assert (
        sum(abs(totals[t] / count - odds.totals.get(t, 0)) for t in {*totals, *odds.totals}) < 0.06
    )
    seen = Counter(key for roll in rolls for key in {each.key for each in roll.outcomes})
    seen["success"] = sum(roll.success for roll in rolls)
    expected = {f.key: f.value for f in odds.figures if f.key in seen} | {"success": odds.success}
    assert {key: seen[key] / count for key in expected} == pytest.approx(
        {key: float(value) for key, value in expected.items()}, abs=0.02
    )
    if game == "cool-name-rpg":
        mean = sum(roll.effect or 0 for roll in rolls) / count
        assert mean == pytest.approx(float(odds.figures[1].value), abs=0.12)


def test_a_seed_repeats_a_roll_and_no_binder_is_made(run, tmp_path):
    rolls = [run("roll", "6d6", "+", "3", "--seed", seed, "--json").stdout for seed in (1, 1, 2)]
    assert rolls[0] == rolls[1] != rolls[2]
    roll = json.loads(rolls[0])
    assert roll["total"] == 3 + sum(die["value"] for die in roll["dice"])
    assert f"Total: {roll['total']} (from 9 to 39)" in run("roll", "6d6+3", "--seed", 1).stdout
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("command", ["roll", "odds"])
@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("9999d9999", "too many dice"),
        ("2d9999", "too large"),
        ("2d", "not dice"),
        ("2d6 7", "not dice"),
        ("12", "not dice"),
        ("0d6", "not dice"),
        ("d1", "too few sides"),
        ("2d6kh3", "must keep from 1 to 2"),
        ("40d6kh3", "too many dice to keep"),
        ("4d6!kh3", "cannot explode"),
        ("d6 × 0", "not dice"),
        ("2d6 --advantage", "need one d20"),
        ("1d20 --plot-die", "cosmere-rpg"),
        ("2d6 --game storypath", "one d20"),
        ("d6 --game chess", "no check for"),
        ("4dF --game cool-name-rpg", "cannot be Action Dice"),
        ("d6 --game cool-name-rpg --against 9999", "too high"),
        ("d20 --game cosmere-rpg --opportunity-range 21", "out of range"),
    ],
)
def test_a_refusal_says_why(run, command, arguments, message):
    result = run(command, *arguments.split())
    assert (result.exit_code, message in result.stderr) == (1, True)


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("Deal 1d8 + 3 harm, or 2d6.", ["1d8 + 3", "2d6"]),
        ("Roll d% or 4dF, then (d6 + d8).", ["d%", "4dF", "d6 + d8"]),
        ("Between 1d4-1d6 rats, 2d6−1 bats.", ["1d4", "1d6", "2d6−1"]),
        ("Roll 4d6kh3, 2d20kl1 or d66.", ["4d6kh3", "2d20kl1", "d66"]),
        ("1d4 × 10 hours, 2d6x1,000 gp", ["1d4 × 10", "2d6x1,000"]),
        ("It lasts (1d4 + 1) × 10 days.", ["(1d4 + 1) × 10"]),
        ("Deal d6! harm, or 2d8!+1. Now roll a d4! Then d10!", ["d6!", "2d8!+1", "d4", "d10"]),
        ("d6!", ["d6!"]),
        ("掷1d20决定", ["1d20"]),
        ("Pay 1d6 + 1,000 coins.", ["1d6"]),
        ("An odd6 word, a 3d view, 9999d9999 or 500d6.", []),
    ],
)
def test_dice_are_found_in_text(text, found):
    assert [text[start:end] for start, end, _ in find_dice(text)] == found


def test_the_rules_that_checks_name_are_in_the_starter_library(tmp_path):
    with Binder(tmp_path / "starter.db") as binder:
        binder.add_starter()
        missing = {
            rule
            for game, check in CHECKS.items()
            for rule in (*check.rules, check.against)
            if not binder.lookup(rule, game=game)["entries"]
        }
    # These two are sections of the books, which the summaries fold into others.
    assert missing == {"Rolling a Skill Test", "Determine the Result"}


def test_a_subtracted_die_shows_its_sign(run):
    assert "d4: -" in run("roll", "d20-1d4", "--seed", "3").stdout


def test_a_roll_shows_what_was_dropped_or_multiplied_and_its_range(run):
    assert run("roll", "4d6kh3").stdout.count("(dropped)") == 1
    assert " × 10\nTotal: " in run("roll", "1d4×10").stdout
    assert "(from 1 upwards)" in run("roll", "d6!").stdout
    assert Binder.odds("d6!")["mean"] == 4.2
