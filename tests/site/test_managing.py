"""Managing books, making rulings and dismissing findings, with forms and no JavaScript."""

import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from datasette_rulebinder.manage import saving
from glossary.errors import AlreadyDone, Conflict
from kb._service import commands, forms
from support.owner import MANAGE, RULES, owner_and_player, said
from support.site import hrefs, text_of

BOOK = f"{MANAGE}/book/lanterns/core"
RULING = f"{MANAGE}/ruling/lanterns/move"
HOUSE_RULES = f"{RULES}/-/house-rules/lanterns"


@pytest.fixture
def visitors(binder_path):
    with owner_and_player(binder_path) as both:
        yield both


def books(visitor):
    games = visitor.get(f"{RULES}.json").json()["games"]
    return {book["id"]: book for game in games for book in game["books"]}


def rulings(visitor):
    listed = visitor.get(f"{HOUSE_RULES}.json").json()["rules"]
    return [(rule["entry"]["id"], rule["effect"], rule["text"]) for rule in listed]


def editing(owner, page=HOUSE_RULES):
    """The forms of the rulings on a page."""
    return [owner.get(link) for link in sorted(hrefs(owner.get(page).text)) if "ruling=" in link]


def test_a_book_is_retitled_credited_hidden_and_shown_again(visitors):
    owner, player = visitors
    page = owner.press(
        BOOK, "Save", title="<b>Lamps</b>", licence="CC0", credit="Ada", hidden="yes"
    )
    assert said(page) == "“<b>Lamps</b>” is saved. Players cannot see it."
    book = books(owner)["lanterns:core"]
    assert (book["title"], book["licence"], book["credit"]) == ("<b>Lamps</b>", "CC0", "Ada")
    assert list(books(player)) == ["tides:sea"]
    assert "Lamps" not in player.get(page.url.copy_with(path=RULES)).text

    owner.press(BOOK, "Save", hidden=None, licence="")
    assert books(player)["lanterns:core"] == book | {"gm_only": False, "licence": None}
    assert said(owner.press(BOOK, "Save")) == "Nothing was changed."


def test_a_book_moves_and_a_game_is_renamed(visitors):
    owner, player = visitors
    assert "now in Deep Dark" in said(owner.press(BOOK, "Save", game="Deep Dark"))
    assert player.get(f"{RULES}/lanterns/lantern").url.path == f"{RULES}/deep-dark/lantern"
    refused = owner.press(f"{MANAGE}/game/tides", "Save", name="Deep Dark")
    assert refused.status_code == 400
    assert said(refused).endswith("press “Edit” on each book and change its game.")
    assert owner.form(refused, "Save")[1]["name"] == "Deep Dark"
    owner.press(refused, "Save", name="High Tides")
    assert player.get(f"{RULES}/tides.json").json()["game"]["name"] == "High Tides"


def test_a_refused_form_keeps_what_was_typed(visitors):
    owner, _ = visitors
    page = owner.press(BOOK, "Save", game=" ", credit="By Ada\r\nand Bo", hidden="yes")
    assert (page.status_code, said(page)) == (400, "A game's name cannot be empty. Give some text.")
    owner.press(page, "Save", game="Lanterns")
    book = books(owner)["lanterns:core"]
    assert (book["credit"], book["gm_only"]) == ("By Ada\nand Bo", True)


def test_two_tabs_that_edit_one_book_lose_nothing(visitors):
    owner, _ = visitors
    first, second, third = (owner.get(BOOK) for _ in range(3))
    owner.press(first, "Save", title="First", hidden="yes")
    owner.press(second, "Save", licence="CC0")
    clash = owner.press(third, "Save", title="Third", credit="Ada")
    assert clash.status_code == 409 and "Saved elsewhere First" in text_of(clash.text)
    assert books(owner)["lanterns:core"]["title"] == "First"
    owner.press(clash, "Save")
    book = books(owner)["lanterns:core"]
    assert [book[key] for key in ("title", "licence", "credit", "gm_only")] == [
        *("Third", "CC0", "Ada", True)
    ]


