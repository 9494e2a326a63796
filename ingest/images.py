"""Decoding a picture file within limits. Only a worker calls these, since any file may come."""

import io
import warnings

from PIL import Image, ImageOps, UnidentifiedImageError

from ingest.limits import MAX_PICTURE_PIXELS

# Pillow knows many more, some of which it hands to other programs.
_FORMATS = ("PNG", "JPEG", "GIF", "WEBP", "BMP", "TIFF", "AVIF")


def decoded(data: bytes, longest_side: int) -> Image.Image:
    """Its first frame, upright, shrunk to fit. A `ValueError` says what is wrong with it."""
    try:
        with warnings.catch_warnings(action="ignore"):
            image = Image.open(io.BytesIO(data), formats=_FORMATS)
        if image.width * image.height > MAX_PICTURE_PIXELS:
            raise Image.DecompressionBombError
        image.draft(None, (longest_side, longest_side))
        ImageOps.exif_transpose(image, in_place=True)
        # Converting would clip 16-bit greys to white.
        plain = image.point(lambda grey: grey / 256) if image.mode == "I;16" else image
        plain = plain.convert("RGBA" if image.has_transparency_data else "RGB")
        plain.thumbnail((longest_side, longest_side))
    except Image.DecompressionBombError:
        raise ValueError(f"has more than {MAX_PICTURE_PIXELS:,} pixels") from None
    except UnidentifiedImageError:
        raise ValueError("is not PNG, JPEG, GIF, WebP, BMP, TIFF or AVIF") from None
    except (OSError, ValueError, SyntaxError, EOFError):
        raise ValueError("is damaged") from None
    plain.info.clear()
    return plain


def size(data: bytes, longest_side: int) -> tuple[int, int]:
    """It is decoded whole, so that a damaged picture is found while its book is added."""
    return decoded(data, longest_side).size
