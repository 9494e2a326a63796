"""Characters that a font gives wrongly, told from the shapes and names of their glyphs."""

import ctypes
import io
import re
from functools import lru_cache
from itertools import repeat
from typing import Any

import pypdfium2.raw as pdfium

from ingest.readers.pdf import pdfium_ffi
from ingest.readers.pdf.ligatures import UNKNOWN_GLYPH

# Left, right, bottom and top of a glyph's outline, in ems from its origin.
Ink = tuple[float, ...]

# Private-use codes, accented letters, what ends a line as a hyphen might, and control codes in
# words. PDFium has its own uses for \x02 and for \r\n.
_SUSPECT = re.compile(
    "[\ue000-\uf8ffÀ-ÖØ-öø-ÿ]|[!-~](?=\r)(?<=[a-z].)"
    "|(?:[\x01\x03-\x08\x0b\x0c\x0e-\x1f]|\r(?!\n))(?:(?=[a-z])|(?<=[A-Za-z].))"
)
# A font may give its hyphen as a capital, and still have the real capital too.
_INNER_CAPITAL = re.compile("[A-Z](?<=[a-z0-9].)")
# Another form of ordinary text, as in `one.tnum` or `f_i`. Icon fonts use the plain names.
_VARIANT = re.compile(r"(\w+?)(?:\..+|oldstyle|small)|(f_?[fil]|f_?f_?[il])")
# In ems. No letter is as flat as a dash, or starts as far above the line as a quotation mark.
_THICKEST_DASH = 0.16
_LOWEST_DASH = 0.15
_LOWEST_QUOTE = 0.35
_DASHES = ((0.42, "-"), (0.7, "–"), (float("inf"), "—"))
# PDFium rounds an outline to thousandths of an em.
_SAME_OUTLINE = 0.004


def mended_glyphs(text: str, text_page: int) -> dict[int, str]:
    """The right text for the characters at some indexes."""
    places = list(map(re.Match.start, _SUSPECT.finditer(text)))
    objects = map(pdfium_ffi.object_at, repeat(text_page), places)
    found: dict[tuple[int, str], str] = {}
    mended = {}
    for at, font in zip(places, map(pdfium_ffi.object_font, objects), strict=True):
        given = text[at]
        if not font or (given.isascii() and pdfium_ffi.is_unmapped(text_page, at) != 1):
            continue
        if (font, given) not in found and (ink := _ink(text_page, at)):
            found[font, given] = _meant(given, font, ink)
        if right := found.get((font, given)):
            mended[at] = right
    for capital in _INNER_CAPITAL.finditer(text):
        if (ink := _ink(text_page, capital.start())) and (dash := _by_shape(capital[0], ink)):
            mended[capital.start()] = dash
    return mended


def _meant(given: str, font: int, ink: Ink) -> str:
    if given < " ":
        return _by_name(font, ink) or _by_shape(given, ink) or chr(UNKNOWN_GLYPH + ord(given))
    return _by_name(font, ink) if given > "ÿ" else _by_shape(given, ink)


def _ink(text_page: int, at: int) -> Ink | None:
    (a,), (b,), (c,), (d,), _, _ = pdfium_ffi.matrices_at(text_page, [at])
    size = pdfium_ffi.size_at(text_page, at)
    (x,), (y,) = pdfium_ffi.origins_at(text_page, [at])
    (left,), (right,), (bottom,), (top,) = pdfium_ffi.inks_at(text_page, [at])
    if b or c or min(a, d, size, right - left, top - bottom) <= 0:
        return None
    across, up = a * size, d * size
    return (left - x) / across, (right - x) / across, (bottom - y) / up, (top - y) / up


def _by_shape(given: str, ink: Ink) -> str:
    left, right, bottom, top = ink
    is_dash = top - bottom < min(_THICKEST_DASH, (right - left) / 2) and bottom > _LOWEST_DASH
    if not given.isascii() and (is_dash or bottom > _LOWEST_QUOTE):
        # Windows' punctuation, where the font claims the Macintosh encoding.
        meant = given.encode("mac_roman", "ignore").decode("cp1252", "ignore")
        if meant and meant in "‘’“”–—":
            return meant
    return next(dash for width, dash in _DASHES if right - left < width) if is_dash else ""


def _by_name(font: int, ink: Ink) -> str:
    """PDFium does not say which glyph it draws, so the glyph is found by its outline."""
    handle, size = ctypes.cast(font, pdfium.FPDF_FONT), ctypes.c_size_t()
    pdfium.FPDFFont_GetFontData(handle, None, 0, size)
    data = (ctypes.c_uint8 * size.value)()
    pdfium.FPDFFont_GetFontData(handle, data, len(data), size)
    texts = {
        text
        for text, outline in _variants(bytes(data))
        if all(abs(one - other) < _SAME_OUTLINE for one, other in zip(ink, outline, strict=True))
    }
    return texts.pop() if len(texts) == 1 else ""


@lru_cache(maxsize=16)
def _variants(data: bytes) -> list[tuple[str, Ink]]:
    from fontTools.agl import toUnicode
    from fontTools.pens.boundsPen import ControlBoundsPen

    found: list[tuple[str, Ink]] = []
    try:
        glyphs, unit = _glyph_set(data)
        for name in glyphs.keys():  # noqa: SIM118
            variant = _VARIANT.fullmatch(name)
            text = variant and (toUnicode(variant[1]) if variant[1] else name.replace("_", ""))
            if text and text.isprintable():
                glyphs[name].draw(pen := ControlBoundsPen(glyphs))
                left, bottom, right, top = (unit * each for each in pen.bounds or (0, 0, 0, 0))
                found.append((text, (left, right, bottom, top)))
    except Exception:
        # fontTools raises anything at a font that it cannot read. Its symbols stay marked.
        return []
    return found


def _glyph_set(data: bytes) -> tuple[Any, float]:
    """The glyphs by name, and the size of their unit in ems."""
    from fontTools.cffLib import CFFFontSet
    from fontTools.ttLib import TTFont

    if data.startswith(b"\x01\x00"):
        fonts = CFFFontSet()
        fonts.decompile(io.BytesIO(data), None)
        return fonts[0].CharStrings, fonts[0].FontMatrix[0]
    font = TTFont(io.BytesIO(data))
    return font.getGlyphSet(), 1 / font["head"].unitsPerEm
