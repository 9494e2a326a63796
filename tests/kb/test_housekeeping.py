"""Adding again, moving, renaming and editing lose nothing and double nothing."""

import json
import shutil

import pytest

from kb import BookConflict, NotFound, RulebinderError
from support.samples import LANTERNS, TIDES
from support.site import Site

REVISED = LANTERNS.replace("one ladder", "two ladders")
HOUSE = "# Move (amends)\n\nA hall counts as two rooms.\n"


def books(binder):
    return {book["id"]: book for game in binder.games() for book in game["books"]}


def test_another_book_saved_in_the_same_place_takes_nothing_away(binder, write):
    binder.add(write("download.md", LANTERNS))
    binder.add(write("download.md", TIDES), game="Sea")
    assert binder.search("squall")[0]["game"] == "sea"
    assert binder.search("flask of oil")[0]["title"] == "Lantern"


def test_another_book_in_the_same_place_and_game_is_refused(binder, write):
    binder.add(write("download.md", LANTERNS), game="G")
    with pytest.raises(BookConflict, match="--replace download"):
        binder.add(write("download.md", TIDES), game="G")


@pytest.mark.parametrize("text", [LANTERNS + TIDES * 5, LANTERNS[: LANTERNS.index("# Move")]])
def test_a_book_that_grew_or_shrank_is_a_new_version(binder, write, text):
    binder.add(write("core.md", LANTERNS), game="G")
    assert binder.add(write("core.md", text))[0]["replaced"]


def test_options_hold_until_they_are_changed(binder, write):
    given = {"title": "Lamps", "licence": "CC0", "credit": "Us", "language": "fr", "gm_only": True}
    binder.add(write("core.md", LANTERNS), game="G", book="main", layer="house", **given)
    write("rulebinder.toml", 'game = "Other"\ntitle = "Other"\ncredit = "Others"')
    binder.add(write("core.md", REVISED), licence="CC BY")
    assert books(binder) == {
        "g:main": {"id": "g:main", "game": "g", "as": "house", **given, "licence": "CC BY"}
    }


@pytest.mark.parametrize("place", ["terms.csv", "moved/terms.csv"])
def test_a_book_is_read_again_with_its_encoding(binder, tmp_path, place):
    rows = (
        "Term,Definition\nKoszt,Płacisz 5 zł za każdy dzień.\nOar,It rows the boat all day long.\n"
    )
    (tmp_path / "moved").mkdir()
    for name in ("terms.csv", place):
        (tmp_path / name).write_bytes(rows.encode("iso-8859-2"))
    binder.add(tmp_path / "terms.csv", game="G", encoding="iso-8859-2")
    binder.add(tmp_path / place)
    assert binder.entry("g/koszt")["text"] == "Płacisz 5 zł za każdy dzień."


def test_columns_hold_for_their_book_and_not_for_the_next_in_its_place(binder, write):
    binder.add(
        write("a.csv", "Term,Cost,Definition\nOar,Two coins,It rows.\n"),
        game="G",
        definition_column="Cost",
    )
    binder.add(write("a.csv", "Term,Cost,Definition\nOar,Three coins,It rows.\n"))
    assert binder.entry("g/oar")["text"].startswith("Cost: Three coins")
    binder.add(write("a.csv", "Term,Definition\nNet,It catches herring.\n"), game="H")
    assert binder.entry("h/net")["text"] == "It catches herring."


@pytest.fixture
def mistyped(binder, write):
    """A game with a wrong name, a history and a house rule."""
    binder.add(write("core.md", LANTERNS), game="Lantrens")
    binder.add(write("core.md", REVISED))
    binder.add(write("house.md", HOUSE), layer="house")
    return binder


@pytest.mark.parametrize("command", ["add core.md", "edit core"])
def test_correcting_a_games_name_moves_everything(mistyped, run, command):
    printed = run(*command.split(), "--game", "Lanterns").stdout
    assert "Moved lantrens:core to lanterns:core" in printed
    assert "Moved lantrens:house to lanterns:house" in printed
    assert list(books(mistyped)) == ["lanterns:core", "lanterns:house"]
    entry = mistyped.entry("lantrens/move")
    assert (entry["id"], entry["layer"]) == ("lanterns/move", "house")
    assert "one ladder" in mistyped.history("lanterns/move")[0]["text"]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("lantrens", "lamps"),
        ("lantrens/move.json", "lamps/move.json"),
        ("lanterns/move", "lamps/move"),
        ("-/read/lantrens/core/2", "-/read/lamps/core/2"),
    ],
)
def test_old_addresses_redirect_after_several_moves(mistyped, old, new):
    mistyped.edit("core", game="Lanterns")
    mistyped.edit("core", game="Lamps")
    assert Site([mistyped.path]).get(f"/-/rules/{old}").headers["location"] == f"/-/rules/{new}"


def test_a_move_and_back_restores_the_ids(mistyped, exported):
    before = exported()
    mistyped.edit("core", game="Lanterns")
    mistyped.edit("core", game="Lantrens")
    assert exported() == before


def test_a_move_into_a_game_leaves_the_errata_of_other_books(binder, binder_path, write):
    binder.add(write("boats.md", "# Oar\n\nIt rows the boat one league.\n"), game="Lanterns")
    binder.add(
        write("oars.md", "# Oar (amends)\n\nIt can break.\n"), game="Lanterns", layer="errata"
    )
    binder.add(write("house.md", HOUSE), game="Lanterns", layer="house")
    moved = binder.edit("boats", game="tides")["moved"]
    assert [each["new"] for each in moved] == ["tides:boats", "tides:oars"]
    assert binder.entry("lanterns/oar")["id"] == "tides/oar"
    assert binder.entry("lanterns/move")["layer"] == "house"


