"""What a worker process does with a PDF. Only workers import this, and with it PDFium."""

import copyreg
import ctypes
import io
from collections import defaultdict
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import fields
from operator import attrgetter
from typing import Any

import pypdfium2
import pypdfium2.raw as pdfium

from glossary.errors import Question, SourceError
from ingest.gc_tuning import relaxed_gc
from ingest.limits import MEGABYTE
from ingest.readers.pdf.document import Pdf, PdfFile
from ingest.readers.pdf.model import Page, Span
from ingest.readers.pdf.spans import extract

# PDFium keeps every picture that it has seen until the document is closed. So the document is
# opened afresh whenever about this much of the file has been read.
_HELD_BYTES = 24 * MEGABYTE

# A span travels as a plain tuple, without its fields' names.
_span_values = attrgetter(*(each.name for each in fields(Span)))
copyreg.pickle(Span, lambda span: (Span, _span_values(span)))


class _Metered(io.FileIO):
    """A file that counts the bytes read from it."""

    count = 0

    def readinto(self, buffer: Any) -> int:
        size = super().readinto(buffer) or 0
        self.count += size
        return size


_opened: dict[PdfFile, tuple[Any, _Metered]] = {}


def describe(file: PdfFile) -> tuple[int, Pdf]:
    """How many pages it has, and all but those pages."""
    document = open_document(file)
    title = _text(pdfium.FPDF_GetMetaText, document, b"Title\0")
    return len(document), Pdf([], [], _bookmarks(document), title, _is_locked(file))


def _is_locked(file: PdfFile) -> bool:
    if not file.password:
        return False
    try:
        pypdfium2.PdfDocument(file.path).close()
    except pypdfium2.PdfiumError:
        return True
    return False


@relaxed_gc()
def read_page(file: PdfFile, index: int) -> Page | None:
    document = open_document(file)
    try:
        with closing(document[index]) as page:
            return extract(page, index + 1, _text(pdfium.FPDF_GetPageLabel, document, index))
    except (pypdfium2.PdfiumError, UnicodeError):
        return None


def close() -> None:
    while _opened:
        for each in _opened.popitem()[1]:
            each.close()


def open_document(file: PdfFile) -> Any:
    if file not in _opened or _opened[file][1].count > _HELD_BYTES:
        close()
        stream = _Metered(file.path)
        _opened[file] = _open(stream, file.name, file.password), stream
        stream.count = 0
    return _opened[file][0]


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
            raise SourceError(
                f"{file} {cause}.",
                "Give the right one with --password.",
                question=Question("password"),
            ) from error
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
            found[index + 1].append((_text(pdfium.FPDFBookmark_GetTitle, bookmark), bookmark.level))
    return dict(found)


def _text(getter: Callable[..., int], *arguments: Any) -> str:
    """Programs cut a long title anywhere, even through a character, which is then left out."""
    buffer = ctypes.create_string_buffer(getter(*arguments, None, 0))
    getter(*arguments, buffer, len(buffer))
    return " ".join(buffer.raw[:-2].decode("utf-16-le", "ignore").split())
