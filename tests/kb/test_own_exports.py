"""An export that lies in a book's folder is not more of the book."""

import shutil

import pytest

from glossary.model.book import EXPORT_MANIFEST
from ingest.pipeline import read_source
from kb._exports import FORMATS
from support.samples import LANTERNS


@pytest.fixture
def folder(binder, write):
    folder = write("book/core.md", LANTERNS).parent
    binder.add(folder, game="Lanterns")
    return folder


def read(path):
    [found] = read_source(path, game="Lanterns")
    skipped = [note.file for note in found.book.notes if "Skipped" in note.message]
    return {passage.file for passage in found.book.passages}, skipped


@pytest.mark.parametrize("zipped", [False, True])
@pytest.mark.parametrize("form", FORMATS)
def test_it_is_skipped_with_a_note(binder, folder, form, zipped):
    name = f"saved{FORMATS[form].suffix}"
    binder.export(folder / name, format=form)
    if zipped:
        folder = folder.with_name(shutil.make_archive(folder, "zip", folder).rpartition("/")[2])
    files, skipped = read(folder)
    assert (files, [each.rstrip("/") for each in skipped]) == ({"core.md"}, [name])


@pytest.mark.parametrize("form", ["obsidian", "site"])
def test_pages_are_known_without_their_manifest(binder, folder, form):
    binder.export(folder / "saved", format=form)
    (folder / "saved" / EXPORT_MANIFEST).unlink()
    assert read(folder)[0] == {"core.md"}


@pytest.mark.parametrize("form", [name for name in FORMATS if FORMATS[name].suffix])
def test_half_of_one_is_skipped(binder, folder, form):
    binder.export(saved := folder / f"saved{FORMATS[form].suffix}", format=form)
    saved.write_bytes(saved.read_bytes()[: saved.stat().st_size // 2])
    assert read(folder) == ({"core.md"}, [saved.name])


def test_a_binder_is_called_one(binder, folder):
    shutil.copy(binder.path, folder / "rules.txt")
    [found] = read_source(folder)
    assert "rules.txt is a binder" in found.book.notes[0].message


@pytest.mark.parametrize("form", ["csv", "obsidian", "site"])
def test_named_by_itself_it_is_read(binder, folder, form):
    binder.export(saved := folder / f"saved{FORMATS[form].suffix}", format=form)
    [found] = read_source(saved, game="Lanterns")
    assert "Lantern" in {passage.title for passage in found.book.passages}
