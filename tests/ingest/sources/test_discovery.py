"""Files and folders become books, each with its game, or are refused in one line."""

import pytest

from glossary.errors import SourceError
from ingest.pipeline import read_source

CHAPTER = "Locks\n\nA lock takes an hour to pass."
BARGES = "Welcome\n\nThe Towpath Roleplaying Game is a tabletop roleplaying game about barges."
MOTHS = "Basics\n\nIn Lamp Moth RPG you are small. Lamp Moth RPG needs two dice."
HINTED = "Basics\n\nThese rules are few, since Fenwick's main goal is a good tale."


def write(folder, files):
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


@pytest.mark.parametrize(
    ("text", "game", "game_from"),
    [
        (BARGES, "Towpath Roleplaying Game", "the text"),
        (
            f"{BARGES}\n\nUsing Towpath RPG Dice\n\nThe Towpath RPG has six.",
            "Towpath RPG",
            "the text",
        ),
        ("Basics\n\nSalt & Tar is a grim roleplaying game.", "Salt & Tar", "the text"),
        ("Basics\n\nWelcome to Fenwick! Take a seat.", "Fenwick", "the text"),
        (f"Fenwick SRD\n\n{CHAPTER}", "Fenwick", "the text"),
        (HINTED, "Fenwick", "the text"),
        (f"---\ngame: Weirs\n---\n{BARGES}", "Weirs", "front matter"),
        (f"---\ntitle: Weirs\n---\n{CHAPTER}", "Weirs", "the title"),
        ("# Weirs\n\n## Locks\n\nThey are slow.", "Weirs", "the title"),
        (
            f"{CHAPTER}\n\nGoals\n\nIn this game the Keeper's goal is coin.",
            "My Rules",
            "the file name",
        ),
        (f"{CHAPTER}\n\nThanks\n\nIt is based on the Lamp Moth RPG.", "My Rules", "the file name"),
    ],
)
def test_the_game_is_named(tmp_path, text, game, game_from):
    [found] = read_source(write(tmp_path, {"my_rules.md": text}) / "my_rules.md")
    assert (found.game, found.game_from, found.book.slug) == (game, game_from, "my-rules")


def test_files_of_different_games_are_books_of_their_own(tmp_path):
    knots = "Knots\n\nThe Towpath RPG has knots. Every Towpath RPG crew ties them."
    write(tmp_path, {"a.txt": BARGES, "b.txt": MOTHS, "c.txt": knots, "d.txt": HINTED})
    assert [(found.book.slug, found.game) for found in read_source(tmp_path)] == [
        ("a", "Towpath RPG"),
        ("b", "Lamp Moth RPG"),
        ("c", "Towpath RPG"),
        ("d", "Fenwick"),
    ]
    [found] = read_source(tmp_path, game="Mine")
    assert (found.game, found.game_from) == ("Mine", "given")


@pytest.mark.parametrize(
    "chapter",
    [
        CHAPTER,
        HINTED,
        "Credits\n\nBased on the Lamp Moth RPG. Thanks to the Lamp Moth RPG team.",
        f"{MOTHS} Its moths can visit Towpath.",
    ],
)
def test_chapters_stay_one_book(tmp_path, chapter):
    [found] = read_source(write(tmp_path, {"1.txt": BARGES, "2.txt": chapter}))
    assert {passage.file for passage in found.book.passages} == {"1.txt", "2.txt"}


def test_a_folder_is_read_in_natural_order_and_strays_are_noted(tmp_path):
    chapters = ["2-locks.txt", "10-weirs.md", "more/1.txt"]
    strays = {"blank.txt": "", "map.png": b"\x89PNG", ".hidden.txt": CHAPTER, ".git/x.txt": CHAPTER}
    [found] = read_source(write(tmp_path / "canal", dict.fromkeys(chapters, CHAPTER) | strays))
    assert [passage.file for passage in found.book.passages] == chapters
    assert [(note.code, note.file) for note in found.book.notes] == [
        ("skipped-file", "blank.txt"),
        ("skipped-file", "map.png"),
    ]
    assert (found.game, found.game_from) == ("Canal", "the folder name")


def test_settings_overrule_front_matter(tmp_path):
    files = {
        "a.md": f"---\nlicense: CC0\ncredit: Ann\n---\n{BARGES}",
        "rulebinder.toml": 'game = "Weirs"\ntitle = "Core"\nlanguage = "nl"\ncredit = "Bo"',
    }
    [found] = read_source(write(tmp_path, files))
    book = found.book
    assert (found.game, book.title, book.language) == ("Weirs", "Core", "nl")
    assert (book.licence, book.credit, book.notes) == ("CC0", "Bo", [])


@pytest.mark.parametrize(
    ("files", "target", "message"),
    [
        ({}, "a.txt", "a.txt does not exist"),
        ({}, ".", "holds no file that can be read"),
        ({"a.txt": " \n"}, "a.txt", "a.txt is empty"),
        ({"a.md": "---\ntitle: Weirs\n---\n"}, "a.md", "a.md has no text"),
        ({"a.txt": bytes(range(256))}, "a.txt", "a.txt holds binary data"),
        ({"a.xyz": CHAPTER}, "a.xyz", "a.xyz is not a kind of file"),
        ({"a.md": ">" * 200 + " deep"}, "a.md", "levels deep"),
        ({"a.txt": CHAPTER, "rulebinder.toml": "game = Weirs"}, ".", "not valid TOML"),
        ({"a.txt": CHAPTER, "rulebinder.toml": 'gmae = "Weirs"'}, ".", "unknown key, 'gmae'"),
    ],
)
def test_bad_input_is_refused_in_one_line(tmp_path, files, target, message):
    with pytest.raises(SourceError, match=message) as refusal:
        read_source(write(tmp_path, files) / target)
    assert "\n" not in str(refusal.value)
