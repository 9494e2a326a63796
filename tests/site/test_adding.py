"""Adding books from a browser without JavaScript."""

import io
import socket
import tempfile
import textwrap
import tracemalloc
import zipfile

import datasette
import pytest

from kb._service.jobs import upload
from support import pdfs, samples
from support.job_work import until
from support.owner import MANAGE, RULES, Visitor, owner_and_player, said
from support.server import served
from support.site import text_of

pytestmark = pytest.mark.slow
ADD = f"{MANAGE}/add"
CLIFFS = textwrap.dedent(samples.CLIFFS)


@pytest.fixture(autouse=True)
def uploads(tmp_path, monkeypatch):
    """Gives what is left of the uploads."""
    (tmp_path / "temp").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "temp"))
    return lambda: list((tmp_path / "temp").glob("rulebinder-upload-*"))


@pytest.fixture
def owner(binder_path):
    with owner_and_player(binder_path) as (owner, _):
        yield owner


def send(owner, files, form=None, **typed):
    action, fields = form or owner.form(ADD, "Add")
    parts = [("files", (name, data)) for name, data in files.items()]
    return owner.post(action, data=fields | typed, files=parts or {"files": ("", b"")})


def settled(owner, page):
    if "/jobs/" in page.url.path:
        until(lambda: not owner.get(f"{page.url}/progress").json()["is_busy"])
    return owner.get(page.url)


def add(owner, files, **typed):
    page = settled(owner, send(owner, files, **typed))
    assert "--" not in text_of(page.text)
    return page


def books(visitor):
    games = visitor.get(f"{RULES}.json").json()["games"]
    return {book["id"]: book["title"] for game in games for book in game["books"]}


def locked(path, word, password):
    paragraphs = [pdfs.Text(word, pdfs.HEADING), pdfs.prose(len(word))]
    return pdfs.Book(path, encrypt=password).draw(pdfs.column(paragraphs)).save().read_bytes()


def test_the_first_upload_makes_the_binder_and_ends_with_its_names(binder_path, tmp_path, uploads):
    with owner_and_player(tmp_path / "new.db", stand_in=binder_path) as (owner, player):
        page = add(owner, {"high-cliffs.md": CLIFFS})
        assert "Read with no sign of a fault." in page.text
        fields = owner.form(page, "Save and open")[1]
        assert (fields["title-0"], fields["game-0"]) == ("High Cliffs", "High Cliffs")
        names = {"title-0": "Core", "game-0": "Peaks"}
        opened = settled(owner, owner.press(page, "Save and open", **names))
        assert opened.url.path == f"{RULES}/peaks"
        assert books(player) == {"peaks:high-cliffs": "Core"}
        assert "A narrow shelf" in player.get(f"{RULES}/peaks/ledge").text
        other_tab = owner.press(page, "Save and open", **{"title-0": "Basics"})
        assert other_tab.status_code == 409
        assert owner.form(other_tab, "Save and open")[1]["title-0"] == "Basics"
        settled(owner, owner.press(page.url.path, "Save and open", **{"game-0": "PEAKS"}))
        assert player.get(f"{RULES}.json").json()["games"][0]["name"] == "PEAKS"
    assert [each.read_text() for each in (tmp_path / "new.originals").iterdir()] == [CLIFFS]
    assert uploads() == []


def test_serve_starts_without_the_named_binder_and_the_first_upload_makes_it(tmp_path):
    path = tmp_path / "new.db"
    with served(path) as (process, home), Visitor(home) as owner:
        owner.get(next(line.strip() for line in process.stdout if "token=" in line))
        assert "Storypath" in owner.get("/").text and not path.exists()
        add(owner, {"high-cliffs.md": CLIFFS})
        assert books(owner) == {"high-cliffs:high-cliffs": "High Cliffs"}
    assert path.exists()


