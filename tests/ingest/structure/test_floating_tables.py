"""A captioned table belongs to the section that it is about."""

import pytest

from glossary.model.body import Table
from glossary.model.tree import Tree
from ingest.pipeline import read_source
from support import pdfs

TABLE = "| Name | Span |\n|---|---|\n| Diamond | 3 |\n| Delta | 5 |"
BOOK = """# Flying

## Kites

{intro}

### Tails

A tail steadies whatever it hangs from.

### Knots

**Hitch.** It slips when the line goes slack.

**Bend.** {last}

{caption}

{table}

† Measured in hands.

## Winds

{far}
"""
PLAIN = {"intro": "Each flier has one.", "last": "It joins two lines.", "far": "They blow."}


def holders(tmp_path, caption, **texts):
    path = tmp_path / "flying.md"
    path.write_text(BOOK.format(caption=caption, table=TABLE, **PLAIN | texts))
    [found] = read_source(path)
    return [p for p in found.book.passages if any(isinstance(b, Table) for b in p.body.blocks)]


@pytest.mark.parametrize(
    ("caption", "texts", "holder"),
    [
        ("**Kites**", {}, "Kites"),
        ("Table 2-1: Kites", {}, "Kites"),
        ("**Common Shapes**", {"intro": "Pick one from the Common Shapes table."}, "Kites"),
        ("**Table 4: Shapes**", {"intro": "Pick one from Table 4."}, "Kites"),
        ("**Table 4: Shapes**", {"intro": "Pick one from Table 4-2."}, "Knots"),
        ("**Common Shapes**", {"intro": "The common shapes are cheap."}, "Knots"),
        ("**Common Shapes**", {}, "Knots"),
        ("**Kites**", {"last": "It holds only these:"}, "Bend"),
    ],
)
def test_a_table_goes_to_the_section_that_it_names_or_that_names_it(
    tmp_path, caption, texts, holder
):
    found = holders(tmp_path, caption, **texts)
    assert [each.title for each in found] == [holder]


def test_a_table_takes_its_caption_and_footnote_along(tmp_path):
    [kites] = holders(tmp_path, "**Kites**")
    assert kites.body.text == (
        "Each flier has one.\n\nKites\n\nName\tSpan\nDiamond\t3\nDelta\t5\n\n† Measured in hands."
    )


def test_the_terms_after_a_table_that_has_left_keep_their_places(tmp_path):
    path = tmp_path / "flying.md"
    path.write_text(
        f"# Kites\n\nThey fly.\n\n## Knots\n\nTie one.\n\n**Kites**\n\n{TABLE}\n\n"
        "**Hitch.** It slips when the line goes slack.\n\nAll knots weaken a line."
    )
    [found] = read_source(path)
    knots = next(each for each in found.book.passages if each.title == "Knots")
    assert Tree([found.book]).whole_text(knots) == (
        "Tie one.\n\nHitch. It slips when the line goes slack.\n\nAll knots weaken a line."
    )
    rows = [each for each in found.book.passages if each.kind == "table-row"]
    assert [(row.title, row.path) for row in rows] == [("Diamond", ["Kites"]), ("Delta", ["Kites"])]


def test_in_a_pdf_the_caption_is_a_heading_that_moves_with_its_table(tmp_path):
    prose = "A flier needs a steady wind, an open field and a good deal of patience. " * 4
    minor = pdfs.Style("Helvetica-Bold", 10.5)
    titles = [("Kites", pdfs.CHAPTER), ("Tails", pdfs.HEADING), ("Knots", pdfs.HEADING)]
    book = pdfs.Book(tmp_path / "flying.pdf")
    book.draw(pdfs.column([pdfs.Text(*each) for title in titles for each in (title, (prose,))]))
    book.draw(pdfs.row([72], 480, ["Kites"], minor))
    rows = [["**Name**", "**Span**", "**Price**"], ["Diamond", "3", "2 marks"]]
    rows += [["Delta", "5", "4 marks"], ["Box", "4", "9 marks"]]
    for at, cells in enumerate(rows):
        book.draw(pdfs.row([72, 200, 320], 500 + 14 * at, cells))
    [found] = read_source(book.save())
    headings = [(each.title, each.path) for each in found.book.printed]
    assert headings == [
        ("Kites", []),
        *((title, ["Kites"]) for title in ("Kites", "Tails", "Knots")),
    ]
