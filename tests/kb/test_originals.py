import hashlib
import json
import os
import shutil
import sqlite3
import zipfile
from contextlib import closing

import pytest

from ingest import pipeline
from kb import BinderError, BookConflict, NotFound, SourceError
from support.samples import LANTERNS, TIDES

REVISED = LANTERNS.replace("one ladder", "two ladders")


def kept(binder):
    folder = binder.path.with_suffix(".originals")
    return {path.name: path.read_bytes() for path in folder.iterdir()} if folder.exists() else None


def copy_of(*paths):
    return {hashlib.sha256(path.read_bytes()).hexdigest(): path.read_bytes() for path in paths}


def test_an_original_is_kept_for_as_long_as_a_book_uses_it(binder, write):
    core = write("core.md", LANTERNS)
    binder.add(core, game="One")
    binder.add(core, game="Two")
    first = copy_of(core)
    assert kept(binder) == first
    binder.add(write("core.md", REVISED), game="One")
    assert kept(binder) == first | copy_of(core)
    binder.remove("two:core")
    assert kept(binder) == copy_of(core)
    binder.remove("one:core")
    assert kept(binder) is None


def test_no_original_holds_until_it_is_changed(binder, write, run):
    core = write("core.md", LANTERNS)
    run("add", core, "--no-original")
    run("add", core)
    assert kept(binder) is None
    assert "has no original" in run("reread").stderr
    run("add", core, "--original")
    assert kept(binder) == copy_of(core)


def test_a_refused_add_keeps_nothing(binder, binder_path, write):
    before = kept(binder)
    with pytest.raises(BookConflict):
        binder.add(write("other/core.md", "# Net\n\nIt catches herring.\n"), game="Lanterns")
    assert kept(binder) == before


def test_a_folder_that_cannot_be_made_is_named(binder, write):
    write("binder.originals", "In the way.")
    with pytest.raises(BinderError, match=r"binder\.originals.*--no-original"):
        binder.add(write("core.md", LANTERNS))
    assert not binder.path.exists()


def test_what_a_killed_add_left_is_swept_and_other_files_stay(binder, binder_path, write):
    for name in ("0" * 64, ".part-old", ".part-new", "notes.txt"):
        write(f"binder.originals/{name}", "Left.")
    os.utime(binder_path.with_suffix(".originals") / ".part-old", (0, 0))
    binder.rename("tides", "Seas")
    assert {name for name, data in kept(binder).items() if data == b"Left."} == {
        ".part-new",
        "notes.txt",
    }


@pytest.fixture
def better_reader(monkeypatch):
    """A later release, which reads one sentence differently."""
    read = pipeline.read_file

    def install():
        def read_file(source):
            document = read(source)
            document.blocks[:] = [b for b in document.blocks if "Rooms lit" not in b.text]
            return document

        monkeypatch.setattr(pipeline, "read_file", read_file)

    return install


@pytest.mark.parametrize("form", ["book/core.md", "book", "book.zip"])
def test_reread_needs_no_source_and_keeps_all_but_the_reading(
    binder, write, exported, tmp_path, better_reader, form
):
    write("book/core.md", LANTERNS)
    write("book/rulebinder.toml", '[retitle]\nGutter = "Snuff"\n[aliases]\nMove = ["walk"]\n')
    with zipfile.ZipFile(tmp_path / "book.zip", "w") as archive:
        for path in (tmp_path / "book").iterdir():
            archive.write(path, path.name)
    (added,) = binder.add(tmp_path / form, game="G", licence="CC0", language="fr")
    binder.house("Move", "A hall counts twice.")
    binder.edit(added["book"]["id"], title="Ours", gm_only=True)
    shutil.rmtree(tmp_path / "book")
    (tmp_path / "book.zip").unlink()
    before = exported()
    assert not any(binder.reread()["books"][0]["changes"].values())
    assert exported() == before
    better_reader()
    (again,) = binder.reread()["books"]
    assert again["changes"] == {
        "added": [],
        "removed": ["g/tin", "g/brass"],
        "changed": ["g/lantern"],
    }
    assert binder.history("g/lantern") == []
    assert exported().keys() == before.keys() - {"g/tin", "g/brass"}


def test_reread_uses_the_encoding_and_the_layer_that_were_given(binder, binder_path, tmp_path, run):
    (tmp_path / "ours.md").write_bytes("# Squall\n\nPłacisz 5 zł.".encode("iso-8859-2"))
    binder.add(tmp_path / "ours.md", game="Tides", layer="house", encoding="iso-8859-2")
    (book,) = json.loads(run("reread", "ours", "--json").stdout)["books"]
    assert book["book"]["as"] == "house"
    assert "Płacisz 5 zł." in binder.entry("tides/squall")["text"]


def test_a_binder_without_its_originals_works_and_says_how_to_get_them(binder, binder_path, write):
    shutil.rmtree(binder_path.with_suffix(".originals"))
    assert binder.search("squall")
    assert [each["book"] for each in binder.reread()["skipped"]] == ["lanterns:core", "tides:sea"]
    with pytest.raises(NotFound, match="Add its file again"):
        binder.reread("sea")
    binder.add(write("sea.md", TIDES))
    assert binder.reread("sea")["books"]


def test_a_damaged_original_changes_nothing(binder, binder_path, tmp_path):
    (digest,) = copy_of(tmp_path / "sea.md")
    write_to = binder_path.with_suffix(".originals") / digest
    write_to.write_text("# Other\n\nWords.\n")
    before = binder_path.read_bytes()
    with pytest.raises(SourceError, match="damaged"):
        binder.reread()
    assert binder_path.read_bytes() == before


@pytest.mark.parametrize("digest", ["../core.md", "/etc/hostname", "1" * 64])
def test_a_strangers_binder_cannot_name_another_file(binder, binder_path, tmp_path, digest):
    (tmp_path / "binder.originals" / ("1" * 64)).symlink_to(tmp_path / "core.md")
    with closing(sqlite3.connect(binder_path)) as conn, conn:
        conn.execute("update originals set digest = ?", [digest])
    assert binder.reread()["books"] == []


def test_importing_an_export_keeps_the_originals_of_the_same_text(binder, binder_path, tmp_path):
    before = kept(binder)
    binder.export(tmp_path / "all.json")
    binder.add(tmp_path / "all.json")
    assert kept(binder) == before
