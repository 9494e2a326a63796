"""A passage's boxes, checked against where PDFium puts the characters on the page's image."""

from contextlib import closing

import pypdfium2
import pytest

from quality.boxes import boxed_texts, letters
from support import pdf_reading
from support.pdfs import HEADING, HEIGHT, WIDTH, Text, column, columns, prose

book = pdf_reading.book

ROWING = f"{prose(1, 6)} And so the boat goes"
MORE = f"on across the mere. {prose(2, 4)}"
EXPECTED = {
    "Rowing": f"Rowing {ROWING} {MORE}",
    "Hazards": f"Hazards {prose(3)}",
    "Soaked": f"Soaked. {prose(4)}",
    "Chilled": f"Chilled. {prose(5)}",
}


def draw(book):
    terms = [f"**Soaked.** {prose(4)}", f"**Chilled.** {prose(5)}"]
    left = [Text("Rowing", HEADING), ROWING]
    return book.draw(*columns(left, [MORE, Text("Hazards", HEADING), prose(3), *terms]))


def boxed(path):
    return {passage.title: letters(text) for passage, text in boxed_texts(path)}


def counted(texts):
    return {title: letters(text) for title, text in texts.items()}


@pytest.mark.parametrize("crop", [False, True])
@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
@pytest.mark.parametrize("text_angle", [0, 90, 180, 270])
def test_boxes_match_the_image_of_a_turned_or_cropped_page(book, text_angle, rotation, crop):
    book.canvas.translate(WIDTH / 2, HEIGHT / 2)
    book.canvas.rotate(text_angle)
    book.canvas.translate(-WIDTH / 2, -HEIGHT / 2 - 100)
    changed = book.path.with_name("changed.pdf")
    with closing(pypdfium2.PdfDocument(draw(book).save())) as pdf:
        pdf[0].set_rotation(rotation)
        if crop:
            pdf[0].set_cropbox(30, 90, 590, 730)
        pdf.save(changed)
    assert boxed(changed) == counted(EXPECTED)


def test_a_passage_has_one_box_for_each_column_and_page(book):
    book.draw(*columns([Text("Rowing", HEADING), ROWING], [f"{MORE} It then drifts"])).next_page()
    book.draw(column([f"to the bank. {prose(6)}", Text("Wading", HEADING), prose(7)]))
    pages = {each.title: [box.page for box in each.boxes] for each, _ in boxed_texts(book.save())}
    assert pages == {"Rowing": [1, 1, 2], "Wading": [2]}


def test_corrected_text_keeps_its_boxes(book, write):
    write("rulebinder.toml", '[replace]\n"Hazards" = "Perils"\n"boat goes" = "punt glides"\n')
    expected = {title.replace("Hazards", "Perils"): text for title, text in EXPECTED.items()}
    assert boxed(draw(book).save()) == counted(expected)
