"""What stands where one section ends and the next begins."""

from ingest import read_source
from support import pdf_reading
from support.pdfs import BODY, CHAPTER, HEADING, LEFT, SMALL, Text, column, line, prose, row

book = pdf_reading.book

TITLES = ("Oars", "Sails", "Tides")


def passages(book):
    [found] = read_source(book.save(), game="Fens")
    return {passage.title: passage for passage in found.book.passages}


def test_a_link_back_to_the_contents_is_left_out(book):
    for at, title in enumerate(TITLES):
        book.draw(column([Text(title, HEADING), prose(at, 4 + 4 * at), "back to index"]))
        book.next_page()
    found = passages(book)
    assert [found[title].body.text for title in TITLES] == [prose(n, 4 + 4 * n) for n in range(3)]


def test_a_huge_chapter_number_is_in_no_title_and_no_text(book):
    titles = ["Oars", "A\nVery\nLong\nHaul", "Tides"]
    for at, title in enumerate(titles):
        book.draw(line(LEFT, 190, str(at + 21), CHAPTER._replace(size=90)))
        book.draw(column([Text(title, CHAPTER._replace(size=34)), prose(at, 9)], y=192))
        book.next_page()
    texts = {title: passage.body.text for title, passage in passages(book).items()}
    assert texts == {" ".join(title.split()): prose(at, 9) for at, title in enumerate(titles)}


def test_steps_with_their_numbers_in_plain_type_are_titles(book):
    page = [Text("A Round", HEADING), Text(prose(9), space=14)]
    for at, (number, name) in enumerate(zip(("1st", "2nd", "3rd"), TITLES, strict=True)):
        page += [
            f"{number}: **Check {name}**{' **(**at once)' * (at == 2)}",
            Text(prose(at, 5), space=14),
        ]
    found = passages(book.draw(column(page)))
    assert "(at once)" in found["Check Tides"].body.text
    step = found["Check Sails"]
    assert (step.path, step.body.text.split()) == (["A Round"], ["2nd:", *prose(1, 5).split()])


def test_tables_with_tiered_headers_keep_their_titles_and_are_doubted(book):
    book.draw(column([Text("Fares", CHAPTER), prose(1, 9)]))
    bold = BODY._replace(font="Times-Bold")
    for at, title in enumerate(TITLES):
        y = 260 + 150 * at
        book.draw(line(LEFT, y, title, HEADING), row((72, 150, 230), y + 32, "ABC", bold))
        book.draw(line(400, y + 24, "Fare", bold))
        book.draw(line(335, y + 34, "given the number of riders who share the same boat", SMALL))
        book.draw(row((330, 410, 490), y + 54, ("1", "2", "3+"), bold))
        for n in (1, 2):
            cells = (f"{title} {n}", "X", "1", "16", "8", "4")
            book.draw(row((72, 150, 230, 330, 410, 490), y + 54 + 18 * n, cells))
    found = passages(book)
    for title in TITLES:
        assert found[title].path == ["Fares"]
        assert found[title].body.text.count("given the number") == 1
        assert f"{title} 2\tX" in found[title].body.text
        assert "misaligned-table" in [doubt.code for doubt in found[title].doubts]


def test_a_question_mark_after_a_blank_stays_with_its_question(book):
    book.draw(column([Text("Oars", HEADING), prose(1, 9), "Ask who will row to"])).next_page()
    book.draw(column([Text("?", indent=90), prose(2, 9)]))
    assert "row to ?" in passages(book)["Oars"].body.text
