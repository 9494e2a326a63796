import asyncio
import json
import re
from datetime import date

import pytest
from datasette.app import Datasette

from kb import BookConflict, RulebinderError

CORE = """
    # Falling

    A fall deals 2d6 harm for each storey and leaves you flat on the ground.

    # Drowning

    When your breath runs out, choose one of these:

    **Sink.** You go under and lose your pack.

    **Cling.** You hold a spar until help comes.

    # Spells

    ## Light

    A pebble glows for an hour.

    # Properties

    ## Light

    It may be held in the off hand.
    """
PRINTED = "A fall deals 2d6 harm for each storey and leaves you flat on the ground."
RESTATED = PRINTED.replace("2d6", "3d6")


@pytest.fixture
def lay(binder, write):
    binder.add(write("core.md", CORE), game="G")

    def lay(text, layer="house"):
        (added,) = binder.add(write(f"{layer}.md", text), game="G", layer=layer)
        return added["notes"]

    return lay


def page(binder, path):
    return asyncio.run(Datasette([str(binder.path)]).client.get(f"/-/rules/{path}")).text


def standing(entry):
    return [(p["book"], p["in_force"], p["effect"]) for p in entry["passages"]]


def test_a_restatement_replaces_with_the_original_a_step_away(lay, binder, run):
    assert lay(f"# Falling\n\n{RESTATED}\n") == []
    entry = binder.entry("g/falling")
    assert (entry["text"], entry["layer"]) == (RESTATED, "house")
    assert standing(entry) == [("g:house", True, "replaces"), ("g:core", False, None)]
    html = page(binder, "g/falling")
    assert "<del>2d6 </del><ins>3d6 </ins>" in html
    in_force, folded = (re.sub("<[^>]+>", "", part) for part in html.split("<details", 1))
    assert "House rule" in in_force and RESTATED in in_force
    assert PRINTED in folded and PRINTED not in in_force
    assert "[-2d6-] {+3d6+}" in run("show", "falling", "--history").stdout


def test_an_amendment_stands_above_the_original(lay, binder):
    lay("# Falling\n\nChange 2d6 to 3d6.\n", "errata")
    entry = binder.entry("g/falling")
    assert entry["text"] == f"Errata: Change 2d6 to 3d6.\n\nAs printed: {PRINTED}"
    assert standing(entry) == [("g:errata", True, "amends"), ("g:core", True, None)]


@pytest.mark.parametrize(
    ("text", "settings", "effect"),
    [
        ("# Falling\n\nNobody is hurt by heights.", "", "amends"),
        ("# Falling (replaces)\n\nNobody is hurt by heights.", "", "replaces"),
        ("# Falling\n\nThis replaces the rule. Heights are harmless.", "", "replaces"),
        ("# Falling\n\nNobody is hurt by heights.", 'replaces = ["Falling"]', "replaces"),
        (f"# Falling [amends]\n\n{RESTATED}", "", "amends"),
        (f"# Falling\n\n{RESTATED}", 'amends = ["Falling"]', "amends"),
        ("# Falling\n\nChange “deals 2d6 harm for each storey and leaves you”.", "", "amends"),
    ],
)
def test_the_author_can_say_which_is_meant(lay, binder, write, text, settings, effect):
    write("rulebinder.toml", settings)
    lay(text)
    entry = binder.entry("g/falling")
    assert (entry["title"], entry["passages"][0]["effect"]) == ("Falling", effect)


def test_house_is_above_errata_whichever_came_first(lay, binder):
    lay(f"# Falling\n\n{PRINTED.replace('2d6', '4d6')}\n")
    lay(f"# Falling\n\n{RESTATED}\n", "errata")
    assert "4d6" in binder.entry("g/falling")["text"]
    binder.remove("house")
    assert binder.entry("g/falling")["text"] == RESTATED
    binder.remove("errata")
    assert binder.entry("g/falling")["text"] == PRINTED


