"""A hit's snippet is the sentence or the table row that answers."""

import pytest

from kb._search.snippets import snippet

FILLER = "The barge drifts on past the reeds and the crew sings. " * 8
RIVER = f"""
# River Travel

A barge follows the current. {FILLER}

The crew may rest at any lock. At night the crew rests, e.g. in the hold. {FILLER}
Otters steal one ration a day from the hold. Geese raise the alarm. {FILLER}

**Portage.** Carrying the barge takes a whole day.

| Cargo | Weight | Toll |
|---|---|---|
| Salt | 40 | 2 marks |
| Amber | 3 | 9 marks |
| Wool | 12 | 1 mark |

# Crew

The crew is paid weekly, and may rest on feast days.

# Lock (LK)

A gate on the river. {FILLER} An LK is marked on every map.
"""


@pytest.fixture
def hit(binder, write):
    binder.add(write("river.md", RIVER), game="G")
    return lambda query, title="River Travel": next(
        each for each in binder.search(query) if each["title"] == title
    )


def marked(hit):
    return [hit["snippet"][start:end] for start, end in hit["marks"]]


def test_the_snippet_starts_at_the_sentence_that_answers(hit):
    found = hit("what do otters steal")
    assert found["answer"] == "Otters steal one ration a day from the hold."
    assert found["snippet"].startswith(f"…{found['answer']} Geese raise the alarm.")
    assert marked(found) == ["Otters", "steal"]


def test_one_rare_word_outweighs_two_common_ones():
    text = f"The crew may rest. {FILLER}Geese raise the alarm."
    sought = [(5.0, ["geese"]), (2.0, ["crew"]), (2.0, ["rest"])]
    assert snippet(text, "", sought).answer == "Geese raise the alarm."
    assert snippet(text, "", [(3.0, ["geese"]), *sought[1:]]).answer == "The crew may rest."


def test_words_that_stand_together_beat_their_first_places(hit):
    assert hit("crew rests hold")["answer"] == "At night the crew rests, e.g. in the hold."


def test_a_run_in_title_goes_with_its_first_sentence(hit):
    assert hit("portage day")["answer"] == "Portage. Carrying the barge takes a whole day."


def test_a_row_comes_with_its_headers(hit):
    found = hit("toll on amber")
    assert found["snippet"] == "Cargo: Amber · Weight: 3 · Toll: 9 marks"
    assert found["answer"] == "Amber\t3\t9 marks"
    assert marked(found) == ["Amber", "Toll"]


def test_a_first_row_that_is_no_header_names_no_cell(binder, write):
    rows = "<tr><td>Salt</td><td>40</td></tr><tr><td>Amber</td><td>three</td></tr>"
    binder.add(write("cargo.md", f"# Cargo\n\nBy the sack.\n\n<table>{rows}</table>"), game="G")
    found = next(each for each in binder.search("amber three") if each["title"] == "Cargo")
    assert found["snippet"] == "Amber · three"


def test_a_long_row_keeps_its_name_and_the_cells_that_match():
    text = f"Boat\tStory\tDraught\nPunt\tNone\t1\nWherry\t{FILLER}\t4 feet"
    shown = snippet(text, "", [(3.0, ["wherry"]), (2.0, ["draught"])])
    assert shown.text == "Boat: Wherry · Draught: 4 feet"


@pytest.mark.parametrize(
    ("query", "title", "opening"),
    [
        ("how do I travel on a river", "River Travel", "A barge follows"),
        ("LK", "Lock (LK)", "A gate"),
    ],
)
def test_a_title_or_an_alias_alone_gives_the_opening(hit, query, title, opening):
    found = hit(query, title)
    assert found["snippet"].startswith(opening)
    assert found["answer"] is None


def test_the_last_row_of_a_huge_table_is_found_with_a_word_that_every_row_has():
    text = "Find\tWorth\n" + "\n".join(
        f"Relic {number}\t{number % 7} marks" for number in range(20_000)
    )
    shown = snippet(text, "", [(4.0, ["relic"]), (3.0, ["19999"])])
    assert shown.text == "Find: Relic 19999 · Worth: 0 marks"


def test_a_match_deep_in_an_endless_sentence_is_shown():
    shown = snippet("reeds and " * 200 + "otters " + "and reeds " * 200, "", [(1.0, ["otters"])])
    assert "otters" in shown.text and len(shown.text) < 310


def test_a_sentence_without_spaces_is_found():
    text = "川を下る。" * 60 + "夜は錨を下ろす。朝に出発する。"
    assert snippet(text, "", [(1.0, ["錨を"])]).answer == "夜は錨を下ろす。"


def test_a_snippet_keeps_a_minus_and_shows_a_bullet():
    shown = snippet("- 2 in the dark\n- 1 if wet\n- Rest", "", [])
    assert shown.text == "- 2 in the dark - 1 if wet • Rest"


def test_a_snippet_from_the_midst_of_struck_text_is_struck():
    shown = snippet(f"~~{FILLER}Pay the toll. {FILLER}Stop.~~ Go.", "", [(1.0, ["toll"])])
    assert shown.text.startswith("…~~Pay") and shown.text.endswith("~~…")
    assert shown.answer == "~~Pay the toll.~~"


def test_a_row_counts_the_headers_of_its_own_table():
    text = "Cargo\tWeight\nSalt\t40\nAmber\t3\n\nCargo\tToll\nSalt\t2\nAmber\t9"
    assert snippet(text, "", [(3.0, ["amber"]), (2.0, ["toll"])]).text == "Cargo: Amber · Toll: 9"
