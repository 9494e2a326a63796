"""Images of originals, drawn on demand in worker processes and kept in a bounded cache.

Each function returns a future at once, so a server can wait for it without holding a thread. The
future fails with a `DrawingError`.
"""

from concurrent.futures import Future
from pathlib import Path

from glossary.model.book import PageBox
from kb._drawing.model import Area, Cause, DrawingError, Image, PageSizes
from kb._drawing.queue import DrawingQueue
from kb._model.pictures import Picture

__all__ = [
    "Area",
    "Cause",
    "DrawingError",
    "Image",
    "PageSizes",
    "draw_area",
    "draw_page",
    "draw_picture",
    "page_sizes",
]

_PDF = "kb._drawing.pdf"
_queue = DrawingQueue()


def draw_page(original: Path, number: int) -> Future[Image]:
    """A PDF's page, counted from 1."""
    return _queue.submit(f"{_PDF}:draw_page", original, number)


def draw_area(original: Path, number: int, area: Area) -> Future[Image]:
    """A part of a page, more finely than the whole page is drawn."""
    return _queue.submit(f"{_PDF}:draw_area", original, number, area)


def draw_picture(picture: Picture) -> Future[Image]:
    if isinstance(box := picture.part, PageBox):
        return draw_area(picture.original, box.page, box[1:])
    return _queue.submit("kb._drawing.pictures:draw_picture", picture.original, picture.part)


def page_sizes(original: Path, number: int) -> Future[PageSizes]:
    return _queue.submit(f"{_PDF}:page_sizes", original, number)