def test_a_book_is_removed_only_as_it_was_confirmed_and_only_once(visitors, binder, write):
    owner, _ = visitors
    asked = owner.get(f"{MANAGE}/book/tides/sea/remove")
    binder.edit("tides:sea", title="Sea, revised")
    asked = owner.press(asked, "Remove")
    assert asked.status_code == 409 and "Remove “Sea, revised”" in asked.text
    assert said(owner.press(asked, "Remove")) == "“Sea, revised” is removed."
    assert list(books(owner)) == ["lanterns:core"]

    binder.add(binder.path.parent / "sea.md", game="Tides", title="Sea, revised")
    assert said(owner.press(asked, "Remove")) == "“Sea, revised” is removed."
    saving._results.clear()  # As when the server has been started again.
    assert said(owner.press(asked, "Remove")) == "That has been saved already."
    assert "tides:sea" in books(owner)


@pytest.mark.parametrize(("typed", "is_shown"), [({}, False), ({"changes": "show"}, True)])
def test_removing_a_hidden_book_shows_its_rulings_only_if_asked(visitors, typed, is_shown):
    owner, player = visitors
    owner.press(RULING, "Save ruling", text="The warden moves twice.")
    assert "could read" not in owner.get(f"{BOOK}/remove").text
    owner.press(BOOK, "Save", hidden="yes")
    asked = owner.get(f"{BOOK}/remove")
    assert "Some of “Rulings” is about this book" in asked.text
    removed = owner.press(asked, "Remove", **typed)
    assert said(removed).endswith("is removed." if is_shown else "Players cannot see “Rulings”.")
    assert ("warden" in player.get(HOUSE_RULES).text) == is_shown
    assert "warden" in owner.get(HOUSE_RULES).text


def test_the_command_line_says_what_a_removal_hides(binder, binder_path, run):
    binder.house("lanterns/move", "Go twice.")
    binder.edit("core", gm_only=True)
    assert "so is now hidden from players" in run("remove", "core").stdout


def test_a_ruling_stays_hidden_when_a_new_version_drops_its_rule(visitors, binder, write):
    owner, player = visitors
    rest = "# Gate\n\nIt opens at dawn.\n\n# Moat\n\nIt is full of eels.\n\n"
    binder.add(write("plots.md", f"{rest}# Warden\n\nHe has a key."), game="Lanterns", gm_only=True)
    binder.house("lanterns/warden", "He is the traitor.")
    binder.house("lanterns/move", "Go twice.")
    binder.edit("plots", gm_only=False)
    assert len(rulings(player)) == 2
    binder.edit("plots", gm_only=True)
    binder.add(write("plots.md", f"{rest}# Warden\n\nHe has two keys."))
    assert [text for *_, text in rulings(player)] == ["Go twice."]
    (added,) = binder.add(write("plots.md", rest))
    assert added["notes"][0]["message"].startswith("“Rulings” is now hidden from players")
    assert (len(rulings(owner)), rulings(player)) == (2, [])


def test_a_book_is_read_again_in_one_job_however_often_the_button_is_pressed(visitors):
    owner, _ = visitors
    form = owner.get(BOOK)
    page = owner.press(form, "Read again")
    assert owner.press(form, "Read again").url == page.url
    while "Cancel" in page.text:
        time.sleep(0.1)
        page = owner.get(page.url)
    assert "No entry has changed" in text_of(page.text)


def test_a_one_time_id_is_kept_only_with_its_change(binder, binder_path):
    def rename(name, check=None):
        with forms.once(binder_path, "key", check) as file:
            commands.rename(file, "tides", name)

    def refuse(queries):
        raise Conflict("It has changed.")

    with pytest.raises(Conflict):
        rename("Never", refuse)
    rename("Once")
    with pytest.raises(AlreadyDone):
        rename("Twice")
    assert [game["name"] for game in binder.games()] == ["Lanterns", "Once"]


