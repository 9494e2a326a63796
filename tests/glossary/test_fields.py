"""Fields, tags and catalogues, from small invented books."""

import re

import pytest

BEASTS = {"Marsh Eel": 3, "Bog Hare": 5, "Reed Owl": 7, "Peat Hound": 9}
CHARMS = ["Ember", "Drizzle", "Gust", "Pebble", "Glimmer"]


def beasts(block, level="##"):
    return "".join(
        f"{level} {name}\n\n{block.format(n=n, m=n + 10)}\n\nThe {name.lower()} hunts at dusk.\n\n"
        for name, n in BEASTS.items()
    )


def charms(names=CHARMS):
    return "".join(
        f"## {name}\n\n*Circle {n} Weaving (Common)*\n\n**Reach:** {n}0 paces\n\n"
        f"**Lasts:** {n} hours\n\nYou call up a little {name.lower()} where you point.\n\n"
        for n, name in enumerate(names, 1)
    )


PLAY = "# Play\n\nTake turns around the table.\n\n"
CHARM_BOOK = f"{PLAY}# Charms\n\n{charms()}"


@pytest.fixture
def read(binder, write, exported):
    def read(text, name="core.md", **options):
        binder.add(write(name, text), game="G", **options)
        return {key.removeprefix("g/"): entry for key, entry in exported().items()}

    return read


def fields(entry):
    return {field["name"]: field["value"] for field in entry["fields"]}


def catalogues(entries):
    return {entry["catalogue"] for entry in entries.values()} - {None}


@pytest.mark.parametrize(
    "block",
    [
        "**Guard:** {n}\n\n**Grit:** {m}",
        "**Guard**: {n}\\\n**Grit**: {m}",
        "**Guard** {n}\n\n**Grit** {m}",
        "**Guard** {n} **Grit** {m}",
        "**Guar**d {n}\n\n**Grit** {m}",
        "Guard: {n}\n\nGrit: {m}",
        "Guard {n}\n\nGrit {m}",
        "- Guard: {n}\n- Grit: {m}",
        "Guard: {n}; Grit: {m}",
        "Guard {n}, Grit {m}",
        "{n} Guard, {m} Grit",
        "Bite (d6) {n} Guard {m} Grit",
        "Guard {n}, Grit {m}, rusty spear (d6)",
        "Guard {n}, Grit {m}, 2d6 Claws",
        "**Guard -** {n}\n\n**Grit -** {m}",
        "**Guard: {n}** *It is shy.*\n\n**Grit: {m}**",
        "| Guard | Grit |\n|---|---|\n| {n} | {m} |",
        "| | |\n|---|---|\n| Guard | {n} |\n| Grit | {m} |",
    ],
)
def test_each_way_of_printing_stats_gives_the_same_fields(read, block):
    entries = read(f"{PLAY}# Beasts\n\n{beasts(block)}")
    assert fields(entries["bog-hare"]) == {"Guard": "5", "Grit": "15"}
    assert entries["bog-hare"]["catalogue"] == "g/beasts"


def test_a_comma_within_brackets_stays_in_a_packed_value(read):
    entries = read(beasts("Guard {n} [{m}], Bite 1 (1d6, venom), Grit {m}"))
    assert fields(entries["bog-hare"]) == {
        "Guard": "5 [15]",
        "Bite": "1 (1d6, venom)",
        "Grit": "15",
    }


def test_a_value_joined_to_its_label_is_no_part_of_the_field_before(read):
    entries = read(beasts("Guard {n}, {m}hp, d6 Bite."))
    assert fields(entries["bog-hare"]) == {"Guard": "5", "hp": "15"}


def test_a_value_goes_on_past_a_comma(read):
    entries = read(beasts("Guard {n}, Pace {m} ft., swim 5 ft."))
    assert fields(entries["bog-hare"]) == {"Guard": "5", "Pace": "15 ft., swim 5 ft."}


def test_a_recurring_note_is_no_field(read):
    entries = read(beasts("Note: it will not cross {n} running streams in any one night."))
    assert [entry["fields"] for entry in entries.values()] == [[]] * len(BEASTS)


def test_one_label_on_a_few_of_many_siblings_makes_no_catalogue(read):
    others = "".join(f"## {name}\n\nIt is harmless.\n\n" for name in CHARMS)
    assert not catalogues(read(f"{PLAY}# Beasts\n\n{beasts('Needs: rank {n}')}{others}"))