def test_removing_a_moved_book_forgets_its_old_ids(binder, binder_path):
    binder.edit("sea", game="Ocean")
    binder.remove("tides:sea")
    assert b"squall" not in binder_path.read_bytes().lower()


@pytest.mark.parametrize("name", ["moved/core.md", "renamed.md"])
def test_a_moved_or_renamed_file_stays_the_same_book(binder, binder_path, write, name):
    before = books(binder).keys()
    assert binder.add(write(name, LANTERNS))[0]["replaced"]
    assert books(binder).keys() == before


def test_a_renamed_house_file_stays_house_rules(mistyped, write):
    mistyped.add(write("our table.md", HOUSE))
    assert {key: book["as"] for key, book in books(mistyped).items()} == {
        "lantrens:core": "rules",
        "lantrens:house": "house",
    }


def test_a_renamed_and_edited_file_is_not_made_a_second_game(binder, binder_path, write):
    with pytest.raises(BookConflict, match="--replace core"):
        binder.add(write("core v2.md", REVISED))


def test_a_folder_with_a_renamed_chapter_is_still_corrected(binder, write, tmp_path):
    write("pile/a.md", LANTERNS)
    write("pile/b.md", TIDES)
    binder.add(tmp_path / "pile")
    shutil.move(tmp_path / "pile/b.md", tmp_path / "pile/sea.md")
    binder.add(tmp_path / "pile", game="Lanterns")
    assert list(books(binder)) == ["lanterns:pile"]


def test_an_export_and_then_its_source_make_one_book(binder, write, tmp_path):
    binder.add(write("core.md", LANTERNS), game="Lanterns", licence="CC0")
    binder.rename("lanterns", "Lamplight")
    binder.export(tmp_path / "all.json")
    binder.remove("core")
    binder.add(tmp_path / "all.json")
    binder.add(tmp_path / "core.md")
    assert [(key, book["licence"]) for key, book in books(binder).items()] == [
        ("lanterns:core", "CC0")
    ]


def test_a_second_edition_in_another_game_leaves_the_first(binder, write):
    binder.add(write("core.md", LANTERNS), game="First")
    (added,) = binder.add(write("core.md", REVISED), game="Second")
    assert list(books(binder)) == ["first:core", "second:core"]
    assert "first:core" in added["notes"][0]["message"]


def test_one_book_may_be_put_in_two_games(binder, binder_path, write):
    binder.add(write("core.md", LANTERNS), game="Tides")
    for game in ("Lanterns", "Tides"):
        binder.add(
            write("house.md", "# Luck\n\nRoll again once a night.\n"), game=game, layer="house"
        )
    assert len(books(binder)) == 5
    with pytest.raises(BookConflict, match="lanterns:house or tides:house"):
        binder.add(write("house.md", "# Luck\n\nRoll again twice a night.\n"))


def test_edit_changes_what_is_said_of_a_book_and_that_holds(binder, binder_path, write, run):
    binder.add(write("house.md", HOUSE), game="Lanterns", licence="CC0")
    options = ["--title", "Ours", "--as", "house", "--licence", "", "--credit", "Us", "--gm-only"]
    edited = json.loads(run("edit", "house", *options, "--json").stdout)["book"]
    assert [edited[key] for key in ("title", "as", "licence", "credit", "gm_only")] == [
        *("Ours", "house", None, "Us", True)
    ]
    assert binder.entry("lanterns/move")["layer"] == "house"
    assert binder.add(write("house.md", HOUSE))[0]["book"] == edited
    assert not binder.edit("house", gm_only=False)["book"]["gm_only"]


def test_a_renamed_game_keeps_its_id_and_answers_to_both(binder, binder_path, write, run):
    assert run("rename", "lanterns", "Lamp  Light").exit_code == 0
    binder.add(write("oar.md", "# Oar\n\nIt rows.\n"), game="lamp light")
    assert [game["id"] for game in binder.games()] == ["lanterns", "tides"]
    assert binder.search("oar", game="Lamp Light")[0]["id"] == "lanterns/oar"
    assert binder.entry("lanterns/oar")["game_name"] == "Lamp Light"


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda binder: binder.rename("tides", "Lanterns"), RulebinderError, "edit BOOK --game"),
        (lambda binder: binder.rename("tides", " "), RulebinderError, "cannot be empty"),
        (lambda binder: binder.rename("chess", "Go"), NotFound, "no game"),
        (lambda binder: binder.edit("sea"), RulebinderError, "what to change"),
        (lambda binder: binder.edit("sea", title=""), RulebinderError, "cannot be empty"),
        (lambda binder: binder.edit("sea", game="?"), RulebinderError, "a letter or a digit"),
        (lambda binder: binder.edit("atlas", title="A"), NotFound, "no book"),
    ],
)
def test_a_refused_edit_changes_nothing(binder, binder_path, call, error, words):
    before = binder_path.read_bytes()
    with pytest.raises(error, match=words):
        call(binder)
    assert binder_path.read_bytes() == before


def test_rulings_go_with_the_rules_that_they_are_on(binder, binder_path, write):
    binder.add(write("boats.md", "# Oar\n\nIt rows the boat one league.\n"), game="Lanterns")
    for name in ("lanterns/oar", "lanterns/lantern", "tides/squall"):
        binder.house(name, f"Ask about {name}.")
    binder.edit("boats", game="tides")
    for name in ("lanterns/oar", "lanterns/lantern", "tides/squall"):
        assert f"Ask about {name}." in binder.entry(name)["text"]
    assert binder.entry("lanterns/oar")["id"] == "tides/oar"
    assert not binder.check()["findings"]
