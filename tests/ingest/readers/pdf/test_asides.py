import pytest

from ingest import read_source
from support.pdfs import HEADING, LEFT, SMALL, SUBHEADING, Book, Text, column, line, prose, row


@pytest.fixture
def book(tmp_path):
    return Book(tmp_path / "core.pdf")


def texts(book):
    (file,) = read_source(book.save(), game="Fens")
    return {passage.title: passage.body.text for passage in file.book.passages}


def boxed(book, seed):
    book.box(LEFT, 235, 468, 50).draw(column([prose(seed, 4)], LEFT + 8, 240, 450))


def tabled(book, seed):
    for at, cells in enumerate([("Boat", "Oars"), ("Skiff", "2"), ("Barge", "8")]):
        book.draw(row((LEFT, 200), 245 + 13 * at, cells))


def in_italics(book, seed):
    book.draw(column([f"*{prose(seed, 4)}*"], y=235))


def draw_rule(book, name, title, aside, goes_on):
    book.draw(column([Text(name, HEADING), prose(name, 6)]), line(LEFT, 228, title, SUBHEADING))
    aside(book, title)
    book.draw(column([prose(f"more {name}", 5)] * goes_on, y=300)).next_page()


@pytest.mark.parametrize("aside", [boxed, tabled])
def test_a_rule_goes_on_after_a_title_in_the_style_of_asides(book, aside):
    draw_rule(book, "Rowing", "Old Hands", aside, goes_on=True)
    draw_rule(book, "Wading", "Deep Water", aside, goes_on=False)
    draw_rule(book, "Hiding", "Tall Reeds", aside, goes_on=False)
    found = texts(book)
    assert found["Rowing"].endswith(prose("more Rowing", 5))
    assert found["Old Hands"].endswith(prose("Old Hands", 4) if aside is boxed else "8")


@pytest.mark.parametrize(
    ("title", "aside"), [("Example", in_italics), ("Example", boxed), ("Table 2: Boats", tabled)]
)
def test_a_rule_goes_on_after_a_labelled_aside(book, title, aside):
    draw_rule(book, "Rowing", title, aside, goes_on=True)
    draw_rule(book, "Wading", "Deep Water", in_italics, goes_on=True)
    found = texts(book)
    assert found["Rowing"].endswith(prose("more Rowing", 5))
    assert found["Deep Water"].endswith(prose("more Wading", 5))


def test_sections_that_open_with_a_box_keep_their_text(book):
    rooms = {"Mill": "Cellar", "Tower": "Belfry", "Inn": "Attic"}
    for name, room in rooms.items():
        draw_rule(book, name, room, boxed, goes_on=True)
    found = texts(book)
    assert all(found[room].endswith(prose(f"more {name}", 5)) for name, room in rooms.items())


def test_a_margin_note_beside_a_title_follows_the_first_paragraph(book):
    note = "Old hands tie a bell to the stern so that friends can find the boat in thick fog."
    rules = [Text("Rowing", HEADING), prose(1, 6), Text("Wading", HEADING), prose(2, 6)]
    book.draw(column(rules, width=350), column([Text(note, SMALL)], 440, 130, 110))
    assert texts(book)["Rowing"].split() == f"{prose(1, 6)} {note}".split()


def test_a_margin_note_does_not_part_a_table_from_its_lead_in(book):
    note = "Old hands tie a bell to the stern so that friends can find the boat in thick fog."
    book.draw(column([Text("Rowing", HEADING), prose(1, 8)], width=350))
    book.draw(line(LEFT, 228, "Each boat has its oars:"))
    tabled(book, 0)
    book.draw(column([Text(note, SMALL)], 440, 214, 110))
    text = texts(book)["Rowing"]
    assert text.index("its oars:") < text.index("Barge") < text.index("Old hands")
