from textwrap import dedent

import pytest

from glossary.build import build_glossary
from glossary.entries.previous_build import PreviousBuild
from glossary.model.body import Body, Paragraph
from glossary.model.book import Book, Passage
from glossary.model.rich_text import Rich
from support.samples import LANTERNS


def links(binder, entry_id):
    passages = binder.entry(entry_id)["passages"]
    return [(link["text"], link["to"]) for passage in passages for link in passage["links"]]


def test_links_stay_within_their_game(binder, binder_path, write):
    binder.add(write("fog.md", "# Fog\n\nLose your next Move, and light a Lantern."), game="Tides")
    assert links(binder, "lanterns/stumble") == [("move", "lanterns/move")]
    assert links(binder, "tides/fog") == [("Move", "tides/move")]


def test_the_longest_name_wins_once_and_never_itself(binder, write):
    text = """
        # Die

        A cube with pips.

        # Luck Die

        A red cube.

        # Gamble

        To gamble, roll a luck die, and then roll the luck die again.
        """
    binder.add(write("b.md", text), game="G")
    assert links(binder, "g/gamble") == [("luck die", "g/luck-die")]


def test_adding_and_removing_a_book_relinks_its_game(binder, write):
    to_rows = [("Tin", "g/tin"), ("Brass", "g/brass")]
    binder.add(write("core.md", LANTERNS), game="G")
    binder.add(write("gear.md", "# Oil\n\nPressed from whales.\n"), game="G")
    assert links(binder, "g/lantern") == [("oil", "g/oil"), *to_rows]
    binder.remove("gear")
    assert links(binder, "g/lantern") == to_rows


TERMS = """
# Reach

How far your arm and blade extend.

# Graze

A near miss. You may graze a foe when you fail by one.

# Leader

Whoever carries the lantern.

# Example

Two smugglers meet a guard.

# Short Rest

An hour by the fire.

# Long Rest

A night in a bed.

# Heavy [X]

It needs that much brawn.

# Luck/Doom

The two pools of tokens.

# Target Number

The target number (TN) is what a roll must meet.

# Wild Dice

Sometimes this rule is referred to as bursting dice. Roll each six again.

# 2.4 Long Odds

Roll three dice and keep the worst.

# 成功判定

ダイスを振る。
"""


def linked(binder, write, sentence):
    binder.add(write("b.md", f"{TERMS}\n# Source\n\n{sentence}\n"), game="G")
    return [(text, to.removeprefix("g/")) for text, to in links(binder, "g/source")]


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("Strike a foe within reach.", [("reach", "reach")]),
        ("On reaching 0 you drop.", []),
        ("You must reach a safe place.", []),
        ("A ghost cannot be grazed.", [("grazed", "graze")]),
        ("Roll your Leadership.", []),
        ("This is one example of many.", []),
        ("Take a short or long rest.", [("short", "short-rest"), ("long rest", "long-rest")]),
        ("Stop short. Rest there.", []),
        ("The maul is Heavy [3].", [("Heavy", "heavy")]),
        ("Spend one Doom.", [("Doom", "luck-doom")]),
        ("Halve all TNs.", [("TNs", "target-number")]),
        ("Pay ten tn for it.", []),
        ("Use bursting dice.", [("bursting dice", "wild-dice")]),
        ("Type `within reach` there.", []),
        ("Check the Reach Chart.", []),
        ("毎回成功判定を行う。", [("成功判定", "成功判定")]),
        ("Then [roll badly](#24-long-odds).", [("roll badly", "long-odds")]),
        ("Then [[Long Rest|sleep]].", [("sleep", "long-rest")]),
        ('It goes so (see "Example").', [("Example", "example")]),
        ("It is risky (§2.4).", [("§2.4", "long-odds")]),
    ],
)
def test_a_link_needs_the_rules_sense(binder, write, sentence, expected):
    assert linked(binder, write, sentence) == expected


@pytest.mark.parametrize("alias", ["TN", "bursting dice", "Doom", "Heavy", "Long Odds"])
def test_aliases_from_the_text_can_be_looked_up(binder, write, alias):
    binder.add(write("b.md", TERMS), game="G")
    (entry,) = binder.lookup(alias)["entries"]
    assert alias in binder.entry(entry["id"])["aliases"]
    assert binder.search(alias)[0]["id"] == entry["id"]


