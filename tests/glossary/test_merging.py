import pytest

GLOSSARY = (
    "Term\tDefinition\n"
    "Parry\tSpend one grit to turn a blade aside before it wounds you.\n"
    "Charge\tRun at a foe in a straight line and strike at the end of it.\n"
    "Grit\tThe pool of stubbornness that you spend on desperate feats.\n"
    "Wound\tA lasting hurt that makes every later feat a little harder.\n"
)
MANUAL = """
    # Duelling

    ## Parry

    When a blade is about to wound you, spend one grit and roll a die. On an even result the
    blade is turned aside, and on a six its wielder also drops it.

    # Gadgets

    ## Charge

    Batteries hold six units of current, which leak away overnight.
    """


def titled(entries, title):
    return [entry for entry in entries.values() if entry["title"] == title]


@pytest.fixture
def entries(binder, write, exported):
    binder.add(write("manual.md", MANUAL), write("terms.txt", GLOSSARY), game="Duel")
    return exported()


def test_a_row_and_a_section_are_one_entry_with_the_row_first(entries):
    (parry,) = titled(entries, "Parry")
    assert [passage["kind"] for passage in parry["passages"]] == ["row", "heading"]
    assert parry["summary"] == "Spend one grit to turn a blade aside before it wounds you."
    assert parry["text"].endswith("also drops it.")
    assert parry["parent"] == "duel/duelling"


def test_rules_that_only_share_a_title_stay_apart(entries):
    assert entries["duel/charge"]["text"].startswith("Run at a foe")
    assert entries["duel/charge-gadgets"]["text"].startswith("Batteries")


def test_siblings_are_told_apart_by_their_opening_words(binder, write, exported):
    text = """
        # Omens

        **Twist.** The story bends your way for one scene.

        **Twist.** The story bends against you for one scene.
        """
    binder.add(write("omens.md", text), game="G")
    twists = titled(exported(), "Twist")
    assert [twist["qualifier"] for twist in twists] == [
        "The story bends your…",
        "The story bends against…",
    ]
    assert [twist["id"] for twist in twists] == ["g/twist", "g/twist-the-story-bends-against"]


def bestiary(*beasts):
    return "".join(
        f"# {beast}\n\nIt prowls.\n\n## Actions\n\n**Bite.** It snaps for 2 harm.\n\n"
        for beast in beasts
    )


def test_each_creature_keeps_its_own_trait_and_the_general_rule_gets_the_plain_id(
    binder, write, exported
):
    text = bestiary("Wolf", "Adder", "Pike") + "# Bite\n\nA creature snaps for harm.\n"
    binder.add(write("beasts.md", text), game="G")
    assert {entry["id"] for entry in titled(exported(), "Bite")} == {
        "g/bite",
        "g/bite-wolf",
        "g/bite-adder",
        "g/bite-pike",
    }
    assert binder.entry("g/bite")["text"] == "A creature snaps for harm."


def test_a_heading_repeated_beneath_itself_is_one_entry(binder, write, exported):
    binder.add(write("b.md", "# Wolf\n\n## Wolf\n\nIt hunts in packs.\n"), game="G")
    assert [len(entry["passages"]) for entry in exported().values()] == [2]


def test_an_entrys_text_holds_its_run_ins_where_they_stand(binder, write):
    text = """
        # Drowning

        Choose one:

        **Sink.** You go under.

        **Cling.** You hold a spar.

        Drowning ends when you reach the shore.
        """
    binder.add(write("b.md", text), game="G")
    entry = binder.entry("g/drowning")
    assert entry["text"] == (
        "Choose one:\n\nSink. You go under.\n\nCling. You hold a spar.\n\n"
        "Drowning ends when you reach the shore."
    )
    assert entry["children"] == ["g/sink", "g/cling"]


@pytest.mark.parametrize(
    ("title", "slug", "aliases"),
    [
        ("Level 1: Fury", "fury", ["Fury"]),
        ("Rope (1 GP)", "rope", ["Rope"]),
        ("2.4.1 Long Odds", "long-odds", ["Long Odds"]),
        ("Heavy [X]", "heavy", ["Heavy"]),
        ("Daño crítico", "daño-crítico", []),
        ("Knight’s Oath", "knights-oath", []),
        ("判定", "判定", []),
        ("चाल", "चाल", []),
        ("???", "entry", []),
    ],
)
def test_titles_stay_as_written(binder, write, title, slug, aliases):
    binder.add(write("b.md", f"# {title}\n\nSome rule.\n"), game="G")
    entry = binder.entry(f"g/{slug}")
    assert (entry["title"], entry["aliases"]) == (title, aliases)


