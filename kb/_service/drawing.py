"""Images of a binder's originals, for a server. Call these outside any read of the binder.

`binder` is the real binder's path, even where a copy of it is being read.
"""

import asyncio
from pathlib import Path

from glossary.model.book import PageBox
from kb import _drawing
from kb._drawing import Cause, DrawingError, Image, PageSizes
from kb._model.pictures import Picture
from kb._storage.originals import original_path

__all__ = [
    "Cause",
    "DrawingError",
    "Image",
    "PageSizes",
    "area",
    "explanation",
    "page",
    "picture",
    "sizes",
]

_ADD_AGAIN = "Whoever keeps the binder can get the pages back by adding the book again"
_EXPLANATIONS = {
    Cause.NOT_KEPT: (
        f"No copy of this book's PDF is available here. {_ADD_AGAIN}: "
        "rulebinder add FILE --original"
    ),
    Cause.MISSING: (
        "The copy of this book's PDF is missing from the “.originals” folder beside the binder. "
        f"{_ADD_AGAIN}, or by putting that folder back."
    ),
    Cause.DAMAGED: f"The copy of this book's PDF is damaged. {_ADD_AGAIN}.",
    Cause.LOCKED: (
        "This book's PDF needs a password, and passwords are never stored. "
        f"{_ADD_AGAIN}, from a copy that was saved without one."
    ),
    Cause.NO_SUCH_PAGE: "The book has no such page.",
    Cause.TOO_SLOW: "This page could not be drawn in time. Try again, or open it in the PDF.",
    Cause.BUSY: "Too many pages are being drawn just now. Try again in a moment.",
}


def explanation(error: DrawingError) -> str:
    """The cause and the remedy, fit for any visitor."""
    return _EXPLANATIONS[error.cause]


async def sizes(binder: Path, digest: str | None, number: int) -> PageSizes:
    return await asyncio.wrap_future(_drawing.page_sizes(_original(binder, digest), number))


async def page(binder: Path, digest: str | None, number: int) -> Image:
    return await asyncio.wrap_future(_drawing.draw_page(_original(binder, digest), number))


async def area(binder: Path, digest: str | None, box: PageBox) -> Image:
    drawn = _drawing.draw_area(_original(binder, digest), box.page, box[1:])
    return await asyncio.wrap_future(drawn)


async def picture(wanted: Picture) -> Image:
    return await asyncio.wrap_future(_drawing.draw_picture(wanted))


def _original(binder: Path, digest: str | None) -> Path:
    if path := original_path(binder, digest):
        return path
    raise DrawingError(Cause.MISSING if digest else Cause.NOT_KEPT)