def test_a_replacement_takes_the_run_ins_with_it(lay, binder, exported):
    before = exported()
    lay("# Drowning (replaces)\n\nChoose one:\n\n**Sink.** You go under and die.\n")
    assert "Cling" not in binder.entry("g/drowning")["text"]
    assert binder.entry("g/sink")["text"] == "You go under and die."
    assert standing(binder.entry("g/cling")) == [("g:core", False, None)]
    assert binder.search("spar") == []
    assert "No longer in force" in page(binder, "g/cling")
    binder.remove("house")
    assert exported() == before


def test_a_changed_run_in_shows_within_its_parent(lay, binder, run):
    lay("# Our changes\n\n**Cling.** You hold a spar until dawn comes.\n")
    assert binder.entry("g/drowning")["text"].endswith(
        "Cling. House rule: You hold a spar until dawn comes."
    )
    for shown in (page(binder, "g/drowning"), run("show", "drowning").stdout):
        assert ("dawn" in shown, "help comes" in shown, "House rule" in shown) == (
            True,
            False,
            True,
        )


def test_an_unknown_name_is_a_new_entry_with_near_names(lay, binder):
    (note,) = lay("# Faling\n\nIt hurts.\n")
    assert (note["code"], "Falling" in note["remedy"]) == ("new-layer-entry", True)
    assert binder.entry("g/faling")["layer"] == "house"


def test_an_ambiguous_name_is_reported_until_a_path_settles_it(lay, binder):
    (note,) = lay("# Light\n\nIt lasts all day.\n")
    assert (note["code"], "Spells > Light" in note["remedy"]) == ("ambiguous-layer", True)
    assert binder.entry("g/light")["layer"] == "rules"
    for text in ("# Spells > Light", "# Spells\n\n## Light"):
        assert lay(f"{text}\n\nIt lasts all day.\n") == []
        assert binder.entry("g/light")["text"].startswith("House rule: It lasts all day.")


def test_layers_survive_adding_either_book_again(lay, binder, tmp_path, exported):
    lay(f"# Falling\n\n{RESTATED}\n")
    before = exported()
    binder.add(tmp_path / "core.md", game="G")
    binder.add(tmp_path / "house.md")
    assert exported() == before


def test_a_layer_needs_to_know_its_game(binder, binder_path, write):
    with pytest.raises(RulebinderError, match="--game"):
        binder.add(write("house.md", "# Move\n\nTwo rooms.\n"), layer="house")


def test_errata_never_take_the_place_of_their_book(lay, binder, write):
    with pytest.raises(BookConflict):
        binder.add(write("errata/core.md", CORE), game="G", layer="errata")


@pytest.mark.parametrize("form", ["json", "jsonl", "csv", "obsidian", "foundry", "html", "site"])
def test_every_export_leads_with_the_top_layer_labelled(lay, binder, tmp_path, form):
    lay(f"# Falling\n\n{RESTATED}\n\n# Cling\n\nChange help to dawn.\n")
    out = tmp_path / "out"
    binder.export(out, format=form)
    files = [out] if out.is_file() else [f for f in out.rglob("*") if f.stem.lower() == "falling"]
    (text,) = (file.read_text(encoding="utf-8") for file in files)
    assert "house" in text.lower()
    assert text.index("3d6") < (text + "2d6").index("2d6")


def test_search_and_previews_lead_with_the_top_layer(lay, binder, run):
    lay(f"# Falling\n\n{RESTATED}\n")
    (hit,) = binder.search("storey")
    assert (hit["layer"], hit["snippet"]) == ("house", RESTATED)
    assert "Falling [House rule]" in run("search", "storey").stdout
    assert "House rule" in page(binder, "-/card?id=g/falling")


def test_layers_come_back_from_an_export(lay, run, write):
    write("rulebinder.toml", 'replaces = ["Drowning"]')
    lay("# Falling\n\nChange 2d6 to 3d6.\n\n# Drowning\n\nYou float.\n\n# Luck\n\nReroll.\n")
    run("add", "-", "--db", "copy.db", input=run("export").stdout)
    assert json.loads(run("export", "--db", "copy.db").stdout) == json.loads(run("export").stdout)