def test_a_ruling_is_previewed_made_edited_and_withdrawn(visitors):
    owner, player = visitors
    assert RULING in hrefs(owner.get(f"{RULES}/lanterns/move").text)
    preview = owner.press(RULING, "Preview", text="Two <i>rooms</i>.", effect="replaces")
    assert "House rule, amending the rule Two <i>rooms</i>." in text_of(preview.text)
    assert rulings(player) == []

    page = owner.press(preview, "Save ruling")
    assert (page.url.path, said(page)) == (f"{RULES}/lanterns/move", "Your ruling is saved.")
    assert rulings(player) == [("lanterns/move", "replaces", "Two <i>rooms</i>.")]
    assert HOUSE_RULES in hrefs(player.get(f"{RULES}/lanterns").text)

    [form] = editing(owner, f"{RULES}/lanterns/move")
    owner.press(form, "Save ruling", text="Three rooms.\r\n\r\nNo ladders.", effect="amends")
    [(_, effect, text)] = rulings(player)
    assert (effect, text.split()) == ("amends", ["Three", "rooms.", "No", "ladders."])
    assert "Cross one room" in player.get(f"{RULES}/lanterns/move.json").json()["text"]

    [form] = editing(owner)
    assert owner.form(form, "Save ruling")[1]["text"] == "Three rooms.\n\nNo ladders."
    assert "Three rooms." in said(owner.press(form, "Withdraw"))
    assert rulings(player) == []


def test_a_new_rule_is_written_reworded_and_withdrawn(visitors):
    owner, player = visitors
    taken = owner.press(f"{MANAGE}/new-rule/lanterns", "Save rule", name="Move", text="Whistle.")
    assert "press “Make a ruling”" in said(taken) and "--" not in said(taken)
    assert owner.press(taken, "Save rule", name="Signals").url.path == f"{RULES}/lanterns/signals"
    owner.press(editing(owner)[0], "Save ruling", text="Knock twice.")
    assert rulings(player) == [("lanterns/signals", None, "Knock twice.")]
    assert owner.press(editing(owner)[0], "Withdraw").url.path == HOUSE_RULES


def test_a_double_tap_saves_once_and_both_taps_see_the_result(visitors):
    owner, _ = visitors
    owner.press(RULING, "Save ruling", text="One.")
    [form] = editing(owner)
    with ThreadPoolExecutor() as taps:
        pages = taps.map(lambda _: owner.press(form, "Save ruling", text="Two."), range(4))
        assert {said(page) for page in pages} == {"Your ruling is saved."}
    assert rulings(owner) == [("lanterns/move", "amends", "Two.")]


def test_a_form_that_is_sent_again_with_other_text_is_saved_too(visitors):
    owner, _ = visitors
    form = owner.get(RULING)
    for text in ("One.", "Two."):
        owner.press(form, "Save ruling", text=text)
    assert [text for *_, text in rulings(owner)] == ["One.", "Two."]


def test_two_tabs_that_edit_one_ruling_lose_neither_text(visitors):
    owner, _ = visitors
    owner.press(RULING, "Save ruling", text="One.")
    [first], [second], [third] = (editing(owner) for _ in range(3))
    owner.press(first, "Save ruling", text="Left.")
    assert owner.press(third, "Withdraw").status_code == 409
    clash = owner.press(second, "Save ruling", text="Right.")
    assert clash.status_code == 409 and "In place of “Left.”" in clash.text
    assert [text for *_, text in rulings(owner)] == ["Left."]
    version = editing(owner)[0].url.params["ruling"]
    owner.press(clash, "Save ruling", ruling=version)
    assert [text for *_, text in rulings(owner)] == ["Right."]


def test_a_ruling_on_a_rule_that_has_gone_is_shown_back(visitors, binder):
    owner, _ = visitors
    form = owner.get(RULING)
    binder.remove("lanterns:core")
    page = owner.press(form, "Save ruling", text="Worth keeping.")
    assert page.status_code == 404 and "What you typed Worth keeping." in text_of(page.text)


def test_a_finding_is_dismissed_and_restored(visitors, binder, write):
    owner, player = visitors
    binder.add(
        write("errata.md", "# Lanturn\n\nIt is brighter.\n"), game="Lanterns", layer="errata"
    )
    [finding] = binder.check()["findings"]
    page = owner.press(f"{RULES}/-/check", f"Dismiss: {finding['id']}")
    assert player.get(f"{RULES}/-/check.json").json()["dismissed"] == [finding]
    owner.press(page, f"Restore: {finding['id']}")
    assert binder.check()["findings"] == [finding]
