"""`add --meaning` and the similarities it gives, with the real model."""

import json
import os
import shutil
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from glossary.errors import RulebinderError
from kb._search.embeddings import model_files, similarities
from kb._search.embeddings.chunks import chunks
from support.environment import ROOT, need
from support.samples import LANTERNS, TIDES
from support.site import Site

HUNGER = "# Rations\n\nEat one loaf a day, or grow weak with hunger.\n"
FOOD = "how much food do I require"


@pytest.fixture(autouse=True)
def no_model_of_the_users(monkeypatch):
    monkeypatch.delenv("RULEBINDER_MODEL", raising=False)


@pytest.fixture
def model():
    """The default model's weights and tokenizer."""
    try:
        model_files.obtain()
    except RulebinderError as error:
        need(False, str(error))
    return model_files._local_files(model_files.DEFAULT_MODEL, model_files.DEFAULT_REVISION)


@pytest.fixture
def own_model(model, tmp_path):
    """A folder with a model whose digest is not the default's."""
    folder = tmp_path / "private" / "my-model"
    folder.mkdir(parents=True)
    shutil.copyfile(model[0], folder / "model.onnx")
    (folder / "tokenizer.json").write_bytes(model[1].read_bytes() + b"\n")
    return folder


@pytest.fixture
def embedded(model, binder, write):
    binder.add(write("core.md", LANTERNS), game="Lanterns", meaning=True)
    return binder


def sql(binder, statement, *values):
    with closing(sqlite3.connect(binder.path, timeout=0)) as conn, conn:
        return conn.execute(statement, values).fetchall()


def nearest(binder, query, games=("lanterns",), limit=10):
    with closing(sqlite3.connect(binder.path)) as conn:
        titles = dict(conn.execute("select id, title from entries"))
        return [titles[entry] for entry in similarities(conn, games, query, limit)]


def chunks_embedded(binder, *sources, **options):
    """How many chunks an add embeds."""
    steps = []
    binder.add(*sources, **options, progress=lambda *step: steps.append(step))
    return sum(task == "Reading for meaning" for task, _, _ in steps)


def in_new_process(code, *arguments, **environment):
    command = [sys.executable, "-c", code, *map(str, arguments)]
    return subprocess.run(command, env=os.environ | environment, capture_output=True, text=True)


@pytest.mark.parametrize(
    ("query", "title"),
    [("what fuel does my lamp use", "Lantern"), ("a storm at sea", "Squall"), (FOOD, "Rations")],
)
def test_a_rule_is_found_by_other_words(embedded, write, query, title):
    embedded.add(write("sea.md", TIDES), write("food.md", HUNGER), game="Tides", meaning=True)
    assert nearest(embedded, query, ["lanterns", "tides"], 1) == [title]


def test_only_the_games_asked_for_and_embedded_are_searched(embedded, write):
    embedded.add(write("sea.md", TIDES), game="Tides")
    assert nearest(embedded, "a storm at sea", ["tides"]) == []
    embedded.add(write("sea.md", TIDES), game="Tides", meaning=True)
    assert nearest(embedded, "a storm at sea", ["tides"]) == ["Squall", "Move"]


def test_a_format_1_binders_vectors_still_serve_search(model, binder):
    shutil.copyfile(ROOT / "tests/binders/format-1/embedded.db", binder.path)
    before = sql(binder, "select chunk, vector from vectors order by id")
    assert binder.search("burn torch fuel oil")[0]["id"] == "lanterns/lantern"
    assert nearest(binder, "torch fuel")[0] == "Lantern"
    assert sql(binder, "pragma user_version") != [(1,)]
    assert sql(binder, "select chunk, vector from vectors order by id") == before


def test_the_end_of_a_long_entry_is_found(embedded, write):
    text = "# Camp\n\n" + "Pitch the tents in a ring. " * 35 + "\n\nA snake's bite is venomous."
    embedded.add(write("camp.md", text), game="Lanterns")
    assert nearest(embedded, "poison from a serpent")[0] == "Camp"


@pytest.mark.parametrize("text", ["", "Go. " * 9000, "語" * 9000])
def test_chunks_are_few_short_and_titled(text):
    found = chunks("Bite", ["Book", "Beasts", "Wolf"], text)
    assert 1 <= len(found) <= 12
    assert all(each.startswith("Bite (Wolf):") and len(each) < 220 for each in found)


