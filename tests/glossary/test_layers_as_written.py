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


def test_a_restatement_that_keeps_one_run_in_names_those_it_drops(lay):
    (note,) = lay("# Omens\n\nLuck turns all ways.\n\n**Calm.** Nothing happens yet.")
    assert (note["code"], note["message"].endswith("drops: Twist.")) == ("layer-drops", True)


def test_a_rule_is_removed_although_its_summary_remains(binder, write):
    graze = "# Graze\n\nSpend focus to deal the damage dice on a miss.\n"
    binder.add_starter()
    binder.add(write("core.md", f"{graze}\n# Oars\n\nThey row.\n"), game="Cosmere RPG")
    (added,) = binder.add(write("core.md", "# Oars\n\nThey row.\n"), game="Cosmere RPG")
    assert added["changes"] == {"added": [], "removed": ["cosmere-rpg/graze"], "changed": []}
