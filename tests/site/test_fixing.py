"""Fixing a book from the site, in a browser without JavaScript."""

import time
import tomllib

import pytest
from reportlab.pdfbase.pdfmetrics import registerFont
from reportlab.pdfbase.ttfonts import TTFont
from selectolax.lexbor import LexborHTMLParser

from support.misread_book import RELICS, relics
from support.owner import MANAGE, RULES, owner_and_player, said
from support.pdfs import BODY, HEADING, LEFT, Book, Line, Style, Text, column, prose

BOOK = """
    # Travel

    Roads are slow, and they cr#ak at dawn.

    ## Wading

    You cross a ford at half speed.

    **Leeches.** Each ford costs a drop of blood, unless you have Stilts.

    ### Rafts

    A raft carries four.

    ### Stilts

    A pair carries one.

    # Fights

    ## Fleeing

    You drop your pack and run.

    ## Running Away

    Nobody chases a coward.
"""
FIX, MADE = f"{MANAGE}/fix/fens", f"{MANAGE}/fixes/fens"


@pytest.fixture
def visitors(binder, write):
    binder.add(write("core.md", BOOK), game="Fens")
    with owner_and_player(binder.path) as both:
        yield both


@pytest.fixture
def owner(visitors):
    return visitors[0]


def texts(response, selector):
    return [" ".join(each.text().split()) for each in LexborHTMLParser(response.text).css(selector)]


def until(client, response, selector):
    """The page, once it has stopped asking to be loaded again."""
    for _ in range(600):
        if "http-equiv" not in response.text:
            assert texts(response, selector), response.text
            return response
        time.sleep(0.1)
        response = client.get(response.url)
    raise AssertionError("It never ended.")


def test_each_form_of_an_entry_makes_its_fix_and_players_see_the_result(visitors):
    owner, player = visitors
    assert "Retitled “Rafts” as “Floats”" in said(
        owner.press(f"{FIX}/rafts", "Save the title", title="Floats")
    )
    owner.press(f"{FIX}/rafts", "Add the name", alias="Logs")
    owner.press(f"{FIX}/rafts", "Move it", under="fens/travel", rest="yes")
    found = owner.get(f"{FIX}/fleeing?kind=merge&q=running")
    assert texts(found, "#merge .choice")[0].startswith("Running Away")
    owner.press(found, "Merge them", **{"with": "fens/running-away"})
    owner.press(f"{FIX}/wading", "Drop the link", target="fens/stilts")
    rafts = player.get(f"{RULES}/fens/rafts.json").json()
    assert (rafts["title"], rafts["aliases"]) == ("Floats", ["Logs"])
    stilts = player.get(f"{RULES}/fens/stilts.json").json()
    assert (stilts["passages"][0]["path"], stilts["backlinks"]) == (["Travel"], [])
    assert len(player.get(f"{RULES}/fens/fleeing.json").json()["passages"]) == 2
    assert "/fix" not in player.get(f"{RULES}/fens/rafts").text
    download = owner.get(f"{MADE}/core/rulebinder.toml")
    assert set(tomllib.loads(download.text)) == {"retitle", "aliases", "move", "merge", "unlink"}


def test_a_double_tap_makes_one_fix_and_undoes_one(owner):
    action, fields = owner.form(f"{FIX}/rafts", "Add the name")
    first, second = (owner.post(action, data=fields | {"alias": "Logs"}) for _ in range(2))
    assert said(first) == said(second)
    owner.press(f"{FIX}/rafts", "Add the name", alias="Planks")
    tabs = [owner.form(MADE, "Undo: Gave “Rafts” the name “Logs”") for _ in range(2)]
    answers = [said(owner.post(action, data=fields)) for action, fields in tabs]
    assert answers == ["Undone: Gave “Rafts” the name “Logs”.", "That fix has been undone already."]
    assert owner.get(f"{RULES}/fens/rafts.json").json()["aliases"] == ["Planks"]