def test_a_new_version_reports_its_changes_and_keeps_the_earlier_wording(lay, binder, write, run):
    revised = CORE.replace("2d6", "3d6").replace(
        "**Cling.** You hold a spar", "**Float.** You drift"
    )
    write("core.md", revised)
    report = run("add", "core.md", "--game", "G").stdout
    assert "1 entry added: g/float" in report
    assert "1 entry removed: g/cling" in report
    assert "2 entries changed: g/falling, g/drowning" in report
    html = page(binder, "g/falling")
    assert PRINTED in re.sub("<[^>]+>", "", html)
    assert f"<time>{date.today().isoformat()}</time>" in html
    assert "No entry has changed" in run("add", "core.md", "--game", "G").stdout
    assert page(binder, "g/falling") == html
    binder.remove("core")
    assert b"storey" not in binder.path.read_bytes()


def test_a_changed_entry_keeps_its_neighbours_in_the_book(lay, binder):
    lay(f"# Falling\n\n{RESTATED}\n\n# Luck\n\nReroll once.\n")
    assert json.loads(page(binder, "g/falling.json"))["next"]["id"] == "g/drowning"


@pytest.mark.parametrize(
    "text",
    [
        f'Change "{PRINTED}" to "3d6".',
        f"Cambia «{PRINTED}» por «3d6».",
        "2d6 harm for each storey should be 3d6, and leaves you flat.",
        "Cats take no harm for each storey and never land flat on the ground.",
    ],
)
def test_an_amendment_may_quote_its_rule(lay, binder, text):
    lay(f"# Falling\n\n{text}\n", "errata")
    assert binder.entry("g/falling")["text"].endswith(PRINTED)


@pytest.mark.parametrize("title", ["Falling, p. 12", "Page 12, Falling", "House Rule: Falling"])
def test_a_title_may_say_where_the_rule_is(lay, binder, title):
    assert lay(f"# {title}\n\n{RESTATED}\n") == []
    assert binder.entry("g/falling")["text"] == RESTATED


@pytest.mark.parametrize(
    "text",
    [
        "# Goblin\n\nIt is small and green.\n\n**Cling.** You hold a spar until it bites.\n",
        "# Goblin > Cling\n\nYou hold a spar until it bites.\n",
    ],
)
def test_another_owners_term_changes_nothing(lay, binder, text):
    assert len(lay(text)) == 1
    assert binder.entry("g/cling")["layer"] == "rules"


def test_the_later_erratum_wins_and_the_clash_is_noted(lay, binder, write):
    for month, dice in (("june", "3d6"), ("august", "4d6")):
        source = write(f"{month}.md", f"# Falling\n\n{PRINTED.replace('2d6', dice)}\n")
        (added,) = binder.add(source, game="G", layer="errata", book=month)
    assert "4d6" in binder.entry("g/falling")["text"]
    assert [note["code"] for note in added["notes"]] == ["layer-clash"]


def test_a_mistyped_game_gets_no_errata(lay, binder, write):
    with pytest.raises(RulebinderError, match="The binder has: g"):
        binder.add(write("e.md", "# Falling\n\nOuch.\n"), game="gg", layer="errata")


def test_a_new_price_in_a_title_is_a_change_to_the_same_book(binder, write):
    binder.add(write("gear.md", "# Rope (1 GP)\n\nFifty feet.\n"), game="My Game")
    (added,) = binder.add(write("gear.md", "# Rope (5 GP)\n\nFifty feet.\n"))
    assert added["changes"] == {"added": [], "removed": [], "changed": ["my-game/rope"]}
    assert "Rope (1 GP)" in page(binder, "my-game/rope")


