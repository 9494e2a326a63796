"""Some programs give every hyphen as a soft one. Dropping it would make 23 of "2-3"."""

import math
import re

from ingest.readers.pdf import pdfium_ffi

# Word writes one hyphen as several characters, of which the soft one is not the last.
_SOFT_HYPHEN = re.compile("\xad(?=[^\r\n\u2010\u2011])")
# In points. A hyphen that is not printed leaves the next letter in its own place.
_MIN_ADVANCE = 1.0


def with_printed_hyphens(text: str, handle: int) -> str:
    """A soft hyphen that takes up room within a line is a hyphen."""

    def printed(found: re.Match[str]) -> str:
        own, following = zip(*pdfium_ffi.origins_at(handle, list(found.span())), strict=True)
        return "-" if math.dist(own, following) > _MIN_ADVANCE else found[0]

    return _SOFT_HYPHEN.sub(printed, text)