def test_variants_of_a_template_under_one_heading_are_one_catalogue(read):
    others = "".join(f"## {name}\n\nGuard {len(name)}, Wits 2, Luck 1\n\n" for name in CHARMS)
    entries = read(f"{PLAY}# Beasts\n\n{beasts('Guard {n}, Grit {m}')}{others}")
    assert catalogues(entries) == {"g/beasts"}


def test_a_label_with_two_values_gives_no_field(read):
    entries = read(
        beasts("Guard {n}, Grit {m}, Pace 4\n\nIts young are softer.\n\nGuard 1, Pace 4")
    )
    assert fields(entries["bog-hare"]) == {"Grit": "15", "Pace": "4"}


def test_prose_gives_no_fields(read):
    entries = read(beasts("Roll {n} dice when it is near, and keep {m} coins for the ferry."))
    assert [entry["fields"] for entry in entries.values()] == [[]] * len(BEASTS)


def test_a_descriptor_line_gives_tags_and_its_rank_a_field(read):
    gust = read(CHARM_BOOK)["gust"]
    assert gust["tags"] == ["Circle 3", "Weaving", "Common"]
    assert fields(gust) == {"Circle": "3", "Reach": "30 paces", "Lasts": "3 hours"}


def test_the_columns_of_a_glossary_file_are_fields(read):
    rows = "".join(f"{name},It hunts in the fen at dusk.,{n},{n}0\n" for name, n in BEASTS.items())
    hare = read(f"Name,Description,Guard,Bounty (gp)\n{rows}", "beasts.csv")["bog-hare"]
    assert fields(hare) == {"Guard": "5", "Bounty (gp)": "50"}
    assert hare["catalogue"] == "g/beasts"


def test_attacks_have_no_fields_and_make_no_catalogue(read):
    block = (
        "Guard {n}, Grit {m}, Pace 4, Wits 2\n\n### Actions\n\n"
        "***Bite.*** *Close Attack:* +{n} to hit one foe.\n\n"
        "***Kick.*** *Close Attack:* +{m} to hit one foe."
    )
    entries = read(f"{PLAY}# Beasts\n\n{beasts(block)}")
    assert [e["fields"] for e in entries.values() if e["title"] == "Bite"] == [[]] * len(BEASTS)
    assert catalogues(entries) == {"g/beasts"}


@pytest.mark.parametrize(
    "block", ["### Training\n\nWeeks: {n}\n\nFee: {m}", "Key: see the map\n\nScale: one league"]
)
def test_a_repeated_slot_or_legend_makes_no_catalogue(read, block):
    entries = read(f"{PLAY}# Beasts\n\n{beasts(block)}")
    assert sum(bool(entry["fields"]) for entry in entries.values()) == len(BEASTS)
    assert not catalogues(entries)


@pytest.mark.parametrize(
    ("book", "slug"),
    [
        (f"# Charms A–Z\n\n{charms()}", "charms"),
        (f"# Appendix B: Charms\n\n{charms()}", "charms"),
        (f"# Chapter 4: List of Charms\n\n{charms()}", "charms"),
        (f"# Learning Charms\n\nIt takes a week.\n\n# Charm Descriptions\n\n{charms()}", "charms"),
        (f"# Charm Descriptions\n\n{charms()}", "charm-descriptions"),
        (f"# Day Charms\n\n{charms(CHARMS[:3])}# Night Charms\n\n{charms(CHARMS[3:])}", "charms"),
        (f"# Charms\n\n## Charm Lore\n\n{charms().replace('## ', '### ')}", "charms"),
    ],
    ids=["a-z", "appendix", "list of", "plural", "no plural", "shared word", "plainer chapter"],
)
def test_a_catalogue_is_named_from_the_headings(read, book, slug):
    assert catalogues(read(PLAY + book)) == {f"g/{slug}"}


def test_things_with_a_file_each_are_named_from_their_folder(binder, write, exported):
    folder = write("fen/01_play.md", PLAY).parent
    for name, n in BEASTS.items():
        write(f"fen/02_beasts/{n}.md", f"# {name}\n\nGuard {n}, Grit 2\n\nIt hunts at dusk.")
    binder.add(folder, game="G")
    assert catalogues(exported()) == {"g/beasts"}


