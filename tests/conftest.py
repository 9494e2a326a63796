import json
import os
import textwrap
from pathlib import Path

import pytest
from click.testing import CliRunner

from kb import Binder
from kb._cli import cli
from support.environment import ROOT
from support.samples import LANTERNS, TIDES

# A test that uses one of these fixtures, even through another, gets its marker.
MARKER_OF_FIXTURE = {"browser": "browser", "webkit": "browser", "corpus": "corpus", "model": "slow"}


def pytest_itemcollected(item):
    for fixture, marker in MARKER_OF_FIXTURE.items():
        if fixture in item.fixturenames:
            item.add_marker(marker)


@pytest.fixture
def write(tmp_path):
    def write(name, text):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(textwrap.dedent(text).lstrip("\n"), encoding="utf-8")
        return path

    return write


@pytest.fixture
def binder(tmp_path):
    """A binder with nothing in it yet."""
    with Binder(tmp_path / "binder.db") as binder:
        yield binder


@pytest.fixture
def binder_path(binder, write):
    """The file of `binder`, filled with two small games."""
    binder.add(write("core.md", LANTERNS), game="Lanterns")
    binder.add(write("sea.md", TIDES), game="Tides")
    return binder.path


@pytest.fixture
def exported(binder, tmp_path):
    """The entries of `binder` as they stand, by id."""

    def exported():
        binder.export(tmp_path / "export.json")
        entries = json.loads((tmp_path / "export.json").read_text(encoding="utf-8"))["entries"]
        return {entry["id"]: entry for entry in entries}

    return exported


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Runs the command line in the folder that holds `binder`."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("RULEBINDER_DB", raising=False)
    return lambda *args, **options: CliRunner().invoke(
        cli, list(map(str, args)), catch_exceptions=False, **options
    )


@pytest.fixture(scope="session")
def corpus():
    """Real rulebooks, which cannot be shipped and so may be absent."""
    folder = Path(os.environ.get("RULEBINDER_CORPUS", ROOT.parent / "shared" / "corpus"))
    if not folder.is_dir():
        pytest.skip("no corpus of real rulebooks; set RULEBINDER_CORPUS to its folder")
    return folder
