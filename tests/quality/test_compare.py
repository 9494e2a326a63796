import os
import shutil
import subprocess
import sys

import pytest

from quality.compare import books_in, changes, report
from quality.snapshot import from_build, from_export
from support.environment import ROOT, need

BOOK = """
    # Rivers

    A barge that runs aground needs a Long Tow.

    **Long Tow.** You haul the barge one league along the towpath.

    ## Locks

    A lock lifts one barge in an hour.

    # Harbours

    Any barge may stay for a night.

    ## Locks

    A lock lifts one barge in an hour.
    """


def test_the_export_gives_the_same_snapshot_without_reasons(write):
    path = write("core.md", BOOK)
    built, exported = from_build(path), from_export(path)
    assert list(built) == list(exported)
    assert list(changes(exported, built)) == []
    assert built["Rivers (core.md:1)"]["links"][0][:2] == ["Long Tow", "Long Tow (core.md:5)"]


def test_each_kind_of_change_is_listed_with_its_reason(write):
    old = from_build(write("core.md", BOOK))
    edited = BOOK.replace("**Long Tow.**", "So").replace("## Locks", "# Locks", 1)
    new = from_build(write("core.md", edited))
    assert list(changes(old, new)) == [
        ("parent changed", "Locks (core.md:7) from Rivers (core.md:1) to the top", "markup"),
        ("entry lost", "Long Tow (core.md:5)", "emphasis_stop"),
        ("link lost", '"Long Tow" in Rivers (core.md:1) to Long Tow (core.md:5)', "capitalised"),
    ]
    assert [c.kind for c in changes(new, old)] == ["entry gained", "parent changed", "link gained"]


def test_merges_and_splits_are_listed(write):
    merged = from_build(write("core.md", BOOK))
    edited = BOOK.replace("A lock lifts one barge in an hour.", "Pick them with wire.", 1)
    apart = from_build(write("core.md", edited))
    assert list(changes(apart, merged)) == [
        ("merged", "Locks (core.md:15) with Locks (core.md:7)", "similar_text")
    ]
    assert [change.kind for change in changes(merged, apart)] == ["split"]


def test_a_report_is_limited_and_tells_of_refusals(write):
    empty = {"passages": {}, "refused": None}
    read = empty | {"passages": from_build(write("core.md", "# Oars\n\nRow.\n\n# Sails\n\nTack."))}
    assert list(report("core", empty, read, 1)) == [
        "core: entry gained 2",
        "  entry gained: Oars (core.md:1) [markup]",
        "  entry gained: 1 more",
    ]
    assert list(report("core", read, read, 1)) == ["core: no change"]
    refused = empty | {"refused": "It is a scan."}
    assert list(report("core", read, refused, 1)) == ["core: was read, now refused (It is a scan.)"]


def test_a_child_with_a_source_folder_is_read_from_there(write, tmp_path):
    for name in ("a.md", "b/one.md", "c/source/one.md", "c/about.json", ".hidden"):
        write(name, "Row.")
    found = books_in(tmp_path)
    assert found == {"a.md": tmp_path / "a.md", "b": tmp_path / "b", "c": tmp_path / "c/source"}


@pytest.mark.slow
@pytest.mark.parametrize("base_has_snapshots", [True, False])
def test_the_command_compares_an_edit_with_a_commit(write, tmp_path, base_has_snapshots):
    need(shutil.which("git"), "git is not installed")
    repo = tmp_path / "repo"

    def run(*command):
        env = {k: v for k, v in os.environ.items() if not k.startswith("GIT_")}
        env |= {"PYTHONPATH": "tests", "TMPDIR": str(tmp_path)}
        return subprocess.run(command, cwd=repo, env=env, capture_output=True, text=True)

    for folder in ("glossary", "ingest", "kb", "tests/quality"):
        shutil.copytree(ROOT / folder, repo / folder, ignore=shutil.ignore_patterns("*.pyc"))
    run("git", "init")
    run("git", "add", "." if base_has_snapshots else ":!tests")
    run("git", "-c", "user.name=Test", "-c", "user.email=test@example.org", "commit", "-m", "Base")
    with (repo / "ingest/structure/run_ins/__init__.py").open("a") as file:
        file.write("\nfind_run_ins = lambda blocks: {}\n")
    command = (sys.executable, "-m", "quality.compare")
    books = write("books/core.md", BOOK).parent

    lines = run(*command, "HEAD", books).stdout.splitlines()
    reason = "emphasis_stop" if base_has_snapshots else "no reason code"
    assert lines[:2] == [
        "core.md: entry lost 1, link lost 1",
        f"  entry lost: Long Tow (core.md:5) [{reason}]",
    ]
    write("books/core.md", BOOK.replace("**", ""))  # which outdates the cached snapshot
    assert run(*command, "HEAD", books).stdout == "core.md: no change\n"
    assert "There is no commit 'nowhere'" in run(*command, "nowhere", books).stderr
    assert "It has: core.md" in run(*command, "HEAD", books, "--book", "cor").stderr
