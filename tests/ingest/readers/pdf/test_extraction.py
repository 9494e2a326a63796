import pytest
from reportlab.pdfbase.pdfdoc import PDFArray, PDFDictionary, PDFName, PDFString

from ingest.readers.pdf.document import read_pages
from ingest.readers.pdf.ligatures import restore_ligatures
from ingest.readers.pdf.model import Page, Span, Style
from support.pdfs import HEIGHT, WIDTH, Book, column, line, prose

SECRET = line(72, 500, "The ferryman is the traitor.")


def page_of(book):
    with book.save().open("rb") as stream:
        return read_pages(stream, "book.pdf", None, lambda *_: None).pages[0]


def text_of(page):
    return " ".join(span.text for span in page.spans)


def shaded(book):
    book.draw(SECRET).box(60, 480, 300, 40, shaded=True)


def pictured(book):
    book.draw(SECRET).picture(60, 480, 300, 40)


def clipped(book):
    path = book.canvas.beginPath()
    path.rect(0, 0, 20, 20)
    book.canvas.clipPath(path, stroke=0)
    book.draw(SECRET)


def invisible(book):
    book.canvas.drawString(72, 200, "The ferryman is the traitor.", mode=3)


def tinted(book):
    book.draw(SECRET).canvas.setFillAlpha(0.3)
    book.canvas.rect(60, HEIGHT - 520, 300, 40, stroke=0, fill=1)


def framed(book):
    book.draw(SECRET).box(60, 480, 300, 40)


def printed_again(book):
    shaded(book)
    book.draw(SECRET)


@pytest.mark.parametrize(
    ("draw", "times"),
    [(each, 0) for each in (shaded, pictured, clipped, invisible)]
    + [(each, 1) for each in (tinted, framed, printed_again)],
)
def test_only_what_the_page_shows_is_read(tmp_path, draw, times):
    book = Book(tmp_path / "book.pdf").draw(column([prose(1)]))
    draw(book)
    page = page_of(book)
    assert text_of(page).count("traitor") == times
    assert page.hides_text or times
    assert prose(1) in text_of(page)


@pytest.mark.parametrize("is_under", [True, False])
def test_an_ocr_layer_is_read(tmp_path, is_under):
    book = Book(tmp_path / "book.pdf")
    if is_under:
        book.draw(column([prose(1, 9), "The traitor."])).picture(0, 0, WIDTH, HEIGHT)
    else:
        invisible(book.picture(0, 0, WIDTH, HEIGHT))
    page = page_of(book)
    assert page.is_ocr
    assert "traitor" in text_of(page)


def test_a_form_is_read_where_it_is_placed(tmp_path):
    book = Book(tmp_path / "book.pdf")
    book.canvas.beginForm("inner")
    book.picture(100, 100, 50, 50).draw(line(72, 300, "Oars")).box(10, 10, 20, 20)
    shaded(book)
    book.canvas.endForm()
    book.canvas.translate(30, 0)
    book.canvas.doForm("inner")
    page = page_of(book)
    assert text_of(page) == "Oars"
    assert page.pictures == [pytest.approx((130, 100, 180, 150), abs=0.1)]
    assert len(page.shapes) == 2


def test_a_glyph_without_text_is_spelt_from_the_book_or_stays_marked():
    text = "A ra\ufdd5 may dri\ufdd5. Each raft can drift. \ufddcrst o\ufdd7x"
    span = Span(text, Style("Serif", 10, 0, False, False), 0, 9, 0)
    restore_ligatures([Page(1, 9, 9, spans=[span])])
    assert span.text == "A raft may drift. Each raft can drift. first o\ufffdx"


def test_fl_is_told_by_where_it_stands_in_a_font_that_has_fi():
    text = "fine fish #rst #ne #sh #nd %ag %ee re%ect in%ux"
    text = text.replace("#", "\ufdd4").replace("%", "\ufdd8")
    span = Span(f"{text} \ufdd4t", Style("Serif", 10, 0, False, False), 0, 9, 0)
    restore_ligatures([Page(1, 9, 9, spans=[span])])
    assert span.text == "fine fish first fine fish find flag flee reflect influx fit"


@pytest.mark.parametrize(("state", "times"), [("ON", 1), ("OFF", 0)])
def test_a_layer_is_read_only_if_it_is_switched_on(tmp_path, state, times):
    book = Book(tmp_path / "book.pdf").draw(column([prose(1)]))
    document = book.canvas._doc
    layer = document.Reference(PDFDictionary({"Type": PDFName("OCG"), "Name": PDFString("GM")}))
    catalog, layers = document.Catalog, PDFArray([layer])
    catalog.__NoDefault__ = [*catalog.__NoDefault__, "OCProperties"]
    catalog.OCProperties = PDFDictionary({"OCGs": layers, "D": PDFDictionary({state: layers})})
    book.canvas.addLiteral("/OC /Secrets BDC")
    book.draw(SECRET).canvas.addLiteral("EMC")
    book.next_page()
    document.Pages.pages[0].Resources = PDFDictionary(
        {"Font": document.Reference(document.idToObject["BasicFonts"])}
        | {"Properties": PDFDictionary({"Secrets": layer})}
    )
    page = page_of(book)
    assert (text_of(page).count("traitor"), page.hides_text) == (times, not times)
    assert prose(1) in text_of(page)


def test_a_title_that_is_cut_through_a_character_keeps_the_rest(tmp_path):
    path = Book(tmp_path / "book.pdf", "T" * 32).bookmark("B" * 32).draw(SECRET).save()
    data = path.read_bytes()
    for placeholder, text in ((b"T", "Fens  \ud83d"), (b"B", "Boats \ud83d")):
        cut = f"\ufeff{text}".encode("utf-16-be", "surrogatepass").hex().encode()
        data = data.replace(b"(%s)" % (placeholder * 32), b"<%s>" % cut)
    path.write_bytes(data)
    with path.open("rb") as stream:
        pdf = read_pages(stream, "book.pdf", None, lambda *_: None)
    assert (pdf.title, pdf.bookmarks) == ("Fens", {1: [("Boats", 0)]})
