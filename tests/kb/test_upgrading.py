"""A format 1 binder that is read-only, damaged, or killed while it is upgraded."""

import os
import shutil
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from kb import Binder
from kb._storage.connection import FORMAT_VERSION
from kb._storage.transaction import upgraded_copy
from support.environment import ROOT
from support.processes import DIE, LIMIT, UNPRIVILEGED, finish, start

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(os.name != "posix", reason="needs signals and permissions"),
]

READER = """
import sys
from kb import Binder
with Binder(sys.argv[1]) as binder:
    for _ in sys.stdin:
        print(binder.games()[0]["name"], flush=True)
"""


@pytest.fixture
def old(tmp_path):
    (tmp_path / "shelf").mkdir()
    yield shutil.copyfile(ROOT / "tests/binders/format-1/binder.db", tmp_path / "shelf/old.db")
    (tmp_path / "shelf").chmod(0o755)


def state(path):
    with closing(sqlite3.connect(path)) as conn:
        return conn.execute("pragma user_version").fetchone()[0], list(conn.iterdump())


def change(path, sql):
    with closing(sqlite3.connect(path)) as conn:
        conn.executescript(sql)


def test_an_upgraded_copy_leaves_the_binder_alone(old, tmp_path):
    before = old.read_bytes()
    with closing(sqlite3.connect(old)) as conn:
        upgraded_copy(conn, tmp_path / "copy.db")
    assert (state(tmp_path / "copy.db")[0], old.read_bytes()) == (FORMAT_VERSION, before)
    with Binder(tmp_path / "copy.db") as copy:
        assert copy.search("stumble")[0]["id"] == "lanterns/stumble"


@pytest.mark.parametrize("locked", ["file", "folder"])
def test_a_read_only_one_is_read_and_refuses_writes(old, locked):
    before = old.read_bytes()
    (old if locked == "file" else old.parent).chmod(0o555)
    found = start(old, "search", "stumble", first=UNPRIVILEGED).communicate(timeout=60)[0]
    assert "Stumble" in found
    status, errors = finish(start(old, "remove", "mar", first=UNPRIVILEGED))
    assert (status, f"{old} is read-only" in errors) == (1, True)
    assert (old.read_bytes(), os.listdir(old.parent)) == (before, ["old.db"])


def test_the_copy_follows_the_file_and_leaves_nothing(old, tmp_path):
    (scratch := tmp_path / "scratch").mkdir()
    old.chmod(0o444)
    with subprocess.Popen(
        [sys.executable, "-c", UNPRIVILEGED + READER, old],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
        env=os.environ | {"TMPDIR": str(scratch)},
    ) as reader:

        def name():
            print(file=reader.stdin, flush=True)
            return reader.stdout.readline().strip()

        assert name() == "Lanterns"
        old.chmod(0o644)
        change(old, "update games set name = 'Lamps' where id = 'lanterns'")
        old.chmod(0o444)
        assert name() == "Lamps"
    assert (state(old)[0], os.listdir(scratch)) == (1, [])


@pytest.mark.parametrize("share", [0.02, 1])
def test_a_killed_upgrade_leaves_format_1_whole(old, share):
    before = state(old)
    first = DIE + LIMIT.format(int(old.stat().st_size * share))
    assert finish(start(old, "list", first=first))[0] == -signal.SIGKILL
    assert state(old) == before
    assert (finish(start(old, "list"))[0], state(old)[0]) == (0, FORMAT_VERSION)


@pytest.mark.parametrize("first", ["", UNPRIVILEGED], ids=["writable", "read-only"])
@pytest.mark.parametrize(
    ("sql", "command"),
    [
        ("update lexicons set stems = '{'", "search stumble"),
        ("update books set corrections = 3", "check"),
    ],
)
def test_a_damaged_one_gets_the_usual_message(old, sql, command, first):
    change(old, sql)
    old.chmod(0o444 if first else 0o644)
    status, errors = finish(start(old, *command.split(), first=first))
    assert (status, f"{old} is damaged" in errors, "Traceback" in errors) == (1, True, False)