def test_things_with_descriptors_alone_make_a_catalogue(read):
    relics = "".join(
        f"## {metal} {thing}\n\n*{thing}, rare*\n\nIt hums when a storm is near.\n\n"
        for metal in ("Tin", "Brass", "Iron")
        for thing in ("Bell", "Comb", "Key")
    )
    comb = read(f"{PLAY}# Relics\n\n{relics}")["tin-comb"]
    assert (comb["tags"], comb["catalogue"]) == (["Comb", "rare"], "g/relics")


@pytest.mark.parametrize(
    "listing",
    [
        "# Witch Charms\n\nA witch learns these:\n\n- Ember\n- Gust\n- Pebble",
        "# Witch Charm List\n\nEmber, Gust, Pebble",
        "# Witch Charms\n\n## 1st Circle\n\nEmber\n\nGust\n\nPebble",
        "# Charms by Calling\n\n## Witch\n\n- Ember\n- Gust\n- Pebble",
        "# Circle 1 Witch Charms\n\n|d3|Charm|\n|-|-|\n|1|Ember|\n|2|Gust|\n|3|Pebble|",
    ],
)
def test_a_list_of_names_tags_what_it_names(read, listing):
    entries = read(f"{CHARM_BOOK}{listing}\n")
    assert entries["gust"]["tags"] == ["Circle 3", "Weaving", "Common", "Witch"]
    assert "Witch" not in entries["drizzle"]["tags"]


@pytest.mark.parametrize(
    "text",
    [
        "## Loudness\n\nEmber, Gust, Pebble",
        "# Examples\n\nEmber, Gust, Pebble",
        "# Charm Finder\n\n" + "\n".join(f"- {name}" for name in CHARMS),
        "# Weather Charms\n\nEmber, Gust, Pebble, Sleet, Fog, Thaw",
        "# Advice\n\nLearn Ember, Gust and Pebble before you leave home.",
    ],
)
def test_an_index_or_a_passing_mention_gives_no_tag(read, text):
    assert read(CHARM_BOOK + text)["gust"]["tags"] == ["Circle 3", "Weaving", "Common"]


@pytest.mark.parametrize("layer", ["errata", "house"])
@pytest.mark.parametrize(
    ("change", "reach"),
    [
        ("**Reach:** 90 paces", "90 paces"),
        ("Reach: 90 paces", "90 paces"),
        ("It was too weak.\n\n**Reach.** 90 paces", "90 paces"),
        ("Its reach is now 90 paces.", "90 paces"),
        ("Change the reach from 30 paces to 90 paces. It was too weak.", "90 paces"),
        ("The reach should be 90 paces, not 30.", "90 paces"),
        ("Its reach is now 10 paces longer.", None),
        ("It also snuffs any candle within reach.", "30 paces"),
    ],
)
def test_an_amendment_changes_the_field_that_it_restates(read, layer, change, reach):
    read(CHARM_BOOK)
    gust = read(f"# Gust\n\n{change}\n", "changes.md", layer=layer)["gust"]
    assert (fields(gust).get("Reach"), fields(gust)["Lasts"]) == (reach, "3 hours")
    assert gust["catalogue"] == "g/charms"


def test_a_house_rule_stands_above_an_erratum(read):
    read(CHARM_BOOK)
    read("# Gust\n\nReach: 5 paces\n", "house.md", layer="house")
    gust = read("# Gust\n\nReach: 90 paces\n\nLasts: 1 day\n", "errata.md", layer="errata")["gust"]
    assert (fields(gust)["Reach"], fields(gust)["Lasts"]) == ("5 paces", "1 day")


def test_a_replaced_rule_has_the_new_fields_and_stays_in_its_catalogue(read):
    read(CHARM_BOOK)
    text = "# Gust (replaces)\n\n**Reach:** 90 paces\n\nA wind throws down one foe.\n"
    gust = read(text, "house.md", layer="house")["gust"]
    assert fields(gust) == {"Reach": "90 paces"}
    assert gust["catalogue"] == "g/charms"


MANY = [
    f"{first}{last}" for first in ("Ash", "Elm", "Oak") for last in ("fall", "rise", "ward", "wink")
]


