"""Shares, old libraries, full disks, closed pipes, loops of links and interrupted exports."""

import os
import signal
import sqlite3
from contextlib import closing
from pathlib import PurePosixPath, PureWindowsPath

import pytest

from kb._storage.connection import sqlite_uri
from support.processes import finish, start

posix = pytest.mark.skipif(os.name != "posix", reason="needs signals, links and devices")

KILL_AT = """
import pathlib, signal
# A test run in the background inherits an order to ignore Ctrl-C.
signal.signal(signal.SIGINT, signal.default_int_handler)
plain, calls = pathlib.Path.{0}, iter(range({1}))
def counted(*args):
    if next(calls, None) is None:
        signal.raise_signal(signal.{2})
    return plain(*args)
pathlib.Path.{0} = counted
"""


@pytest.mark.parametrize(
    ("path", "uri"),
    [
        (PureWindowsPath(r"\\nas\my games\b.db"), "file:////nas/my%20games/b.db"),
        (PureWindowsPath(r"C:\games\b#1.db"), "file:///C:/games/b%231.db"),
        (PurePosixPath("/games/what?.db"), "file:///games/what%3F.db"),
    ],
)
def test_a_uri_names_no_host(path, uri):
    assert sqlite_uri(path, "mode=memory") == f"{uri}?mode=memory"
    with closing(sqlite3.connect(sqlite_uri(path, "mode=memory"), uri=True)) as conn:
        assert conn.execute("select 1").fetchone() == (1,)


def test_an_old_sqlite_is_named(binder_path, run, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 31, 1))
    assert "needs SQLite 3.32" in run("list").stderr


@posix
@pytest.mark.parametrize("loop", ["loop", "loop/inside"])
@pytest.mark.parametrize(
    "command",
    [
        *("add {}", "add core.md --db {}", "list --db {}", "remove sea --db {}", "check --db {}"),
        *("search wind --db {}", "show wind --db {}", "export --db {}", "serve --port 0 --db {}"),
        *("export -o {}", "export --format site -o {}"),
    ],
)
def test_a_loop_of_links_is_named(binder_path, run, tmp_path, command, loop):
    (tmp_path / "loop").symlink_to("loop")
    result = run(*command.format(loop).split())
    assert result.exit_code == 1
    assert f"{loop} cannot be" in result.stderr and "symbolic links" in result.stderr


@pytest.mark.slow
@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
@pytest.mark.parametrize(
    "command",
    [
        "list --help",
        "list",
        "search wind --json",
        "export",
        "export --format html",
        "serve --port 0",
    ],
)
def test_a_full_disk_behind_the_output_is_named(binder_path, command):
    with open("/dev/full", "w") as full:
        status, errors = finish(start(binder_path, *command.split(), stdout=full))
    assert (status, errors.count("\n")) == (1, 1)
    assert "No space left" in errors


@posix
@pytest.mark.slow
def test_a_closed_pipe_ends_the_command_quietly(binder_path):
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "w") as pipe:
        status, errors = finish(start(binder_path, "export", stdout=pipe))
    assert (status, errors) == (1, "")


def contents(folder):
    return {p.relative_to(folder): p.is_file() and p.read_bytes() for p in folder.rglob("*")}


@posix
@pytest.mark.slow
@pytest.mark.parametrize("repeated", [False, True])
@pytest.mark.parametrize(
    "stop", [("write_bytes", 2, "SIGKILL"), ("replace", 5, "SIGKILL"), ("replace", 5, "SIGINT")]
)
def test_a_stopped_folder_export_does_not_block_the_next(binder, write, tmp_path, stop, repeated):
    def add(word):
        text = "".join(f"# Rule {n}\n\nPay {n} {word}.\n\n" for n in range(6))
        binder.add(write("core.md", f"{text}# {word}\n\nA coin.\n"), game="Coins")

    vault = tmp_path / "vault"
    add("amber")
    if repeated:
        binder.export(vault, format="obsidian")
        add("jade")
    command = ("export", "--format", "obsidian", "-o", vault)
    status, _ = finish(start(binder.path, *command, first=KILL_AT.format(*stop)))
    assert status == (-signal.SIGKILL if "SIGKILL" in stop else 1)
    add("onyx")
    binder.export(vault, format="obsidian")
    binder.export(tmp_path / "fresh", format="obsidian")
    assert contents(vault) == contents(tmp_path / "fresh")
