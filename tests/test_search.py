import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from kb import RulebinderError

RULES = """
    # Free Action

    An action that costs no action, so take any action of this sort at will, action after action.

    # Action

    One thing done on your turn.

    # Two-Handed

    It needs both hands.

    # Thrown [X/Y]

    It can be hurled.

    # Knight’s Oath

    Sworn at dawn.
    """


@pytest.fixture
def rules(binder, write):
    binder.add(write("core.md", RULES), game="G")
    return binder


@pytest.mark.parametrize(
    ("query", "title"),
    [
        ("action", "Action"),
        ("ACTION", "Action"),
        ("two handed", "Two-Handed"),
        ("Thrown [X/Y]", "Thrown [X/Y]"),
        ("thrown", "Thrown [X/Y]"),
        ("knight's oath", "Knight’s Oath"),
        ("knights oath", "Knight’s Oath"),
        ("hurling", "Thrown [X/Y]"),
    ],
)
def test_the_right_entry_comes_first(rules, query, title):
    assert rules.search(query)[0]["title"] == title


def test_a_snippet_marks_the_words_found(rules):
    (hit,) = rules.search("hurling")
    assert [hit["snippet"][start:end] for start, end in hit["marks"]] == ["hurled"]


def test_a_game_filter_keeps_other_games_out(binder, binder_path):
    assert {hit["game"] for hit in binder.search("move")} == {"lanterns", "tides"}
    assert [hit["id"] for hit in binder.search("move", game="tides")] == [
        "tides/move",
        "tides/squall",
    ]


def test_pages_join_up(binder, binder_path):
    pages = [binder.search("move", limit=2, offset=offset) for offset in (0, 2, 4, 6)]
    assert [hit for page in pages for hit in page] == binder.search("move")


def test_a_very_long_query_is_refused(rules):
    with pytest.raises(RulebinderError, match="500 characters"):
        rules.search("action " * 100)


OPERATORS = [*"\"'*-:()^{}[]+\\ \0\ud800", "AND", "OR", "NOT", "NEAR", "title:", "game:", "action"]


@settings(derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.lists(st.sampled_from(OPERATORS) | st.text(max_size=4), max_size=12).map("".join))
def test_no_query_raises(rules, query):
    assert {hit["game"] for hit in rules.search(query)} <= {"g"}
    assert {entry["game"] for entry in rules.lookup(query)["entries"]} <= {"g"}
