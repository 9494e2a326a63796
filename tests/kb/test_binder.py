import json
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from sqlite_utils import Database

from kb import Binder, BinderError, BookConflict, NotFound, SourceError
from kb._storage import connection, schema
from support.samples import LANTERNS, TIDES
from support.server import fetch


def books(binder):
    return [book["id"] for game in binder.games() for book in game["books"]]


def test_the_tables_are_tied_by_foreign_keys(binder_path):
    with Database(binder_path) as db:
        keys = {(k.table, k.column, k.other_table) for t in db.tables for k in t.foreign_keys}
        assert keys >= {
            ("books", "game", "games"),
            ("entries", "game", "games"),
            ("passages", "book", "books"),
            ("passages", "entry", "entries"),
            ("aliases", "entry", "entries"),
            ("links", "passage", "passages"),
            ("links", "target", "entries"),
        }
        assert db.execute("pragma foreign_key_check").fetchall() == []
        assert [row["title"] for row in db.table("entries").search("ladders")] == ["Move"]


def test_adding_a_book_again_duplicates_nothing(binder, binder_path, tmp_path, exported):
    before = exported()
    (added,) = binder.add(tmp_path / "core.md", game="lanterns")
    assert added["replaced"]
    assert added["game"]["name"] == "Lanterns"
    assert exported() == before
    with Database(binder_path) as db:
        assert db.table("entries").count == len(before)
        db.execute("insert into entries_fts (entries_fts, rank) values ('integrity-check', 1)")


def test_one_bad_source_keeps_the_others_out(binder, binder_path, write):
    before = binder_path.read_bytes()
    with pytest.raises(SourceError, match=r"empty\.md"):
        binder.add(write("more.md", "# Oar\n\nIt rows.\n"), write("empty.md", ""), game="Tides")
    assert binder_path.read_bytes() == before


def test_a_refusal_in_a_later_game_undoes_the_earlier(binder, binder_path, write):
    before = binder_path.read_bytes()
    fresh = write("fresh.md", "---\ngame: Fresh\n---\n# Oar\n\nIt rows.\n")
    clash = write("other/sea.md", "---\ngame: Tides\n---\n# Net\n\nIt catches herring.\n")
    with pytest.raises(BookConflict):
        binder.add(fresh, clash)
    assert binder_path.read_bytes() == before


def test_a_failed_first_add_leaves_no_file(binder, write):
    with pytest.raises(NotFound):
        binder.add(write("core.md", LANTERNS), replace="nothing")
    assert not binder.path.exists()


def test_another_book_of_the_same_file_name_needs_a_flag(binder, binder_path, write):
    other = write("elsewhere/core.md", TIDES)
    with pytest.raises(BookConflict, match=r"--book ID.*--replace core"):
        binder.add(other, game="Lanterns")
    binder.add(other, game="Lanterns", book="Second Core")
    assert books(binder) == ["lanterns:core", "lanterns:second-core", "tides:sea"]


def test_a_moved_book_replaces_itself(binder, binder_path, write):
    (added,) = binder.add(write("moved/core.md", LANTERNS), game="Lanterns")
    assert added["replaced"]


def test_a_new_version_under_a_new_name_needs_a_flag(binder, binder_path, write):
    revised = write("core_v2.md", LANTERNS.replace("one ladder", "two ladders"))
    with pytest.raises(BookConflict, match="--replace core"):
        binder.add(revised, game="Lanterns")
    binder.add(revised, replace="core")
    assert books(binder) == ["lanterns:core", "tides:sea"]
    assert "two ladders" in binder.entry("lanterns/move")["text"]


def test_removing_a_book_leaves_nothing_of_it(binder, binder_path):
    assert binder.remove("sea")["id"] == "tides:sea"
    assert [game["id"] for game in binder.games()] == ["lanterns"]
    assert b"squall" not in binder_path.read_bytes().lower()


def test_a_book_id_that_two_games_have_must_be_given_in_full(binder, binder_path, write):
    binder.add(write("other/core.md", "# Oar\n\nIt rows.\n"), game="Tides")
    with pytest.raises(NotFound, match="lanterns:core, tides:core"):
        binder.remove("core")
    binder.remove("tides:core")
    assert books(binder) == ["lanterns:core", "tides:sea"]


def test_a_binder_needs_its_sources_no_more(binder, binder_path, tmp_path, write):
    before = binder.entry("lanterns/lantern")
    (tmp_path / "core.md").unlink()
    binder.add(write("extra.md", "# Wick\n\nTrim it, or your lantern smokes.\n"), game="Lanterns")
    assert binder.entry("lanterns/lantern") == before
    assert str(tmp_path).encode() not in binder_path.read_bytes()


