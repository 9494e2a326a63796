"""Text that a PDF holds and its page does not show.

Geometry says which text may be hidden: by a layer, a clipping path, or something drawn over it.
Drawing that text settles it, since only PDFium knows what is switched off or transparent.
"""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Hashable, Iterator
from contextlib import closing
from math import ceil
from typing import Any

import pypdfium2
import pypdfium2.raw as pdfium

from ingest.readers.pdf import pdfium_ffi
from ingest.readers.pdf.drawn import Drawn, Rectangle, clips, layers

# In points: how far text may stick out of what covers it, and the least that can cover a letter.
_SLACK = 1.0
_SMALLEST_COVER = 4.0
# In points. The last letters of a line that overruns its frame are still part of their word.
_OVERRUN = 12
# So many of the texts that one thing may hide are tried. If they all show, so do the rest.
_SAMPLES = 3
# A scan is a picture over most of the page, and its text outweighs a stamp or a page number.
_SCAN_SHARE = 0.5
_OCR_SHARE = 0.5
# In points of text, about three lines: less under a full-page picture is just a running head.
_SHORTEST_OCR = 1000
# Lettering that is drawn as art, with invisible text for searching, is at most this much taller.
_LETTERING_HEIGHT = 3
# A colour that no book prints in, so that white text shows as well as black.
_BACKGROUND = (113, 201, 87, 255)
_MAX_PIXELS = 600
_FAR_AWAY = 100_000


def hidden_text(page: Any, drawn: list[Drawn]) -> tuple[set[int], bool]:
    """The text objects that do not show, and whether the page is a scan with an OCR layer."""
    texts = [each for each in drawn if each.kind == pdfium.FPDF_PAGEOBJ_TEXT and _area(each.box)]
    invisible = _invisible(texts)
    art = [each for each in drawn if each.kind != pdfium.FPDF_PAGEOBJ_TEXT]
    pictures = [each for each in art if each.kind == pdfium.FPDF_PAGEOBJ_IMAGE]
    most = _OCR_SHARE * _length(texts)
    if art and _length(invisible) > most:
        return set(), bool(pictures)
    hidden = {text for text in invisible if not any(_is_lettering(each, text) for each in art)}
    inked = [text for text in texts if text not in invisible]
    covers = _covers(drawn, inked)
    unseen = _unseen(page, drawn, inked, covers)
    # Some OCR programs write ordinary text, and lay the scan over it.
    scans = {each for each in pictures if _area(each.box) > _SCAN_SHARE * _area(page.get_bbox())}
    if _length({t for t in unseen if scans.intersection(covers[t])}) > max(most, _SHORTEST_OCR):
        return set(), True
    return {text.address for text in hidden | unseen}, False


def leave_out(hidden: set[int]) -> None:
    """Each is also moved away, or PDFium would skip a visible copy over it as a repeat."""
    for each in hidden:
        pdfium_ffi.set_active(each, False)
        pdfium_ffi.transform(each, 1, 0, 0, 1, _FAR_AWAY, _FAR_AWAY)


def _invisible(texts: list[Drawn]) -> set[Drawn]:
    addresses = [text.address for text in texts]
    modes, opacities = map(pdfium_ffi.render_mode, addresses), pdfium_ffi.colours(addresses)[3]
    return {
        text
        for text, mode, opacity in zip(texts, modes, opacities, strict=True)
        if mode == pdfium.FPDF_TEXTRENDERMODE_INVISIBLE
        or (mode == pdfium.FPDF_TEXTRENDERMODE_FILL and not opacity and _has_colour(text))
    }


def _has_colour(text: Drawn) -> bool:
    """An opacity that could not be read is 0 as well."""
    return bool(pdfium_ffi.has_transparency(text.address))


def _is_lettering(art: Drawn, text: Drawn) -> bool:
    height, tallness = text.box[3] - text.box[1], art.box[3] - art.box[1]
    return height / 2 < tallness < _LETTERING_HEIGHT * height and _overlap(art.box, text.box)