def test_a_book_that_capitalises_a_term_means_nothing_by_the_plain_word(binder, write):
    text = """
        # Cover

        Walls stop arrows.

        # Hiding

        You need Cover to hide, and lose that Cover when seen.

        # Tarpaulin

        It makes a cover for a cart.
        """
    binder.add(write("b.md", text), game="G")
    assert (links(binder, "g/hiding"), links(binder, "g/tarpaulin")) == ([("Cover", "g/cover")], [])


def test_a_creature_links_to_its_own_trait_and_nobody_else_does(binder, write):
    beast = "# {0}\n\nIt prowls.\n\n## Actions\n\n**Flurry.** The {0} uses Bite twice.\n\n"
    beast += "**Bite.** It snaps for 2 harm.\n\n"
    text = "".join(map(beast.format, ["Wolf", "Adder", "Pike"])) + "# Frost\n\nFeel its Bite.\n"
    binder.add(write("b.md", text), game="G")
    assert ("Bite", "g/bite-adder") in links(binder, "g/flurry-adder")
    assert links(binder, "g/frost") == []


def test_the_word_after_a_name_picks_among_namesakes(binder, write):
    text = """
        # Spells

        ## Light

        A pebble glows.

        # Properties

        ## Light

        It may be held in the off hand.

        # Knife

        It has the Light property.

        # Wand

        It casts the Light spell.
        """
    binder.add(write("b.md", text), game="G")
    targets = [binder.entry(links(binder, f"g/{item}")[0][1]) for item in ("knife", "wand")]
    assert [target["parent"] for target in targets] == ["g/properties", "g/spells"]


def test_a_page_reference_leads_to_the_printed_page():
    def passage(title, text, page):
        body = Body([Paragraph(Rich(text))])
        return Passage(title, "heading", body, "b.pdf", page=page, printed_page=str(page - 2))

    passages = [passage("Traps", "Mind the drop (page 12).", 3), passage("Pits", "Deep.", 14)]
    (link,) = build_glossary([Book("b", "B", passages)], PreviousBuild()).links
    assert (link.passage.body.text[link.start : link.end], link.target.title) == ("page 12", "Pits")


def test_corrections_add_bar_and_force_links_and_survive_a_re_add(binder, write):
    settings = """
        never_link = ["Leader"]
        aliases = {"Long Rest" = ["slumber"]}
        unlink = {Source = ["Reach"]}
        link.Source = {"a nap" = "Short Rest"}
        """
    write("rulebinder.toml", settings)
    for _ in range(2):
        assert linked(binder, write, "The leader, within reach, takes a nap or a slumber.") == [
            ("a nap", "short-rest"),
            ("slumber", "long-rest"),
        ]


@pytest.mark.parametrize(
    ("text", "aliases"),
    [
        ("# Experience Points\n\nYou earn experience points (XP) by daring.", ["XP"]),
        ("# Armor Class\n\nEveryone has an Armor Class, or AC, to beat.", ["AC"]),
        ("# Check\n\nA check is often called for when it matters.", []),
        ("# Polar Bear\n\nCR 2 (PB +2)", []),
    ],
)
def test_what_makes_an_alias(binder, write, exported, text, aliases):
    binder.add(write("b.md", text), game="G")
    assert [entry["aliases"] for entry in exported().values()] == [aliases]


def test_a_reference_finds_its_numbered_neighbour_before_a_far_namesake(binder, write):
    text = (
        "# Combat\n\n## 2.1 Shooting\n\nRoll to hit. See also Cover.\n\n"
        "## 2.2 Cover\n\nA wall spoils the aim.\n\n# Travel\n\n## Cover\n\nA tent keeps off rain.\n"
    )
    binder.add(write("core.md", text), game="G")
    (link,) = binder.entry("g/shooting")["passages"][0]["links"]
    assert binder.entry(link["to"])["title"] == "2.2 Cover"


def test_words_in_a_web_address_are_not_links(binder, write):
    text = "# Grit\n\nA reserve of will.\n\n# Rest\n\nMore at https://example.org/Grit today.\n"
    binder.add(write("core.md", text), game="G")
    assert binder.entry("g/rest")["passages"][0]["links"] == []


def source_links(binder, write, rules, sentence):
    """The words linked in a sentence, each with its entry's last heading and title."""
    # A short game links more freely, so this one is made long.
    filler = " ".join(f"Verse{number} hums softly." for number in range(700))
    text = f"{dedent(rules)}\n# Songs\n\n{filler}\n\n# Source\n\n{sentence}\n"
    binder.add(write("b.md", text), game="G")
    found = [(words, binder.entry(to)["passages"][0]) for words, to in links(binder, "g/source")]
    return [(words, "/".join([*to["path"][-1:], to["title"]])) for words, to in found]


