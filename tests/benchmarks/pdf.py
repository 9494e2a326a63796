"""Reading a PDF into passages, against PDFium's bare extraction of its text."""

import time
from contextlib import closing

import pypdfium2

from ingest.pipeline import read_source
from support.pdfs import HEADING, Book, Text, columns, prose

PAGES, TRIES = 150, 3


def run(options, folder):
    path = options.pdf or _generated(folder / "book.pdf")
    # Taking turns spreads any other load on the machine over both.
    tries = [(_seconds(_bare_text, path), _seconds(read_source, path)) for _ in range(TRIES)]
    bare, reading = map(min, zip(*tries, strict=True))
    with closing(pypdfium2.PdfDocument(path)) as document:
        pages = len(document)
    print(f"{path.name}, {pages} pages; CPU time, best of {TRIES}")
    print(f"bare text      {bare:6.2f} s  {pages / bare:5.0f} pages/s")
    print(f"into passages  {reading:6.2f} s  {pages / reading:5.0f} pages/s")
    print(f"ratio          {reading / bare:6.1f}")


def _seconds(work, path):
    start = time.process_time()
    work(path)
    return time.process_time() - start


def _bare_text(path):
    with closing(pypdfium2.PdfDocument(path)) as document:
        return [page.get_textpage().get_text_range() for page in document]


def _generated(path):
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
