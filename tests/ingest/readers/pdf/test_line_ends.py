import pytest
from reportlab.pdfbase.pdfmetrics import registerFont
from reportlab.pdfbase.ttfonts import TTFont

from ingest import read_source
from support.pdfs import HEADING, LEFT, Book, Style, Text, column, line, prose


def last_lines(tmp_path, lines):
    book = Book(tmp_path / "core.pdf").draw(column([Text("Rowing", HEADING), prose(1, 8)]), lines)
    (file,) = read_source(book.save(), game="Fens")
    return [block.rich.text for block in file.book.passages[-1].body.blocks[1:]]


@pytest.mark.parametrize(
    ("width", "typed", "read"), [(360, "2\xad5", "2-5"), (0, "sev\xaderal", "several")]
)
def test_a_soft_hyphen_stays_where_it_is_printed(tmp_path, width, typed, read):
    name = f"Soft{width}"
    font = TTFont(name, "Vera.ttf")
    font.face.name = name.encode()
    font.face.charWidths[0xAD] = width
    registerFont(font)
    drawn = line(LEFT, 260, f"A skiff holds {typed} rowers.", Style(name))
    assert last_lines(tmp_path, drawn) == [f"A skiff holds {read} rowers."]


@pytest.mark.parametrize(
    "rows",
    [
        [f"{name} {'. ' * 85}{price} gp" for name, price in (("Rope", 2), ("Hook", 5))],
        [f"-{name} the boat {'on and ' * 13}on." for name in ("Pull", "Push")],
    ],
    ids=["leaders", "tight dashes"],
)
def test_rows_that_fill_their_lines_stay_apart(tmp_path, rows):
    lines = [line(LEFT, 260 + 12 * at, text) for at, text in enumerate(rows)]
    assert last_lines(tmp_path, lines) == rows
