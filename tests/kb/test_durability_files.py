"""Files that are spoiled, or doctored by a stranger."""

import sqlite3
from contextlib import closing

import pytest

from kb._storage.integrity import TABLES, flaw
from support.server import fetch, served

SCRIPT = "\"'><script>alert(1)</script>"
READS = (("list",), ("search", "move"), ("show", "lantern"), ("check",), ("export",))
WRITES = (("add", "core.md", "--game", "Lanterns", "--book", "more"), ("remove", "sea"))
PAGES = ("", "/lanterns", "/lanterns/move", "/search?q=move", "/-/read/lanterns/core/1", "/-/check")


@pytest.mark.parametrize(
    "spoil",
    [
        lambda data: b"Shopping list\n" * 99,
        lambda data: data[: len(data) // 2],
        lambda data: data[:60] + (99).to_bytes(4) + data[64:],
        lambda data: data[:4096] + b"\xa5" * (len(data) - 8192) + data[-4096:],
    ],
    ids=["text", "cut", "newer", "overwritten"],
)
def test_every_command_names_a_spoiled_file_and_leaves_it(binder_path, run, spoil):
    binder_path.write_bytes(spoiled := spoil(binder_path.read_bytes()))
    for command in READS + WRITES:
        result = run(*command)
        assert (result.exit_code, "binder.db" in result.stderr) == (1, True), command
    assert binder_path.read_bytes() == spoiled


def test_a_sound_binder_has_no_flaw(binder_path):
    with closing(sqlite3.connect(binder_path)) as conn:
        assert flaw(conn) is None


def doctored(path, value):
    """Gives `value` to each column of the file in turn."""
    sound = path.read_bytes()
    with closing(sqlite3.connect(path)) as conn:
        columns = [
            (table, row[1], row[2])
            for table in TABLES
            if conn.execute(f"select 1 from {table}").fetchone()
            for row in conn.execute(f"pragma table_info({table})").fetchall()
            if not (row[5] and row[2] == "INTEGER")
        ]
    for turn, (table, column, _) in enumerate(columns):
        with closing(sqlite3.connect(path, isolation_level=None)) as conn:
            conn.execute("pragma synchronous = off")
            with closing(sqlite3.connect(":memory:")) as original:
                original.deserialize(sound)
                original.backup(conn)
            conn.execute("update games set digest = ?", [f"{turn}{value!r}"])
            conn.execute(f"update or ignore {table} set [{column}] = ?", [value])
        yield f"{table}.{column}"


@pytest.mark.parametrize("value", [SCRIPT, b"\xff\x00"], ids=["script", "bytes"])
@pytest.mark.slow
def test_no_value_causes_a_traceback_or_script_in_an_export(binder_path, run, value):
    faults = []
    for column in doctored(binder_path, value):
        for command in (*READS, ("export", "--format", "html"), WRITES[0]):
            try:
                result = run(*command)
            except Exception as error:
                faults.append(f"{column} {command[0]} {error!r}")
            else:
                if "html" in command and "<script>alert" in result.stdout:
                    faults.append(f"{column} script")
    assert not faults, "\n".join(faults)


@pytest.mark.slow
def test_no_value_puts_script_in_a_page(binder_path):
    faults, shown = [], 0
    with served(binder_path) as (_, url):
        for column in doctored(binder_path, SCRIPT):
            tables = ["/binder/entries"] * column.startswith("entries")
            for path in [f"/-/rules{page}" for page in PAGES] + tables:
                try:
                    page = fetch(url.rstrip("/") + path)
                except OSError as refusal:
                    with refusal:
                        page = refusal.read().decode()
                shown += "&lt;script&gt;alert" in page
                faults += [(column, path)] * ("<script>alert" in page)
    assert shown
    assert not faults