def test_a_summary_is_a_short_opening(binder, write):
    binder.add(write("b.md", "# Rope\n\n" + "It bears a good deal of weight. " * 30), game="G")
    entry = binder.entry("g/rope")
    assert 250 < len(entry["summary"]) <= 300
    assert entry["text"].startswith(entry["summary"])
    assert entry["summary"].endswith("weight.")


def test_the_order_of_adding_changes_nothing(tmp_path, write, run):
    manual, terms = write("manual.md", MANUAL), write("terms.txt", GLOSSARY)
    run("add", manual, terms, "--game", "Duel", "--db", "one.db")
    run("add", terms, manual, "--game", "Duel", "--db", "two.db")
    assert "duel/parry" in run("export", "--db", "one.db").stdout
    assert run("export", "--db", "one.db").stdout == run("export", "--db", "two.db").stdout


def test_an_id_stays_when_a_namesake_arrives(binder, write):
    binder.add(write("manual.md", MANUAL), game="Duel")
    binder.add(write("terms.txt", GLOSSARY), game="Duel")
    assert binder.entry("duel/charge")["text"].startswith("Batteries")


def test_an_id_stays_when_its_neighbours_change(binder, write):
    binder.add(write("beasts.md", bestiary("Wolf")), game="G")
    binder.add(write("beasts.md", bestiary("Adder", "Pike", "Wolf")), game="G")
    assert binder.entry("g/bite")["passages"][0]["path"] == ["Wolf", "Actions"]


def test_an_id_redirects_when_entries_merge(binder, write):
    apart = "# Fights\n\n## Dodge\n\nStep aside from a blow.\n\n# Chases\n\n## Dodge\n\n{}\n"
    binder.add(write("b.md", apart.format("Duck down an alley.")), game="G")
    assert binder.entry("g/dodge-chases")["id"] == "g/dodge-chases"
    for _ in range(2):
        binder.add(write("b.md", apart.format("Step aside from a blow, as ever.")), game="G")
        assert binder.entry("g/dodge-chases")["id"] == "g/dodge"


def test_a_rule_explained_in_three_chapters_is_one_entry(binder, write, exported):
    chapter = "# {}\n\n## Cover\n\nA wall or a hedge gives cover against arrows {}.\n\n"
    places = [("Fights", "in a fight"), ("Sieges", "from above"), ("Glossary", "and bolts")]
    binder.add(write("b.md", "".join(chapter.format(*place) for place in places)), game="G")
    assert [len(entry["passages"]) for entry in titled(exported(), "Cover")] == [3]


def test_titles_with_different_tags_are_different_rules(binder, write, exported):
    for name, dice in (("Minor", "1d4"), ("Major", "8d4")):
        text = f"# Potion ({name})\n\nDrink it to regain {dice} health.\n"
        binder.add(write(f"{name}.md", text), game="G", book=name)
    assert sorted(entry["title"] for entry in exported().values()) == [
        "Potion (Major)",
        "Potion (Minor)",
    ]


def test_ids_return_to_their_rules_when_a_merge_is_undone(binder, write):
    source = write("b.md", "# Flee\n\nLeave the fight at a run.\n\n# Running Away\n\nDrop it.\n")
    for settings in ("", 'merge = [["Flee", "Running Away"]]', ""):
        write("rulebinder.toml", settings)
        binder.add(source, game="G")
    assert [binder.entry(f"g/{slug}")["title"] for slug in ("flee", "running-away")] == [
        "Flee",
        "Running Away",
    ]


def test_an_edited_rule_keeps_its_id_when_a_namesake_is_put_before_it(binder, write):
    binder.add(write("b.md", "# Cover\n\nA wall gives +2 against arrows.\n"), game="G")
    text = "# Cover\n\nThe front of a spell book.\n\n# Cover\n\nA wall gives +3 against arrows.\n"
    binder.add(write("b.md", text), game="G")
    assert "+3" in binder.entry("g/cover")["text"]


def test_a_term_in_the_books_own_glossary_joins_its_section(binder, write):
    text = (
        "# Play\n\n## Flaws\n\nThe referee uses one to hinder your hero in a scene.\n\n"
        "# Glossary\n\n**Flaw.** An ability that penalizes.\n\n**Knack.** A small talent.\n"
    )
    binder.add(write("core.md", text), game="G")
    (found,) = binder.lookup("flaw")["entries"]
    assert binder.entry(found["id"])["text"].startswith("An ability that penalizes.\n\nThe referee")