@pytest.mark.parametrize(
    "changes",
    [
        f"**Falling.** {RESTATED}",
        "**Falling.** Change 2d6 to 3d6.",
        "**Falling.** We roll 3d6 at our table.\n\n**Sink.** You keep your pack.",
    ],
)
def test_changes_may_stand_under_a_heading_with_an_introduction(lay, binder, changes):
    assert lay(f"# Tuesday Tweaks\n\nWe play a few things our own way.\n\n{changes}\n") == []
    assert binder.entry("g/falling")["layer"] == "house"


def test_a_creatures_traits_change_no_rule_and_the_note_names_them(lay, binder):
    traits = "**Falling.** The moth takes no harm.\n\n**Sink.** It floats on any water."
    (note,) = lay(f"# Moth\n\nA pale flier.\n\n{traits}\n")
    assert note["remedy"].endswith("Falling, Sink.")
    assert binder.entry("g/falling")["layer"] == "rules"


@pytest.mark.parametrize(
    ("title", "text", "kept"),
    [
        ("Falling", "A fall deals 3d6 harm for each storey.", "flat on the ground"),
        ("Drowning", "When your strength runs out, choose one of these:", "hold a spar"),
    ],
)
def test_correcting_a_part_leaves_the_rest_in_force(lay, binder, title, text, kept):
    lay(f"# {title}\n\n{text}\n", "errata")
    assert kept in binder.entry(f"g/{title.lower()}")["text"]


def test_a_new_version_says_which_layers_it_leaves_without_a_rule(lay, binder, write):
    lay(f"# Falling\n\n{RESTATED}\n\n# Luck\n\nReroll once.\n")
    rewritten = CORE.replace("# Falling", "# Tumbles").replace(PRINTED, "Acrobats roll clear.")
    (added,) = binder.add(write("core.md", rewritten), game="G")
    assert [(note["file"], note["line"]) for note in added["notes"]] == [("house.md", 1)]


@pytest.mark.parametrize("form", ["obsidian", "foundry"])
def test_the_printed_rule_is_set_apart_from_its_amendment(lay, binder, tmp_path, form):
    lay("# Falling\n\nChange 2d6 to 3d6.\n", "errata")
    out = tmp_path / "out"
    binder.export(out, format=form)
    text = (out if out.is_file() else out / "G" / "Falling.md").read_text(encoding="utf-8")
    assert text.index("3d6") < text.index("As printed") < text.index("each storey")


def test_reading_in_context_points_to_amendments(lay, binder):
    lay("# Falling\n\nChange 2d6 to 3d6.\n\n# Cling\n\nChange help to dawn.\n", "errata")
    assert "rules change “Falling”" in page(binder, "-/read/g/core/1")
    assert "rules change “Cling”" in page(binder, "-/read/g/core/2")
    assert "rules change" not in page(binder, "-/read/g/errata/1")


def test_the_general_rule_comes_before_one_creatures_trait(lay, binder, write):
    beasts = "# Owl\n\nA hunter.\n\n**Falling.** It drops on mice.\n\n**Hoot.** It calls.\n"
    binder.add(write("beasts.md", beasts), game="G")
    assert binder.search("falling")[0]["id"] == "g/falling"
    assert lay(f"# Falling\n\n{RESTATED}\n") == []
    assert binder.entry("g/falling")["text"] == RESTATED


def test_search_says_that_a_withdrawn_rule_is_out_of_force(lay, binder):
    lay("# Drowning (replaces)\n\nYou float.\n")
    assert binder.search("cling")[0]["snippet"] == "No longer in force."
    assert "No longer in force" in page(binder, "search?q=cling")


def test_replaced_wording_keeps_its_credit(binder, write):
    binder.add(write("core.md", CORE), game="G", licence="CC0")
    binder.add(write("house.md", f"# Falling\n\n{RESTATED}\n"), layer="house")
    assert "CC0" in page(binder, "g/falling")


def test_an_ancestry_that_restates_a_rule_leaves_it_alone(lay, binder):
    lay(f"# Catfolk\n\nLithe wanderers.\n\n**Falling.** {RESTATED}\n")
    assert binder.entry("g/falling")["layer"] == "rules"
