"""Settles what each picture of a book is: an illustration, an icon, an ornament, or only a mark.

A reader leaves in a picture's mark the address that the file gives, after `icon:` if it is set as
small as one. Here that becomes a place among the book's originals. The PDF reader does its own.
"""

import hashlib
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from glossary.errors import SourceError
from glossary.model.body import Body, Paragraph, Table
from glossary.model.pictures import FILE, ICON, MEMBER, caption_of, picture_label
from glossary.model.rich_text import Mark, Rich, joined
from glossary.notes import make_note
from ingest.blocks import Block, Document, Heading, Term
from ingest.limits import MAX_PICTURE_BYTES, MEGABYTE
from ingest.sources.archive import Archive
from ingest.sources.discover import File, Source
from ingest.sources.picture_files import PictureFiles
from ingest.workers import Pool, WorkerLostError

_ZIPS = (".docx", ".epub", ".odt")
_SECONDS = 30  # for one picture; the largest that is allowed takes a few
_MEASURED_SIDE = 600  # a larger picture is measured at this size, which keeps its shape
_ICON_PIXELS = 48  # three lines of ordinary text
_SPACER_PIXELS = 4
_BORDER_RATIO = 12  # of length to width; a range ruler or a track of boxes is stouter
_REPEATS = 3  # a diagram may well be shown twice
_MOST_NAME_WORDS = 3  # an ornament is named, as in `Publisher's logo`, and never described
_NUMBERED_CAPTION = re.compile(r"(?:fig\w*\.?|abb\w*\.?|illustration|diagram|map) ?\d+[.:]", re.I)


class _Picture(NamedTuple):
    target: str
    digest: bytes
    size: tuple[int, int]


def with_pictures(
    documents: list[Document], files: list[File], source: Source
) -> tuple[list[Document], list[File]]:
    """The documents that were read from `files`, and the picture files that they use."""
    own = {file.name: file for file in files if file.suffix != ".pdf"}
    pictured = [d for d in documents if d.file in own and any(_marks(d))]
    if not pictured:
        return documents, []
    with Pool(_SECONDS) as pool:
        pictures = _Pictures(source, pool)
        for document in pictured:
            pictures.find(document, own[document.file])
    settled = {document.file: pictures.settled(document) for document in pictured}
    return [settled.get(d.file, d) for d in documents], list(pictures.files.values())


def _marks(document: Document) -> Iterator[tuple[Block, Mark]]:
    for block in document.blocks:
        content = block.content
        if isinstance(content, Paragraph):
            yield from ((block, mark) for mark in content.rich.marks if mark.style == "picture")
        elif not isinstance(content, Heading):
            for _, rich in Body(content.content if isinstance(content, Term) else [content]).pieces:
                yield from ((block, mark) for mark in rich.marks if mark.style == "picture")


