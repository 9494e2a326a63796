"""Which of a PDF's pictures, diagrams and icons become marks, and where those point."""

import pytest
from reportlab.lib.pdfencrypt import StandardEncryption

from ingest.pipeline import read_source
from support import pdf_reading
from support.pdfs import HEADING, HEIGHT, SMALL, WIDTH, Book, Style, Text, column, line, prose, row

book = pdf_reading.book


def rules(book, names=("Rowing", "Wading")):
    for name, y in zip(names, (100, 500), strict=True):
        book.draw(column([Text(name, HEADING), prose(name, 8)], y=y))
    return book


def pictures(book):
    [found] = read_source(book.save())
    return [
        (passage.title, rich.text[mark.start : mark.end], mark.target)
        for passage in found.book.passages
        for _, rich in passage.body.pieces
        for mark in rich.marks
        if mark.style == "picture"
    ]


def test_a_picture_stands_in_its_rule_with_its_caption(book):
    rules(book).picture(153, 198, 306, 198).draw(line(200, 410, "A barge under oars", SMALL))
    assert pictures(book) == [
        ("Rowing", "[Picture: A barge under oars]", "page:1:0.25,0.25,0.75,0.5")
    ]


def test_text_that_goes_on_under_a_picture_is_no_caption(book):
    rules(book).picture(153, 198, 306, 198).draw(line(200, 410, "Then ship the oars."))
    assert [text for _, text, _ in pictures(book)] == ["[Picture]"]


def test_a_picture_in_tiles_is_one(book):
    for at in range(6):
        book.picture(153, 198 + 33 * at, 306, 33, seed=at)
    assert pictures(rules(book)) == [("Rowing", "[Picture]", "page:1:0.25,0.25,0.75,0.5")]


def test_a_drawing_keeps_its_callouts(book):
    rules(book).box(153, 198, 306, 198)
    book.draw([line(170 + 60 * at, 230 + 50 * at, key, HEADING) for at, key in enumerate("ABC")])
    assert [each[:2] for each in pictures(book)] == [("Rowing", "[Picture: A, B, C]")]


def test_backgrounds_ornaments_frames_and_tables_are_no_pictures(book):
    for number, names in enumerate([("Rowing", "Wading"), ("Tolls", "Locks"), ("Eels", "Fog")]):
        book.picture(0, 0, WIDTH, HEIGHT - number).picture(40 + 400 * (number % 2), 650, 90, 90)
        book.picture(60, 190 + number, 300, 90).draw(column([prose(number)], y=200, width=270))
        book.box(60, 300 + number, 400, 120)
        for at in range(4):
            book.draw(row((72, 200, 330), 320 + 25 * at, (str(at), "Calm", "Two oars")))
        rules(book, names).next_page()
    assert pictures(book) == []


def test_an_icon_points_at_its_own_glyph(book):
    icon = Style("ZapfDingbats", 10)
    rules(book).draw(line(78, 300, "Each stroke costs"), line(153, 300, "✪", icon))
    book.draw(line(164, 300, "and no more."))
    [(title, text, target)] = pictures(book)
    assert (title, text) == ("Rowing", "[symbol ✪]")
    edges = map(float, target.removeprefix("icon:page:1:").split(","))
    points = [edge * size for edge, size in zip(edges, (WIDTH, HEIGHT) * 2, strict=True)]
    assert points == pytest.approx([153, 292, 161, 302], abs=1)


@pytest.mark.parametrize(("password", "is_noted"), [("heron", True), ("", False)])
def test_only_a_pdf_that_needs_its_password_is_said_to_lack_pages(
    tmp_path, run, password, is_noted
):
    rules(Book(tmp_path / "core.pdf", encrypt=StandardEncryption(password, "owner"))).save()
    result = run("add", "core.pdf", "--game", "Fens", "--password", "heron")
    assert result.exit_code == 0
    assert ("pages and pictures cannot be shown" in result.output) == is_noted
