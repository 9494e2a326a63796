"""Headings that their type alone does not settle."""

import pytest

from ingest.blocks import Heading
from ingest.readers.pdf import read_pdf
from support import pdf_reading
from support.pdfs import CHAPTER, HEADING, LEFT, SUBHEADING, Style, Text, column, line, prose

book, read, read_file = pdf_reading.book, pdf_reading.read, pdf_reading.read_file

NAMES = ["Marsh Light", "Eel Call", "Reed Wall", "Low Tide", "Salt Road", "Fog Bell"]
SMALL_BOLD = Style("Helvetica-Bold", 8.5)


def headings(book):
    """The reader's own, since the outliner would make a term of any bold line."""
    with book.save().open("rb") as stream:
        blocks = read_pdf(stream, "core.pdf", None, {}, lambda *_: None).blocks
    return [block.content.title for block in blocks if isinstance(block.content, Heading)]


def small_titles(book, sentences):
    book.draw(column([Text("Charms", CHAPTER), prose(0)], y=50))
    for name in NAMES:
        book.draw(
            column([prose(name[::-1]), Text(name, SMALL_BOLD), prose(name, sentences)], y=150)
        )
        book.next_page()
    return book


@pytest.mark.parametrize(("sentences", "found"), [(5, []), (45, NAMES)])
def test_small_titles_count_in_a_long_book_that_has_no_others(book, sentences, found):
    assert headings(small_titles(book, sentences)) == ["Charms", *found]


def test_small_titles_count_if_the_contents_list_them(book):
    listed = [f"{name} {'.' * 60} {page}" for page, name in enumerate(NAMES, 2)]
    book.draw(column([Text("Contents", HEADING), *listed])).next_page()
    assert headings(small_titles(book, 5))[-7:] == ["Charms", *NAMES]


def test_a_bold_name_needs_no_space_around_it(book):
    texts = [Text(text, space=0) for name in NAMES for text in (f"**{name}**", prose(name, 4))]
    book.draw(column([Text("Charms", CHAPTER), prose(0), *texts]))
    assert headings(book) == ["Charms", *NAMES]


@pytest.mark.parametrize("indent", [0, 30])
def test_a_title_on_two_lines_is_one(book, read, indent):
    book.draw(line(LEFT, 100, "Crossing the Fens", HEADING))
    book.draw(line(LEFT + indent, 118, "After Dark", HEADING))
    book.draw(column([prose(1, 6), Text("Boats", HEADING), prose(2, 6)], y=125))
    assert list(read(book)) == ["Crossing the Fens After Dark", "Boats"]


def test_a_sidebars_title_does_not_adopt_what_follows(book, read):
    book.draw(column([Text("Boats", CHAPTER), prose(0), Text("Oars", SUBHEADING), prose(1, 6)]))
    book.box(LEFT, 290, 300, 100, shaded=True)
    book.draw(column([Text("Ferry Lore", HEADING), prose(2)], LEFT + 10, 298, 280))
    passages = read(book.draw(column([Text("Sails", SUBHEADING), prose(3, 6)], y=410)))
    assert passages["Ferry Lore"]["text"] == prose(2)
    assert passages["Sails"]["path"] == passages["Oars"]["path"]
