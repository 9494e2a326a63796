"""Contents and indexes that are left out, and hyphens that stay."""

import pytest

from support import pdf_reading
from support.pdfs import HEADING, Text, column, prose

book, read, read_file = pdf_reading.book, pdf_reading.read, pdf_reading.read_file

DOTS = " ." * 12
RULE = column([Text("Lanterns", HEADING), prose(1, 8)])


def texts(passages):
    return {title: passage["text"] for title, passage in passages.items()}


def test_untitled_contents_that_run_their_sections_together_are_left_out(book, read):
    contents = []
    for at, title in enumerate(("Boats", "Camps", "Fens", "Foes", "Gear", "Omens"), 1):
        page = 10 * at
        sections = f"Getting started {page} What it costs {page + 1} When it goes wrong {page + 2}"
        contents += [f"{title}{DOTS} {page}", f"{sections} Examples of play {page + 4}"]
    book.draw(column(contents)).next_page().draw(RULE)
    assert texts(read(book)) == {"Lanterns": prose(1, 8)}


def test_an_index_with_leaders_and_lists_of_pages_is_left_out_to_its_end(book, read):
    book.draw(RULE).next_page()
    book.draw(column([Text("Index", HEADING), *(f"{w}{DOTS} 4" for w in ("Ale", "Bog", "Cod"))]))
    book.next_page().draw(column([f"{w}....3, 8-11, 14" for w in ("Oar", "Peat", "Reed", "Tar")]))
    assert texts(read(book)) == {"Lanterns": prose(1, 8)}


@pytest.mark.parametrize(
    ("printed", "meant"),
    [
        ("Take a one-\nor two-handed oar.", "Take a one- or two-handed oar."),
        ("Nimm Hieb-\nund Stichwaffen mit.", "Nimm Hieb- und Stichwaffen mit."),
        ("Take off your arm-\nor to swim.", "Take off your armor to swim."),
    ],
)
def test_a_hyphen_that_waits_for_a_later_word_stays(book, read, printed, meant):
    book.draw(column([Text("Lanterns", HEADING), f"{prose(1, 4)} {printed}"]))
    assert meant in read(book)["Lanterns"]["text"]
