"""Tables that wrap, break or crowd one another."""

import pytest

from glossary.model.body import Table
from ingest import read_source
from support.pdfs import HEADING, LEFT, Book, Style, Text, column, line, prose, row

CELL, HEAD = Style("Helvetica", 9), Style("Helvetica-Bold", 9)
XS = (LEFT, 170, 300)
HEADER = ["Boat", "Cost", "Notes"]
ROWS = [
    ["Punt", "4 gp", "Flat and slow"],
    ["Skiff", "9 gp", "Seats two"],
    ["Barge", "30 gp", "Needs a mule"],
    ["Ketch", "80 gp", "Has two masts"],
]


@pytest.fixture
def book(tmp_path):
    return Book(tmp_path / "core.pdf").draw(column([Text("Boats", HEADING), prose(1, 12)]))


def draw(book, y, rows, xs=XS, step=12):
    for at, cells in enumerate(rows):
        book.draw(row(xs, y + at * step, cells, HEAD if cells[1] == "Cost" else CELL))
    return book


def passages(book):
    return [p for found in read_source(book.save(), game="Fens") for p in found.book.passages]


def tables(book):
    found = [part for p in passages(book) for part in p.body.blocks if isinstance(part, Table)]
    return [[[cell.text for cell in cells] for cells in table.rows] for table in found]


def is_doubted(book):
    return any("wrong column" in doubt.message for p in passages(book) for doubt in p.doubts)


@pytest.mark.parametrize("repeated", [[], [HEADER]])
@pytest.mark.parametrize("before", [1, 2, 3])
def test_a_table_is_whole_wherever_the_page_ends(book, before, repeated):
    draw(book, 600, [HEADER, *ROWS[:before]]).next_page()
    draw(book, 130, repeated + ROWS[before:]).draw(column([prose(2, 9)], y=220))
    assert tables(book) == [[HEADER, *ROWS]]


def test_a_header_alone_at_the_foot_of_a_page_heads_the_rows_overleaf(book):
    draw(draw(book, 600, [HEADER]).next_page(), 130, ROWS)
    assert tables(book) == [[HEADER, *ROWS]]


def test_a_cell_goes_on_overleaf(book):
    draw(book, 600, [HEADER, *ROWS[:2]]).next_page().draw(line(XS[2], 130, "Rowers", CELL))
    draw(book, 142, ROWS[2:])
    assert tables(book) == [[HEADER, ROWS[0], ["Skiff", "9 gp", "Seats two Rowers"], *ROWS[2:]]]


def test_the_upper_line_of_a_header_is_no_heading(book):
    draw(book.draw(line(XS[1], 389, "Hire", HEAD)), 400, [HEADER, *ROWS])
    assert tables(book) == [[["Boat", "Hire Cost", "Notes"], *ROWS]]


def test_a_new_header_starts_a_new_table(book):
    gear = [["Gear", "Cost"], ["Oar", "1 gp"], ["Sail", "6 gp"]]
    draw(draw(book, 400, [HEADER, *ROWS]), 465, gear, (LEFT, 230))
    assert tables(book) == [[HEADER, *ROWS], gear]


def test_a_row_with_only_a_figure_is_still_a_row(book):
    rows = [["Crew", "Cost"], ["1-2", "+1"], ["3-5", ""], ["6-9", "+2"]]
    assert tables(draw(book, 400, rows, XS[:2])) == [rows]


def test_rows_may_stand_far_apart(book):
    assert tables(draw(book, 400, ROWS, step=40)) == [ROWS]


def test_a_shaded_cell_of_prose_is_no_sidebar(book):
    draw(book, 400, [HEADER, ROWS[0]])
    book.box(165, 415, 130, 26, shaded=True).box(295, 415, 120, 26, shaded=True)
    book.draw(row(XS[:2], 424, ["Raft", "2 gp, or a"], CELL), line(XS[1], 435, "favour", CELL))
    book.draw(line(300, 424, "Comes apart in white water", CELL), line(300, 435, "or ice", CELL))
    raft = ["Raft", "2 gp, or a favour", "Comes apart in white water or ice"]
    assert tables(book) == [[HEADER, ROWS[0], raft]]


@pytest.mark.parametrize(
    ("cost", "doubted"),
    [("7 gp", False), ("7 gp a day from any ferryman who has one to lend", True)],
)
def test_a_cell_that_runs_over_its_neighbour_is_doubted(book, cost, doubted):
    draw(book, 400, [HEADER, *ROWS[:2], ["Coracle", cost, ""], *ROWS[2:]])
    assert is_doubted(book) == doubted


