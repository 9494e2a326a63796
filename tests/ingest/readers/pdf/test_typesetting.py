"""Ways of setting type that browsers and page-layout programs have, and that must not show."""

import pytest

from support import browsing, pdf_reading
from support.pdfs import BODY, HEADING, LEFT, Line, Text, column, line, prose

browser = browsing.browser

OMENS = {
    "1–2": "A wave soaks you and everything that you carry in your pack or your pockets.",
    "3–4": "The wind dies for a day.",
    "5–6": "Something large follows the boat, just under the water, until the next sunrise.",
}
ROWS = (f"<tr><td><nobr>{face}</nobr><td>{omen}" for face, omen in OMENS.items())
TABLE = f"<table><tr><th>d6<th>Omen{''.join(ROWS)}</table>"


book, read, read_file = pdf_reading.book, pdf_reading.read, pdf_reading.read_file


def section(name, y=120):
    return column([Text(name, HEADING), prose(name, 6)], y=y)


@pytest.fixture
def printed(browser, read_file, tmp_path):
    """Prints a page with Chromium, and gives its passages by title."""

    def printed(style, body):
        with browser.new_context() as context:
            page = context.new_page()
            page.set_content(f"<style>body {{ font: 10.5pt/1.3 serif }} {style}</style>{body}")
            page.pdf(path=tmp_path / "core.pdf", print_background=True)
        return read_file(tmp_path / "core.pdf")

    return printed


def rule(name, sentences=6):
    return f"<h2>{name}</h2><p>{prose(name, sentences)}</p>"


def test_cells_that_are_centred_in_their_rows_keep_their_rows(printed):
    style = "table { width: 17em } td { padding: 3pt } tr:nth-child(even) { background: #eee }"
    found = printed(style, rule("Omens") + TABLE + rule("Wading"))
    rows = "\n".join(f"| {face} | {omen} |" for face, omen in OMENS.items())
    assert found["Omens"]["markdown"].endswith(rows)


def test_a_column_of_padded_boxes_is_still_a_column(printed):
    style = (
        "body { columns: 2; column-gap: 24pt; margin: 40pt } table { border-spacing: 0 }"
        "td, th { padding: 2pt 7pt; vertical-align: top; text-align: left }"
        "table { break-before: column } div { padding: 0 5pt }"
    )
    box = "<div><p><b>Guard</b> 9</p><p>The hag breathes air and water.</p></div>"
    body = f"{rule('Rowing', 9)}{rule('Omens', 3)}{TABLE}<h2>Hag</h2>{box}<p>{prose(1, 1)}</p>"
    found = printed(style, body)
    assert found["Rowing"]["text"] == prose("Rowing", 9)
    assert found["Hag"]["text"].endswith(prose(1, 1))


def test_an_outline_does_not_double_its_letters(printed):
    style = "h2 { color: gold; -webkit-text-stroke: .5pt black }"
    assert list(printed(style, rule("Fishing") + rule("Wading"))) == ["Fishing", "Wading"]


def test_small_capitals_may_arrive_in_lower_case(book, read):
    small = HEADING._replace(size=10.5)
    book.draw(Line(LEFT, 130, [("R", HEADING), ("owing ", small), ("B", HEADING), ("oats", small)]))
    book.draw(column([prose(1, 6)], y=136), section("Wading", 300))
    found = read(book)
    assert (found["Rowing Boats"]["text"], found["Wading"]["path"]) == (prose(1, 6), [])


def test_a_figure_at_the_foot_of_every_page_is_no_page_number(book, read):
    for name, coins in (("Newt", 5), ("Toad", 40), ("Vole", 12), ("Crab", 70)):
        book.draw(section(name), line(LEFT, 720, f"**Treasure:** {coins} coins")).next_page()
    assert read(book)["Toad"]["text"].endswith("Treasure: 40 coins")


def test_pages_may_be_numbered_within_chapters(book, read):
    for name, number in (("Newt", "1-1"), ("Toad", "1-2"), ("Vole", "2-1")):
        book.draw(section(name), line(300, 760, number, BODY)).next_page()
    assert {name: each["printed_page"] for name, each in read(book).items()} == {
        "Newt": "1-1",
        "Toad": "1-2",
        "Vole": "2-1",
    }


def test_a_repeated_range_and_the_feet_of_an_excerpt_are_headers_and_footers(book, read):
    for name, number in (("Newt", 11), ("Toad", 12), ("Vole", 31)):
        book.draw(line(300, 40, "1-4"), section(name), line(LEFT, 760, f"Fen Guide {number}"))
        book.next_page()
    toad = read(book)["Toad"]
    assert (toad["printed_page"], toad["text"]) == ("12", prose("Toad", 6))
