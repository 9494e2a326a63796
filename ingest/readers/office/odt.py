"""ODT to blocks."""

import re
from collections.abc import Iterator
from urllib.parse import unquote
from xml.etree.ElementTree import Element

from glossary.errors import SourceError
from ingest.blocks import Document
from ingest.readers.office.common import (
    MAX_COLUMNS,
    Cell,
    Draft,
    Flow,
    boxed,
    open_package,
    table,
    whole_number,
)
from ingest.readers.office.odt_styles import Styles
from ingest.readers.office.runs import Font, Run, picture
from ingest.sources.archive import Archive
from ingest.structure.headings_by_style import Styled

_CHARACTERS = {"s": " ", "tab": "\t", "line-break": "\n"}
_SHAPES = frozenset({"frame", "custom-shape", "rect", "ellipse", "circle", "polygon", "g"})
_INDEXES = frozenset(
    {"table-of-content", "alphabetical-index", "illustration-index", "table-index"}
    | {"object-index", "user-index"}
)
_POINTS = {"pt": 1, "pc": 12, "in": 72, "cm": 72 / 2.54, "mm": 72 / 25.4}
_LENGTH = re.compile(rf"([0-9]*\.?[0-9]+)({'|'.join(_POINTS)})")
_MANIFEST = "META-INF/manifest.xml"


def read_odt(data: bytes, file: str) -> Document:
    archive = open_package(data, file, ".odt")
    if _MANIFEST in archive.members and b"encryption-data" in archive.read(_MANIFEST):
        raise SourceError(f"{file} has a password. Save it as .odt with no password.")
    content = _xml(archive, "content.xml")
    body = content.find("body/text")
    if body is None:
        raise archive.damaged(": it is not a text document")
    common, about = (
        _xml(archive, name) if name in archive.members else Element("")
        for name in ("styles.xml", "meta.xml")
    )
    flow = Flow(file)
    styles = Styles(common.iterfind("styles/*"), content.iterfind("automatic-styles/*"))
    blocks = _Reader(flow, styles).blocks(body)
    for text in dict.fromkeys(map(_text, common.iterfind("master-styles/master-page/*"))):
        flow.leave_out("page-furniture", text)
    keys = {"title": "title", "language": "language", "credit": "initial-creator"}
    return flow.document(blocks, {k: about.findtext(f"meta/{tag}", "") for k, tag in keys.items()})


def _xml(archive: Archive, name: str) -> Element:
    root = archive.xml(name)
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
        element.attrib = {key.rpartition("}")[2]: value for key, value in element.attrib.items()}
    return root


