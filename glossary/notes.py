"""What Rulebinder tells the user about a book."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Note:
    """Something to tell the user. `text` is the piece of the source that it concerns, if any."""

    code: str
    message: str
    remedy: str
    file: str
    line: int | None = None
    page: int | None = None
    text: str = ""
    printed_page: str | None = None