def test_vectors_change_nothing_else(model, binder, write, exported):
    binder.add(write("core.md", LANTERNS), game="Lanterns")
    without = exported()
    binder.remove("core")
    binder.add(write("core.md", LANTERNS), game="Lanterns", meaning=True)
    assert exported() == without


def test_a_rebuild_embeds_only_new_text_and_search_follows_it(embedded, write):
    before = nearest(embedded, FOOD)
    assert chunks_embedded(embedded, write("core.md", LANTERNS), game="Lanterns", meaning=True) == 0
    assert chunks_embedded(embedded, write("food.md", HUNGER), game="Lanterns") == 1
    assert nearest(embedded, FOOD) == ["Rations", *before]
    embedded.remove("core")
    assert nearest(embedded, FOOD) == ["Rations"]
    embedded.remove("food")
    assert sql(embedded, "select game from vectors union select game from meanings") == []


def test_others_can_write_while_it_embeds(embedded, write):
    def progress(task, done, total):
        if task == "Reading for meaning":
            sql(embedded, "update games set name = 'Lamps'")

    embedded.add(write("food.md", HUNGER), game="Lanterns", progress=progress)
    assert embedded.games()[0]["name"] == "Lamps"
    assert nearest(embedded, FOOD)[0] == "Rations"


def test_an_interrupted_embedding_adds_nothing(embedded, write):
    def progress(task, done, total):
        if task == "Reading for meaning":
            raise KeyboardInterrupt

    before = embedded.path.read_bytes()
    with pytest.raises(KeyboardInterrupt):
        embedded.add(write("food.md", HUNGER), game="Lanterns", progress=progress)
    assert embedded.path.read_bytes() == before


def test_a_folders_model_is_used_only_when_the_user_names_it(own_model, binder, write, monkeypatch):
    (added,) = binder.add(write("food.md", HUNGER), game="Lanterns", model=own_model)
    assert added["notes"][0]["code"] == "meaning-model"
    assert str(own_model.parent).encode() not in binder.path.read_bytes()
    sql(binder, "update meanings set model_name = ?", str(own_model))
    assert nearest(binder, FOOD) == []
    monkeypatch.setenv("RULEBINDER_MODEL", str(own_model))
    assert nearest(binder, FOOD) == ["Rations"]


def test_without_its_model_a_game_keeps_the_vectors_it_has(own_model, binder, write, monkeypatch):
    binder.add(write("food.md", HUNGER), game="Lanterns", model=own_model)
    (added,) = binder.add(write("sea.md", TIDES), game="Lanterns")
    assert added["notes"][0]["code"] == "meaning-incomplete"
    assert binder.search("squall")[0]["title"] == "Squall"
    monkeypatch.setenv("RULEBINDER_MODEL", str(own_model))
    assert nearest(binder, "a storm at sea") == ["Rations"]


def test_another_model_replaces_every_vector(own_model, embedded, write):
    held = len(sql(embedded, "select id from vectors"))
    assert (
        chunks_embedded(embedded, write("food.md", HUNGER), game="Lanterns", model=own_model)
        == held + 1
    )


def test_without_the_extra_words_still_work(embedded, write, run, monkeypatch):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    before = embedded.path.read_bytes()
    refused = run("add", write("food.md", HUNGER), "--meaning")
    assert (refused.exit_code, embedded.path.read_bytes()) == (1, before)
    assert "pip install 'rulebinder[meaning]'" in refused.stderr
    assert nearest(embedded, FOOD) == []
    assert embedded.search("flask of oil")[0]["title"] == "Lantern"


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ([], "neither a folder"),
        (["notes.txt"], "holds no sentence model"),
        (["model.onnx", "tokenizer.json"], "cannot be used"),
    ],
)
def test_a_bad_model_is_refused(model, binder, write, run, tmp_path, files, cause):
    for file in files:
        write(f"bad/{file}", "Nothing of the kind.")
    refused = run("add", write("food.md", HUNGER), "--meaning", "--model", tmp_path / "bad")
    assert (refused.exit_code, binder.path.exists()) == (1, False)
    assert cause in refused.stderr


