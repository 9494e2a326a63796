"""Spells, creatures and classes often borrow a general rule's name."""

import pytest

from support.site import Site

RITES = {
    "Ember": "A coal glows in your palm.",
    "Ward": "A ward halves the harm that one blow deals to you.",
    "Gale": "A wind scatters smoke.",
    "Sigil": "Choose a mark.\n\n**Death.** Whoever reads the mark withers and dies.",
}
BEASTS = {"Eel": "Coil", "Hawk": "Swerve", "Stoat": "Scurry", "Squid": "Ink"}
CALLINGS = {"Brawler": "Brawn", "Hermit": "Calm", "Outrider": None}


def book():
    rites = "".join(
        f"## {name}\n\n**Cost:** 2 grit\n\n**Reach:** 10 paces\n\n{text}\n\n"
        for name, text in RITES.items()
    )
    beasts = "".join(
        f"## {name}\n\n**Guard:** 12\n\n**Wounds:** 4\n\n### Ripostes\n\n"
        f"**{move}.** A riposte answers a blow, once in a round.\n\n"
        for name, move in BEASTS.items()
    )
    feature = "### Bare Guard\n\nWithout mail, your guard is ten plus your {}.\n\n"
    callings = "".join(
        f"## {name}\n\nA way of life.\n\n### Kit\n\nA pack.\n\n### Oath\n\nA vow.\n\n"
        + (feature.format(score) if score else "")
        for name, score in CALLINGS.items()
    )
    return (
        f"# Rites\n\n{rites}# Beasts\n\n## Pace\n\nA beast's pace is in yards for each turn.\n\n"
        f"# Bestiary\n\n{beasts}# Callings\n\n{callings}"
        "# Fighting\n\n## Ward\n\nIf you have a ward against some harm, such as fire or frost, "
        "halve that harm after every other change.\n\n"
        "## Ripostes\n\nA riposte answers a blow. You have one in a round.\n\n"
        "## Pace\n\nYour pace is how many yards you cover in a turn. Mud halves those yards, and "
        "so does a heavy pack, for each turn that you bear it.\n\n"
        "# Potions\n\n## Duration\n\nA potion lasts an hour, unless it is dispelled.\n\n"
        "# Curses\n\n## Duration\n\nA curse lasts a week, until a priest has it dispelled.\n"
    )


@pytest.fixture
def entries(binder, write, exported):
    binder.add(write("core.md", book()), game="G")
    return exported()


def paths(entry):
    return [passage["path"][-1] for passage in entry["passages"]]


def test_a_spell_keeps_its_own_entry_after_the_general_rule(binder, entries):
    assert paths(entries["g/ward"]) == ["Fighting"]
    assert paths(entries["g/ward-rites"]) == ["Rites"]
    assert [hit["id"] for hit in binder.search("ward")][:2] == ["g/ward", "g/ward-rites"]


def test_a_creatures_part_does_not_join_the_general_rule(entries):
    assert paths(entries["g/ripostes"]) == ["Fighting"]


def test_two_classes_keep_their_features(entries):
    found = [paths(entry) for entry in entries.values() if entry["title"] == "Bare Guard"]
    assert found == [["Brawler"], ["Hermit"]]


def test_one_heading_under_two_subjects_is_two_rules(entries):
    found = [paths(entry) for entry in entries.values() if entry["title"] == "Duration"]
    assert found == [["Potions"], ["Curses"]]


def test_an_entry_opens_with_its_definition(entries):
    assert paths(entries["g/pace"]) == ["Fighting", "Beasts"]


def test_only_like_is_compared_with_like_in_another_game(binder, write, entries):
    other = "# Death\n\nAt no wounds you die.\n\n# Gale\n\nA storm at sea.\n\n# Pace\n\nSix.\n"
    binder.add(write("other.md", other), game="H")

    def elsewhere(slug):
        entry = Site([binder.path]).get(f"/-/rules/h/{slug}.json").json()
        return [ref["id"] for ref in entry["other_games"]]

    assert [elsewhere(slug) for slug in ("death", "gale", "pace")] == [[], [], ["g/pace"]]
