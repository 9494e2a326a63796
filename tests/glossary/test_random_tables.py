import json

import pytest

from glossary.dice.tables import random_tables
from glossary.model.body import Table
from glossary.model.rich_text import Rich
from kb import Binder, RulebinderError
from support.site import add_caves


def table(*rows):
    return Table(tuple(tuple(map(Rich, row.split("|"))) for row in rows))


@pytest.mark.parametrize(
    ("dice", "cells", "chosen"),
    [
        ("d100", ["01–20", "21-99", "00"], {1: 0, 20: 0, 21: 1, 100: 2}),
        ("d%", ["01 — 95", "96–00"], {95: 0, 96: 1, 100: 1}),
        ("d100", ["00–49", "50–99"], {100: 0, 99: 1}),
        ("d10", ["1-8", "9-0"], {8: 0, 10: 1}),
        ("Roll (d66)", ["11–36", "41–66"], {36: 0, 41: 1}),
        ("2d6", ["3 o menos", "4 to 9", "10+"], {2: 0, 3: 0, 9: 1, 12: 2}),
        ("2d6", ["10 or more", "7–9", "6-"], {12: 0, 7: 1, 2: 2}),
        ("1d6", ["<3", "3, 4", "≥5"], {2: 0, 3: 1, 4: 1, 6: 2}),
        ("4dF", ["−4 to −1", "0", "+1–+4"], {-2: 0, 0: 1, 4: 2}),
        ("d4", ["1.", "2*", "4"], {1: 0, 2: 1, 3: None}),
    ],
)
def test_a_total_chooses_its_row(dice, cells, chosen):
    (found,) = random_tables(table(f"{dice}|Result", *(f"{cell}|x" for cell in cells)))
    for total, row in chosen.items():
        rows = [each.row - 1 for each in found.results if each.has(total)]
        assert rows == ([] if row is None else [row])


@pytest.mark.parametrize(
    ("rows", "results"),
    [
        (["d4|A|d4|A", "1|a|3|c", "2|b|4|d"], [4]),
        (["d2|A|d2|B", "1|a|1|c", "2|b|2|d"], [2, 2]),
        (["Omens|", "d2|Omen", "1|a", "2|b"], [2]),
        (["Level|Dice", "1|d4", "2|d6"], []),
        (["d6 weapons|Cost", "Club|1", "Knife|2"], []),
    ],
)
def test_which_tables_are_random(rows, results):
    assert [len(each.results) for each in random_tables(table(*rows))] == results


@pytest.fixture(scope="module")
def binder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tables")
    with Binder(folder / "binder.db") as binder:
        add_caves(binder, folder, "Caves")
        add_caves(binder, folder, "Deeps", 'check = "Cool Name"')
        add_caves(binder, folder, "Cosmere", 'check = "plain"')
        yield binder


@pytest.mark.parametrize("name", ["finds", "odd fungi", "Fungus", "caves/finds"])
def test_a_table_is_found_by_its_entry_its_caption_or_a_column(binder, name):
    firsts = {11: "Inkcap", 21: "Stonepuff", 41: "Glowgill", 51: "Weeper"}
    for seed in range(8):
        (rolled,) = binder.roll_table(name, game="caves", seed=seed)["tables"]
        first = max(each for each in firsts if each <= rolled["roll"]["total"])
        assert [row["cells"][1] for row in rolled["rows"]] == [firsts[first]]


def test_the_command_prints_the_row(binder, run):
    asked = ["roll", "Echoes", "--game", "caves", "--db", binder.path, "--seed", 1]
    (rolled,) = json.loads(run(*asked, "--json").stdout)["tables"]
    totals, echo = rolled["rows"][0]["cells"]
    total = rolled["roll"]["total"]
    assert run(*asked).stdout == f"Echoes (1d100): {total}\n▶ {totals}\n  Echo: {echo}\n"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("Echoes", "Roll one: "),
        ("Delving --game caves", "has no random table"),
        ("Zeppelins", "no random table has that name"),
        ("Echoes --advantage", "takes no --advantage"),
        ("2d", "not dice. Write them as"),
    ],
)
def test_a_refusal_says_why(binder, run, arguments, message):
    result = run("roll", *arguments.split(), "--db", binder.path)
    assert result.exit_code
    assert message in result.stderr


def test_a_game_names_its_check_in_its_settings(binder, run, tmp_path):
    odds = run("odds", "d6+d8", "--against", 10, "--game", "Deeps", "--db", binder.path)
    assert "38.5%" in odds.stdout
    assert [binder.dice_check(game) for game in ("caves", "cosmere")] == [None, None]
    with pytest.raises(RulebinderError, match="unknown check, 'chess'"):
        add_caves(binder, tmp_path, "Rooks", 'check = "chess"')


@pytest.mark.parametrize(
    ("rows", "dice", "results"),
    [
        (["1|a", "2|b", "3|c", "4|d"], "d4", 4),
        (["|||", "1|a|4|d", "2|b|5|e", "3|c|6|f"], "d6", 6),
        (["Roll|Mood", "2–5|a", "6–8|b", "9–12|c"], "2d6", 3),
        (["1–3|2|eels", "4–6|5|rats"], "d6", 2),
        (["11–36|a", "41–66|b"], "d66", 2),
        (["Level|Gift", "1|a", "2|b", "3|c", "4|d"], "", 0),
        (["1|a", "2|b", "3|c", "4|d", "5|e"], "", 0),
        (["1|a", "2|b", "4|c"], "", 0),
        (["+4|a", "+3|b", "+2|c", "+1|d"], "", 0),
        (["01|a", "02|b", "03|c", "04|d"], "", 0),
    ],
)
def test_totals_alone_may_show_the_dice(rows, dice, results):
    found = [(each.implied, len(each.results)) for each in random_tables(table(*rows))]
    assert found == ([(dice, results)] if dice else [])
