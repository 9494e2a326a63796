"""Reading a PDF's pages in worker processes, where PDFium cannot crash or hang the caller."""

import io
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import BinaryIO

from glossary.errors import SourceError
from ingest.limits import MAX_PAGES, MAX_TEXT_BYTES, too_large
from ingest.options import Progress
from ingest.readers.pdf.ligatures import restore_ligatures
from ingest.readers.pdf.model import Page
from ingest.workers import Pool, WorkerLostError

_IN_WORKER = "ingest.readers.pdf.in_worker"
# A page takes milliseconds, and a detailed map a few seconds.
_SECONDS_PER_PAGE = 30
# Starting a worker takes about as long as reading this many pages.
_PAGES_PER_WORKER = 25
# Each crash or hang is slow, so a file that is full of them is refused.
_MAX_LOST_PAGES = 5
_STOPS_READER = "is damaged: reading it crashes or never ends. Download it again."


@dataclass(frozen=True, slots=True)
class PdfFile:
    """What a worker needs to open a PDF. `name` is what errors call it."""

    path: str
    name: str
    password: str | None = field(repr=False)


@dataclass(frozen=True, slots=True)
class Pdf:
    """`bookmarks` gives, for a page's number, the titles that lead to it and their depths."""

    pages: list[Page]
    unreadable: list[int]
    bookmarks: dict[int, list[tuple[str, int]]]
    title: str
    # It opens only with its password.
    is_locked: bool


def read_pages(stream: BinaryIO, file: str, password: str | None, progress: Progress) -> Pdf:
    with _on_disk(stream) as path, Pool(_SECONDS_PER_PAGE, f"{_IN_WORKER}:close") as pool:
        source = PdfFile(path, file, password)
        try:
            described: tuple[int, Pdf] = pool.run(f"{_IN_WORKER}:describe", source)
        except WorkerLostError as error:
            raise SourceError(f"{file} {_STOPS_READER}") from error
        count, pdf = described
        if count > MAX_PAGES:
            raise SourceError(f"{file} has more than {MAX_PAGES:,} pages. Split it into volumes.")
        calls = ((source, index) for index in range(count))
        pages = pool.map(f"{_IN_WORKER}:read_page", calls, count // _PAGES_PER_WORKER)
        length = lost = 0
        for number, page in enumerate(pages, 1):
            progress(f"Reading {file}", number, count)
            if isinstance(page, Page):
                pdf.pages.append(page)
                length += sum(len(span.text) for span in page.spans)
            else:
                pdf.unreadable.append(number)
                lost += isinstance(page, WorkerLostError)
            if length > MAX_TEXT_BYTES:
                raise too_large(file)
            if lost > _MAX_LOST_PAGES:
                raise SourceError(f"{file} {_STOPS_READER}")
    restore_ligatures(pdf.pages)
    return pdf


@contextmanager
def _on_disk(stream: BinaryIO) -> Iterator[str]:
    """A path that workers can open. A zip's member or standard input has none, and is copied."""
    if isinstance(stream, io.BufferedReader) and isinstance(stream.name, str):
        yield os.path.realpath(stream.name)
        return
    with tempfile.TemporaryDirectory(prefix="rulebinder-") as folder:
        path = Path(folder, "book.pdf")
        with path.open("wb") as copy:
            stream.seek(0)
            shutil.copyfileobj(stream, copy)
        yield str(path)
