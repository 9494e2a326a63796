"""Filters beside the rest of search. What each filter finds is in search_cases.yaml."""

import shlex
from pathlib import Path

import pytest
import yaml
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from support.site import Site, hrefs, text_of

CASES = yaml.safe_load(Path(__file__).with_name("search_cases.yaml").read_text(encoding="utf-8"))
MARSH = CASES["games"]["Marsh"]["book"]


@pytest.fixture
def marsh(binder, write):
    binder.add(write("core.md", MARSH), game="Marsh")
    return binder


def titles(binder, query, **options):
    return [hit["title"] for hit in binder.search(query, **options)]


def test_filters_combine_with_operators(marsh):
    assert titles(marsh, "threat:2 -breathes") == ["Mud Ox"]
    assert titles(marsh, 'tag:huge "in fog"') == ["Mud Ox"]
    assert titles(marsh, "tag:huge title:elder game:marsh book:core") == ["Elder Wyrm"]


def test_a_filter_in_quotes_is_a_phrase(marsh):
    assert titles(marsh, '"speed:fly"') == ["Bog Moth"]


def test_pages_of_a_list_join_up(marsh):
    pages = [titles(marsh, "in:spells", limit=3, offset=offset) for offset in (0, 3)]
    assert pages == [["Blaze", "Glimmer", "Hush"], ["Spark"]]


def test_a_label_is_words_only_where_no_searched_game_has_it(marsh, write):
    marsh.add(write("sky.md", "# Kites\n\nAt speed, they fly."), game="Sky")
    assert titles(marsh, "speed:fly") == ["Bog Moth", "Reed Wyrm"]
    assert titles(marsh, "speed:fly", game="sky") == ["Kites"]
    assert titles(marsh, "speed:fly game:sky") == ["Kites"]


def test_any_run_of_filters_is_a_search(marsh):
    pieces = ["threat", "tag", "in", ":", "<", ">=", "-", '"', " ", "1/0", "2", "½", "٣", "spells"]

    @settings(derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
    @given(st.lists(st.sampled_from(pieces), max_size=10).map("".join))
    def check(query):
        assert marsh.search_page(query)["query"] == query

    check()


@pytest.mark.parametrize(
    ("asked", "filters", "listed"),
    [
        ("threat 2 monsters that fly", "in:monsters threat:2 speed:fly", ["Reed Wyrm"]),
        ("flying huge monsters", "in:monsters speed:fly tag:huge", ["Reed Wyrm"]),
        ("threat 1/4 monsters", "in:monsters threat:1/4", ["Bog Moth"]),
        ("monsters with AC 12", "in:monsters armor-class:12", ["Mud Ox"]),
        ("3rd level illusion spells", "in:spells tag:3rd-level tag:illusion", ["Hush"]),
        ("level 3 touch spells", "in:spells tag:3rd-level range:touch", ["Hush", "Spark"]),
        ("spells with a range of self", "in:spells range:self", ["Glimmer"]),
    ],
)
def test_a_request_in_words_offers_its_list(marsh, asked, filters, listed):
    offer = marsh.search_page(asked)["filtered"]
    assert (offer["query"], offer["game"], offer["total"]) == (filters, "marsh", len(listed))
    assert titles(marsh, filters) == listed


@pytest.mark.parametrize(
    "asked",
    [
        "monsters",
        "huge dragon",
        "monsters that do not fly",
        "huge or tiny monsters",
        "huge monsters that eat wool",
        "threat 7 monsters",
        "tag:huge monsters that fly",
    ],
)
def test_no_list_is_offered_for_less_than_was_asked(marsh, asked):
    assert marsh.search_page(asked)["filtered"] is None


def test_the_command_line_prints_a_command_that_gives_the_list(marsh, run):
    offer = run("search", "huge monsters that swim").stderr.splitlines()[0]
    listed = run(*shlex.split(offer.partition("rulebinder ")[2]))
    assert listed.stdout.startswith("Mud Ox\n")
    assert "Wyrm" not in listed.stdout


def test_the_command_line_says_when_a_list_is_cut_short(marsh, run):
    assert "--limit" in run("search", "in:monsters", "-threat:20", "--limit", 2).stderr
    assert "--limit" not in run("search", "in:monsters", "-threat:20", "--limit", 3).stderr


def test_the_search_page_links_to_the_list(marsh):
    site, asked = Site([marsh.path]), "?q=huge+monsters+that+swim"
    address = site.get(f"/-/rules/search.json{asked}").json()["filtered"]["url"]
    assert address in hrefs(site.get(f"/-/rules/search{asked}").text)
    listed = text_of(site.get(address).text)
    assert "Mud Ox" in listed
    assert "Wyrm" not in listed


def test_filters_tell_a_player_nothing_of_a_hidden_book(marsh, write):
    traps = "".join(
        f"## {name}\n\n**Threat:** {threat}\n\n**Trigger:** {trigger}\n\n**Reset:** never\n\n"
        for threat, (name, trigger) in enumerate(
            [("Pit", "weight"), ("Dart", "wire"), ("Gas", "lid"), ("Net", "wire")]
        )
    )
    marsh.add(write("vault.md", f"# Traps\n\n{traps}"), game="Marsh", gm_only=True)
    site = Site([marsh.path], metadata={"plugins": {"rulebinder": {"game_masters": {"id": "gm"}}}})

    def found(query, actor=None):
        reply = site.get(f"/-/rules/search.json?q={query}", actor).json()
        return [hit["title"] for hit in reply["hits"]], reply["filtered"]

    assert found("threat<1", "gm")[0] == ["Bog Moth", "Pit"]
    assert found("threat<1")[0] == ["Bog Moth"]
    for query in ("trigger:wire", "in:traps trigger:wire"):
        assert found(query, "gm")[0] == ["Dart", "Net"]
        assert found(query)[0] == []
    assert found("wire traps", "gm")[1]["total"] == 2
    assert found("wire traps")[1] is None
