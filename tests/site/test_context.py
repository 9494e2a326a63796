"""An entry's surroundings, and pages that stay light in a big book."""

import re
from html import unescape

import pytest

from kb import Binder
from support.site import Site, build_binder, hrefs, text_of

BEASTS = 700
BESTIARY = (
    "# Basics\n\n## Pounce\n\nAny beast may leap before it bites.\n\n## Growth\n\nBy age.\n\n"
    "| Age | Teeth by jaw | |\n|---|---|---|\n| | Upper | Lower |\n| 1 | 4 | 6 |\n\n"
    "# Beasts\n\nAll that roam.\n"
) + "".join(
    f"\n## Beast {n}\n\nIt roams valley {n}, far from any road or roof.\n\n### Moves\n\n"
    f"***Pounce.*** It leaps {n} paces.\n\n***Howl.*** It is heard {n} miles off.\n"
    for n in range(BEASTS)
)
GERMAN = (
    "# Kampf\n\n## Deckung\n\n"
    + "Wer sich hinter einer Mauer duckt, ist schwer zu treffen und wird nicht gesehen. " * 9
)


@pytest.fixture(scope="module")
def site(tmp_path_factory) -> Site:
    folder = tmp_path_factory.mktemp("context")
    path = build_binder(folder)
    with Binder(path) as binder:
        for game, text in (("wilds", BESTIARY), ("burg", GERMAN)):
            (folder / f"{game}.md").write_text(text, encoding="utf-8")
            binder.add(folder / f"{game}.md", game=game)
    return Site([path], settings={"sql_time_limit_ms": 60_000})


def link_to(html: str, words: str) -> str:
    return unescape(re.search(rf'href="([^"]+)">{words}<', html)[1])


@pytest.mark.parametrize(
    ("entry", "previous", "following"),
    [
        ("ferry/hazards", None, "ferry/gear"),
        ("ferry/capsize", "ferry/hazards", "ferry/water-level"),
        ("ferry/long-oar", "ferry/gear", "ferry/crew"),
        ("wilds/beast-5", "wilds/beast-4", "wilds/beast-6"),
        ("ferry/rower-60", "ferry/rower-59", None),
    ],
)
def test_neighbours_step_over_sub_rules(site, entry, previous, following):
    data = site.get(f"/-/rules/{entry}.json").json()
    assert [data[key] and data[key]["id"] for key in ("previous", "next")] == [previous, following]


@pytest.mark.parametrize(
    ("entry", "words"), [("beast-400", "valley 400,"), ("howl-beast-400", "heard 400 miles")]
)
def test_read_in_context_opens_at_the_spot(site, entry, words):
    page = site.get(f"/-/rules/wilds/{entry}").text
    path, _, spot = link_to(page, "Read in context").partition("#")
    assert words in text_of(site.get(path).text.partition(f'id="{spot}"')[2])[:80]


def test_reading_on_gives_every_passage_once_and_parts_no_stat_block(site):
    positions, position = [], 1
    while position:
        page = site.get(f"/-/rules/-/read/wilds/wilds/{position}.json").json()
        assert page["passages"][0]["title"].startswith(("Basics", "Beast"))
        positions += [passage["position"] for passage in page["passages"]]
        position = page["next"]
    assert positions == list(range(1, 5 + 4 * BEASTS))
    assert (page["chapter"], page["part"] > 1) == ("Beasts", True)


@pytest.mark.parametrize("page", ["wilds", "wilds/beasts", "wilds/pounce", "wilds/howl-beast-1"])
def test_pages_of_a_big_book_stay_light(site, page):
    reply = site.get(f"/-/rules/{page}")
    assert reply.status_code == 200
    assert len(reply.content) < 40_000


def test_the_letters_hold_as_many_rules_as_the_home_page_says(site):
    letters = [link for link in hrefs(site.get("/-/rules/wilds").text) if "/-/index/" in link]
    found = {
        entry["id"]
        for link in letters
        for offset in (0, 600)
        for entry in site.get(f"{link}.json?offset={offset}").json()["entries"]
    }
    assert found == {entry["id"] for entry in site.get("/-/rules/wilds.json").json()["entries"]}
    assert f"{len(found):,} rules" in site.get("/-/rules").text


def test_a_long_chapter_has_its_contents_on_pages_of_its_own(site):
    first = link_to(site.get("/-/rules/wilds").text, f"All {BEASTS} in Beasts ›")
    second = link_to(site.get(first).text, "Next →")
    assert f"/-/rules/wilds/beast-{BEASTS - 1}" in hrefs(site.get(second).text)


def test_a_stat_block_is_whole(site):
    assert "Howl. It is heard 7 miles off." in text_of(site.get("/-/rules/wilds/beast-7").text)


def test_sub_rules_keep_the_book_s_order(site):
    page = site.get("/-/rules/wilds/beasts").text.partition("Sub-rules")[2]
    assert re.findall(r">Beast (\d+)<", page)[:50] == [str(n) for n in range(50)]


def test_only_the_special_case_has_a_qualifier_in_its_heading(site):
    assert ">Pounce</h1>" in site.get("/-/rules/wilds/pounce").text
    assert "(Beast 3)</span></h1>" in site.get("/-/rules/wilds/pounce-beast-3").text


def test_a_title_over_several_columns_spans_them(site):
    head = site.get("/-/rules/wilds/growth").text.partition("</thead>")[0]
    assert 'colspan="2">Teeth by jaw' in head
    assert ">Lower</th>" in head


def test_a_name_in_two_games_is_shown_side_by_side(site):
    both = site.get(link_to(site.get("/-/rules/ferry/tide").text, "Compare side by side")).text
    assert "runs backwards" in both
    assert "evening wind" in both
    assert "side by side" not in site.get("/-/rules/ferry/capsize").text


def test_search_shows_the_top_rule_whole_and_owns_up_to_a_correction(site):
    page = site.get("/-/rules/search?q=capsze").text
    assert "<td>Coracle</td>" in page
    assert "showing results for capsize" in text_of(page).lower()


def test_a_book_s_text_is_marked_with_its_language(site):
    assert '<h1 lang="de">' in site.get("/-/rules/burg/deckung").text
