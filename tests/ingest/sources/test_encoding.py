"""Text reads the same in any encoding, and the user hears of one that had to be guessed."""

import json

import pytest

from glossary.errors import SourceError
from ingest import Options, read_source

POLISH = "Łódź płynie z prądem, a załoga może wykonać jeszcze jedną próbę żeglugi."
FRENCH = "La péniche dérive à côté de l’écluse, et l’équipage perd déjà une journée."
RUSSIAN = "Лодка плывёт по течению, и команда может сделать ещё одну проверку."
JAPANESE = "船は流れに乗って進み、乗組員はもう一度判定を行うことができる。"
FORMATS = {
    ".md": "# Drift\n\n{}\n",
    ".txt": "Drift\n=====\n\n{}\n",
    ".html": "<h1>Drift</h1><p>{}</p>",
    ".csv": 'Term,Definition\nDrift,"{}"\n',
    ".json": '[{{"term": "Drift", "definition": "{}"}}]',
    ".yaml": 'Drift: "{}"\n',
}


@pytest.fixture
def read(tmp_path):
    def read(data, suffix=".md", **options):
        (tmp_path / f"rules{suffix}").write_bytes(data)
        [found] = read_source(tmp_path / f"rules{suffix}", options=Options(**options))
        return found.book

    return read


def drift(book):
    return next(passage.body.text for passage in book.passages if passage.title == "Drift")


def encoding_notes(book):
    return [note for note in book.notes if note.code == "encoding"]


@pytest.mark.parametrize("suffix", FORMATS)
@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (POLISH, "cp1250"),
        (FRENCH, "cp1252"),
        (FRENCH, "mac-roman"),
        (RUSSIAN, "cp1251"),
        (JAPANESE, "shift_jis"),
        ("It’s the pilot’s turn.", "cp1252"),
    ],
)
def test_a_legacy_encoding_is_read_and_named(read, suffix, text, encoding):
    book = read(FORMATS[suffix].format(text).encode(encoding), suffix)
    assert drift(book) == text
    [note] = encoding_notes(book)
    assert text.encode(encoding).decode(note.message.split()[2].rstrip(".")) == text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("suffix", [".md", ".html", ".csv", ".json"])
def test_unicode_needs_no_note_and_no_suffix(read, suffix, encoding):
    book = read(FORMATS[suffix].format(POLISH).encode(encoding), "")
    assert (drift(book), encoding_notes(book)) == (POLISH, [])


def test_an_accent_late_in_a_long_file_counts(read):
    text = "# Oars\n\n" + "Each of the crew rows once.\n\n" * 8000 + FORMATS[".md"].format(FRENCH)
    assert drift(read(text.encode())) == FRENCH


@pytest.mark.parametrize("encoding", ["koi8-r", "utf-8", "utf-16"])
def test_a_declared_charset_counts_unless_the_file_was_converted(read, encoding):
    page = '<meta charset="koi8-r">' + FORMATS[".html"].format("Брод&nbsp;мел&shy;кий.")
    assert drift(read(page.encode(encoding), ".html")) == "Брод мелкий."


@pytest.mark.parametrize(
    ("declared", "encoding", "text"),
    [
        ("iso-8859-1", "cp1252", "It’s ½ a day."),
        ("iso-8859-2", "iso8859-2", POLISH),
        ("gb2312", "gbk", "船顺流而下。"),
        ("euc-kr", "euc-kr", "배가 떠내려간다."),
    ],
)
def test_a_page_is_read_as_a_browser_reads_it(read, declared, encoding, text):
    page = f'<meta charset="{declared}">' + FORMATS[".html"].format(text)
    assert drift(read(page.encode(encoding), ".html")) == text


@pytest.mark.parametrize("text", ["\x1b[1mRow on.\x1b[0m", "Row on.\r\n\x1a"])
def test_terminal_codes_do_not_make_a_file_binary(read, text):
    assert drift(read(f"# Drift\n\n{text}".encode())) == "Row on."


@pytest.mark.parametrize("suffix", FORMATS)
def test_a_named_encoding_overrules_detection(read, suffix):
    data = FORMATS[suffix].format(POLISH).encode("cp852")
    assert drift(read(data, suffix)) != POLISH
    assert drift(read(data, suffix, encoding="cp852")) == POLISH


def test_the_settings_name_an_encoding_and_the_option_overrules_them(read, tmp_path):
    (tmp_path / "rulebinder.toml").write_text('[files."rules.md"]\nencoding = "cp852"')
    text = FORMATS[".md"].format(POLISH)
    assert drift(read(text.encode("cp852"))) == POLISH
    assert drift(read(text.encode("mac-latin2"), encoding="mac-latin2")) == POLISH


@pytest.mark.parametrize("name", ["klingon", "base64", "undefined", "a\0b"])
def test_an_unknown_encoding_is_refused(read, tmp_path, name):
    with pytest.raises(SourceError, match="--encoding names an unknown encoding"):
        read(b"# Drift\n\nRow.", encoding=name)
    (tmp_path / "rulebinder.toml").write_text(f"encoding = {json.dumps(name)}")
    with pytest.raises(SourceError, match=r"rulebinder\.toml names an unknown encoding"):
        read(b"# Drift\n\nRow.")


def test_bytes_that_do_not_fit_are_refused_with_their_line(read):
    with pytest.raises(SourceError, match=r"rules\.md, line 3, is not valid utf-8"):
        read(FORMATS[".md"].format(FRENCH).encode("cp1252"), encoding="utf-8")