def _covers(drawn: list[Drawn], texts: list[Drawn]) -> dict[Drawn, list[Drawn]]:
    """For each text, the pictures and filled shapes that are drawn later, over all of it."""
    order = {each.address: at for at, each in enumerate(drawn)}
    rising = sorted(texts, key=lambda text: text.box[1])
    bottoms = [text.box[1] for text in rising]
    found = defaultdict(list)
    for at, cover in enumerate(drawn):
        left, bottom, right, top = cover.box
        if cover.kind == pdfium.FPDF_PAGEOBJ_TEXT:
            continue
        if min(right - left, top - bottom) < _SMALLEST_COVER:
            continue
        if cover.kind == pdfium.FPDF_PAGEOBJ_PATH and not pdfium_ffi.fill_modes([cover.address])[0]:
            continue
        for text in rising[bisect_left(bottoms, bottom - _SLACK) : bisect_right(bottoms, top)]:
            x0, _, x1, y1 = text.box
            if order[text.address] < at and max(left - x0, x1 - right, y1 - top) < _SLACK:
                found[text].append(cover)
    return found


def _causes(text: Drawn, covers: list[Drawn], known: dict[int, Rectangle]) -> Iterator[Hashable]:
    yield from covers
    yield from layers(text.address)
    left, bottom, right, top = text.box
    near = left - _OVERRUN, bottom, right + _OVERRUN, top
    yield from (box for box in clips(text.address, text.form, known) if not _overlap(box, near))
    # A form can belong to a layer without any mark that PDFium tells of.
    if text.form:
        yield text.form.address


def _unseen(
    page: Any, drawn: list[Drawn], texts: list[Drawn], covers: dict[Drawn, list[Drawn]]
) -> set[Drawn]:
    suspects: dict[Hashable, list[Drawn]] = defaultdict(list)
    known: dict[int, Rectangle] = {}
    on_page = page.get_bbox()
    for text in texts:
        for cause in _causes(text, covers.get(text, []), known):
            if _overlap(on_page, text.box):
                suspects[cause].append(text)
    if not suspects:
        return set()
    rotation = page.get_rotation()
    page.set_rotation(0)
    _activate(drawn, False)
    shows: dict[Drawn, bool] = {}

    def is_shown(text: Drawn) -> bool:
        if text not in shows:
            shows[text] = _shows(page, text, covers[text])
        return shows[text]

    for group in suspects.values():
        if not all(map(is_shown, group[:: ceil(len(group) / _SAMPLES)])):
            list(map(is_shown, group))
    _activate(drawn, True)
    page.set_rotation(rotation)
    return {text for text, shown in shows.items() if not shown}


def _shows(page: Any, text: Drawn, covers: list[Drawn]) -> bool:
    """Whether the text changes a pixel, with nothing else drawn but what may cover it."""
    _activate(covers, True)
    without = _pixels(page, text.box)
    _activate([text], True)
    changed = _pixels(page, text.box) != without
    _activate([text, *covers], False)
    return changed


def _activate(objects: list[Drawn], is_active: bool) -> None:
    for each in objects:
        pdfium_ffi.set_active(each.address, is_active)


def _pixels(page: Any, box: Rectangle) -> bytes:
    left, bottom, right, top = box
    scale = min(1.0, _MAX_PIXELS / max(right - left, top - bottom))
    size = ceil((right - left) * scale), ceil((top - bottom) * scale)
    page_left, _, _, page_top = page.get_bbox()
    corner = round((page_left - left) * scale), round((top - page_top) * scale)
    whole = (ceil(side * scale) for side in page.get_size())
    with closing(pypdfium2.PdfBitmap.new_native(*size, pdfium.FPDFBitmap_BGRx)) as bitmap:
        bitmap.fill_rect(_BACKGROUND, 0, 0, *size)
        pdfium.FPDF_RenderPageBitmap(bitmap, page, *corner, *whole, 0, 0)
        return bytes(bitmap.buffer)


def _area(box: Rectangle) -> float:
    return (box[2] - box[0]) * (box[3] - box[1])


def _length(texts: list[Drawn] | set[Drawn]) -> float:
    return sum(max(right - left, top - bottom) for _, _, (left, bottom, right, top), _ in texts)


def _overlap(one: Rectangle, other: Rectangle) -> bool:
    return one[0] < other[2] and other[0] < one[2] and one[1] < other[3] and other[1] < one[3]