def test_lists_side_by_side_are_read_one_after_the_other(book):
    draw(
        book, 400, [["1. Eel", "4. Pike"], ["2. Carp", "5. Rudd"], ["3. Dace", "6. Chub"]], XS[::2]
    )
    text = passages(book)[-1].body.text
    fish = ["Eel", "Carp", "Dace", "Pike", "Rudd", "Chub"]
    assert sorted(fish, key=text.index) == fish


def test_the_last_word_of_a_paragraph_is_no_part_of_the_header_below(book):
    book.draw(line(LEFT, 378, "Boats are sold at the quay in", HEAD), line(LEFT, 389, "Ely", HEAD))
    assert tables(draw(book, 400, [HEADER, *ROWS])) == [[HEADER, *ROWS]]


def test_raised_bullets_are_no_column(book):
    book.draw([line(LEFT + 8, 400 + 12 * at, text) for at, text in enumerate(("Eel", "Carp"))])
    book.draw(line(LEFT, 397, "•"), line(LEFT, 409, "•"))
    items = passages(book)[-1].body.blocks[-2:]
    assert [(item.marker, item.rich.text) for item in items] == [("-", "Eel"), ("-", "Carp")]


def test_a_justified_cell_makes_no_column(book):
    rows = [HEADER, ["Raft", "Free to any guest", "Sinks"], *ROWS]
    draw(book, 400, rows)
    for y, name in ((472, "Yawl"), (496, "Scow")):
        book.draw(row((LEFT, 170, 225), y, [name, "Ten", "gold"], CELL))
        book.draw(line(170, y + 11, "a day", CELL), line(300, y, "Leaks", CELL))
        rows.append([name, "Ten gold a day", "Leaks"])
    assert tables(book) == [rows]


def test_wide_gaps_after_full_stops_make_no_table(book):
    book.draw(row((LEFT, 160), 400, ["Row to the bank.", "Tie up at the first"]))
    book.draw(row((LEFT, 185), 412, ["post that you can see.", "Then wait"]))
    assert tables(book) == []


def test_a_header_whose_cells_nearly_touch_heads_its_table(book):
    rows = [["d20", "Surname"], ["1", "Ashby"], ["2", "Brill"], ["3", "Cole"]]
    book.draw(row((LEFT, 94), 400, rows[0], HEAD))
    assert tables(draw(book, 412, rows[1:], (LEFT, 96))) == [rows]


def test_a_wide_table_beneath_two_columns_is_whole(book):
    book.draw(column([prose(2, 5)], y=250, width=220))
    rows = [HEADER, *([boat, cost, f"{note}, {prose(boat, 1)}"] for boat, cost, note in ROWS)]
    draw(book, 420, rows, (LEFT, 120, 170)).draw(column([prose(3, 5)], 310, 250, 220))
    assert tables(book) == [rows]


def test_two_figures_in_one_cell_are_doubted(book):
    draw(book, 400, [HEADER, *ROWS]).draw(
        row((LEFT, 170, 200, 300), 460, ["Yawl", "3", "5", "Old"], CELL)
    )
    assert is_doubted(book)


@pytest.mark.parametrize(("cost", "doubted"), [("9 gp", False), ("", True)])
def test_a_scanned_table_that_lacks_a_cell_is_doubted(book, cost, doubted):
    draw(book, 400, [HEADER, ROWS[0], ["Skiff", cost, "Seats two"], *ROWS[2:]])
    assert is_doubted(book.picture(0, 0, 612, 792)) == doubted


@pytest.mark.parametrize(
    ("header", "doubted"), [(["", "Cost", "Notes"], False), (["Boat", "Cost", ""], True)]
)
def test_values_under_no_header_are_doubted_except_in_the_first_column(book, header, doubted):
    assert is_doubted(draw(book, 400, [header, *ROWS])) == doubted


def test_a_centred_table_below_does_not_take_the_last_row(book):
    rows = [HEADER, *ROWS[:2], ["Barge", "30 gp", "Needs a mule"]]
    for at, cells in enumerate(rows):
        book.draw(row((LEFT, 175 if at == 3 else 160, 300), 400 + 12 * at, cells, CELL))
    names = [[str(n), f"Ashby {n}"] for n in range(1, 12)]
    draw(book, 466, names, (176, 215))
    assert tables(book)[0][:4] == rows
