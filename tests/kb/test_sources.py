"""Folders, zips and standard input, and what is refused."""

import os
import shlex
import subprocess
import sys
import zipfile

import pytest

from ingest.pipeline import read_source
from ingest.sources import discover
from kb import SourceError
from support.samples import TIDES


def zipped(path, members):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return path


def test_a_zip_is_read_as_its_folder_would_be(binder, exported, tmp_path):
    members = {
        "rules/10-magic.md": "# Magic\n\nIt glows.",
        "rules/2-fights.md": "# Fights\n\nThey hurt.",
        "rules/map.png": "\x89PNG",
        "rules/rulebinder.toml": 'game = "Zipped"',
        "__MACOSX/rules/._2-fights.md": "\0\5",
        "../escape.md": "# Escape\n\nOut.",
    }
    (added,) = binder.add(zipped(tmp_path / "pack.zip", members))
    assert [(key, entry["passages"][0]["file"]) for key, entry in exported().items()] == [
        ("zipped/fights", "2-fights.md"),
        ("zipped/magic", "10-magic.md"),
    ]
    assert [note["file"] for note in added["notes"]] == ["../escape.md", "map.png"]
    assert sorted(path.name for path in tmp_path.glob("**/*.md")) == []


def test_a_zip_bomb_is_refused_unopened(binder, tmp_path, monkeypatch):
    monkeypatch.setattr(discover, "MAX_UNPACKED_BYTES", 1_000_000)
    with pytest.raises(SourceError, match=r"bomb\.zip holds more than 1 MB"):
        binder.add(zipped(tmp_path / "bomb.zip", {"a.txt": "a" * 2_000_000}))


@pytest.mark.parametrize(
    "text",
    [
        "# Squall\n\nWind tears at the sail.\n",
        "Squall\n\nWind tears at the sail.\n",
        "<!DOCTYPE html><h1>Squall</h1><p>Wind tears at the sail.</p>",
        '[{"term": "Squall", "definition": "Wind tears at the sail."}]',
    ],
)
def test_standard_input_is_known_by_its_content(run, binder, text):
    assert run("add", "-", "--game", "Tides", input=text).exit_code == 0
    assert binder.entry("tides/squall")["text"] == "Wind tears at the sail."


def test_one_paste_does_not_silently_replace_another(run):
    run("add", "-", "--game", "G", input="# Oar\n\nIt rows the boat.")
    refused = run("add", "-", "--game", "G", input="# Net\n\nIt catches herring.")
    assert (refused.exit_code, "--book ID" in refused.stderr) == (1, True)


def test_the_printed_command_makes_several_games_one(run, write, binder):
    write("my pile/a.md", "# Basics\n\nWick RPG is a roleplaying game of lamps.\n")
    write("my pile/b.md", "# Boats\n\nKeel RPG is a roleplaying game of boats.\n")
    lines = run("add", "my pile").stdout.splitlines()
    assert len(binder.games()) == 2
    command = lines[lines.index("These are 2 games. If they are one, type:") + 1]
    assert run(*shlex.split(command)[1:]).exit_code == 0
    assert [(game["id"], game["entries"]) for game in binder.games()] == [("wick-rpg", 2)]


SUFFIXES = "txt md html docx odt epub csv tsv xlsx json jsonl yaml zip exe".split()  # noqa: SIM905


@pytest.mark.parametrize("suffix", SUFFIXES)
@pytest.mark.parametrize("content", [b"", bytes(range(256)) * 9, b"PK\x03\x04\x14\0\0\0\x08\0cut"])
def test_bad_input_gets_one_line_and_changes_nothing(run, binder_path, tmp_path, suffix, content):
    before = binder_path.read_bytes()
    (tmp_path / f"bad.{suffix}").write_bytes(content)
    result = run("add", f"bad.{suffix}")
    (line,) = result.stderr.splitlines()
    assert (result.exit_code, f"bad.{suffix}" in line) == (1, True)
    assert binder_path.read_bytes() == before


def test_a_text_beyond_the_limit_is_refused(binder, tmp_path):
    with (tmp_path / "huge.txt").open("wb") as file:
        file.truncate(60_000_000)
    with pytest.raises(SourceError, match="more than 50 MB"):
        binder.add(tmp_path / "huge.txt")


@pytest.mark.parametrize(
    "contents",
    [
        "Contents\n\nMove\nSquall\nReefs\n",
        "Move ........ 2\n\nSquall ........ 3\n\nReefs ........ 7\n",
        "- [Move](#move)\n- [Squall](#squall)\n- [Reefs](#reefs)\n",
    ],
)
def test_a_contents_list_is_left_out_and_listed(binder, write, exported, contents, run):
    body = f"{TIDES}\n# Reefs\n\nThey hole the boat.\n".replace("    ", "")
    if contents.startswith("Contents"):
        body = body.replace("# ", "")
    binder.add(write("sea.txt", contents + body), game="G")
    assert list(exported()) == ["g/move", "g/squall", "g/reefs"]
    assert {note["code"] for note in binder.check()["left_out"]} == {"contents"}
    assert "Reefs" in run("check").stdout


def test_a_list_of_later_headings_is_not_always_contents(binder, write):
    text = "# Mage\n\nA mage knows:\n\n- Spark\n- Gust\n- Mend\n\n"
    spells = "".join(f"# {name}\n\nA small spell.\n\n" for name in ("Spark", "Gust", "Mend"))
    binder.add(write("b.md", text + spells), game="G")
    assert binder.entry("g/mage")["text"].endswith("- Mend")


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("El personaje tira un dado y suma su fuerza para ver si la puerta se abre.", "es"),
        ("Die Figur wirft einen Würfel, und wenn er hoch ist, dann geht die Tür auf.", "de"),
        ("キャラクターはダイスを振り、その結果を目標値と比べます。", "ja"),
        ("Roll a die.", "en"),
    ],
)
def test_the_language_is_detected(write, text, language):

    assert read_source(write("b.md", f"# X\n\n{text}\n"))[0].book.language == language


@pytest.mark.slow
def test_a_terminal_gets_a_progress_bar(write, tmp_path):
    for name in "abc":
        write(f"book/{name}.md", f"# {name}\n\nSome rule.\n")
    ours, theirs = pytest.importorskip("pty").openpty()
    command = [sys.executable, "-c", "from kb._cli import main; main()", "add", "book"]
    environment = os.environ | {"TERM": "xterm"}
    subprocess.run(
        command, cwd=tmp_path, env=environment, stderr=theirs, stdout=subprocess.PIPE, check=True
    )
    os.write(theirs, b"\n")
    assert b"Reading book" in os.read(ours, 100_000)
    os.close(ours)
    os.close(theirs)


def test_a_welcome_names_a_game_as_plainly_as_a_definition(binder, write, tmp_path):
    write("two/a.md", "# Start\n\nFenwick is a roleplaying game of eels.\n")
    write("two/b.md", "# Start\n\nWelcome to Cold Orbit, a tabletop roleplaying game of ships.\n")
    assert [each["game"]["name"] for each in binder.add(tmp_path / "two")] == [
        "Fenwick",
        "Cold Orbit",
    ]


@pytest.mark.parametrize(
    "text",
    ["Traditionally, a roleplaying game has a referee.", "By Ada Wick, a tabletop game designer."],
)
def test_not_every_word_before_a_comma_names_the_game(binder, write, text):
    (added,) = binder.add(write("a.md", f"# Fenwick\n\n{text}\n\n## Oars\n\nThey row.\n"))
    assert added["game"]["name"] == "Fenwick"
