"""What the letters of a PDF become: headings, terms, paragraphs, lists and tables."""

import pytest
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont

from glossary.model.body import Table
from ingest.readers.pdf import read_pdf
from ingest.structure.outline import outline
from support import pdf_reading
from support.pdfs import (
    BODY,
    CHAPTER,
    HEADING,
    HEIGHT,
    LEFT,
    SUBHEADING,
    Style,
    Text,
    column,
    columns,
    line,
    prose,
    row,
)

TERMS = ("Soaked", "Dazzled", "Winded")


book = pdf_reading.book


def passages(book):
    with book.save().open("rb") as stream:
        document = read_pdf(stream, "core.pdf", None, {}, lambda *_: None)
    return {passage.title: passage for passage in outline(document, "Opening")}


def parents(book):
    return {title: each.parent and each.parent.title for title, each in passages(book).items()}


def blocks(book, *paragraphs):
    """What is read under a heading, after one paragraph of filler."""
    book.draw(column([Text("Rowing", HEADING), prose(0, 8), *paragraphs]))
    return passages(book)["Rowing"].body.blocks[1:]


def texts(book, *paragraphs):
    return [block.rich.text for block in blocks(book, *paragraphs)]


def put(book, x, y, text, font=BODY.font, size=10, mode=0, colour=(0, 0, 0), scale=1):
    pen = book.canvas.beginText()
    pen.setTextTransform(scale, 0, 0, scale, x, HEIGHT - y)
    pen.setFont(font, size / scale)
    pen.setFillColorRGB(*colour)
    pen.setTextRenderMode(mode)
    pen.textOut(text)
    book.canvas.saveState()
    book.canvas.drawText(pen)
    book.canvas.restoreState()


def embedded(file, name, letters=None):
    """A font that comes with reportlab, renamed. `letters` redirects a letter to another glyph."""
    font = TTFont(name, file)
    font.face.name = name.encode()
    font.face.flags = 4
    for letter, glyph in (letters or {}).items():
        for table in (font.face.charToGlyph, font.face.charWidths):
            table[ord(letter)] = table[ord(glyph)]
    pdfmetrics.registerFont(font)
    return name


def test_sizes_give_headings_their_levels(book):
    titles = {"Travel": CHAPTER, "Boats": HEADING, "Oars": SUBHEADING, "Carts": HEADING}
    for_each = ([Text(title, style), prose(title)] for title, style in titles.items())
    book.draw(column([part for parts in for_each for part in parts]))
    assert parents(book) == {"Travel": None, "Boats": "Travel", "Oars": "Boats", "Carts": "Travel"}


def test_a_byline_is_no_heading(book):
    book.draw(column([Text("Tides", CHAPTER), Text("Ida Marsh", HEADING)]))
    book.draw(column([Text("Boats", HEADING), prose(1, 8)], y=260))
    found = passages(book)
    assert list(found) == ["Tides", "Boats"]
    assert found["Tides"].body.text == "Ida Marsh"


@pytest.mark.parametrize("date", ["3 May 2019", "May 3rd, 2019", "17. März 2019"])
def test_the_date_under_a_byline_is_no_heading(book, date):
    book.draw(column([Text("Tides", CHAPTER), Text("Ida Marsh", HEADING), Text(date, HEADING)]))
    book.draw(column([prose(1, 8), Text("Boats", HEADING), prose(2, 8)], y=260))
    assert list(passages(book)) == ["Tides", "Boats"]


def test_an_icon_before_a_heading_is_no_bullet(book):
    book.draw(column([Text("Boats", HEADING), prose(1), Text("• Leaks", SUBHEADING), prose(2)]))
    assert parents(book) == {"Boats": None, "Leaks": "Boats"}


def printed_twice(book, x, y, text):
    put(book, x, y, text)
    put(book, x + 0.3, y, text)


BOLDS = {
    "bold font": lambda *where: put(*where, font="Times-Bold"),
    "anonymous font": lambda *where: put(*where, font=embedded("VeraBd.ttf", "F7")),
    "outline stroke": lambda *where: put(*where, mode=2),
    "printed twice": printed_twice,
    "colour": lambda *where: put(*where, colour=(0.6, 0, 0)),
}


@pytest.mark.parametrize("way", BOLDS)
def test_every_way_of_making_text_bold_opens_a_term(book, way):
    book.draw(column([Text("States", HEADING), prose(1, 8)]))
    for at, term in enumerate(TERMS):
        y = 240 + 24 * at
        BOLDS[way](book, LEFT, y, f"{term}.")
        font = "F7" if way == "anonymous font" else "Times-Bold"
        put(book, LEFT + pdfmetrics.stringWidth(f"{term}. ", font, 10), y, prose(at, 1))
    found = passages(book)
    assert {title: each.body.text for title, each in found.items() if each.kind == "run-in"} == {
        term: prose(at, 1) for at, term in enumerate(TERMS)
    }


def test_fonts_of_size_one_are_measured_as_scaled(book):
    lines = [("Travel", 20), (prose(1, 1), 10), ("Boats", 14), (prose(2, 1), 10)]
    for at, (text, size) in enumerate(lines):
        put(book, LEFT, 140 + 30 * at, text, size=size, scale=size)
    assert parents(book) == {"Travel": None, "Boats": "Travel"}


