"""How many passages of a PDF have their own words, and no others, inside their boxes.

    PYTHONPATH=tests python -m quality.boxes BOOK.pdf...

PDFium places each of a page's characters on its image, and those whose middles fall inside a
passage's boxes are compared with its title and text. None of the reader's geometry is used.
"""

import ctypes
import re
import sys
import unicodedata
from collections import Counter
from contextlib import closing
from functools import cache
from pathlib import Path

import pypdfium2

from ingest.pipeline import read_source

# The share of letters and digits that must agree, both ways. List numbers are in no text.
AGREEMENT = 0.95
_GRID = 10_000
_NOT_PRINTED = re.compile(r"\[symbol [^\]]*\]|\[Picture\b")


def letters(text):
    return Counter(filter(str.isalnum, unicodedata.normalize("NFKC", text).casefold()))


def characters(page):
    """Each character, with its middle as fractions of the page's image."""
    x, y, found = ctypes.c_int(), ctypes.c_int(), []
    with closing(page.get_textpage()) as text:
        for at in range(text.count_chars()):
            left, bottom, right, top = text.get_charbox(at)
            middle = (left + right) / 2, (bottom + top) / 2
            pypdfium2.raw.FPDF_PageToDevice(page, 0, 0, _GRID, _GRID, 0, *middle, x, y)
            character = chr(pypdfium2.raw.FPDFText_GetUnicode(text, at))
            found.append((character, x.value / _GRID, y.value / _GRID))
    return found


def boxed_texts(path):
    """Each passage of a PDF, with the text inside its boxes."""
    [found] = read_source(path)
    with closing(pypdfium2.PdfDocument(path)) as pdf:
        on_page = cache(lambda number: characters(pdf[number - 1]))
        return [(passage, text_inside(passage.boxes, on_page)) for passage in found.book.printed]


def text_inside(boxes, on_page):
    inside = {
        (page, at): character
        for page, left, top, right, bottom in boxes
        for at, (character, x, y) in enumerate(on_page(page))
        if left <= x <= right and top <= y <= bottom
    }
    return "".join(inside.values())


def is_right(passage, inside):
    title = "" if passage.reason == "opening_text" else passage.title
    own, boxed = letters(_NOT_PRINTED.sub("", f"{title} {passage.body.readable}")), letters(inside)
    return (own & boxed).total() >= AGREEMENT * max(own.total(), boxed.total())


def main(paths):
    right = total = 0
    for path in map(Path, paths):
        results = [is_right(*each) for each in boxed_texts(path)]
        right, total = right + sum(results), total + len(results)
        print(f"{sum(results) / len(results):7.1%} of {len(results):5} {path.name}")
    print(f"{right / total:7.1%} of {total:5} in all")


if __name__ == "__main__":
    main(sys.argv[1:])
