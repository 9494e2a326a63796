"""A binder of every released format must open, whole, in every later release.

Each folder in `binders` holds one as that release wrote it, and its export. They never change.
"""

import asyncio
import json
import shutil

import pytest
from datasette.app import Datasette

from kb._storage.connection import FORMAT_VERSION
from support.environment import ROOT

BINDERS = ROOT / "tests" / "binders"


@pytest.fixture(params=range(1, FORMAT_VERSION + 1))
def released(request, binder):
    folder = BINDERS / f"format-{request.param}"
    shutil.copy(folder / "binder.db", binder.path)
    return json.loads((folder / "export.json").read_text(encoding="utf-8"))


def within(actual, expected):
    """`actual`, less any keys that later releases have added."""
    if isinstance(expected, dict):
        return {key: within(actual[key], value) for key, value in expected.items()}
    if isinstance(expected, list) and len(actual) == len(expected):
        return list(map(within, actual, expected))
    return actual


def test_it_exports_what_it_did(released, run):
    assert within(json.loads(run("export").stdout), released) == released


def test_it_keeps_its_index_redirects_notes_and_earlier_wordings(released, binder):
    assert binder.search("stumbel")[0]["id"] == "lanterns/stumble"
    assert binder.search("flask oil")[0]["id"] == "lanterns/lantern"
    assert binder.entry("lanterns/dodge-chases")["id"] == "lanterns/dodge"
    assert "comment" in {note["code"] for note in binder.check()["left_out"]}
    page = asyncio.run(Datasette([str(binder.path)]).client.get("/-/rules/lanterns/lantern"))
    assert "a flask of oil every day" in page.text


def test_it_takes_a_new_book_and_keeps_its_ids_layers_and_corrections(
    released, binder, write, exported
):
    binder.add(write("gear.md", "# Wick\n\nTrim it, or your lamp smokes.\n"), game="Lanterns")
    entries = exported()
    assert {key: entries[key]["text"] for key in entries if key != "lanterns/wick"} == {
        entry["id"]: entry["text"] for entry in released["entries"]
    }
    assert "lamp" in entries["lanterns/lantern"]["aliases"]