class _Reader:
    def __init__(self, flow: Flow, styles: Styles) -> None:
        self._flow = flow
        self._styles = styles
        self._next_numbers: dict[tuple[str, int], int] = {}

    def blocks(self, parent: Element) -> list[Styled]:
        return [block for child in parent for block in self._block(child)]

    def _block(self, element: Element, depth: int = 0, marker: str = "") -> list[Styled]:
        tag = element.tag
        if tag in ("p", "h"):
            return self._paragraph(element, depth, marker)
        if tag == "list":
            return self._list(element, 1, "")
        if tag == "table":
            return self._table(element)
        if tag in _SHAPES:
            draft = self._flow.start("")
            self._shape(element, draft)
            return self._flow.finish(draft)
        if tag in _INDEXES:
            for paragraph in _outermost(element, "p", "h"):
                self._flow.leave_out("contents.office", _text(paragraph), self._flow.start("").line)
        elif tag == "deletion":
            self._flow.leave_out("deleted-text", _text(element))
        elif tag == "section" and element.get("display") == "none":
            self._flow.leave_out("hidden-text", _text(element), self._flow.line)
        elif tag != "change-info":
            return self.blocks(element)
        return []

    def _paragraph(self, element: Element, depth: int, marker: str) -> list[Styled]:
        style = element.get("style-name", "")
        draft = self._flow.start(self._styles.name(style))
        draft.level = whole_number(self._styles.inherited(style, "default-outline-level"))
        if element.tag == "h":
            draft.level = whole_number(element.get("outline-level"), draft.level) or 1
        if not draft.level:
            draft.depth, draft.marker = depth, marker
        self._inline(element, draft, self._styles.font("paragraph", style, self._styles.base))
        return self._flow.finish(draft)

    def _inline(self, parent: Element, draft: Draft, font: Font) -> None:
        draft.runs.append(_run(parent.text, font))
        for child in parent:
            tag = child.tag
            if tag in _CHARACTERS:
                draft.runs.append(Run(_CHARACTERS[tag], font))
            elif tag == "span":
                style = child.get("style-name", "")
                self._inline(child, draft, self._styles.font("text", style, font))
            elif tag == "a":
                self._inline(child, draft, font._replace(link=_target(child.get("href", ""))))
            elif tag in ("bookmark-ref", "reference-ref"):
                self._inline(child, draft, font._replace(link=f"#{child.get('ref-name')}"))
            elif tag.startswith(("bookmark", "reference-mark")):
                draft.bookmarks.append(child.get("name", ""))
            elif tag == "note":
                bodies = child.iterfind("note-body")
                self._flow.add_footnote(draft, [b for body in bodies for b in self.blocks(body)])
            elif tag == "annotation":
                self._flow.leave_out("comment.office", _text(child), draft.line)
            elif tag == "hidden-text":
                self._flow.leave_out("hidden-text", _text(child), draft.line)
            elif tag in _SHAPES:
                self._shape(child, draft)
            elif tag not in ("ruby-text", "number"):
                self._inline(child, draft, font)
            draft.runs.append(_run(child.tail, font))

    def _shape(self, element: Element, draft: Draft) -> None:
        # A drawing comes first, and then a copy of it in pixels.
        if images := element.findall("image"):
            caption = element.findtext("title") or element.findtext("desc", "")
            member = unquote(images[-1].get("href", "")).removeprefix("./")
            points = max(_points(element.get(side, "")) for side in ("width", "height"))
            draft.runs.append(picture(caption, member, points))
        draft.after += boxed(self.blocks(element))

    def _list(self, element: Element, depth: int, style: str) -> list[Styled]:
        style = element.get("style-name", style)
        if not style and (first := element.find("*/p")) is not None:
            style = self._styles.inherited(first.get("style-name", ""), "list-style-name")
        number = self._styles.first_number(style, depth)
        continues = element.get("continue-numbering") == "true" or element.get("continue-list")
        if number is not None and continues:
            number = self._next_numbers.get((style, depth), number)
        blocks = []
        for item in element:
            marker = "-" if item.tag == "list-item" else ""
            if marker and number is not None and item.find("p") is not None:
                number = whole_number(item.get("start-value"), number)
                marker, number = f"{number}.", number + 1
                self._next_numbers[style, depth] = number
            for child in item:
                if child.tag == "list":
                    blocks += self._list(child, depth + 1, style)
                elif found := self._block(child, depth, marker):
                    blocks += found
                    marker = ""
        return blocks

    def _table(self, element: Element) -> list[Styled]:
        rows = []
        for row in _outermost(element, "table-row"):
            cells: list[Cell] = []
            for cell in _outermost(row, "table-cell", "covered-table-cell"):
                repeats = whole_number(cell.get("number-columns-repeated"), 1)
                cells += [self.blocks(cell)] * max(1, min(repeats, MAX_COLUMNS - len(cells)))
            rows.append(cells)
        return table(rows, header=element.find("table-header-rows") is not None)


def _points(length: str) -> float:
    found = _LENGTH.fullmatch(length)
    return float(found[1]) * _POINTS[found[2]] if found else 0


def _run(text: str | None, font: Font) -> Run:
    """A line break in the XML is only a space."""
    return Run((text or "").replace("\n", " ").replace("\t", " "), font)


def _target(address: str) -> str:
    if not address.startswith("#"):
        return address
    # A link to a heading may name it, after its number: `#1.2.Resting|outline`.
    name = unquote(address[1:])
    if name.endswith("|outline"):
        name = re.sub(r"^(?:\d+\.)+", "", name.removesuffix("|outline"))
    return f"#{name}"


def _outermost(parent: Element, *tags: str) -> Iterator[Element]:
    for child in parent:
        if child.tag in tags:
            yield child
        else:
            yield from _outermost(child, *tags)


def _text(element: Element) -> str:
    if element.tag in ("creator", "date", "creator-initials", "binary-data"):
        return ""
    inner = "".join(_text(child) + (child.tail or "") for child in element)
    space = " " if element.tag in ("p", "h", *_CHARACTERS) else ""
    return (element.text or "") + inner + space
