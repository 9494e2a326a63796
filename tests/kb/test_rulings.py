"""One-line rulings, and the report of where each change landed."""

import json

import pytest

from kb import Binder, RulebinderError

FEATURES = {"Thief": ["Ambush", "Dodge"], "Monk": ["Dodge"], "Bard": ["Song"]}
CLASSES = "".join(
    f"# {name}\n\nA calling.\n\n## Features\n\n"
    + "".join(f"### {each}\n\nThe {name} learns it early.\n\n" for each in features)
    for name, features in FEATURES.items()
)
CORE = (
    f"{CLASSES}# Falling\n\nA fall deals 2d6 harm for each storey.\n\n"
    "# Wolf\n\nIt hunts in packs.\n\n**Bite.** Teeth tear.\n\n**Ambush.** It leaps out.\n\n"
    "# Crab\n\nIt scuttles.\n\n**Bite.** A small nip stings.\n\n**Dodge.** It goes sideways.\n"
)


@pytest.fixture(autouse=True)
def core(binder, write):
    binder.add(write("core.md", CORE), game="G")


def test_add_says_where_each_change_landed(run, write):
    write("h.md", "# Ambush\n\nOnce a day.\n\n# Dodge\n\nTwice.\n\n# Luck\n\nReroll.\n")
    result = run("add", "h.md", "--as", "house")
    assert "(Thief > Features > Ambush)" in result.stdout
    assert "“Dodge” changes nothing" in result.stdout
    assert "“Luck” is the new entry g/luck" in result.stdout
    assert "Thief > Features > Dodge; Monk > Features > Dodge." in result.stderr


@pytest.mark.parametrize(
    "text", ["-1 to hit", "+2", "- one", "*a* _b_", "# of dice", "<b> & 1. x", "This replaces it."]
)
def test_the_text_is_kept_as_typed(run, binder, text):
    ruling = json.loads(run("house", "falling", text, "--json").stdout)
    assert (ruling["entry"], ruling["effect"]) == ("g/falling", "amends")
    assert binder.entry("g/falling")["text"].startswith(f"House rule: {text}\n\nAs printed")


def test_rulings_all_hold_until_they_are_withdrawn(binder, exported):
    before = exported()
    binder.house("Falling", "Cats are safe.")
    binder.house("g/falling", "It deals 1d4.", replaces=True)
    assert binder.house("Falling", "Cats are safe.")["status"] == "unchanged"
    text = binder.entry("g/falling")["text"]
    assert [text.count(each) for each in ("Cats", "1d4", "2d6")] == [1, 1, 0]
    with pytest.raises(RulebinderError, match="Cats are safe"):
        binder.house("Falling", withdraw=True)
    binder.house("Falling", "Cats are safe.", withdraw=True)
    binder.house("Falling", withdraw=True)
    assert exported() == before


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("Bite", "x", "g/bite.*Wolf > Bite"),
        ("Faling", "x", "Falling.*--new"),
        ("Owl > Bite", "x", "No entry fits"),
        ("g/nothing", "x", "No entry fits"),
        ("Falling", " ", "no text"),
    ],
)
def test_doubt_is_refused(binder, exported, name, text, message):
    before = exported()
    with pytest.raises(RulebinderError, match=message):
        binder.house(name, text)
    assert exported() == before


def test_a_new_rule_takes_further_rulings(binder):
    assert binder.house("Faling", "One.", new=True)["effect"] == "new"
    assert binder.house("Faling", "Two.")["entry"] == "g/faling"
    assert all(each in binder.entry("g/faling")["text"] for each in ("One.", "Two."))


def test_the_name_may_settle_the_game(binder, write):
    binder.add(write("sea.md", "# Oars\n\nThey row.\n\n# Falling\n\nSplash.\n"), game="Sea")
    assert binder.house("Oars", "Two each.")["entry"] == "sea/oars"
    with pytest.raises(RulebinderError, match="sea/falling"):
        binder.house("Falling", "Ouch.")
    assert binder.house("Falling", "Ouch.", game="g")["entry"] == "g/falling"


def test_a_ruling_follows_its_entry(binder, write, tmp_path):
    entry = binder.house("Crab > Bite", "-1 to *hit*")["entry"]
    binder.add(write("core.md", CORE.replace("# Crab", "# Shore Crab")), game="G")
    binder.export(tmp_path / "out.json")
    with Binder(tmp_path / "copy.db") as copy:
        copy.add(tmp_path / "out.json")
        assert (
            copy.entry(entry)["text"]
            == "House rule: -1 to *hit*\n\nAs printed: A small nip stings."
        )
        assert copy.house(entry, "-1 to *hit*")["status"] == "unchanged"
        copy.house("Falling", "Cats are safe.")
        copy.add(tmp_path / "out.json")
        assert "Cats" in copy.entry("g/falling")["text"]
        assert copy.entry(entry)["text"].count("-1") == 1


def test_a_ruling_waits_for_its_book(binder, write):
    binder.house("Crab > Bite", "No harm.")
    binder.remove("core")
    (added,) = binder.add(write("core.md", CORE), game="G")
    assert [each["path"] for each in added["landings"]] == [["Crab", "Bite"]]


def test_a_ruling_does_not_pass_to_a_namesake(binder, write):
    binder.house("Falling", "Cats are safe.")
    binder.remove("core")
    binder.add(write("owl.md", "# Owl\n\nIt hoots.\n\n## Falling\n\nIt drops.\n"), game="G")
    assert {hit["title"] for hit in binder.search("drops")} == {"Falling"}
    assert all(hit["layer"] == "rules" for hit in binder.search("drops"))


def test_no_file_takes_the_place_of_the_rulings(binder, write):
    book = binder.house("Falling", "Cats are safe.")["book"]
    source = write("_rulings.md", "# Luck\n\nReroll.\n")
    with pytest.raises(RulebinderError, match="place of the game's rulings"):
        binder.add(source, layer="house", replace=book)
    binder.add(source, layer="house")
    assert "Cats" in binder.entry("g/falling")["text"]
    assert binder.remove(book)["id"] == book
