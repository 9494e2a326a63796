"""Opening a PDF, and reading its pages without holding its art in memory."""

import io
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import dataclass
from typing import Any, BinaryIO

import pypdfium2
import pypdfium2.raw as pdfium

from glossary.errors import SourceError
from ingest.limits import MAX_PAGES, MAX_TEXT_BYTES, MEGABYTE, too_large
from ingest.options import Progress
from ingest.readers.pdf.model import Page
from ingest.readers.pdf.spans import extract

# PDFium keeps every picture that it has seen until the document is closed. So the document is
# opened afresh whenever about this much of the file has been read.
_HELD_BYTES = 24 * MEGABYTE


@dataclass(frozen=True, slots=True)
class Pdf:
    """`bookmarks` gives, for a page's number, the titles that lead to it and their depths."""

    pages: list[Page]
    unreadable: list[int]
    bookmarks: dict[int, list[tuple[str, int]]]
    title: str


class _Metered(io.RawIOBase):
    """A stream that counts the bytes read from it."""

    def __init__(self, stream: BinaryIO) -> None:
        self._stream = stream
        self.count = 0

    def seek(self, offset: int, whence: int = 0) -> int:
        return self._stream.seek(offset, whence)

    def tell(self) -> int:
        return self._stream.tell()

    def readinto(self, buffer: Any) -> int:
        size: int = self._stream.readinto(buffer)  # type: ignore[attr-defined]
        self.count += size
        return size


def read_pages(stream: BinaryIO, file: str, password: str | None, progress: Progress) -> Pdf:
    with closing(_open(stream, file, password)) as document:
        count, bookmarks = len(document), _bookmarks(document)
        title = document.get_metadata_value("Title")
    if count > MAX_PAGES:
        raise SourceError(f"{file} has more than {MAX_PAGES:,} pages. Split it into volumes.")
    pdf = Pdf([], [], bookmarks, " ".join(title.split()))
    length = 0
    for number, page in enumerate(_pages(stream, file, password, count), 1):
        progress(f"Reading {file}", number, count)
        if page is None:
            pdf.unreadable.append(number)
            continue
        pdf.pages.append(page)
        length += sum(len(span.text) for span in page.spans)
        if length > MAX_TEXT_BYTES:
            raise too_large(file)
    return pdf


def _pages(stream: BinaryIO, file: str, password: str | None, count: int) -> Iterator[Page | None]:
    index = 0
    while index < count:
        metered = _Metered(stream)
        with closing(_open(metered, file, password)) as document:
            metered.count = 0
            while index < count and metered.count < _HELD_BYTES:
                try:
                    with closing(document[index]) as page:
                        found = extract(page, index + 1, document.get_page_label(index))
                except (pypdfium2.PdfiumError, UnicodeError):
                    found = None
                yield found
                index += 1


def _open(stream: Any, file: str, password: str | None) -> Any:
    try:
        return pypdfium2.PdfDocument(stream, password=password)
    except pypdfium2.PdfiumError as error:
        if error.err_code == pdfium.FPDF_ERR_PASSWORD:
            if password:
                # One password is given for all the books of a folder, and this may need none.
                with suppress(pypdfium2.PdfiumError):
                    return pypdfium2.PdfDocument(stream)
            cause = "does not open with that password" if password else "needs a password"
            raise SourceError(f"{file} {cause}. Give the right one with --password.") from error
        if error.err_code == pdfium.FPDF_ERR_SECURITY:
            raise SourceError(
                f"{file} is locked to one reading program. Ask its seller for an ordinary PDF."
            ) from error
        raise SourceError(
            f"{file} is damaged, cut short or not a PDF. Download it again."
        ) from error


def _bookmarks(document: Any) -> dict[int, list[tuple[str, int]]]:
    found: dict[int, list[tuple[str, int]]] = defaultdict(list)
    for bookmark in document.get_toc():
        destination = bookmark.get_dest()
        index = destination.get_index() if destination else None
        if index is not None:
            found[index + 1].append((bookmark.get_title(), bookmark.level))
    return dict(found)
