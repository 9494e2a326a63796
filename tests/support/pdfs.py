"""Sets small books as PDFs. Distances are in points, from the top left corner of the page.

book = Book(tmp_path / "core.pdf")
book.draw(column([Text("Lanterns", HEADING), "**Tin.** It lights one *room*."]))
book.next_page()
binder.add(book.save())
"""

import random
import re
from typing import NamedTuple

from PIL import Image
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase.pdfmetrics import stringWidth
from reportlab.pdfgen.canvas import Canvas

WIDTH, HEIGHT, LEFT, TOP, MEASURE, GUTTER = 612, 792, 72, 120, 468, 18


class Style(NamedTuple):
    font: str = "Times-Roman"
    size: float = 10
    colour: tuple = (0, 0, 0)
    tracking: float = 0


BODY, SMALL = Style(), Style("Helvetica", 8)
CHAPTER, HEADING, SUBHEADING = (Style("Helvetica-Bold", size) for size in (22, 15, 12))
_FACES = {
    "Times": ("Times-Italic", "Times-Bold", "Times-BoldItalic"),
    "Helvetica": ("Helvetica-Oblique", "Helvetica-Bold", "Helvetica-BoldOblique"),
    "Courier": ("Courier-Oblique", "Courier-Bold", "Courier-BoldOblique"),
}


class Text(NamedTuple):
    """A paragraph. `*italic*`, `**bold**` and `***both***` work in it, and `\\n` ends a line."""

    text: str
    style: Style = BODY
    indent: float = 0
    hang: float = 0
    space: float = 6


class Line(NamedTuple):
    """`runs` are pairs of text and style, set one after another on the baseline `y`."""

    x: float
    y: float
    runs: list


def line(x, y, text, style=BODY):
    return Line(x, y, _runs(text, style))


def row(xs, y, cells, style=BODY):
    return [line(x, y, cell, style) for x, cell in zip(xs, cells, strict=True) if cell]


def column(paragraphs, x=LEFT, y=TOP, width=MEASURE):
    """The lines of wrapped paragraphs, each a `Text` or a string. `y` is the top of the first."""
    lines = []
    for each in paragraphs:
        text = Text(each) if isinstance(each, str) else each
        for at, runs in enumerate(_wrapped(text, width)):
            y += 1.2 * text.style.size
            lines.append(Line(x + (text.hang if at else text.indent), y, runs))
        y += text.space
    return lines


def columns(*contents, y=TOP):
    """A list of lines for each list of paragraphs, side by side."""
    width = (MEASURE + GUTTER) / len(contents) - GUTTER
    return [
        column(each, LEFT + at * (width + GUTTER), y, width) for at, each in enumerate(contents)
    ]


def prose(seed, sentences=3):
    """Filler that differs with the seed."""
    pick = random.Random(seed).choice
    who = ("The warden", "Each rower", "A tired scout", "Your oldest ally", "Any pedlar")
    does = ("may trade", "must carry", "never drops", "quietly counts", "can borrow")
    what = ("two flasks of oil", "a coil of wet rope", "the spare oars", "one brass token")
    when = ("before the tide turns", "while the camp sleeps", "after a long march", "at dusk")
    return " ".join(f"{' '.join(map(pick, (who, does, what, when)))}." for _ in range(sentences))


def _runs(text, style):
    runs = []
    for found in re.finditer(r"(\*{1,3})([^*]+)\1|[^*]+|\*", text):
        font = _FACES[style.font.split("-")[0]][len(found[1]) - 1] if found[1] else style.font
        runs.append((found[2] or found[0], style._replace(font=font)))
    return runs


def _width(runs):
    return sum(stringWidth(text, s.font, s.size) + s.tracking * len(text) for text, s in runs)


def _wrapped(text, width):
    runs, room = [], width - text.indent
    for words, style in _runs(text.text, text.style):
        for word in re.findall(r"\n|[^ \n]+ *| +", words):
            if word == "\n" or (runs and _width([*runs, (word.rstrip(), style)]) > room):
                yield runs
                runs, room = [], width - text.hang
            if runs and runs[-1][1] == style:
                runs[-1] = (runs[-1][0] + word, style)
            elif word != "\n":
                runs.append((word, style))
    yield runs


class Book:
    """`canvas` is reportlab's, for anything else. So are the `options`, such as `encrypt`."""

    def __init__(self, path, title="", **options):
        path.parent.mkdir(parents=True, exist_ok=True)
        self.path = path
        self.canvas = Canvas(str(path), **{"pagesize": (WIDTH, HEIGHT), "invariant": 1, **options})
        self.canvas.setTitle(title)

    def draw(self, *groups):
        """Lines, or lists of them, in the order given."""
        for group in groups:
            for x, y, runs in [group] if isinstance(group, Line) else group:
                pen = self.canvas.beginText(x, HEIGHT - y)
                for text, style in runs:
                    pen.setFont(style.font, style.size)
                    pen.setFillColorRGB(*style.colour)
                    pen.setCharSpace(style.tracking)
                    pen.textOut(text)
                self.canvas.drawText(pen)
        return self

    def box(self, x, y, width, height, shaded=False):
        self.canvas.setFillGray(0.9)
        self.canvas.rect(x, HEIGHT - y - height, width, height, stroke=not shaded, fill=shaded)
        return self

    def picture(self, x, y, width, height, pixels=8, seed=0):
        image = Image.frombytes("L", (pixels, pixels), random.Random(seed).randbytes(pixels**2))
        self.canvas.drawImage(ImageReader(image), x, HEIGHT - y - height, width, height)
        return self

    def bookmark(self, title, level=0):
        key = f"{self.canvas.getPageNumber()} {level} {title}"
        self.canvas.bookmarkPage(key)
        self.canvas.addOutlineEntry(title, key, level)
        return self

    def next_page(self):
        self.canvas.showPage()
        return self

    def save(self):
        self.canvas.save()
        return self.path