def test_a_long_first_value_does_not_hide_the_stats(read):
    value = "Anyone whom you can see who is carrying a lamp or a torch at the time"
    block = f"*Circle 1 Weaving*\n\n**Reach:** {value}\\\n**Lasts:** 2 hours\n\nIt goes out."
    entries = read(f"{CHARM_BOOK}## Snuff\n\n{block}")
    assert fields(entries["snuff"]) == {"Circle": "1", "Reach": value, "Lasts": "2 hours"}


@pytest.mark.parametrize(
    "stats",
    [
        "**Reach:** 5 paces\n\n**Lasts:** 2 hours\n\n"
        "**Spend a Token** to put out every lamp that you can see from here.",
        "**Reach:** 5 paces\n\n**Lasts:** 2 hours\n\n"
        "You call up a moth, which has these stats until it flies away.\n\n**Guard:** 3",
    ],
)
def test_a_label_in_the_text_makes_no_field_of_its_own(read, stats):
    entries = read(f"{PLAY}# Charms\n\n{charms(MANY)}## Snuff\n\n*Circle 1 Weaving*\n\n{stats}")
    assert fields(entries["snuff"]) == {"Circle": "1", "Reach": "5 paces", "Lasts": "2 hours"}


def test_a_descriptor_may_open_a_packed_line(read):
    entries = read(f"{PLAY}# Beasts\n\n{beasts('Small, {n} Guard, {m} Grit')}")
    assert fields(entries["bog-hare"]) == {"Guard": "5", "Grit": "15"}


def test_a_tag_keeps_the_words_that_belong_together(read):
    names = [*MANY, *(f"Great {name}" for name in MANY)]
    kinds = ["Ring, very old", "Cloak, old", "Ring, new"] * 8
    relics = (
        f"## {name}\n\n*{kind} (needs waking)*\n\nIt hums.\n\n"
        for name, kind in zip(names, kinds, strict=True)
    )
    entries = read(f"{PLAY}# Relics\n\n{''.join(relics)}")
    assert entries["ashfall"]["tags"] == ["Ring", "very old", "needs waking"]


@pytest.mark.parametrize(
    ("headings", "tags"),
    [
        ("# Orders\n\n## Order of the Moon\n\nWe wait.\n\n### Order Charms", ["Order of the Moon"]),
        ("# Beginning\n\n## Pick a Charm", []),
        ("# Charm Research\n\n## Costs", []),
    ],
)
def test_a_list_is_tagged_with_whose_it_is(read, headings, tags):
    entries = read(f"{CHARM_BOOK}{headings}\n\n- Ember\n- Gust\n- Pebble\n")
    assert entries["gust"]["tags"] == ["Circle 3", "Weaving", "Common", *tags]


def test_things_in_chapters_of_their_own_are_named_from_where_those_are_introduced(read):
    block = "**Guard:** {n}\n\n**Grit:** {m}"
    intro = "# Beasts\n\n## Fens\n\nThey are wet.\n\n## Moors\n\nThey are bare.\n\n"
    moors = re.sub("## ", "## Moor ", beasts(block))
    entries = read(f"{PLAY}{intro}# Fens\n\n{beasts(block)}# Moors\n\n{moors}")
    assert catalogues(entries) == {"g/beasts"}


def test_a_table_within_a_thing_is_no_catalogue_and_says_nothing_of_other_things(read):
    table = "| Beast | Cost | Days | Risk |\n|---|---|---|---|\n"
    table += "".join(f"| {name} | {n} | {n} | low |\n" for name, n in BEASTS.items())
    bestiary = beasts("**Guard:** {n}\n\n**Grit:** {m}")
    entries = read(f"{CHARM_BOOK}{table}\n# Beasts\n\n{bestiary}")
    assert fields(entries["bog-hare"]) == {"Guard": "5", "Grit": "15"}
    assert catalogues(entries) == {"g/charms", "g/beasts"}


def test_a_label_whose_bold_type_stops_short_is_read_whole(read):
    blocks = (f"## {name}\n\n**Guard Rating** {n}\n\n**Grit** 2\n\n" for n, name in enumerate(MANY))
    entries = read(
        f"{PLAY}# Beasts\n\n{''.join(blocks)}## Newt\n\n**Guard** Rating 7\n\n**Grit** 1"
    )
    assert fields(entries["newt"]) == {"Guard Rating": "7", "Grit": "1"}