def test_a_folder_a_zip_and_pasted_text_are_a_book_each(binder_path):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("one.md", "# Kite\n\nIt climbs one band in a gust.")
    files = {
        "Écrins/1.md": CLIFFS,
        "Écrins/more/2.md": "# Rope\n\nIt holds two climbers.",
        "Écrins/old.doc": "?",
        "kites.zip": packed.getvalue(),
        "cover.png": "?",
    }
    with owner_and_player(binder_path) as (owner, player):
        before = books(player)
        page = add(owner, files, text="# Sled\r\n\r\nIt seats two.", game="Peaks", gm_only="yes")
        assert "old.doc is not a kind of file that can be read" in page.text
        assert books(owner).keys() - before == {"peaks:écrins", "peaks:kites", "peaks:pasted-text"}
        assert "It holds two climbers." in owner.get(f"{RULES}/peaks/rope").text
        assert "It seats two." in owner.get(f"{RULES}/peaks/sled").text
        assert books(player) == before


def test_each_locked_pdf_is_asked_for_its_own_password(owner, tmp_path, uploads):
    files = {
        "bows.pdf": locked(tmp_path / "a.pdf", "Longbow", "yew "),
        "nets.pdf": locked(tmp_path / "b.pdf", "Net", "hemp"),
    }
    page = first = add(owner, files, game="Hunt")
    assert said(page) == "bows.pdf needs a password."
    page = settled(owner, owner.press(page, "Continue", password="oak"))
    assert said(page) == "bows.pdf does not open with that password."
    page = settled(owner, owner.press(page, "Continue", password="yew "))
    assert said(page) == "nets.pdf needs a password."
    # A second tab still shows the first question.
    assert said(owner.press(first, "Continue", password="elm")) == "nets.pdf needs a password."
    settled(owner, owner.press(page, "Continue", password="hemp"))
    assert {"hunt:bows", "hunt:nets"} <= books(owner).keys()
    assert uploads() == []


@pytest.mark.parametrize(
    ("answer", "expected", "has_lantern"),
    [("lanterns:core", [], False), ("", ["lanterns:core-2"], True)],
)
def test_a_new_version_or_another_book(owner, answer, expected, has_lantern):
    before = books(owner)
    page = add(owner, {"core.md": CLIFFS}, game="Lanterns")
    assert "A new version of Core (Lanterns)" in page.text
    assert books(owner) == before
    settled(owner, owner.press(page, "Continue", replace=answer))
    assert list(books(owner).keys() - before) == expected
    assert owner.get(f"{RULES}/lanterns/ledge").is_success
    assert owner.get(f"{RULES}/lanterns/lantern").is_success == has_lantern


def test_errata_are_asked_for_their_game_and_a_table_for_its_columns(owner):
    table = "Term,Definition,Definition\nSquall,A short blow.,The sail holds for one round.\n"
    page = add(owner, {"slips.csv": table}, layer="errata")
    page = settled(owner, owner.press(page, "Continue", term="1", definition="3"))
    settled(owner, owner.press(page, "Continue", game="Tides"))
    assert "The sail holds for one round." in owner.get(f"{RULES}/tides/squall").text


def test_a_file_that_cannot_be_read_is_named_and_the_others_are_added(owner, binder_path):
    page = add(owner, {"blank.md": " ", "cliffs.md": CLIFFS, "torn.pdf": "%PDF-1.4"})
    assert "Skipped: blank.md is empty." in page.text
    assert "Skipped: torn.pdf is damaged" in page.text
    assert "cliffs:cliffs" in books(owner)
    assert b"torn.pdf" not in binder_path.read_bytes()


def test_the_encoding_is_asked_for_until_one_fits(owner):
    text = "# Épée\n\nIt wounds on a five.\n".encode("windows-1252")
    page = add(owner, {"arms.md": text, "rulebinder.toml": 'encoding = "utf-8"'}, game="Duels")
    assert "arms.md, line 1, is not valid utf-8." in page.text
    for wrong, told in (("ascii", "is not valid ascii"), ("runes", "unknown encoding")):
        page = settled(owner, owner.press(page, "Continue", encoding=wrong))
        assert told in page.text and "--" not in text_of(page.text)
    settled(owner, owner.press(page, "Continue", encoding="windows-1252"))
    assert "Épée" in owner.get(f"{RULES}/duels/epee").text