def test_a_second_tab_is_shown_both_versions(owner):
    stale = owner.get(f"{FIX}/rafts")
    owner.press(f"{FIX}/rafts", "Save the title", title="Floats")
    owner.press(f"{FIX}/rafts", "Move it", under="fens/travel")
    assert owner.press(stale, "Move it", under="top").status_code == 409
    clash = owner.press(stale, "Save the title", title="Logs")
    assert (clash.status_code, texts(clash, "#retitle[open] .clash p")) == (409, ["Floats"])
    assert "Retitled “Floats” as “Logs”" in said(owner.press(clash, "Save the title"))


def test_a_word_is_shown_in_its_places_and_then_corrected_and_undone(owner):
    missing = owner.get(f"{FIX}/rafts?kind=word&old=ferries&new=holds")
    assert said(missing).startswith("The book has no “ferries”")
    shown = owner.get(f"{FIX}/rafts?kind=word&old=carries&new=holds")
    assert texts(shown, "#word .choice") == [
        "Only in this rule: 1 place",
        "In the whole book: 2 places",
    ]
    until(owner, owner.press(shown, "Correct it", reach="book"), ".verdict")
    assert owner.get(f"{RULES}/fens/stilts.json").json()["text"] == "A pair holds one."
    until(owner, owner.press(MADE, "Undo"), ".verdict")
    assert owner.get(f"{RULES}/fens/stilts.json").json()["text"] == "A pair carries one."


def test_a_doubt_leaves_the_list_when_it_is_found_right_and_comes_back_with_undo(owner):
    doubts = f"{MANAGE}/doubts/fens"
    assert texts(owner.press(doubts, "It is right"), ".doubts li") == []
    owner.press(MADE, "Undo")
    assert len(texts(owner.get(doubts), ".doubts li")) == 1


def test_a_book_with_no_original_says_so_before_anything_is_typed(binder, write):
    binder.add(write("core.md", BOOK), game="Fens", original=False)
    with owner_and_player(binder.path) as (owner, _):
        assert "no copy of its file" in texts(owner.get(f"{FIX}/rafts"), "#word")[0]


def test_a_line_shows_its_like_before_they_all_become_headings(binder, tmp_path):
    binder.add(relics(tmp_path / "core.pdf"), game="Fens")
    with owner_and_player(binder.path) as (owner, _):
        page = until(owner, owner.get(f"{MANAGE}/lines/fens/core/2"), "#line")
        options = LexborHTMLParser(page.text).css("#line option")
        line = next(each.attributes["value"] for each in options if "Salt" in each.text())
        picked = owner.get(page.url, params={"line": line})
        assert texts(picked, ".examples mark") == RELICS
        assert "new version" in said(owner.press(picked, "Apply", original="another"))
        until(owner, owner.press(picked, "Apply", reach="look"), ".verdict")
        assert owner.get(f"{MANAGE}/lines/fens/core/3").status_code == 404
    assert [
        binder.entry(each)["title"] for each in binder.entry("fens/relics")["children"]
    ] == RELICS


def test_an_icon_is_shown_as_a_picture_and_given_its_text(binder, tmp_path):
    font = TTFont("Pips", "Vera.ttf")
    font.face.charToGlyph[0xF0E7], font.face.name = font.face.charToGlyph[ord("x")], b"Pips"
    registerFont(font)
    book = Book(tmp_path / "core.pdf").draw(column([Text("Rowing", HEADING), prose(1)]))
    book.draw(Line(LEFT, 220, [("Spend ", BODY), ("\uf0e7", Style("Pips")), (" to turn.", BODY)]))
    binder.add(book.save(), game="Fens")
    with owner_and_player(binder.path) as (owner, _):
        page = owner.get(f"{MANAGE}/icons/fens")
        picture = LexborHTMLParser(page.text).css_first(".glyph img").attributes["src"]
        assert owner.get(picture).headers["content-type"].startswith("image/")
        assert said(owner.press(page, "Save the texts")) == "Type what at least one icon means."
        until(owner, owner.press(page, "Save the texts", **{"icon-1-1": "one stroke"}), ".verdict")
        assert texts(owner.get(page.url), ".icon-row") == []
    assert binder.entry("fens/rowing")["text"].endswith("Spend one stroke to turn.")
