from ingest.readers.pdf.lines import make_line
from ingest.readers.pdf.model import Span, Style


def test_a_list_number_that_is_drawn_digit_by_digit_is_one_number():
    style = Style("Serif", 10, 0, False, False)
    pieces = [("1", 0, 5, True), ("1", 5, 10, False), (".", 10, 12, False), ("A key", 15, 40, True)]
    spans = [Span(text, style, x0, x1, 100, spaced) for text, x0, x1, spaced in pieces]
    line = make_line(spans, 0, 1)
    assert (line.marker, line.text) == ("11.", "A key")
