"""PDFium's functions, called for many characters or objects at once.

A book has millions of characters, and a Python statement for each would cost more than PDFium's
own work. So these take plain addresses, run under `map`, and write their results into arrays.
"""

import ctypes
from array import array
from collections.abc import Callable, Iterable, Sequence
from ctypes import c_double, c_int, c_ulong, c_void_p
from itertools import repeat
from typing import Any

import pypdfium2.raw as pdfium


def _bound(name: str, result: Any, *arguments: Any) -> Callable[..., Any]:
    # PYFUNCTYPE keeps the interpreter's lock, which is quicker than letting go of it each time.
    return ctypes.PYFUNCTYPE(result, *arguments)(address(getattr(pdfium, name)))


def address(handle: Any) -> int:
    return ctypes.cast(handle, c_void_p).value or 0


_AT = (c_void_p, c_int)
unicode_at = _bound("FPDFText_GetUnicode", ctypes.c_uint, *_AT)
object_at = _bound("FPDFText_GetTextObject", c_void_p, *_AT)
size_at = _bound("FPDFText_GetFontSize", c_double, *_AT)
page_object = _bound("FPDFPage_GetObject", c_void_p, *_AT)
object_type = _bound("FPDFPageObj_GetType", c_int, c_void_p)
object_font = _bound("FPDFTextObj_GetFont", c_void_p, c_void_p)
render_mode = _bound("FPDFTextObj_GetTextRenderMode", c_int, c_void_p)
is_unmapped = _bound("FPDFText_HasUnicodeMapError", c_int, *_AT)
has_transparency = _bound("FPDFPageObj_HasTransparency", c_int, c_void_p)
set_active = _bound("FPDFPageObj_SetIsActive", c_int, *_AT)
transform = _bound("FPDFPageObj_Transform", None, c_void_p, *[c_double] * 6)
form_size = _bound("FPDFFormObj_CountObjects", c_int, c_void_p)
form_object = _bound("FPDFFormObj_GetObject", c_void_p, c_void_p, c_ulong)
mark_count = _bound("FPDFPageObj_CountMarks", c_int, c_void_p)
mark = _bound("FPDFPageObj_GetMark", c_void_p, c_void_p, c_ulong)
_INTO = (c_void_p, c_ulong, c_void_p)
mark_name = _bound("FPDFPageObjMark_GetName", c_int, c_void_p, *_INTO)
mark_value = _bound("FPDFPageObjMark_GetParamStringValue", c_int, c_void_p, c_void_p, *_INTO)
clip = _bound("FPDFPageObj_GetClipPath", c_void_p, c_void_p)
clip_paths = _bound("FPDFClipPath_CountPaths", c_int, c_void_p)
clip_segments = _bound("FPDFClipPath_CountPathSegments", c_int, *_AT)
clip_segment = _bound("FPDFClipPath_GetPathSegment", c_void_p, *_AT, c_int)
_point = _bound("FPDFPathSegment_GetPoint", c_int, *[c_void_p] * 3)
_draw_mode = _bound("FPDFPath_GetDrawMode", c_int, *[c_void_p] * 3)
_matrix = _bound("FPDFPageObj_GetMatrix", c_int, *[c_void_p] * 2)
_ink_at = _bound("FPDFText_GetCharBox", c_int, *_AT, *[c_void_p] * 4)
_box_at = _bound("FPDFText_GetLooseCharBox", c_int, *_AT, c_void_p)
_matrix_at = _bound("FPDFText_GetMatrix", c_int, *_AT, c_void_p)
_origin_at = _bound("FPDFText_GetCharOrigin", c_int, *_AT, *[c_void_p] * 2)
_colour = _bound("FPDFPageObj_GetFillColor", c_int, *[c_void_p] * 5)
_bounds = _bound("FPDFPageObj_GetBounds", c_int, *[c_void_p] * 5)


def _gather(
    call: Callable[..., Any],
    inputs: list[Iterable[int]],
    count: int,
    kind: str,
    width: int,
    pointers: int = 1,
) -> list[list[Any]]:
    """A list for each of the `width` numbers that a call writes through its `pointers`."""
    results = array(kind, [0]) * (count * width)
    start, size = results.buffer_info()[0], results.itemsize
    step = size * width
    outputs = [range(start + size * n, start + count * step, step) for n in range(pointers)]
    list(map(call, *inputs, *outputs))
    return [results[n::width].tolist() for n in range(width)]


def boxes_at(text_page: int, characters: Sequence[int]) -> list[list[float]]:
    """Lefts, tops, rights and bottoms."""
    return _gather(_box_at, [repeat(text_page), characters], len(characters), "f", 4)


def matrices_at(text_page: int, characters: Sequence[int]) -> list[list[float]]:
    return _gather(_matrix_at, [repeat(text_page), characters], len(characters), "f", 6)


def origins_at(text_page: int, characters: Sequence[int]) -> list[list[float]]:
    return _gather(_origin_at, [repeat(text_page), characters], len(characters), "d", 2, 2)


def colours(objects: Sequence[int]) -> list[list[int]]:
    """Reds, greens, blues and opacities."""
    return _gather(_colour, [objects], len(objects), "I", 4, 4)


def bounds(objects: Sequence[int]) -> list[list[float]]:
    """Lefts, bottoms, rights and tops."""
    return _gather(_bounds, [objects], len(objects), "f", 4, 4)


def inks_at(text_page: int, characters: Sequence[int]) -> list[list[float]]:
    """Lefts, rights, bottoms and tops of the glyphs' own outlines."""
    return _gather(_ink_at, [repeat(text_page), characters], len(characters), "d", 4, 4)


def matrix(form: int) -> list[float]:
    return [each for (each,) in _gather(_matrix, [[form]], 1, "f", 6)]


def points(segments: Sequence[int]) -> list[list[float]]:
    return _gather(_point, [segments], len(segments), "f", 2, 2)


def fill_modes(paths: Sequence[int]) -> list[int]:
    return _gather(_draw_mode, [paths], len(paths), "i", 2, 2)[0]
