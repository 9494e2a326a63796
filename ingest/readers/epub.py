"""An EPUB to blocks: its chapters in reading order, as one document."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from urllib.parse import unquote
from xml.etree.ElementTree import Element as Xml

from glossary.errors import SourceError
from glossary.notes import Note, make_note
from ingest.blocks import Document
from ingest.limits import MAX_TEXT_BYTES, too_large
from ingest.readers.html import (
    embedded_sheets,
    headed,
    language_code,
    with_titled_links,
)
from ingest.readers.html.blocks import Found, Walker
from ingest.readers.html.boilerplate import left_out, prune_boilerplate
from ingest.readers.html.dom import Element, clean, parse
from ingest.readers.html.equations import write_out_equations
from ingest.readers.html.styles import Styles
from ingest.sources.archive import Archive
from ingest.sources.encoding import decode
from ingest.tally import Tally

_CONTAINER = "META-INF/container.xml"
_ENCRYPTION = "META-INF/encryption.xml"
_SCHEME = re.compile(r"[a-z][a-z\d+.-]*:|//", re.IGNORECASE)
_CDATA = re.compile(r"<!\[CDATA\[(.*?)(?:\]\]>|\Z)", re.DOTALL)
_COVERS = frozenset({"cover", "titlepage", "title-page", "halftitlepage"})
# With more text than this, a page is no mere cover, whatever it is called.
_COVER_LENGTH = 300
# With a smaller share of its text in links, a file holds a chapter as well as the contents.
_CONTENTS_LINK_SHARE = 1 / 3


def read_epub(data: bytes, file: str) -> Document:
    archive = Archive(data, file)
    name = _package_name(archive)
    package = archive.xml(name)
    spine = _spine(package, name)
    _refuse_locked(archive, spine)
    if sum(archive.members[m].file_size for m in spine if m in archive.members) > MAX_TEXT_BYTES:
        raise too_large(file)
    book = _Book(archive)
    for member, role in spine.items():
        book.add_chapter(member, role)
    blocks = with_titled_links(headed(book.found), book.anchors)
    # A line of one chapter's file is no place that a reader of the book could find.
    blocks = [replace(block, line=None, row_lines=()) for block in blocks]
    return Document(file, blocks, [replace(n, line=None) for n in book.notes], _meta(package))


class _Book:
    def __init__(self, archive: Archive) -> None:
        self.found: list[Found] = []
        self.notes: list[Note] = []
        self.anchors: dict[str, str] = {}
        self._archive, self._tally = archive, Tally(archive.file)
        self._styles: dict[tuple[tuple[str, ...], tuple[str, ...]], Styles] = {}

    def add_chapter(self, member: str, role: str) -> None:
        file = self._archive.file
        if member not in self._archive.members:
            self.notes.append(make_note("skipped-file.chapter", file, chapter=member))
            return
        if not (data := self._archive.read(member)).strip():
            return
        decoded = decode(data, f"{file} ({member})")
        if not decoded.is_unicode:
            self.notes.append(make_note("encoding.chapter", file, encoding=decoded.encoding))
        self._tally.add_markup(decoded.text)
        page = parse(_CDATA.sub(_escaped, decoded.text), file)
        body = page.find("body") or page
        if reason := _reason_to_skip(body, role):
            self.notes += left_out(body, reason, file)
            return
        styles = self._styles_of(page, member)
        self.notes += prune_boilerplate(body, styles, file, site=False)
        self.notes += write_out_equations(body, file)
        walker = Walker(styles, partial(_address, member))
        if found := walker.read(body):
            self.found += found
            self.anchors[member] = " ".join(found[0].block.text.split())
            self.anchors |= {f"{member}#{name}": text for name, text in walker.anchors.items()}

    def _styles_of(self, page: Element, member: str) -> Styles:
        links = (e for e in page.descendants() if e.tag == "link" and e.get("rel") == "stylesheet")
        names = (_member(member, link.get("href")) for link in links)
        linked = tuple(name for name in names if name in self._archive.members)
        key = linked, tuple(embedded_sheets(page))
        if key not in self._styles:
            sheets = [self._archive.read(name).decode("utf-8-sig", "replace") for name in linked]
            self._styles[key] = Styles([*sheets, *key[1]])
        return self._styles[key]


def _escaped(section: re.Match[str]) -> str:
    """A CDATA section is text in XHTML, but an HTML parser takes it for a comment."""
    return section[1].replace("&", "&amp;").replace("<", "&lt;")


def _all(root: Xml, tag: str) -> Iterator[Xml]:
    return root.iterfind(f".//{{*}}{tag}")


def _member(base: str, href: str) -> str:
    """The name of the member that `href` means, as seen from the member `base`."""
    path = unquote(href.partition("#")[0])
    return posixpath.normpath(posixpath.join(posixpath.dirname(base), path)) if path else base


def _address(base: str, href: str) -> str:
    _, mark, fragment = href.partition("#")
    return href if _SCHEME.match(href) else _member(base, href) + mark + fragment


def _package_name(archive: Archive) -> str:
    names = [name for name in archive.members if name.endswith(".opf")]
    if _CONTAINER in archive.members:
        names[:0] = (
            each.get("full-path", "") for each in _all(archive.xml(_CONTAINER), "rootfile")
        )
    for name in names:
        if name in archive.members:
            return name
    raise archive.damaged(": it has no list of chapters")


def _spine(package: Xml, base: str) -> dict[str, str]:
    """The chapters' members in order, each with the part that the package says it plays."""
    items = {item.get("id"): item for item in _all(package, "item")}
    guide = {
        _member(base, r.get("href", "")): r.get("type", "") for r in _all(package, "reference")
    }
    spine = {}
    for reference in _all(package, "itemref"):
        item = items.get(reference.get("idref"))
        if item is not None and not item.get("media-type", "").startswith("image/"):
            member = _member(base, item.get("href", ""))
            is_nav = "nav" in item.get("properties", "").split()
            spine[member] = "toc" if is_nav else guide.get(member, "")
    return spine


def _refuse_locked(archive: Archive, spine: dict[str, str]) -> None:
    """Books without DRM often encrypt their fonts, so only an encrypted chapter counts."""
    if _ENCRYPTION in archive.members:
        references = _all(archive.xml(_ENCRYPTION), "CipherReference")
        if any(_member("", each.get("URI", "")) in spine for each in references):
            raise SourceError(
                f"{archive.file} is locked with DRM, so its text cannot be read. "
                "Ask the seller for a copy without DRM."
            )


def _reason_to_skip(body: Element, role: str) -> str | None:
    roles = {role, *(t for e in (body, *body.elements) for t in e.get("epub:type").split())}
    length = len(body.text)
    if (roles & _COVERS or body.get("id") == "cover") and length < _COVER_LENGTH:
        return "cover"
    if "toc" in roles:
        linked = sum(len(each.text) for each in body.descendants() if each.get("href"))
        return "contents" if linked > length * _CONTENTS_LINK_SHARE else None
    return None


def _meta(package: Xml) -> dict[str, str]:
    def values(tag: str) -> list[str]:
        texts = (" ".join(clean(each.text or "").split()) for each in _all(package, tag))
        return [text for text in texts if text and text.lower() != "unknown"]

    meta = {
        "title": "".join(values("title")[:1]),
        "language": language_code("".join(values("language")[:1])),
        "licence": "".join(values("rights")[:1]),
        "credit": ", ".join(values("creator")),
    }
    return {key: value for key, value in meta.items() if value}
