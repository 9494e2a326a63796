"""Questions in a player's own words."""

import pytest

from kb._search.thesaurus.data import concepts, synonym_groups
from support.site import Site

MARSH = """\
# Fighting

## Unarmed Attacks

Bare fists deal one harm.

## Improvised Weapons

Whatever comes to hand deals two harm, and then breaks.

## Your Turn

On your turn you stride and act. A turn ends when you say so.

## Chain

A chain binds a prisoner.

## Hit Points

At 0 hit points you fall senseless.

# Travel

## Jumping

You jump three yards.

## Bog Lore

## Weather

The sky changes at dawn.

**Fog.** Lanterns reach only one yard.

**Hail.** Everyone outdoors is bruised.

## Circle 3 Reed Charms

Wicker, rush and sedge.

## Luck (Fortune)

Luck is also called Weird. It bends one roll.

# Advancement

After each season, raise one skill.
"""
STARS = "# Plasma Lance\n\nA plasma lance deals nine harm.\n\n# Docking\n\nA hull takes harm.\n"


@pytest.fixture
def find(binder, write):
    binder.add(write("marsh.md", MARSH), game="Marsh")
    binder.add(write("stars.md", STARS), game="Stars")
    return lambda query, game="marsh": binder.search_page(query, game=game)


def titles(results):
    return [hit["title"] for hit in results["hits"]]


@pytest.mark.parametrize(
    ("query", "title"),
    [
        ("how hard do I punch", "Unarmed Attacks"),
        ("can I hit him with a chair", "Improvised Weapons"),
        ("when do we level up", "Advancement"),
    ],
)
def test_the_thesaurus_finds_the_books_name_for_it(find, query, title):
    results = find(query)
    assert titles(results)[0] == title
    assert results["hits"][0]["found_by"]["kind"] == "concept"
    assert results["corrected"] is None


def test_the_books_own_words_come_before_the_thesaurus(find):
    (first, *_) = find("chain binds prisoner")["hits"]
    assert (first["title"], first["found_by"]) == ("Chain", None)


def test_a_hit_names_its_alias(find):
    assert find("weird")["hits"][0]["found_by"] == {"kind": "alias", "name": "Weird"}


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("how far can I jmup", "how far can I jump"),
        ("when does my trun end", "when does my turn end"),
        ("0hp", "0 hp"),
        ("what hapens at 0 hp", "what happens at 0 hp"),
    ],
)
def test_a_typo_ranks_as_its_correction(find, typed, meant):
    assert find(typed)["corrected"] == meant
    assert find(typed)["hits"] == find(meant)["hits"] != []


def test_a_run_in_beats_the_section_that_contains_it(find):
    assert titles(find("lanterns reach"))[:2] == ["Fog", "Weather"]


def test_a_title_is_found_in_another_order(find):
    assert titles(find("reed charms of the 3rd circle"))[0] == "Circle 3 Reed Charms"


def test_an_empty_heading_is_found_only_by_name(find):
    assert titles(find("bog lore"))[0] == "Bog Lore"
    assert titles(find("what is the lore of a prisoner"))[0] == "Chain"


def test_one_games_weak_hits_stay_below_anothers_strong_one(find):
    assert titles(find("plasma lance harm", None))[0] == "Plasma Lance"


def test_what_the_game_lacks_is_said(find, binder):
    results = find("plasma lance")
    assert results["hits"] == []
    assert [ref["id"] for ref in results["elsewhere"]] == ["stars/plasma-lance"]
    assert find("can I jump over a zeppelin")["missing"] == ["zeppelin"]
    site = Site([binder.path])
    assert "In your other games" in site.get("/-/rules/search?q=plasma+lance&game=marsh").text
    page = site.get("/-/rules/search?q=how+hard+do+I+punch&game=marsh").text
    assert "“punch”" in page and "related to “Unarmed" in page


def test_a_word_that_the_game_lacks_suggests_its_own_name_for_it(find):
    results = find("punch")
    assert (results["hits"], results["suggestions"][0]["title"]) == ([], "Unarmed Attacks")


def test_every_line_of_the_thesaurus_is_whole():
    assert all(all(part) for concept in concepts() for part in concept[1:])
    assert all(len(group) > 1 and all(group) for group in synonym_groups())