@pytest.mark.parametrize("name", ["Search", "lookup"])
def test_no_game_takes_the_id_of_a_route(binder, write, name):
    (added,) = binder.add(write("core.md", TIDES), game=name)
    assert added["game"] == {"id": f"{name.lower()}-game", "name": name}
    assert binder.search("squall", game=name)[0]["title"] == "Squall"


def execute(path, sql):
    with closing(sqlite3.connect(path)) as conn:
        conn.execute(sql)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda path: path.write_text("a shopping list, " * 20), "is not a binder"),
        (lambda path: execute(path, "pragma application_id = 0"), "not a binder"),
        (lambda path: execute(path, "pragma user_version = 99"), "newer Rulebinder"),
        (lambda path: path.write_bytes(path.read_bytes()[:9000]), "is damaged"),
    ],
)
def test_a_file_that_is_no_usable_binder_is_named_and_untouched(binder_path, write, spoil, message):
    spoil(binder_path)
    before = binder_path.read_bytes()
    with Binder(binder_path) as binder:
        for attempt in (binder.games, lambda: binder.add(write("x.md", TIDES), game="X")):
            with pytest.raises(BinderError, match=rf"binder\.db .*{message}"):
                attempt()
    assert binder_path.read_bytes() == before


def test_the_format_version_counts_the_migrations():
    assert len(schema.MIGRATIONS) == connection.FORMAT_VERSION


@pytest.fixture
def next_format(monkeypatch):
    def install(migration):
        monkeypatch.setattr(schema, "MIGRATIONS", (*schema.MIGRATIONS, migration))
        monkeypatch.setattr(connection, "FORMAT_VERSION", len(schema.MIGRATIONS))

    return install


def test_an_older_binder_is_migrated_when_it_is_opened(binder, binder_path, next_format):
    next_format(lambda db: db.table("games").add_column("edition", str))
    assert binder.entry("tides/squall")["title"] == "Squall"
    with Database(binder_path) as db:
        assert "edition" in db.table("games").columns_dict
        assert db.execute("pragma user_version").fetchone()[0] == len(schema.MIGRATIONS)


def test_a_migration_that_fails_changes_nothing(binder, binder_path, next_format):
    def fail_halfway(db):
        db.table("games").add_column("edition", str)
        raise KeyboardInterrupt

    before = binder_path.read_bytes()
    next_format(fail_halfway)
    with pytest.raises(KeyboardInterrupt):
        binder.games()
    assert binder_path.read_bytes() == before


def test_one_binder_serves_many_threads(binder, binder_path, write):
    def work(number):
        if number % 10 == 0:
            binder.add(write(f"{number}.md", f"# Knot\n\nTie {number} loops."), game=f"G{number}")
        return binder.search("squall")[0]["id"]

    assert binder.games()
    with ThreadPoolExecutor(8) as pool:
        assert set(pool.map(work, range(40))) == {"tides/squall"}
    assert len(binder.games()) == 6


@pytest.mark.parametrize(
    ("command", "call"),
    [
        ("search stumbel", lambda binder: binder.search_page("stumbel", limit=10)),
        ("search zzzz", lambda binder: binder.search_page("zzzz", limit=10)),
        ("show move --game tides", lambda binder: binder.show("move", game="tides")),
        ("roll 2d6 --against 7 --seed 3", lambda binder: binder.roll("2d6", against=7, seed=3)),
        (
            "odds 1d20 --game cosmere-rpg --plot-die",
            lambda binder: binder.odds("1d20", game="cosmere-rpg", plot_die=True),
        ),
    ],
)
def test_a_method_returns_what_its_command_prints(binder, binder_path, run, command, call):
    assert call(binder) == json.loads(run(*command.split(), "--json").stdout)


def test_history_gives_the_earlier_wordings(binder, write):
    for reach in ("one room", "two rooms"):
        binder.add(write("core.md", f"# Move\n\nOn your turn you may cross {reach}."), game="G")
    assert [each["text"] for each in binder.history("g/move")] == [
        "On your turn you may cross one room."
    ]


def test_the_encoding_can_be_named(binder, tmp_path, run):
    (tmp_path / "core.md").write_bytes("# Koszt\n\nPłacisz 5 zł.".encode("iso-8859-2"))
    assert run("add", "core.md", "--game", "G", "--encoding", "iso-8859-2").exit_code == 0
    assert binder.entry("g/koszt")["text"] == "Płacisz 5 zł."


@pytest.mark.slow
def test_serve_runs_until_it_is_stopped(binder_path):
    code = "import sys, kb; kb.Binder(sys.argv[1]).serve(port=0, game='tides', ready=print)"
    command = [sys.executable, "-uc", code, binder_path]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            games = json.loads(fetch(f"{server.stdout.readline().strip()}-/rules.json"))["games"]
        finally:
            server.terminate()
    assert [game["id"] for game in games] == ["tides"]
