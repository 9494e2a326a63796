"""A file's secrets are a second book, which follows the first and never reaches players."""

import json

import pytest

from glossary.errors import RulebinderError
from kb import Binder
from kb._exports import FORMATS

PLANTED = ("zorblat", "quillix", "vandermoor", "ossuvane", "threnwick")


def write(path, has_secrets=True):
    html = f"<p>The mill grinds one sack a day. See @UUID[.{'b' * 16}].</p>"
    mill = {"_id": "a" * 16, "name": "Mill", "text": {"content": html}}
    pages = [mill, {"name": "Pond", "text": {"content": "<p>It turns the wheel in spring.</p>"}}]
    if has_secrets:
        mill["text"]["content"] += (
            "<SECTION id='s' class='wide secret'><section><p>A ghost.</p></section>"
            "<p>It is Zorblat.</p></SECTION><p data-visibility='gm'>Quillix pays it."
        )
        mill["flags"] = {"gm-notes": {"notes": "<p>Threnwick knows.</p>"}}
        text = {"content": "<p>Ossuvane sleeps here.</p>"}
        pages += [
            {"_id": "b" * 16, "name": "Vandermoor", "text": text, "ownership": {"default": 0}}
        ]
    path.write_text(json.dumps({"name": "Village", "pages": pages}))
    return path


@pytest.fixture
def binder(tmp_path):
    with Binder(tmp_path / "binder.db") as binder:
        binder.add(write(tmp_path / "village.json"), game="Mills")
        yield binder


def books(binder):
    return {book["id"]: book["gm_only"] for game in binder.games() for book in game["books"]}


def planted_in(path):
    files = [each for each in path.rglob("*") if each.is_file()] if path.is_dir() else [path]
    data = b"".join(each.read_bytes() for each in files).lower()
    assert b"grinds" in data
    return {word for word in PLANTED if word.encode() in data}


@pytest.mark.parametrize("format", FORMATS)
def test_only_the_game_masters_export_has_secrets(binder, tmp_path, format):
    binder.export(tmp_path / "all", format=format)
    binder.export(tmp_path / "players", format=format, players=True)
    assert planted_in(tmp_path / "all") == set(PLANTED)
    assert planted_in(tmp_path / "players") == set()


def test_secrets_follow_their_book(binder, tmp_path):
    both = {"mills:village": False, "mills:village_secrets": True}
    added = binder.add(tmp_path / "village.json", game="Mills")
    assert "mills:village_secrets" in json.dumps(added)
    assert books(binder) == both
    binder.reread()
    assert books(binder) == both
    binder.edit("mills:village", game="Farms")
    assert books(binder) == {"farms:village": False, "farms:village_secrets": True}
    binder.remove("farms:village")
    assert books(binder) == {}


def test_a_version_without_secrets_takes_them_away(binder, tmp_path):
    binder.add(write(tmp_path / "village.json", has_secrets=False), game="Mills")
    assert books(binder) == {"mills:village": False}


def test_secrets_cannot_be_edited_apart(binder):
    with pytest.raises(RulebinderError, match="Edit that book instead"):
        binder.edit("mills:village_secrets", gm_only=False)


def test_secrets_stay_hidden_through_an_export(binder, tmp_path):
    binder.export(tmp_path / "all.json")
    with Binder(tmp_path / "copy.db") as copy:
        copy.add(tmp_path / "all.json")
        assert books(copy) == books(binder)
