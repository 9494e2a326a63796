"""Drawing a PDF's pages. Only workers import this, and with it PDFium and Pillow."""

import io
import math
import os
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any

import pypdfium2

from glossary.errors import SourceError
from ingest.readers.pdf import in_worker
from ingest.readers.pdf.document import PdfFile
from kb._drawing.model import Area, Cause, DrawingError, Image, PageSizes

# About 140 dots an inch for a usual page. A poster gets no more.
MAX_PIXELS = 1_800_000
# So that a long, thin page is bounded too.
_LONGEST_SIDE = 8000
# A column of text then has a pixel for each of a phone's.
_AREA_PIXELS_PER_POINT = 4
# JPEG, since WebP and PNG take longer to encode than the page takes to draw. The first of these
# qualities that fits the size is used, and only a crowded page needs the second.
_QUALITIES = (40, 25, 10)
_MAX_BYTES = 290_000


def page_sizes(path: str, number: int) -> PageSizes:
    with _document(path, number) as document:
        size = document.get_page_size(number - 1)
        return PageSizes(len(document), *(math.ceil(side * _fitting(*size)) for side in size))


def draw_page(path: str, number: int) -> Image:
    with _document(path, number) as document, closing(document[number - 1]) as page:
        return _drawn(page, _fitting(*page.get_size()))


def draw_area(path: str, number: int, area: Area) -> Image:
    left, top, right, bottom = (min(1.0, max(0.0, edge)) for edge in area)
    with _document(path, number) as document, closing(document[number - 1]) as page:
        width, height = page.get_size()
        fitting = _fitting((right - left) * width, (bottom - top) * height)
        margins = (left * width, (1 - bottom) * height, (1 - right) * width, top * height)
        return _drawn(page, min(_AREA_PIXELS_PER_POINT, fitting), margins)


def _fitting(width: float, height: float) -> float:
    """The most pixels that a point may take."""
    if not (width > 0 and height > 0):
        raise DrawingError(Cause.DAMAGED)
    return min(math.sqrt(MAX_PIXELS / (width * height)), _LONGEST_SIDE / max(width, height))


def _drawn(page: Any, scale: float, margins: Area = (0, 0, 0, 0)) -> Image:
    # Pillow takes this layout of pixels without copying it.
    options = {"rev_byteorder": True, "prefer_bgrx": True}
    pixels = page.render(scale=scale, crop=margins, **options).to_pil()
    for quality in _QUALITIES:
        pixels.save(encoded := io.BytesIO(), "JPEG", quality=quality)
        if encoded.tell() <= _MAX_BYTES:
            break
    return Image(encoded.getvalue(), "image/jpeg", *pixels.size)


@contextmanager
def _document(path: str, number: int) -> Iterator[Any]:
    """The open PDF, if it has that page."""
    try:
        # The time is in its name so that a file which has been replaced is opened afresh.
        name = f"{path} of {os.stat(path).st_ctime_ns}"
        document = in_worker.open_document(PdfFile(path, name, None))
        if not 1 <= number <= len(document):
            raise DrawingError(Cause.NO_SUCH_PAGE)
        yield document
    except SourceError as error:
        is_locked = getattr(error.__cause__, "err_code", 0) == pypdfium2.raw.FPDF_ERR_PASSWORD
        raise DrawingError(Cause.LOCKED if is_locked else Cause.DAMAGED) from error
    except OSError as error:
        raise DrawingError(Cause.MISSING) from error
    except (pypdfium2.PdfiumError, ValueError) as error:
        raise DrawingError(Cause.DAMAGED) from error