def test_a_model_out_of_reach_is_refused(model, binder, write, tmp_path):
    arguments = ("add", write("food.md", HUNGER), "--meaning", "--db", binder.path)
    offline = {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path / "cache")}
    refused = in_new_process("from kb._cli import main; main()", *arguments, **offline)
    assert (refused.returncode, binder.path.exists()) == (1, False)
    assert "cannot be downloaded" in refused.stderr and "Traceback" not in refused.stderr


PROBE = """
import json, sqlite3, sys
from kb._search.embeddings import similarities
connections = []
sys.addaudithook(lambda event, _: event == "socket.connect" and connections.append(event))
found = similarities(sqlite3.connect(sys.argv[1]), ["lanterns"], "a lamp", 5)
print(json.dumps([found, connections, "numpy" in sys.modules]))
"""


def test_search_downloads_nothing(embedded, tmp_path):
    probed = in_new_process(PROBE, embedded.path, HF_HUB_CACHE=str(tmp_path / "cache"))
    assert json.loads(probed.stdout)[:2] == [{}, []]


@pytest.mark.slow
def test_a_binder_without_vectors_loads_no_library(binder_path):
    assert json.loads(in_new_process(PROBE, binder_path).stdout) == [{}, [], False]


@pytest.mark.parametrize("command", [["add", "core.md", "--meaning"], ["search", "oil lamp fuel"]])
def test_using_the_model_leaves_no_telemetry(embedded, model, tmp_path, command):
    home = tmp_path / "home"
    home.mkdir()
    inherited = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith("XDG_") and "TELEMETRY" not in name
    }
    code = (
        "import sys; from kb._cli import cli; cli(standalone_mode=False)\n"
        "from huggingface_hub.constants import HF_HUB_DISABLE_TELEMETRY\n"
        "assert 'onnxruntime' in sys.modules and HF_HUB_DISABLE_TELEMETRY"
    )
    subprocess.run(
        [sys.executable, "-c", code, *command, "--db", embedded.path],
        cwd=tmp_path,
        env=inherited | {"HOME": str(home), "HF_HUB_CACHE": str(model[1].parents[3])},
        check=True,
    )
    assert list(home.rglob("*")) == []


def cache_of(model, folder, revision):
    """The hub's cache after a download of the main branch, when that was at `revision`."""
    repository = folder / model[1].parents[2].name
    shutil.copytree(model[1].parent, repository / "snapshots" / revision)
    (repository / "refs").mkdir()
    (repository / "refs" / "main").write_text(revision)
    return str(folder)


@pytest.mark.parametrize(("revision", "status"), [(model_files.DEFAULT_REVISION, 0), ("0" * 40, 1)])
def test_new_vectors_need_the_pinned_revision_and_old_ones_any(
    embedded, model, write, tmp_path, revision, status
):
    offline = {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": cache_of(model, tmp_path / "hub", revision)}
    assert json.loads(in_new_process(PROBE, embedded.path, **offline).stdout)[0]
    arguments = ("add", write("food.md", HUNGER), "--meaning", "--db", tmp_path / "new.db")
    added = in_new_process("from kb._cli import main; main()", *arguments, **offline)
    assert (added.returncode, "cannot be downloaded" in added.stderr) == (status, bool(status))


def test_damaged_vectors_are_passed_over(embedded):
    others = "select id from entries where title != 'Move'"
    sql(embedded, f"update vectors set vector = x'00' where entry in ({others})")
    sql(embedded, "update meanings set state = 'damaged'")
    assert nearest(embedded, "lamp") == ["Move"]


def test_threads_agree_on_any_query(embedded):
    queries = ["lamp", "trip and fall", "\udcff", "word " * 2000] * 4
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(lambda query: nearest(embedded, query), queries))
    assert all(together) and together == [nearest(embedded, query) for query in queries]


def test_the_starter_library_can_be_embedded(model, binder, run):
    assert run("add", "--starter", "--meaning").exit_code == 0
    assert {game for (game,) in sql(binder, "select game from vectors")} == {
        game["id"] for game in binder.games()
    }


def test_the_site_searches_by_meaning_before_and_after_a_ruling(embedded):
    site, query = Site([embedded.path]), "how do I see in the dark"
    for ruling in ("It flickers.", "It hisses."):
        hits = site.get(f"/-/rules/search.json?q={query}").json()["hits"]
        assert [hit["id"] for hit in hits] == [hit["id"] for hit in embedded.search(query)] != []
        embedded.house(hits[0]["id"], ruling)
