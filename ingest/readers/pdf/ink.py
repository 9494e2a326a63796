"""Boldness in a scan. OCR does not record it, but the picture under the words shows it."""

from contextlib import closing
from itertools import pairwise
from statistics import median
from typing import Any

from ingest.readers.pdf.model import Page, Span

# Pixels to the point. The stem of a letter of body text is then about two pixels wide.
_SCALE = 2.75
# A poster is drawn more coarsely, to bound the memory that it takes.
_MAX_SIDE = 3000
_INK = bytes(grey < 150 for grey in range(256))
# In ems above the baseline. This band crosses the stems of letters, and few of their bars.
_BAND = (0.1, 0.38)
# Relative to the page's usual stroke. A bold face's is about half as wide again.
_BOLD_STROKE = 1.3
# In letters. A shorter word has too few stems to judge by, and goes with the rest of its phrase.
_SHORTEST_JUDGED = 3


def mark_bold(page: Page, source: Any) -> None:
    """`source` is PDFium's page."""
    size = source.get_size()
    if source.get_rotation() or abs(size[0] - page.width) > 1:
        return
    scale = min(_SCALE, _MAX_SIDE / max(size))
    with closing(source.render(scale=scale, grayscale=True, may_draw_forms=False)) as bitmap:
        ink, stride = bytes(bitmap.buffer).translate(_INK), bitmap.stride
    strokes = [_stroke(span, ink, stride, scale) for span in page.spans]
    if not any(strokes):
        return
    usual = median(filter(None, strokes))
    for span, stroke in zip(page.spans, strokes, strict=True):
        span.style = span.style._replace(bold=stroke > _BOLD_STROKE * usual)
    for at, span in enumerate(page.spans):
        if sum(map(str.isalpha, span.text)) < _SHORTEST_JUDGED:
            beside = [
                other.style.bold
                for before, after in pairwise(page.spans[max(at - 1, 0) : at + 2])
                if abs(before.y - after.y) < span.style.size / 2 and before.text[-1] not in ".:"
                for other in (before, after)
                if other is not span
            ]
            if len(set(beside)) == 1:
                span.style = span.style._replace(bold=beside[0])


def _stroke(span: Span, ink: bytes, stride: int, scale: float) -> float:
    """The mean width of the strokes in a word, in pixels."""
    left, right = (min(max(round(x * scale), 0), stride) for x in (span.x0 - 1, span.x1 + 1))
    bottom, top = (max(round((span.y - rise * span.style.size) * scale), 0) for rise in _BAND)
    band = b"\0".join(ink[y * stride + left : y * stride + right] for y in range(top, bottom + 1))
    strokes = band.count(b"\0\1")
    return band.count(1) / strokes if strokes else 0
