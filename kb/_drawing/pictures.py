"""Encoding a book's picture afresh, from its pixels alone. Only workers import this."""

import io
from pathlib import Path

from glossary.errors import SourceError
from ingest.images import decoded
from ingest.limits import MAX_PICTURE_BYTES, MEGABYTE
from ingest.sources.archive import Archive
from kb._drawing.model import Cause, DrawingError, Image

# A map's labels can still be read when someone zooms in.
LONGEST_SIDE = 2000
_MAX_BYTES = MEGABYTE
# The first that fits is used. Only a picture as busy as noise needs more than the first.
_QUALITIES = (80, 50, 20, 5)
# With no more colours than this it is a diagram, which PNG keeps sharp and small.
_FEW_COLOURS = 256


def draw_picture(path: str, member: str | None) -> Image:
    try:
        pixels = decoded(_read(Path(path), member), LONGEST_SIDE)
    except OSError as error:
        raise DrawingError(Cause.MISSING) from error
    except (SourceError, ValueError) as error:
        raise DrawingError(Cause.DAMAGED) from error
    encodings = [("webp", quality) for quality in _QUALITIES]
    for kind, quality in [("png", 0), *encodings] if pixels.getcolors(_FEW_COLOURS) else encodings:
        pixels.save(encoded := io.BytesIO(), kind, quality=quality, alpha_quality=quality)
        if encoded.tell() <= _MAX_BYTES:
            return Image(encoded.getvalue(), f"image/{kind}", *pixels.size)
    raise DrawingError(Cause.DAMAGED)


def _read(path: Path, member: str | None) -> bytes:
    if member is not None:
        return Archive(path, path.name).read(member, MAX_PICTURE_BYTES)
    if path.stat().st_size > MAX_PICTURE_BYTES:
        raise DrawingError(Cause.DAMAGED)
    return path.read_bytes()