WORDINGS = """
    # Steeling Yourself

    Spend a breath to shrug off dread.

    # Hire Guide

    To hire a guide, pay coin in a port.

    # Target Number

    What a roll must meet.

    # Swift, Slow, and Idle Deeds

    You get one of each in a turn.

    # Draught of Vigour

    A flask that wakes a sleeper.

    # Luck Points

    Tokens that buy a second throw.

    # Earning Luck Points

    A daring stunt at sea pays one.

    # Parrying

    You can parry with a drawn blade.

    # The World

    Islands, mostly.
    """


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("They steel themselves against dread.", [("steel themselves", "Steeling Yourself")]),
        ("In a port, hire a guide.", [("hire a guide", "Hire Guide")]),
        ("In a port, hire a guide dog.", []),
        ("Your roll may target a number of foes.", []),
        ("It takes a slow deed.", [("slow deed", "Swift, Slow, and Idle Deeds")]),
        ("Hand the sleeper a vigor draught.", [("vigor draught", "Draught of Vigour")]),
        (
            "With a daring stunt you earn luck points.",
            [("earn", "Earning Luck Points"), ("luck points", "Luck Points")],
        ),
        ("With no blade drawn you cannot parry.", [("parry", "Parrying")]),
        ("Tell the world.", []),
    ],
)
def test_a_title_is_linked_in_other_words(binder, write, sentence, expected):
    assert source_links(binder, write, WORDINGS, sentence) == expected


FAMILIES = """
    # Senses

    ## Farsight

    Hawks have it.

    # Charms

    ## Blink

    You vanish briefly.

    ## Farsight

    A pool shows distant places.

    ## Mend

    A crack closes.

    # Wounds

    ## Kinds

    **Frost.** Bitter winds.

    **Flame.** Torches and pyres.

    **Venom.** Fangs.

    # Beasts

    Wolves do frost harm, drakes do flame harm, and adders do venom harm.

    # Winded

    A winded hero walks. Whoever is winded cannot shout.

    # Knacks

    | Knack | Use |
    |---|---|
    | Climbing | Go up a cliff, a mast or a wall with no rope to help you |
    | Haggling | Bring down the price of a thing that its owner wants to keep |
    | Tracking | Follow a beast or a person over ground that holds some marks |

    # Trials

    Cliffs ask a Climbing check, shops a Haggling check, and hunts a Tracking check.

    # Prices

    | Grade | Cost |
    |---|---|
    | Plain | 1 |
    | Fine | 5 |
    | Grand | 20 |

    # Shops

    They sell Plain goods, Fine goods and Grand goods.
    """
CHARMS = [(name, f"Charms/{name}") for name in ("Blink", "Farsight", "Mend")]


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("- Blink\n- Farsight\n- Mend", CHARMS),
        ("A witch knows Blink, Farsight (once a day), and Mend.", CHARMS),
        ("Charms: any, Farsight", [("Farsight", "Charms/Farsight")]),
        ("It does 2 frost harm.", [("frost", "Kinds/Frost")]),
        ("A frost covers the field.", []),
        ("If you’re winded, sit.", [("winded", "Winded")]),
        ("Make a Wits (Tracking) check.", [("Tracking", "Knacks/Tracking")]),
        ("Nobody likes haggling.", []),
        ("A lord wants Fine goods.", []),
    ],
)
def test_a_name_is_linked_where_it_stands_as_its_siblings_do(binder, write, sentence, expected):
    assert source_links(binder, write, FAMILIES, sentence) == expected


def test_a_heading_about_its_chapters_subject_is_not_the_general_term(binder, write):
    rules = f"""
        # Wands

        ## Charges

        A wand holds three charges.

        # Cavalry

        {"Riders love their charges. " * 6}
        """
    assert source_links(binder, write, rules, "A bull makes two charges.") == []
    assert source_links(binder, write, rules, "An oak wand has spare charges.") != []


def test_a_note_on_a_tables_column_is_not_the_term(binder, write):
    rules = """
        # Gear

        ## Mail

        | Suit | Brawn | Noise |
        |---|---|---|
        | Rings | 2 | 1 |

        **Brawn.** Below this Brawn, the suit slows its wearer.

        **Noise.** Add this Noise when creeping.
        """
    assert source_links(binder, write, rules, "Lifting a gate takes Brawn and makes Noise.") == []