def test_bold_openings_of_sentences_are_terms_in_a_series(book):
    first, second, alone = (f"**{term}** rowers lose a turn. {prose(term, 1)}" for term in TERMS)
    book.draw(column([Text("Mild", HEADING), first, second, Text("Grave", HEADING), alone]))
    assert parents(book).items() >= {("Soaked", "Mild"), ("Dazzled", "Mild"), ("Winded", "Grave")}


@pytest.mark.parametrize(
    ("elsewhere", "broken", "mended"),
    [
        ("Trim the lantern.", "lan-\ntern", "lantern"),
        ("Trim the half-mast.", "half-\nmast", "half-mast"),
        ("Trim it.", "cor-\nacle", "coracle"),
        ("Trim it.", "anti-\nMarsh", "anti-Marsh"),
    ],
)
def test_a_hyphen_stays_only_where_it_joins_two_words(book, elsewhere, broken, mended):
    start = "Whenever the wind rises in the night and nobody else is awake, the rower checks the"
    assert texts(book, elsewhere, f"{start} {broken} twice.")[1] == f"{start} {mended} twice."


def test_ligatures_become_letters(book):
    font = Style(embedded("Vera.ttf", "Plain"))
    assert texts(book, Text("A \ufb01ne \ufb02ask holds the oil for one night.", font)) == [
        "A fine flask holds the oil for one night."
    ]


def test_a_ligature_that_claims_to_be_one_letter_is_restored(book):
    font = Style(embedded("Vera.ttf", "Lossy", {"f": "m"}))
    assert texts(book, Text("Rowing is difcult, and the oars are mufed at night.", font)) == [
        "Rowing is difficult, and the oars are muffled at night."
    ]


def test_a_typewriters_f_is_no_ligature(book):
    text = "A safe raft drifts before the wind."
    assert texts(book, Text(text, Style("Courier"))) == [text]


@pytest.mark.parametrize("across", ["columns", "pages"])
def test_a_sentence_is_joined_across(book, across):
    start, end = f"{prose(1, 8)} The last rower must", f"bail the boat. {prose(2, 8)}"
    if across == "columns":
        book.draw(*columns([Text("Rowing", HEADING), start], [end]))
    else:
        book.draw(column([Text("Rowing", HEADING), start])).next_page().draw(column([end]))
    assert passages(book)["Rowing"].body.text == f"{start} {end}"


def test_stat_labels_keep_their_lines_and_make_no_entries(book):
    stats = ["**Crew:** " + "one rower, " * 9 + "a cook", "**Pace:** 3 knots", prose(3)]
    found = texts(book, *(Text(stat, space=0) for stat in stats))
    assert found == [stat.replace("*", "") for stat in stats]


def test_lists_keep_their_markers_and_depths(book):
    items = [Text("1. Pack the boat."), Text("• Oars go first.", indent=18), Text("2. Push off.")]
    assert [(each.depth, each.marker, each.rich.text) for each in blocks(book, *items)] == [
        (1, "1.", "Pack the boat."),
        (2, "-", "Oars go first."),
        (1, "2.", "Push off."),
    ]


@pytest.mark.parametrize(
    ("xs", "rows"),
    [
        ((72, 160, 240), [("Boat", "Crew", "Cost"), ("Skiff", "2", "9"), ("Barge", "8", "40")]),
        ((72, 160), [("Hull", "Cost"), ("Skiff", "9"), ("*Large*", ""), ("Barge", "40")]),
        ((72, 109, 146, 183), [("ARM", "LEG", "EYE", "WIT"), ("12 (+1)",) * 4]),
    ],
    ids=["plain", "subhead", "tight"],
)
def test_a_table_stays_a_table_and_makes_no_entries(book, xs, rows):
    book.draw(column([Text("Rowing", HEADING), prose(0, 8)]))
    for at, cells in enumerate(rows):
        book.draw(row(xs, 230 + 14 * at, cells, BODY if at else Style("Times-Bold")))
    (passage,) = passages(book).values()
    (table,) = (block for block in passage.body.blocks if isinstance(block, Table))
    assert [[cell.text for cell in each] for each in table.rows] == [
        [cell.strip("*") for cell in each] for each in rows
    ]


def test_a_bookmark_makes_a_heading_of_a_plain_line(book):
    book.draw(column([Text("Travel", HEADING), prose(1)]), line(LEFT, 220, "Boats"))
    book.draw(column([prose(2)], y=230)).bookmark("Travel").bookmark("Boats", 1)
    assert parents(book) == {"Travel": None, "Boats": "Travel"}


def test_headings_need_no_bookmark(book):
    book.draw(column([Text("Boats", HEADING), prose(1), Text("Carts", HEADING), prose(2)]))
    assert list(passages(book.bookmark("Boats").bookmark("Errata"))) == ["Boats", "Carts"]


@pytest.mark.parametrize(
    ("labels", "terms"),
    [(("Light Load", "Full Load", "Over Load"), 3), (("Crew", "Top Speed", "Cost"), 0)],
)
def test_listed_phrases_are_terms_and_listed_stats_are_not(book, labels, terms):
    items = [f"• **{label}:** {at + 2} crates" for at, label in enumerate(labels)]
    book.draw(column([Text("Cargo", HEADING), prose(1, 8), *items]))
    assert list(passages(book)) == ["Cargo", *labels[:terms]]
