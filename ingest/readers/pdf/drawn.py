"""The objects that a page draws, in order, with those inside Form XObjects."""

import ctypes
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import repeat
from typing import Any, NamedTuple

import pypdfium2
import pypdfium2.raw as pdfium

from ingest.readers.pdf import pdfium_ffi

# Left, bottom, right and top, in the PDF's own coordinates.
Rectangle = tuple[float, float, float, float]


@dataclass(frozen=True, slots=True, eq=False)
class Form:
    """`matrix` leads from inside the form to the page. `outer` is the form that holds it."""

    address: int
    matrix: Any
    outer: "Form | None"


class Drawn(NamedTuple):
    address: int
    kind: int
    box: Rectangle
    form: Form | None


def drawn_on(page: Any) -> list[Drawn]:
    indexes = range(pdfium.FPDFPage_CountObjects(page))
    objects = map(pdfium_ffi.page_object, repeat(pdfium_ffi.address(page.raw)), indexes)
    return list(_flattened(list(objects), None))


def _flattened(objects: list[int], form: Form | None) -> Iterator[Drawn]:
    boxes = zip(*pdfium_ffi.bounds(objects), strict=True)
    for each, kind, box in zip(objects, map(pdfium_ffi.object_type, objects), boxes, strict=True):
        if kind != pdfium.FPDF_PAGEOBJ_FORM:
            yield Drawn(each, kind, form.matrix.on_rect(*box) if form else box, form)
            continue
        matrix = pypdfium2.PdfMatrix(*pdfium_ffi.matrix(each))
        inner = Form(each, matrix.multiply(form.matrix) if form else matrix, form)
        indexes = range(pdfium_ffi.form_size(each))
        yield from _flattened(list(map(pdfium_ffi.form_object, repeat(each), indexes)), inner)


def layers(address: int) -> Iterator[bytes]:
    """The names of the optional-content groups that an object is marked with."""
    for index in range(pdfium_ffi.mark_count(address)):
        mark = pdfium_ffi.mark(address, index)
        name, size = ctypes.create_string_buffer(256), ctypes.c_ulong()
        pdfium_ffi.mark_name(mark, name, len(name), ctypes.byref(size))
        if name.raw[: size.value] == "OC\0".encode("utf-16-le"):
            pdfium_ffi.mark_value(mark, b"Name", name, len(name), ctypes.byref(size))
            yield name.raw[: size.value]


def clips(address: int, form: Form | None, known: dict[int, Rectangle]) -> Iterator[Rectangle]:
    """A box around each path that clips an object. Objects share paths, which `known` keeps."""
    clip = pdfium_ffi.clip(address)
    for path in range(pdfium_ffi.clip_paths(clip)):
        if not (first := pdfium_ffi.clip_segment(clip, path, 0)):
            continue
        if first not in known:
            indexes = range(pdfium_ffi.clip_segments(clip, path))
            xs, ys = pdfium_ffi.points([pdfium_ffi.clip_segment(clip, path, n) for n in indexes])
            known[first] = min(xs), min(ys), max(xs), max(ys)
        yield form.matrix.on_rect(*known[first]) if form else known[first]
    if form:
        yield from clips(form.address, form.outer, known)
