"""PDF to blocks. A PDF holds only positioned letters, so each book's layout is learnt afresh."""

import re
from collections.abc import Sequence
from typing import BinaryIO

from glossary.errors import SourceError
from glossary.notes import make_note
from ingest.blocks import Document
from ingest.gc_tuning import relaxed_gc
from ingest.options import Progress
from ingest.readers.pdf.asides import with_asides_last
from ingest.readers.pdf.blocks import blocks_of
from ingest.readers.pdf.dehyphenate import Words
from ingest.readers.pdf.document import Pdf, read_pages
from ingest.readers.pdf.figures import take_figures
from ingest.readers.pdf.headers_footers import remove_credits, remove_listings, remove_running_lines
from ingest.readers.pdf.headings import mark_headings
from ingest.readers.pdf.line_looks import take_stated_lines
from ingest.readers.pdf.line_roles import with_roles
from ingest.readers.pdf.lines import page_lines
from ingest.readers.pdf.model import Notes, Page
from ingest.readers.pdf.ocr import normalise_ocr
from ingest.readers.pdf.page_numbers import printed_numbers
from ingest.readers.pdf.paragraphs import Setting, joined, learn_setting
from ingest.readers.pdf.places import printing_of
from ingest.readers.pdf.sidebars import units_in_order
from ingest.readers.pdf.symbols import name_symbols
from ingest.readers.pdf.tables import mark_loose_headers
from ingest.readers.plain_text_fallback import with_inferred_structure
from ingest.sources.line_rules import LineRule

_OCR = "Run it through OCR, for example with ocrmypdf, and add the result."
# In characters. A scan has no more text than a shop's stamp.
_LONGEST_STAMP = 150
# What programs put for a title when the author gave none.
_NOT_A_TITLE = re.compile(r"\.\w{2,4}$|^untitled|^microsoft |^document\d*$|_|^\W*$", re.IGNORECASE)

# A scanned page is a picture that covers it, apart from the margins.
_PICTURE_SHARE = 0.7


@relaxed_gc()
def read_pdf(
    stream: BinaryIO,
    file: str,
    password: str | None,
    symbols: dict[str, str],
    progress: Progress,
    rules: Sequence[LineRule] = (),
) -> Document:
    pdf = read_pages(stream, file, password, progress)
    progress(f"Finding the rules in {file}", 0, 0)
    pages, notes = pdf.pages, Notes(file)
    printed, setting = find_lines(pdf, notes)
    stated = take_stated_lines(pages, setting.body, rules, notes)
    icons = name_symbols(pages, setting.body, symbols, notes)
    if pdf.is_locked:
        # Nothing can be drawn without the password, so the marks must not promise a picture.
        icons = {}
        for page in pages:
            page.figures = [figure._replace(target="") for figure in page.figures]
    units = list(units_in_order(pages, setting))
    mark_headings(units, setting.body, pdf.bookmarks, pages, notes)
    units = with_roles(units, stated)
    mark_loose_headers(units)
    units = list(with_asides_last(joined(units), setting.body))
    blocks = blocks_of(units, Words(pages, setting.body), printed, file)
    blocks = with_inferred_structure(blocks)
    meta = {} if _NOT_A_TITLE.search(pdf.title) else {"title": pdf.title}
    notes.sort(key=lambda note: note.page or 0)
    return Document(file, blocks, list(notes), meta, printing=printing_of(units, pages, icons))


def find_lines(pdf: Pdf, notes: Notes) -> tuple[dict[int, str], Setting]:
    """Give each page the lines of its own text. Returns the printed page numbers too."""
    pages, file = pdf.pages, notes.file
    if pdf.is_locked:
        notes.append(make_note("password", file))
    normalise_ocr(pages, notes)
    for page in pages:
        page.lines = page_lines(page)
    printed = printed_numbers(pages, remove_running_lines(pages, notes))
    _note_pages_without_text(pdf, notes)
    setting = learn_setting(pages)
    remove_listings(pages, notes)
    for page in pages:
        remove_credits(page, setting.body, notes)
    take_figures(pages, setting.body)
    return printed, setting


def _is_one_picture(page: Page) -> bool:
    area = sum((box.x1 - box.x0) * (box.bottom - box.top) for box in page.pictures)
    return area > _PICTURE_SHARE * page.width * page.height


def _note_pages_without_text(pdf: Pdf, notes: Notes) -> None:
    """Refuse a scan, even one that a shop has stamped with text."""
    if not pdf.pages:
        raise SourceError(f"{notes.file} is damaged: no page of it can be read. Download it again.")
    letters = sum(len(line.text) for page in pdf.pages for line in page.lines)
    if not letters and not any(page.pictures or page.shapes for page in pdf.pages):
        raise SourceError(
            f"{notes.file} has no text: it is empty, damaged or a scan. "
            "Download it again, or run it through OCR, for example with ocrmypdf."
        )
    mostly_pictures = 2 * sum(map(_is_one_picture, pdf.pages)) > len(pdf.pages)
    if not letters or (mostly_pictures and letters < _LONGEST_STAMP):
        raise SourceError(f"{notes.file} has no text: it looks like a scan. {_OCR}")
    for page in pdf.pages:
        if page.hides_text:
            notes.add("hidden-text.pdf", page.number)
        if not page.lines:
            notes.add("no-text", page.number, advice=_OCR)
    for number in pdf.unreadable:
        notes.add("damaged-page", number)