def test_a_failure_and_a_cancelled_question_leave_nothing(owner, binder_path, uploads):
    before = binder_path.read_bytes()
    failed = add(owner, {"torn.pdf": "%PDF-1.4"})
    assert said(failed) == "torn.pdf is damaged, cut short or not a PDF. Download it again."
    asked = add(owner, {"core.md": CLIFFS}, game="Lanterns")
    assert len(uploads()) == 1
    assert "It was cancelled. Nothing was added." in owner.press(asked, "Cancel").text
    assert (binder_path.read_bytes(), uploads()) == (before, [])


def test_a_form_that_is_sent_twice_is_one_job(owner, uploads):
    form = owner.form(ADD, "Add")
    first, again = (send(owner, {"cliffs.md": CLIFFS}, form) for _ in range(2))
    assert first.url == again.url
    assert "earlier version" not in settled(owner, again).text
    assert uploads() == []


@pytest.mark.parametrize("name", ["../out.md", "a/../../out.md", "{temp}/out.md", "a//b.md", ".. "])
def test_a_name_cannot_lead_out_of_the_folder(owner, tmp_path, uploads, name):
    page = send(owner, {name.format(temp=tmp_path): CLIFFS}, game="Peaks", gm_only="yes")
    assert (page.status_code, "cannot be a file's name" in said(page)) == (400, True)
    typed = owner.form(page, "Add")[1]
    assert (typed["game"], typed["gm_only"]) == ("Peaks", "yes")
    assert (list(tmp_path.rglob("out.md")), uploads()) == ([], [])


def test_names_that_other_systems_would_follow_are_made_plain():
    files = upload.Upload()
    for name in ("..\\out.md", "C:out.md", "-"):
        files.create(name).close()
    assert {each.name for each in files.folder.iterdir()} == {".._out.md", "C_out.md", "_"}


@pytest.mark.skipif(datasette.__version__ >= "1", reason="Datasette 1.0 checks the origin instead")
@pytest.mark.parametrize("token", ["", "wrong"])
def test_an_upload_needs_the_csrf_token(owner, uploads, token):
    assert send(owner, {"cliffs.md": CLIFFS}, csrftoken=token).status_code == 403
    assert ("Lately" in owner.get(ADD).text, uploads()) == (False, [])


def test_too_much_and_nothing_are_refused(owner, monkeypatch, uploads):
    monkeypatch.setattr(upload, "LIMIT", upload.Limit(100_000))
    assert "the most at one time" in said(send(owner, {"big.md": "x" * 100_001}))
    assert "nothing to add" in said(send(owner, {}))
    assert uploads() == []


def test_an_upload_streams_to_disk_and_leaves_nothing_if_it_is_cut_off(owner, uploads):
    action, fields = owner.form(ADD, "Add")
    request = owner.build_request("POST", action, data=fields, files={"files": ("big.pdf", "§")})
    request.headers["content-length"] = "900000000"
    head = "".join(f"{name}: {value}\r\n" for name, value in request.headers.items())
    opening = request.read().partition("§".encode())[0]
    tracemalloc.start()
    try:
        with socket.create_connection((request.url.host, request.url.port)) as connection:
            connection.sendall(f"POST {ADD} HTTP/1.1\r\n{head}\r\n".encode() + opening)
            for _ in range(64):
                connection.sendall(bytes(1_000_000))
            until(lambda: sum(f.stat().st_size for u in uploads() for f in u.iterdir()) > 63e6)
        assert tracemalloc.get_traced_memory()[1] < 16_000_000
    finally:
        tracemalloc.stop()
    until(lambda: not uploads())
    assert "Lately" not in owner.get(ADD).text


def test_the_starter_library_can_be_added_beside_other_books(owner):
    before = books(owner)
    settled(owner, owner.press(ADD, "Add the starter library"))
    assert books(owner).keys() > {*before, "storypath:starter-summary"}
    assert "Add the starter library" not in owner.get(ADD).text
