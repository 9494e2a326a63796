import zipfile

import pytest
from reportlab.lib.pdfencrypt import StandardEncryption

from glossary.errors import SourceError
from support.pdfs import HEADING, SMALL, Book, Text, column, line, prose


def rulebook(path, names=("Rowing", "Wading"), **options):
    book = Book(path, **options)
    for name in names:
        book.draw(column([Text(name, HEADING), prose(name, 5)])).next_page()
    return book


def titles(exported):
    return sorted(entry["title"] for entry in exported().values())


@pytest.fixture
def refused(binder_path, run):
    """The one line with which `add` refuses a file, having left the binder as it was."""

    def refused(path, *options):
        before = binder_path.read_bytes()
        result = run("add", path.name, "--game", "Fens", *options)
        assert (result.exit_code, binder_path.read_bytes()) == (1, before)
        [message] = result.stderr.splitlines()
        assert path.name in message
        return message

    return refused


@pytest.mark.parametrize("count", [1, 2, 8])
@pytest.mark.parametrize("stamp", ["", "Ada Quill (Order #48151)", "Scanned with Pocket Lens"])
def test_a_scan_is_named_as_one(tmp_path, refused, count, stamp):
    book = Book(tmp_path / "scan.pdf")
    for seed in range(count):
        book.picture(0, 0, 612, 792, seed=seed).draw(line(20, 780, stamp, SMALL)).next_page()
    assert "ocrmypdf" in refused(book.save())


def test_a_scan_behind_a_typed_cover_is_named_as_one(tmp_path, refused):
    book = Book(tmp_path / "scan.pdf").draw(line(72, 300, "Digitised by the town library"))
    for seed in range(8):
        book.next_page().picture(0, 0, 612, 792, seed=seed)
    assert "ocrmypdf" in refused(book.save())


def test_the_hidden_text_of_an_ocred_scan_is_read(tmp_path, binder, exported):
    book = Book(tmp_path / "scan.pdf")
    for name in ("Rowing", "Wading"):
        book.picture(0, 0, 612, 792).canvas.addLiteral("3 Tr")
        book.draw(column([Text(name, HEADING), prose(name, 5)])).next_page()
    binder.add(book.save(), game="Fens")
    assert exported()["fens/wading"]["text"] == prose("Wading", 5)


def test_a_page_without_text_is_noted(tmp_path, binder):
    binder.add(rulebook(tmp_path / "core.pdf").picture(0, 0, 612, 792).save(), game="Fens")
    assert [note["page"] for note in binder.check()["left_out"] if note["code"] == "no-text"] == [3]


def test_a_book_of_nothing_but_contents_is_refused(tmp_path, refused):
    listing = [f"Part {letter} . . . . . . {at}" for at, letter in enumerate("ABCDEF", 2)]
    book = Book(tmp_path / "core.pdf").draw(column([Text("Contents", HEADING), *listing]))
    assert "Error" in refused(book.save())


@pytest.mark.parametrize(("needed", "given"), [("", None), ("", "needless"), ("otter", "otter")])
def test_a_restricted_or_unlocked_book_is_read(tmp_path, run, exported, needed, given):
    lock = StandardEncryption(needed, "owner", canCopy=0, strength=128)
    path = rulebook(tmp_path / "core.pdf", encrypt=lock).save()
    result = run("add", path, "--game", "Fens", *(["--password", given] if given else []))
    assert (result.exit_code, titles(exported)) == (0, ["Rowing", "Wading"])


@pytest.mark.parametrize(
    ("options", "cause"), [((), "needs a password"), (("--password", "stoat"), "does not open")]
)
def test_a_locked_book_asks_for_its_password(tmp_path, refused, options, cause):
    message = refused(rulebook(tmp_path / "core.pdf", encrypt="otter").save(), *options)
    assert cause in message
    assert "--password" in message


DAMAGE = {
    "empty": lambda data: b"",
    "only a header": lambda data: data[:9],
    "cut in half": lambda data: data[: len(data) // 2],
    "a web page": lambda data: b"<html>Please sign in</html>",
    "no pages": lambda data: data.replace(b"/Kids", b"/Kidz"),
    "garbled pages": lambda data: data.replace(b"/ASCII85Decode", b"/DCTDecode    "),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_file_is_refused(tmp_path, refused, damage):
    path = rulebook(tmp_path / "core.pdf").save()
    path.write_bytes(DAMAGE[damage](path.read_bytes()))
    assert "damaged" in refused(path)


def test_one_bad_book_keeps_the_others_out(tmp_path, binder, write):
    with pytest.raises(SourceError, match=r"bad\.pdf"):
        binder.add(rulebook(tmp_path / "core.pdf").save(), write("bad.pdf", "%PDF-1"), game="Fens")
    assert not binder.path.exists()


@pytest.mark.parametrize("zipped", [False, True])
def test_each_pdf_of_a_folder_is_a_book(tmp_path, binder, exported, zipped):
    source = tmp_path / "shelf"
    paths = [rulebook(source / "core.pdf").save(), rulebook(source / "sea.pdf", ["Tides"]).save()]
    if zipped:
        source = tmp_path / "shelf.zip"
        with zipfile.ZipFile(source, "w", zipfile.ZIP_DEFLATED) as archive:
            for path in paths:
                archive.write(path, path.name)
    binder.add(source, game="Fens")
    books = {entry["title"]: entry["passages"][0]["book"] for entry in exported().values()}
    assert books == {"Rowing": "fens:core", "Wading": "fens:core", "Tides": "fens:sea"}


def test_a_pdf_is_read_from_standard_input(tmp_path, run, exported):
    data = rulebook(tmp_path / "core.pdf").save().read_bytes()
    assert run("add", "-", "--game", "Fens", "--book", "core", input=data).exit_code == 0
    assert titles(exported) == ["Rowing", "Wading"]


def test_progress_is_told_by_page(tmp_path, binder):
    steps = []
    path = rulebook(tmp_path / "core.pdf", ["Rowing", "Wading", "Tides"]).save()
    binder.add(path, game="Fens", progress=lambda *step: steps.append(step))
    assert [step[1:] for step in steps if step[2] == 3] == [(1, 3), (2, 3), (3, 3)]
