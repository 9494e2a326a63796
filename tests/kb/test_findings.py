"""Findings as the binder stores them: their places, and dismissing them."""

import asyncio
import json
import shutil
import sqlite3
from contextlib import closing

import pytest
from datasette.app import Datasette

from glossary.errors import RulebinderError
from kb._model.selection import Selection
from kb._service.live_copy import LiveCopy
from support.environment import ROOT

BOOK = """
    # Mud

    Wading leaves you Mired, and a fall leaves you Winded. While Mired, you cannot run.

    # Nets

    A net leaves its target Mired and Winded (see "Grappling").

    # Bogs

    Mired creatures sink.
    """
MIRED, WINDED = "undefined-term/mired", "undefined-term/winded"
GRAPPLING = "dangling-reference/grappling"


@pytest.fixture
def game(binder, write):
    binder.add(write("core.md", BOOK), game="G")
    return binder


def ids(binder, part="findings"):
    return [each["id"] for each in binder.check()[part]]


def test_a_finding_counts_its_passages_and_links_to_each(game):
    mired = game.check()["findings"][0]
    assert (mired["message"], mired["count"]) == ("“Mired” is used in 3 passages.", 3)
    assert [(at["entry"], at["line"]) for at in mired["places"]] == [
        ("g/mud", 1),
        ("g/nets", 5),
        ("g/bogs", 9),
    ]
    client, url = Datasette([str(game.path)]).client, mired["places"][2]["url"]

    async def visit():
        return await client.get("/-/rules/-/check"), await client.get(url)

    page, place = asyncio.run(visit())
    assert f'href="{url}"' in page.text
    assert f'id="{url.partition("#")[2]}"' in place.text


def test_a_note_from_the_build_has_its_place_too(game, write):
    game.add(write("ours.md", "# Fog\n\nYou see little.\n"), game="G", layer="house")
    (new,) = (each for each in game.check()["findings"] if each["code"] == "new-layer-entry")
    assert (new["id"], new["places"][0]["entry"]) == ("new-layer-entry/fog", "g/fog")


def test_a_dismissal_outlasts_rereading_a_new_version_and_a_move(game, write):
    assert [each["id"] for each in game.dismiss("mired", GRAPPLING)] == [MIRED, GRAPPLING]
    game.reread()
    game.add(write("core.md", BOOK.replace("# Mud", "# Rain\n\n    Wet.\n\n    # Mud")), game="G")
    game.edit("g:core", game="H")
    assert (ids(game), ids(game, "dismissed")) == ([WINDED], [MIRED, GRAPPLING])
    assert not game.search_page("mired")["undefined"]
    game.restore(MIRED)
    game.reread()
    assert ids(game) == [MIRED, WINDED]
    assert game.search_page("mired")["undefined"]


def test_dismissals_go_with_their_game(game, write):
    game.dismiss("Mired")
    game.remove("g:core")
    game.add(write("core.md", BOOK), game="G")
    assert MIRED in ids(game)


def test_the_command_line_dismisses_lists_and_restores(game, run):
    assert f"{MIRED}, in g/mud, g/nets, g/bogs" in run("check").stdout
    said = run("check", "--dismiss", "Mired", "--dismiss", WINDED, "--dismiss", "Grappling").stdout
    assert f"Dismissed {MIRED} in g" in said
    result = run("check", "--strict")
    assert (result.exit_code, "0 findings; 3 dismissed" in result.stdout) == (0, True)
    assert "“Winded”" in run("check", "--dismissed").stdout
    assert json.loads(run("check", "--restore", "winded", "--json").stdout)[0]["id"] == WINDED
    assert run("check", "--strict").exit_code == 1


def test_a_name_that_is_no_finding_or_is_one_in_two_games_changes_nothing(game, write):
    with pytest.raises(RulebinderError, match="no finding “Soggy”"):
        game.dismiss("Mired", "Soggy")
    game.add(write("other.md", BOOK), game="H")
    with pytest.raises(RulebinderError, match="--game: g, h"):
        game.dismiss("Mired")
    assert ids(game, "dismissed") == []
    assert [each["game"] for each in game.dismiss("Mired", game="h")] == ["h"]


def test_the_settings_file_dismisses_and_reports_what_matches_nothing(binder, write):
    write("rulebinder.toml", f'dismiss = ["Mired", "{GRAPPLING}", "Soggy"]')
    binder.add(write("core.md", BOOK), game="G")
    binder.reread()
    assert ids(binder) == [WINDED, "unused-correction/soggy"]
    with pytest.raises(RulebinderError, match=r"dismissed in rulebinder\.toml"):
        binder.restore("Mired")


def test_players_get_only_the_findings_of_their_books(game, write):
    secret = "# Crypt\n\nYou are Mired and Zonked.\n\n# Vault\n\nYou are Zonked or Hexed.\n"
    secret += "\n# Tomb\n\nYou are Hexed.\n"
    game.add(write("secret.md", secret), game="G", gm_only=True)
    assert game.check()["findings"][0]["count"] == 4
    with closing(LiveCopy(game.path, Selection(for_players=True))) as copy:
        copy.refresh()
        game.dismiss("Winded", "Zonked")
        copy.refresh()
        with type(game)(copy.path) as players:
            assert (ids(players), ids(players, "dismissed")) == ([MIRED, GRAPPLING], [WINDED])
            assert players.check()["findings"][0]["count"] == 3
        content = copy.path.read_bytes().lower()
    assert not [word for word in (b"zonked", b"hexed", b"crypt") if word in content]


def test_a_format_1_binder_gives_its_findings(binder):
    shutil.copy(ROOT / "tests" / "binders" / "format-1" / "binder.db", binder.path)
    with closing(sqlite3.connect(binder.path)) as conn, conn:
        conn.execute("""update books set corrections = '{"split": ["Soggy"]}' where rowid = 1""")
    assert "unused-correction/soggy" in ids(binder)
