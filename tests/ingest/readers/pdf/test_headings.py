"""Which lines of a PDF are headings, and what stands under what."""

import pytest

from support import pdf_reading
from support.pdfs import BODY, CHAPTER, HEADING, LEFT, Line, Style, Text, column, line, prose

book, read, read_file = pdf_reading.book, pdf_reading.read, pdf_reading.read_file

NAMES = ["Marsh Light", "Eel Call", "Reed Wall", "Low Tide"]
BOLD = Style("Times-Bold")


def sections(book, title):
    """A chapter with a section for each name, whose title `title(name, y)` sets."""
    book.draw(column([Text("Charms", CHAPTER), prose(0)], y=80))
    for at, name in enumerate(NAMES):
        y = 200 + 90 * at
        book.draw(title(name, y), column([prose(name, 5)], y=y + 2))
    return book


@pytest.mark.parametrize("style", [BOLD, HEADING])
def test_tags_beside_a_title_open_its_text(book, read, style):
    tags = ("  Level 2, Ongoing", Style("Times-Italic"))
    passages = read(sections(book, lambda name, y: Line(LEFT, y, [(name, style), tags])))
    assert list(passages) == ["Charms", *NAMES]
    assert passages["Eel Call"]["text"].startswith("Level 2, Ongoing")


def test_centring_alone_makes_a_heading(book, read):
    assert list(read(sections(book, lambda name, y: line(280, y, name)))) == ["Charms", *NAMES]


def test_underlining_alone_makes_a_heading(book, read):
    def underlined(name, y):
        book.box(LEFT, y + 1, 60, 0.5)
        return line(LEFT, y, name)

    passages = read(sections(book, underlined))
    assert list(passages) == ["Charms", *NAMES]


def test_sizes_that_jitter_are_one_level(book, read):
    sizes = dict(zip(NAMES, (15.3, 15, 14.7, 15), strict=True))
    sections(book, lambda name, y: line(LEFT, y - 4, name, HEADING._replace(size=sizes[name])))
    passages = read(book)
    assert len({str(passages[name]["path"]) for name in NAMES}) == 1


def test_section_numbers_outweigh_type(book, read):
    titles = [Text("5.4 Oars", HEADING), Text("5.5 Sails", HEADING._replace(size=13))]
    book.draw(column([Text("Boats", CHAPTER), prose(0), titles[0], prose(1), titles[1], prose(2)]))
    _, oars, sails = read(book).values()
    assert oars["path"] == sails["path"]


def test_a_style_that_also_sets_prose_keeps_its_headings(book, read):
    loud = Style("Helvetica", 13)
    parts = [
        [Text(name, loud), prose(name, 9), Text(prose(name), loud, space=14)] for name in NAMES
    ]
    book.draw(column([each for part in parts for each in part], y=60))
    assert list(read(book)) == NAMES


def test_a_chapters_number_does_not_stand_for_its_name(book, read):
    book.draw(column([Text("Chapter 3", HEADING), Text("Boats", CHAPTER), prose(0, 6)]))
    passages = read(book)
    assert list(passages) == ["Boats"]
    assert passages["Boats"]["text"].startswith("Chapter 3")


def test_a_stat_in_large_type_is_no_heading(book, read):
    stat = BODY._replace(size=12)
    parts = [[Text(n, HEADING), prose(n), Text(f"Cost - {len(n)}", stat), prose(1)] for n in NAMES]
    book.draw(column([each for part in parts for each in part]))
    assert list(read(book)) == NAMES


def test_a_diagrams_callout_is_no_heading(book, read):
    sections(book, lambda name, y: line(LEFT, y - 4, name, HEADING))
    book.draw(line(300, 268, "❶", Style("ZapfDingbats", 18)))
    assert list(read(book)) == ["Charms", *NAMES]


def test_a_raised_ending_stays_with_its_number(book, read):
    book.draw(
        line(LEFT, 100, "2", HEADING),
        line(LEFT + 0.62 * HEADING.size, 94, "ND", HEADING._replace(size=8)),
        line(LEFT + 0.62 * HEADING.size + 16, 100, "Tide", HEADING),
        column([prose(0), prose(1)], y=110),
    )
    assert list(read(book)) == ["2ND Tide"]


def test_titles_side_by_side_head_their_own_columns(book, read):
    title = BOLD._replace(size=1.2 * BODY.size)
    book.draw(column([Text("Charms", CHAPTER), prose(0)], y=80))
    book.draw(line(LEFT, 200, "Eel Call", title), line(320, 200, "Reed Wall", title))
    book.draw(*(column([prose(x, 20)], x=x, y=215, width=200) for x in (LEFT, 320)))
    passages = read(book)
    assert passages["Eel Call"]["text"] == prose(LEFT, 20)
    assert passages["Reed Wall"]["text"] == prose(320, 20)


def chapters(book, titles):
    for at, title in enumerate(titles):
        book.draw(column([title, prose(at, 8)])).next_page()
    return book


def test_one_outsized_title_takes_in_no_chapters(book, read):
    titles = [Text(name, CHAPTER) for name in (*NAMES, "Weirs", "Locks", "Barges")]
    titles[3] = Text(NAMES[3], CHAPTER._replace(size=40))
    assert not any(each["path"] for each in read(chapters(book, titles)).values())


def test_an_appendix_in_small_type_is_a_chapter(book, read):
    titles = [*(Text(name, CHAPTER) for name in NAMES), Text("Appendix A: Knots", HEADING)]
    assert not read(chapters(book, titles))["Appendix A: Knots"]["path"]
