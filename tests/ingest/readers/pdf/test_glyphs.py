"""Characters that a font gives wrongly, and letters that only look like icons."""

import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from reportlab.pdfbase.pdfmetrics import registerFont
from reportlab.pdfbase.ttfonts import TTFont

from ingest import read_source
from support import pdf_reading
from support.pdfs import BODY, HEADING, LEFT, Line, Style, Text, column, prose

book = pdf_reading.book

# Left, bottom, right and top, in thousandths of an em.
LETTER, QUOTE = (50, 0, 450, 700), (80, 480, 200, 700)
EN_DASH, EM_DASH = (0, 250, 500, 300), (0, 250, 950, 300)


@pytest.fixture
def one_glyph(tmp_path, monkeypatch):
    """The style of an embedded font that draws `character` as a rectangle, under a glyph name."""

    def one_glyph(character, name, outline):
        left, bottom, right, top = outline
        pen = TTGlyphPen(None)
        pen.moveTo((left, bottom))
        for corner in ((left, top), (right, top), (right, bottom)):
            pen.lineTo(corner)
        pen.closePath()
        font, path = FontBuilder(1000), tmp_path / "font.ttf"
        font.setupGlyphOrder([".notdef", name])
        font.setupCharacterMap({ord(character): name})
        font.setupGlyf({".notdef": TTGlyphPen(None).glyph(), name: pen.glyph()})
        font.setupHorizontalMetrics({".notdef": (500, 0), name: (right + 30, left)})
        font.setupHorizontalHeader(ascent=800, descent=-200)
        face = f"Fen{ord(character)}{name.replace('.', '')}{right}"
        font.setupNameTable({"familyName": face, "styleName": "Regular", "psName": face})
        font.setupOS2()
        font.setupPost()
        font.save(path)
        embedded = TTFont(face, path)
        # reportlab's subsets drop the glyphs' names. The whole font has the same two glyphs.
        font.setupCharacterMap(dict.fromkeys((1, ord(character)), name))
        font.save(path)
        monkeypatch.setattr(embedded.face, "makeSubset", lambda _: path.read_bytes())
        registerFont(embedded)
        return Style(face)

    return one_glyph


def text_with(book, *lines):
    book.draw(column([Text("Boats", HEADING), prose(1, 9)]))
    book.draw([Line(LEFT, 300 + 20 * at, runs) for at, runs in enumerate(lines)])
    [found] = read_source(book.save(), game="Fens")
    return " ".join(passage.body.text for passage in found.book.passages)


@pytest.mark.parametrize(
    ("given", "outline", "meant"),
    [("í", QUOTE, "’"), ("ó", EM_DASH, "—"), ("ñ", EN_DASH, "–"), ("í", LETTER, "í")],
)
def test_an_accented_letter_that_is_drawn_as_punctuation_is_read_as_it(
    book, one_glyph, given, outline, meant
):
    runs = [("It is the rower", BODY), (given, one_glyph(given, "mark", outline)), ("s oar.", BODY)]
    assert f"rower{meant}s oar" in text_with(book, runs)


@pytest.mark.parametrize(
    ("name", "meant"),
    [("seven.tnum", "7"), ("sevenoldstyle", "7"), ("f_i", "fi"), ("seven", "[symbol U+E001]")],
)
def test_a_private_code_is_read_from_its_glyphs_name(book, one_glyph, name, meant):
    runs = [("It costs ", BODY), ("\ue001", one_glyph("\ue001", name, LETTER)), (" today.", BODY)]
    assert f"It costs {meant} today." in text_with(book, runs)


@pytest.mark.parametrize(("spells", "read_as"), [(True, "A"), (False, "[symbol A]")])
def test_letters_are_icons_only_in_a_font_that_never_spells(book, spells, read_as):
    other = Style("Courier")
    lines = [[(f"{who} takes seat ", BODY), ("A", other), (" now.", BODY)] for who in "XYZ"]
    # Some programs draw each letter of a word apart, which a change of colour stands for here.
    word = [(c, other._replace(colour=(at / 9, 0, 0))) for at, c in enumerate("stern")]
    text = text_with(book, *lines, *[[("Sit at the ", BODY), *word]] * spells)
    assert text.count(f"seat {read_as} now.") == 3


@pytest.mark.parametrize(("outline", "meant"), [((0, 250, 300, 300), "-"), (LETTER, "A")])
def test_a_capital_that_is_drawn_as_a_hyphen_is_read_as_one(book, one_glyph, outline, meant):
    runs = [("It is a flat", BODY), ("A", one_glyph("A", "mark", outline)), ("keeled boat.", BODY)]
    assert f"flat{meant}keeled" in text_with(book, runs).replace("[symbol A]", "A")


def test_a_word_that_is_parted_after_a_ligature_is_joined(book):
    lines = ["An off ering is an offering.", "Cast off side by side, and stay off the offside."]
    text = text_with(book, *([(each, BODY)] for each in lines))
    assert "An offering is" in text
    assert "Cast off side by" in text
