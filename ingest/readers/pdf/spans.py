"""From a PDF's page to styled spans of text, shapes and pictures."""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass
from itertools import compress, pairwise, repeat
from operator import ne, sub
from typing import Any

import pypdfium2.raw as pdfium

from ingest.readers.pdf import pdfium_ffi
from ingest.readers.pdf.drawn import Drawn, drawn_on
from ingest.readers.pdf.glyphs import mended_glyphs
from ingest.readers.pdf.ink import mark_bold
from ingest.readers.pdf.model import PRIVATE, Box, Page, Span
from ingest.readers.pdf.soft_hyphens import with_printed_hyphens
from ingest.readers.pdf.styles import styles_at
from ingest.readers.pdf.visibility import hidden_text, leave_out

# PDFium puts one of these for a hyphen that ends a line, and no line break after it.
_WORD = re.compile(r"[^\s\ufffe\x02]+[\ufffe\x02]?|[\ufffe\x02]")
_ODD = re.compile("[\x00-\x1f\x7f-\x9f\xad\u2010\u2011\u200b\ufb00-\ufb06\ufeff\ufffe\uffff]")
_PLAIN = (
    dict.fromkeys((*range(32), *range(127, 160), 8203, 65279, 65535), "")
    | dict.fromkeys((0x02, 0xAD, 0x2010, 0x2011, 0xFFFE), "-")
    | {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
)
# Word writes one hyphen as three or four characters.
_TRIPLE_HYPHEN = re.compile("[-\ufffe]?\xad[\u2010\u2011]+|\xad(?=.)")
# These two open with a plain character and then look behind it, which is far quicker to search for.
_SPACED_OUT = re.compile(r" (?=. . )(?<=[^\W\d_] )(?<!\S\S )(?:[^\W\d_] ){2}[^\W\d_](?!\S)")
_LONE_F = re.compile(r"f(?<=[a-eg-zA-Z]f)(?=[a-eg-z\ufffe\x02-])")
_AFTER_LIGATURE = re.compile(r"f[fil] (?=[a-z])")
_LIGATURES = {unicodedata.normalize("NFKC", chr(code)): chr(code) for code in range(0xFB00, 0xFB05)}
# Relative to a ligature's width. Even a tight space between words is wider.
_TOUCHING = 0.12
# A gap wider than this, in points, may part two cells, so a span ends there.
_GAP = 5.0

# Widths relative to the height. A lone `f` is far narrower than a ligature of three letters.
_MIN_LIGATURE = 0.68
_MAX_LIGATURE = 1.1
# It must also be this much wider than the letter after it.
_WIDER_THAN_NEXT = 1.35
# So many words are enough to tell which way up a page is.
_ANGLE_SAMPLES = 15
# In degrees. A box that is tilted for effect is still part of the text.
_MAX_TILT = 8


@dataclass(slots=True)
class _Words:
    """Parallel lists: where each word starts and ends in the text, and the object that draws it."""

    starts: list[int]
    ends: list[int]
    objects: list[int]


class _Frame:
    """Turns a page so that most of its text is upright, and measures down from its top."""

    def __init__(self, page: Any, angle: int) -> None:
        self.angle = angle
        self._left, self._bottom, self._right, self._top = page.get_bbox()
        size = (self._right - self._left, self._top - self._bottom)
        self.width, self.height = size[::-1] if angle % 180 else size

    def across(self, xs: list[float], ys: list[float]) -> list[float]:
        if self.angle in (0, 90):
            values, edge = (ys, self._bottom) if self.angle else (xs, self._left)
            return list(map(sub, values, repeat(edge))) if edge else values
        values, edge = (xs, self._right) if self.angle == 180 else (ys, self._top)
        return list(map(sub, repeat(edge), values))

    def down(self, xs: list[float], ys: list[float]) -> list[float]:
        if self.angle in (0, 270):
            values, edge = (xs, self._right) if self.angle else (ys, self._top)
            return list(map(sub, repeat(edge), values))
        values, edge = (xs, self._left) if self.angle == 90 else (ys, self._bottom)
        return list(map(sub, values, repeat(edge)))

    def extents(self, boxes: list[list[float]]) -> tuple[list[float], list[float]]:
        """Where boxes given as lefts, tops, rights and bottoms start and end along a line."""
        lefts, tops, rights, bottoms = boxes
        low, high = self.across(lefts, bottoms), self.across(rights, tops)
        return (low, high) if self.angle in (0, 90) else (high, low)

    def boxes(self, *sides: list[float]) -> list[Box]:
        """From lefts, tops, rights and bottoms."""
        lefts, tops, rights, bottoms = sides
        edges = (*self.extents(list(sides)), self.down(lefts, tops), self.down(rights, bottoms))
        return [Box(x0, min(ys), x1, max(ys)) for x0, x1, *ys in zip(*edges, strict=True)]


def extract(page: Any, number: int, label: str) -> Page:
    drawn = drawn_on(page)
    hidden, is_ocr = hidden_text(page, drawn)
    leave_out(hidden)
    text_page = page.get_textpage()
    handle = pdfium_ffi.address(text_page.raw)
    text = _with_lost_ligatures(_characters(text_page, handle), handle)
    text = with_printed_hyphens(_with_mended_glyphs(text, handle), handle)
    words = _words(text, handle)
    frame = _Frame(page, _main_angle(handle, words))
    result = Page(number, frame.width, frame.height, label)
    result.turn = (page.get_rotation() - frame.angle) % 360
    result.is_ocr, result.hides_text = is_ocr, bool(hidden)
    _add_spans(result, text, handle, words, frame)
    result.glyphs = _private_glyphs(text, handle, frame)
    if result.is_ocr:
        mark_bold(result, page)
    done = hidden.union(words.objects)
    _add_drawings(result, [each for each in drawn if each.address not in done], frame)
    text_page.close()
    return result


def _characters(text_page: Any, handle: int) -> str:
    """One character for each of PDFium's, so that their indexes agree."""
    count = text_page.count_chars()
    text: str = text_page.get_text_range(errors="surrogatepass") if count > 0 else ""
    if len(text) == count:
        return text
    codes = map(pdfium_ffi.unicode_at, repeat(handle), range(count))
    return "".join(chr(code) if code < 0x110000 else "\ufffd" for code in codes)


def _with_mended_glyphs(text: str, handle: int) -> str:
    """Also drops the space that PDFium finds inside some ligatures, as in "fi re"."""
    letters = list(text)
    for at, right in mended_glyphs(text, handle).items():
        letters[at] = right if len(right) == 1 else _LIGATURES.get(right, text[at])
    for found in _AFTER_LIGATURE.finditer(text):
        at = found.end() - 1
        lefts, _, rights, _ = pdfium_ffi.boxes_at(handle, [at - 1, at + 1])
        if abs(lefts[1] - rights[0]) < _TOUCHING * (rights[0] - lefts[0]):
            letters[at] = "\u200b"
    return "".join(letters)


def _with_lost_ligatures(text: str, handle: int) -> str:
    """Some fonts give "ffi" and "ffl" as a plain "f", which only its width betrays."""
    places = list(map(re.Match.start, _LONE_F.finditer(text)))
    boxes = zip(*pdfium_ffi.boxes_at(handle, places), strict=True)
    letters = list(text)
    for at, (left, top, right, bottom) in zip(places, boxes, strict=True):
        width, height = right - left, top - bottom
        if not _MIN_LIGATURE * height < width < _MAX_LIGATURE * height:
            continue
        # The letters of a sound ligature share one box, and a typewriter's are all as wide.
        (start,), _, (end,), _ = pdfium_ffi.boxes_at(handle, [at + 1])
        if start - left > _MIN_LIGATURE * height and width > _WIDER_THAN_NEXT * (end - start):
            letters[at] = "\ufb04" if text[at + 1] in "aeiouy" else "\ufb03"
    return "".join(letters)


def _words(text: str, handle: int) -> _Words:
    found = list(_WORD.finditer(text))
    starts, ends = list(map(re.Match.start, found)), list(map(re.Match.end, found))
    objects = list(map(pdfium_ffi.object_at, repeat(handle), starts))
    lasts = map(pdfium_ffi.object_at, repeat(handle), map(sub, ends, repeat(1)))
    # A word that changes its style part of the way is cut where it does.
    for at in reversed(list(compress(range(len(starts)), map(ne, objects, lasts)))):
        inside = range(starts[at], ends[at])
        owners = list(map(pdfium_ffi.object_at, repeat(handle), inside))
        cuts = [n for n in range(len(owners)) if n == 0 or owners[n] != owners[n - 1]]
        ends[at:at] = [inside[n] for n in cuts[1:]]
        starts[at : at + 1] = [inside[n] for n in cuts]
        objects[at : at + 1] = [owners[n] for n in cuts]
    return _Words(starts, ends, objects)


def _main_angle(handle: int, words: _Words) -> int:
    step = 1 + len(words.starts) // _ANGLE_SAMPLES
    styles = styles_at(handle, words.starts[::step], words.objects[::step])
    angles = Counter(angle for _, angle in styles if angle % 90 == 0)
    return max(angles, key=lambda angle: (angles[angle], not angle), default=0)


def _add_spans(page: Page, text: str, handle: int, words: _Words, frame: _Frame) -> None:
    starts, ends, objects = words.starts, words.ends, words.objects
    if not starts:
        return
    lefts = frame.extents(pdfium_ffi.boxes_at(handle, starts))[0]
    rights = frame.extents(pdfium_ffi.boxes_at(handle, [end - 1 for end in ends]))[1]
    gaps = list(map(sub, lefts[1:], rights))
    changes = zip(range(1, len(starts)), gaps, objects[1:], objects, strict=False)
    # Letter-spaced words are left in single letters, for their gaps to be compared later.
    widest = -1e9 if _SPACED_OUT.search(text) else _GAP
    firsts = [
        0,
        *(at for at, gap, one, other in changes if one != other or not -_GAP < gap < widest),
    ]
    characters = [starts[at] for at in firsts]
    styles = styles_at(handle, characters, [objects[at] for at in firsts])
    baselines = frame.down(*pdfium_ffi.origins_at(handle, characters))
    for (first, end), (style, angle), y in zip(
        pairwise([*firsts, len(starts)]), styles, baselines, strict=True
    ):
        words_text = _cleaned(" ".join(text[starts[first] : ends[end - 1]].split()))
        spaced = first == 0 or starts[first] > ends[first - 1]
        if abs((angle - frame.angle + 180) % 360 - 180) > _MAX_TILT:
            page.turned.append(" " * spaced + words_text)
        elif words_text:
            page.spans.append(Span(words_text, style, lefts[first], rights[end - 1], y, spaced))


def _private_glyphs(text: str, handle: int, frame: _Frame) -> dict[str, Box]:
    places = {character: text.index(character) for character in PRIVATE.findall(text)}
    lefts, rights, bottoms, tops = pdfium_ffi.inks_at(handle, list(places.values()))
    return dict(zip(places, frame.boxes(lefts, tops, rights, bottoms), strict=True))


def _cleaned(text: str) -> str:
    if _ODD.search(text):
        text = _TRIPLE_HYPHEN.sub(lambda found: "-" * (len(found[0]) > 1), text).translate(_PLAIN)
    if text.isascii():
        return text
    whole = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return unicodedata.normalize("NFC", whole)


def _add_drawings(page: Page, drawn: list[Drawn], frame: _Frame) -> None:
    lefts, bottoms, rights, tops = ([each.box[side] for each in drawn] for side in range(4))
    for each, box in zip(drawn, frame.boxes(lefts, tops, rights, bottoms), strict=True):
        if each.kind == pdfium.FPDF_PAGEOBJ_PATH:
            page.shapes.append(box)
        elif each.kind == pdfium.FPDF_PAGEOBJ_IMAGE:
            page.pictures.append(box)
        elif each.kind == pdfium.FPDF_PAGEOBJ_TEXT:
            _embolden(page, box)


def _embolden(page: Page, box: Box) -> None:
    """PDFium reads text that is printed twice only once. Printing it twice is one kind of bold."""
    if box.x1 - box.x0 <= _GAP or box.bottom - box.top <= 2:
        return
    for span in page.spans:
        if box.top < span.y <= box.bottom + 1 and box.x0 - 3 <= span.x0 and span.x1 <= box.x1 + 3:
            span.style = span.style._replace(bold=True)
