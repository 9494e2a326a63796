"""What would take too much memory is refused. Most limits are lowered here, to keep this quick."""

import pytest

from ingest import limits
from ingest.readers import markdown
from kb import SourceError

TOO_MANY_PIECES = "more than 1,000,000 lines, table cells"


def rules(number, word="Knot"):
    return "".join(
        f"## {word} {n}\n\nTie {word.lower()} {n} round a post.\n\n" for n in range(number)
    )


def write(path, text):
    path.parent.mkdir(exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path


@pytest.fixture
def unparsed(monkeypatch):
    monkeypatch.setattr(markdown, "read_markdown", lambda *_: pytest.fail("It was parsed."))


@pytest.mark.parametrize(
    ("name", "piece"),
    [
        ("table.md", "|1"),
        ("list.md", "\n- a"),
        ("emphases.md", "*a* "),
        ("lines.txt", "\nab"),
        ("page.html", "<p>a"),
    ],
)
def test_a_file_of_too_many_pieces_is_refused_unparsed(binder, tmp_path, unparsed, name, piece):
    with pytest.raises(SourceError, match=f"{name} has {TOO_MANY_PIECES}"):
        binder.add(write(tmp_path / name, piece * 1_000_001))


def test_a_folders_files_count_together(binder, tmp_path, unparsed):
    for number in range(3):
        write(tmp_path / "book" / f"{number}.md", "|1" * 400_000)
    with pytest.raises(SourceError, match=f"book has {TOO_MANY_PIECES}"):
        binder.add(tmp_path / "book")


def test_a_wide_spreadsheet_is_refused(binder, tmp_path):
    with pytest.raises(SourceError, match="1,000,000 cells"):
        binder.add(write(tmp_path / "wide.csv", ("a," * 500 + "\n") * 2001))


def test_web_pages_count_by_their_text(binder, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_TEXT_BYTES", 1000)
    page = "<style>{}</style><h1>Knot {}</h1><p>{}</p>".format
    for number in range(3):
        write(tmp_path / "site" / f"{number}.html", page("p {} " * 400, number, "Tie it. " * 30))
    assert binder.add(tmp_path / "site", game="Ferry")[0]["passages"] == 3
    write(tmp_path / "site" / "3.html", page("", 3, "Tie it twice. " * 30))
    with pytest.raises(SourceError, match="site has more than 1,000 characters"):
        binder.add(tmp_path / "site", game="Ferry")


def test_a_games_books_count_together_and_an_old_version_does_not(binder, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_PASSAGES", 30)
    knots = write(tmp_path / "knots.md", rules(20))
    bends = write(tmp_path / "bends.md", rules(20, "Bend"))
    with pytest.raises(SourceError, match="Add fewer books at a time"):
        binder.add(knots, bends, game="Ferry")
    binder.add(knots, game="Ferry")
    binder.add(write(knots, rules(21)), game="Ferry")
    with pytest.raises(SourceError, match="With this, Ferry has more than 30 rules"):
        binder.add(bends, game="Ferry")
    binder.add(bends, game="Kites")
    assert [game["entries"] for game in binder.games()] == [21, 20]
