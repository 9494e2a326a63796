"""The title and the game that a book gets when nobody gives them."""

import json
import unicodedata

import pytest

from ingest.pipeline import read_source
from support.pdfs import CHAPTER, Book, Text, column, prose

RULES = "# Rest\n\nSleep for a night.\n\n# March\n\nWalk for a day.\n"
SPANNED = "# Salt Roads\n\n## Rest\n\nSleep for a night.\n\n## March\n\nWalk for a day.\n"


def page(title, heading="Rest"):
    return f"<title>{title}</title><h1>{heading}</h1><p>Sleep for a night.</p>"


@pytest.mark.parametrize(
    ("name", "text", "title"),
    [
        ("v2.md", SPANNED, "Salt Roads"),
        ("v2.md", f"---\ntitle: Dust\n---\n{RULES}", "Dust"),
        ("core.md", RULES, "Core"),
        ("house.md", "# Rest\n\nSleep twice.\n", "House"),
        ("core.md", SPANNED.replace("Salt Roads", "Chapter 1: Travel"), "Core"),
        ("core.html", page("Microsoft Word - x.doc"), "Core"),
        ("core.html", page("Untitled Document"), "Core"),
        ("core.html", page("9f86d081884c7d65"), "Core"),
        ("saltroads.md", f"Salt Roads\n\n{RULES}", "Salt Roads"),
        ("download (2).md", RULES, "Caravan"),
        ("f06d4ceced722d65.md", RULES, "Caravan"),
        ("13th-hour.md", RULES, "13th Hour"),
    ],
)
def test_a_files_title(write, name, text, title):
    assert read_source(write(name, text), game="Caravan")[0].book.title == title


@pytest.mark.parametrize(
    ("name", "files", "title"),
    [
        ("v2", {"index.md": "# Salt Roads\n\nRead on.\n", "a.md": RULES}, "Salt Roads"),
        ("v2", {"a.html": page("Rest | Dust"), "b.html": page("Nap | Dust", "Nap")}, "Dust"),
        ("core", {"index.md": "# Index\n\nRead on.\n", "a.md": SPANNED}, "Core"),
        ("salt-roads/source", {"a.md": RULES, "b.md": RULES}, "Salt Roads"),
    ],
)
def test_a_folders_title_is_its_games_too_and_its_id_stays(write, tmp_path, name, files, title):
    for file, text in files.items():
        write(f"{name}/{file}", text)
    [found] = read_source(tmp_path / name)
    assert (found.book.title, found.game, found.book.slug) == (title, title, name.split("/")[-1])


@pytest.mark.parametrize(("text", "title"), [(SPANNED, "Salt Roads"), (RULES, "Caravan")])
def test_standard_input(run, text, title):
    run("add", "-", "--game", "Caravan", input=text)
    [book] = json.loads(run("export").stdout)["books"]
    assert (book["id"], book["title"]) == ("caravan:stdin", title)


def test_a_games_name_keeps_its_ordinal(write):
    text = f"9th Tide is a roleplaying game about sailors.\n\n{RULES}"
    assert read_source(write("core.md", text))[0].game == "9th Tide"


@pytest.mark.parametrize(("on_disk", "typed"), [("NFD", "NFC"), ("NFC", "NFD")])
def test_a_files_settings_are_found_however_its_accents_are_stored(write, on_disk, typed):
    path = write(unicodedata.normalize(on_disk, "b/épée.md"), RULES)
    write("b/rulebinder.toml", unicodedata.normalize(typed, '[files."épée.md"]\ntitle = "Blades"'))
    assert read_source(path)[0].book.title == "Blades"
    assert read_source(path.parent)[0].book.notes == []


@pytest.mark.parametrize(("has_cover", "title"), [(True, "Salt Roads"), (False, "Core")])
def test_a_pdfs_cover_gives_its_title_and_a_chapter_does_not(tmp_path, has_cover, title):
    book = Book(tmp_path / "core.pdf")
    if has_cover:
        book.draw(column([Text("Salt Roads", CHAPTER), "By a carter"])).next_page()
    for name in ("Travel", "Trade"):
        book.draw(column([Text(name, CHAPTER), prose(name, 8), prose(name * 2, 8)])).next_page()
    assert read_source(book.save())[0].book.title == title
