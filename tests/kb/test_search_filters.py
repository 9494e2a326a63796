"""Filters beside the rest of search. What each filter finds is in search_cases.yaml."""

from pathlib import Path

import pytest
import yaml
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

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
