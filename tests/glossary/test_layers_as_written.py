"""Errata in the layouts that publishers use, over rules that books give more than once."""

import pytest

FALLING = "A fall deals 2d6 harm for each storey and leaves you flat on the ground."
CORE = f"""
    # Falling

    {FALLING}

    # Omens

    Luck turns both ways.

    **Twist.** The story bends your way, and a friend arrives with help.

    **Twist.** A stranger comes to town, and he wants the money that you owe.

    **Calm.** Nothing happens.
    """


@pytest.fixture
def lay(binder, write):
    binder.add(write("core.md", CORE), game="G")
    return lambda text, name="e.md": binder.add(write(name, text), layer="errata")[0]["notes"]


@pytest.mark.parametrize(
    ("name", "text", "change"),
    [
        ("e.md", "# Errata\n\n- **Falling** (page 31): Roll 3d6 now.", "Roll 3d6 now. (page 31)"),
        ("e.md", "# Errata\n\n- Page 31, **Falling**: Roll 3d6 now.", "Roll 3d6 now. (Page 31)"),
        ("e.txt", "Errata\n\n1. Falling - roll 3d6 now.\n2. Calm - it rains.", "roll 3d6 now."),
        ("e.txt", "Falling: roll 3d6 now.", "roll 3d6 now."),
        (
            "e.md",
            "# Errata\n\n| Page | Rule | Fix |\n|-|-|-|\n| 31 | Falling | Roll 3d6 now. |",
            "Roll 3d6 now.\n\nPage: 31",
        ),
    ],
)
def test_a_change_may_be_a_line_or_a_row(lay, binder, name, text, change):
    lay(text, name)
    assert binder.entry("g/falling")["text"] == f"Errata: {change}\n\nAs printed: {FALLING}"


def test_lines_that_name_no_rule_stay_in_their_order(lay, binder):
    lay("# Errata\n\nFirst printing.\n\n- Falling - roll 3d6 now.\n\nThanks to all.")
    assert binder.entry("g/errata")["text"].split("\n\n")[::2] == [
        "First printing.",
        "Thanks to all.",
    ]


def test_a_creatures_stats_are_no_changes(lay, binder):
    lay("# Moth\n\nA pale flier.\n\nFalling - no harm at all")
    assert binder.entry("g/falling")["text"] == FALLING


def test_namesakes_in_one_place_are_told_apart_by_their_words(lay, binder):
    (note,) = lay("# Twist\n\nIt happens twice.")
    assert note["remedy"].startswith("Restate in full")
    assert lay("# Twist\n\nA stranger comes to town, and he wants the boat that you owe.") == []
    text = binder.entry("g/omens")["text"]
    assert ("friend arrives" in text, "boat" in text, "money" in text) == (True, True, False)


def test_a_restatement_that_leaves_out_a_run_in_keeps_it_in_force(lay, binder):
    lay("# Omens\n\nLuck turns all ways.\n\n**Calm.** Nothing happens yet.")
    assert "A stranger comes" in binder.entry("g/omens")["text"]


@pytest.mark.parametrize("errata_first", [False, True])
@pytest.mark.parametrize(
    "text",
    [
        "# Errata\n\n- Faling: Roll 3d6 now.\n- Calm: It rains now.",
        "# Errata\n\nFaling: Roll 3d6 now.\n\nCalm: It rains now.",
        "- Faling - roll 3d6 now.\n- Calm - it rains now.",
        "# Errata\n\n| Where | Fix |\n|-|-|\n| Faling | Roll 3d6 now. |\n| Calm | It rains now. |",
        "# Tweaks\n\nWe differ.\n\n**Faling.** Roll 3d6 now.\n\n**Calm.** It rains now.",
    ],
)
def test_a_mistyped_name_is_reported_and_not_guessed(binder, write, text, errata_first):
    steps = [(write("core.md", CORE), None), (write("e.md", text), "errata")]
    for source, layer in steps[::-1] if errata_first else steps:
        (added,) = binder.add(source, game="G", layer=layer)
    assert any("Faling" in n["message"] and "Falling" in n["remedy"] for n in added["notes"])
    assert {("Faling", "new"), ("Calm", "amends")} <= {
        (each["title"], each["effect"]) for each in added["landings"]
    }
    assert binder.entry("g/falling")["text"] == FALLING


@pytest.mark.parametrize(
    ("opening", "part", "gap"),
    [
        ("", "- You cannot {} while you are bound.", "\n"),
        ("", "You cannot {} while you are bound.", " "),
        ("", "You cannot {} while you are bound.", "\n\n"),
        ("| Deed | Cost |\n|-|-|\n", "| To {} at all | two more turns |", "\n"),
    ],
)
@pytest.mark.parametrize("left_out", [0, 2, 3, None])
def test_only_a_restatement_of_every_part_replaces(binder, write, opening, part, gap, left_out):
    def rule(deeds):
        return f"# Bound\n\nRopes hold you fast.\n\n{opening}{gap.join(map(part.format, deeds))}"

    binder.add(write("core.md", rule(["run", "swim", "climb", "ride"])), game="G")
    deeds = [d for at, d in enumerate(["run", "dive", "climb", "ride"]) if at != left_out]
    (added,) = binder.add(write("e.md", rule(deeds)), layer="errata")
    assert added["landings"][0]["effect"] == ("replaces" if left_out is None else "amends")


def test_a_rule_is_removed_although_its_summary_remains(binder, write):
    graze = "# Graze\n\nSpend focus to deal the damage dice on a miss.\n"
    binder.add_starter()
    binder.add(write("core.md", f"{graze}\n# Oars\n\nThey row.\n"), game="Cosmere RPG")
    (added,) = binder.add(write("core.md", "# Oars\n\nThey row.\n"), game="Cosmere RPG")
    assert added["changes"] == {"added": [], "removed": ["cosmere-rpg/graze"], "changed": []}