class _Pictures:
    def __init__(self, source: Source, pool: Pool) -> None:
        self.files: dict[str, File] = {}
        self._beside, self._pool = PictureFiles(source), pool
        self._found: dict[tuple[str, str], _Picture | None] = {}
        self._sizes: dict[bytes, tuple[int, int]] = {}
        self._uses: Counter[bytes] = Counter()

    def find(self, document: Document, file: File) -> None:
        with file.open() as stream:
            archive = Archive(stream, file.name) if file.suffix in _ZIPS else None
            for block, mark in _marks(document):
                key = file.name, mark.target.removeprefix(ICON)
                if key not in self._found:
                    self._found[key] = self._look_up(key[1], archive, document, block.line)
                if picture := self._found[key]:
                    self._uses[picture.digest] += 1

    def _look_up(
        self, address: str, archive: Archive | None, document: Document, line: int | None
    ) -> _Picture | None:
        if archive and address in archive.members:
            name, target, read = address, MEMBER + address, partial(archive.read, address)
        elif not archive and (file := self._beside.find(address, document.file)):
            name, target, read = file.name, FILE + file.name, partial(file.read)
        else:
            return None
        try:
            data = read(MAX_PICTURE_BYTES)
            if not archive and file:
                self.files[name] = file
            digest = hashlib.sha256(data).digest()
            if digest not in self._sizes:
                self._sizes[digest] = self._pool.run("ingest.images:size", data, _MEASURED_SIDE)
            return _Picture(target, digest, self._sizes[digest])
        except SourceError:
            reason = f"cannot be read, or is over {MAX_PICTURE_BYTES // MEGABYTE} MB"
        except WorkerLostError:
            reason = "is damaged"
        except ValueError as error:
            reason = str(error)
        document.notes.append(make_note("picture", document.file, line, name=name, reason=reason))
        return None

    def settled(self, document: Document) -> Document:
        ornaments: dict[str, int | None] = {}
        blocks = []
        for block in _with_captions(document.blocks):
            left_out: list[str] = []
            changed = block.with_each_text(partial(self._settled, document.file, block, left_out))
            ornaments = dict.fromkeys(left_out, block.line) | ornaments
            if not left_out or changed.text.strip():
                blocks.append(changed)
        notes = (
            make_note("picture.ornament", document.file, line, name=name)
            for name, line in sorted(ornaments.items())
        )
        return replace(document, blocks=blocks, notes=[*document.notes, *notes])

    def _settled(self, file: str, block: Block, left_out: list[str], rich: Rich) -> Rich:
        pictures = sorted((mark for mark in rich.marks if mark.style == "picture"), reverse=True)
        among_words = isinstance(block.content, Table) or _has_other_words(rich, pictures)
        for mark in pictures:
            picture = self._found.get((file, mark.target.removeprefix(ICON)))
            target = self._target(picture, mark, rich, among_words) if picture else ""
            if picture and not target:
                left_out.append(picture.target.partition(":")[2])
                rich = joined([rich.cut(0, mark.start), rich.cut(mark.end)])
            else:
                marks = (m._replace(target=target) if m == mark else m for m in rich.marks)
                rich = Rich(rich.text, tuple(marks))
        return rich.stripped() if pictures else rich

    def _target(self, picture: _Picture, mark: Mark, rich: Rich, among_words: bool) -> str:
        """Empty for an ornament."""
        short, long = sorted(picture.size)
        is_described = len(caption_of(rich.text[mark.start : mark.end]).split()) > _MOST_NAME_WORDS
        repeats = self._uses[picture.digest] >= _REPEATS and not is_described
        if short <= _SPACER_PIXELS or (long > short * _BORDER_RATIO and not is_described):
            return ""
        if repeats and not among_words:
            return ""
        is_icon = repeats or long <= _ICON_PIXELS or mark.target.startswith(ICON)
        return ICON * is_icon + picture.target


def _has_other_words(rich: Rich, pictures: list[Mark]) -> bool:
    inside = sum(len("".join(rich.text[mark.start : mark.end].split())) for mark in pictures)
    return len("".join(rich.text.split())) > inside


def _with_captions(blocks: list[Block]) -> Iterator[Block]:
    """A caption paragraph under a picture joins its mark, unless it titles a table or a list."""
    contents = [block.content for block in blocks]
    taken = -1
    for at, block in enumerate(blocks):
        own, below, beyond = (*contents[at : at + 3], None, None)[:3]
        if at == taken:
            continue
        if isinstance(own, Paragraph) and isinstance(below, Paragraph) and (mark := _alone(own)):
            titles = isinstance(beyond, Table) or (isinstance(beyond, Paragraph) and beyond.depth)
            caption = " ".join(below.rich.text.split())
            is_caption = (below.kind == "caption" and not titles) or _NUMBERED_CAPTION.match(
                caption
            )
            if is_caption and not any(each.style == "picture" for each in below.rich.marks):
                label = picture_label(caption, caption_of(own.rich.text))
                rich = Rich(label, (mark._replace(end=len(label)),))
                block, taken = replace(block, content=replace(own, rich=rich)), at + 1
        yield block


def _alone(paragraph: Paragraph) -> Mark | None:
    whole = 0, len(paragraph.rich.text), "picture"
    return next((mark for mark in paragraph.rich.marks if mark[:3] == whole), None)
