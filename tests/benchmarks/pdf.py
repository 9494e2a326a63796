"""Reading a PDF and drawing its pages, against PDFium's bare text and bare rendering."""

import time
from contextlib import closing

import pypdfium2

from ingest.pipeline import read_source
from kb._drawing import draw_page, page_sizes
from support.pdfs import HEADING, Book, Text, columns, prose

PAGES, TRIES = 150, 3
PAGES_DRAWN = 64


def run(options, folder):
    path = options.pdf or generated_pdf(folder / "book.pdf")
    # Taking turns spreads any other load on the machine over both.
    tries = [(_seconds(_bare_text, path), _seconds(read_source, path)) for _ in range(TRIES)]
    bare, reading = map(min, zip(*tries, strict=True))
    with closing(pypdfium2.PdfDocument(path)) as document:
        pages = len(document)
    print(f"{path.name}, {pages} pages; CPU time, best of {TRIES}")
    print(f"bare text      {bare:6.2f} s  {pages / bare:5.0f} pages/s")
    print(f"into passages  {reading:6.2f} s  {pages / reading:5.0f} pages/s")
    print(f"ratio          {reading / bare:6.1f}")
    _drawing(path, min(pages, PAGES_DRAWN))


def _drawing(path, pages):
    """Wall time, since a worker does the drawing. Each page is drawn once, so none is cached."""
    bare = drawn = largest = 0
    with closing(pypdfium2.PdfDocument(path)) as document:
        for number in range(1, pages + 1):
            scale = page_sizes(path, number).result().width / document.get_page_size(number - 1)[0]
            start = time.perf_counter()
            document[number - 1].render(scale=scale)
            middle = time.perf_counter()
            largest = max(largest, len(draw_page(path, number).result().data))
            bare, drawn = bare + middle - start, drawn + time.perf_counter() - middle
    print(f"\n{pages} pages drawn; wall time, taking turns")
    print(f"bare rendering {1000 * bare / pages:6.1f} ms a page")
    print(f"as an image    {1000 * drawn / pages:6.1f} ms a page, at most {largest // 1000} KB")
    print(f"ratio          {drawn / bare:6.1f}")


def _seconds(work, path):
    start = time.process_time()
    work(path)
    return time.process_time() - start


def _bare_text(path):
    with closing(pypdfium2.PdfDocument(path)) as document:
        return [page.get_textpage().get_text_range() for page in document]


def generated_pdf(path):
    book = Book(path)
    for page in range(PAGES):
        sides = [
            [part for rule in range(first, first + 4) for part in _rule(rule)]
            for first in (8 * page, 8 * page + 4)
        ]
        book.draw(*columns(*sides)).next_page()
    return book.save()


def _rule(number):
    return [Text(f"Rule {number}", HEADING), prose(number), f"**Case {number}.** {prose(-number)}"]
