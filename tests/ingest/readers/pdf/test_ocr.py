"""Scans with the invisible text that OCR lays over them."""

import random

import pypdfium2
import pytest
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase.pdfmetrics import stringWidth

from ingest import read_source
from support.pdfs import HEADING, HEIGHT, WIDTH, Book, Text, column, columns, line, prose

RULES = {"Lanterns": prose(1, 6), "Rowing": prose(2, 7), "Tides": prose(3, 6), "Camp": prose(4, 5)}
SECTIONS = [[Text(title, HEADING), text] for title, text in RULES.items()]


def scanned(folder, lines, tilt=0.0, specks=()):
    """The page as a picture, under words in one font whose sizes and places are a little off."""
    with pypdfium2.PdfDocument(Book(folder / "print.pdf").draw(lines).save()) as printed:
        picture = printed[0].render(scale=3, grayscale=True).to_pil().copy()
    book, jitter = Book(folder / "scan.pdf"), random.Random(0).uniform
    book.canvas.rotate(tilt)
    book.canvas.drawImage(ImageReader(picture), 0, 0, WIDTH, HEIGHT)
    for x, y, runs in [*lines, *specks]:
        size = round(runs[0][1].size * jitter(0.87, 1.13))
        for text, style in runs:
            for word in text.split():
                width = stringWidth(word, style.font, style.size)
                pen = book.canvas.beginText(x, HEIGHT - y + jitter(-0.6, 0.6))
                pen.setTextRenderMode(3)
                pen.setFont("Courier", size)
                pen.setHorizScale(100 * width / stringWidth(f"{word} ", "Courier", size))
                pen.textOut(f"{word} ")
                book.canvas.drawText(pen)
                x += width + stringWidth(" ", style.font, style.size)
    return book.save()


def read_book(path):
    (found,) = read_source(path, game="Fens")
    return found.book


def texts(path):
    return {passage.title: passage.body.readable for passage in read_book(path).passages}


@pytest.mark.parametrize("tilt", [0, 1, -1.5])
def test_a_scan_in_two_columns_reads_as_its_print_does(tmp_path, tilt):
    left, right = columns(SECTIONS[0] + SECTIONS[1], SECTIONS[2] + SECTIONS[3])
    assert texts(scanned(tmp_path, left + right, tilt)) == RULES


def test_bold_terms_are_told_by_their_ink(tmp_path):
    terms = {"Soaked": prose(5), "Chilled": prose(6), "Winded": prose(7)}
    lines = column([*SECTIONS[0], *(f"**{term}.** {text}" for term, text in terms.items())])
    assert texts(scanned(tmp_path, lines)) == {"Lanterns": RULES["Lanterns"], **terms}


def test_dust_is_not_text(tmp_path):
    lines = column([part for section in SECTIONS for part in section])
    specks = [line(30, 160, "|"), line(300, 600, "~ ,")]
    assert texts(scanned(tmp_path, lines, specks=specks)) == RULES


def test_only_a_scan_is_noted_as_one(tmp_path):
    scan = scanned(tmp_path, column(SECTIONS[0] + SECTIONS[1]))
    assert [note.code for note in read_book(scan).notes].count("ocr") == 1
    assert "ocr" not in [note.code for note in read_book(tmp_path / "print.pdf").notes]


def test_a_title_that_only_its_italics_marked_is_told_by_the_space_around_it(tmp_path):
    parts = [(f"*{title}*", Text(text, space=16)) for title, text in RULES.items()]
    assert texts(scanned(tmp_path, column([part for pair in parts for part in pair]))) == RULES
