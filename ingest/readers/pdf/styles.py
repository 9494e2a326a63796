"""The style of the text at given places on a page."""

import ctypes
import math
import re
from collections.abc import Sequence
from itertools import repeat

import pypdfium2.raw as pdfium

from ingest.readers.pdf import pdfium_ffi
from ingest.readers.pdf.model import Style

_SUBSET = re.compile(r"^[A-Z]{6}\+")
_BOLD_NAME = re.compile(r"bold|black|heavy|demi|semib|\bbd|-b$|bx\d|-medi(?:ital)?$", re.IGNORECASE)
_ITALIC_NAME = re.compile(r"ital|oblique|slant|-\w*it$|ti\d", re.IGNORECASE)
_ITALIC_FLAG, _BOLD_FLAG = 1 << 6, 1 << 18
_OUTLINED = (pdfium.FPDF_TEXTRENDERMODE_FILL_STROKE, pdfium.FPDF_TEXTRENDERMODE_FILL_STROKE_CLIP)
_SLANT = 0.1


def styles_at(
    text_page: int, characters: Sequence[int], objects: Sequence[int]
) -> list[tuple[Style, int]]:
    """Each style, with the text's angle in degrees."""
    keys = list(
        zip(
            map(pdfium_ffi.object_font, objects),
            map(pdfium_ffi.size_at, repeat(text_page), characters),
            map(pdfium_ffi.render_mode, objects),
            *pdfium_ffi.matrices_at(text_page, characters)[:4],
            *pdfium_ffi.colours(objects)[:3],
            strict=True,
        )
    )
    faces = {font: _face(font) for font in {key[0] for key in keys}}
    found = {}
    for key in set(keys):
        font, size, mode, a, b, c, d, red, green, blue = key
        name, bold, italic = faces[font]
        across, up = math.hypot(a, b) or 1, math.hypot(c, d) or 1
        # Some programs set every font at size 1 and scale it, and some fake italics by shearing.
        size = round(abs(size * (a * d - b * c)) / across, 1) or 1.0
        italic = italic or abs(a * c + b * d) / (across * up) > _SLANT
        style = Style(name, size, red << 16 | green << 8 | blue, bold or mode in _OUTLINED, italic)
        found[key] = style, round(math.degrees(math.atan2(b, a))) % 360
    return list(map(found.__getitem__, keys))


def _face(address: int | None) -> tuple[str, bool, bool]:
    if not address:
        return "", False, False
    font = ctypes.cast(address, pdfium.FPDF_FONT)
    buffer = ctypes.create_string_buffer(256)
    pdfium.FPDFFont_GetBaseFontName(font, buffer, len(buffer))
    name = _SUBSET.sub("", buffer.value.decode(errors="replace"))
    flags = max(pdfium.FPDFFont_GetFlags(font), 0)
    angle = ctypes.c_int()
    pdfium.FPDFFont_GetItalicAngle(font, angle)
    bold = bool(flags & _BOLD_FLAG or _BOLD_NAME.search(name))
    italic = bool(flags & _ITALIC_FLAG or angle.value or _ITALIC_NAME.search(name))
    # Fonts without a name can still be told apart by their weight.
    return name or f"unnamed {pdfium.FPDFFont_GetWeight(font)} {flags}", bold, italic
