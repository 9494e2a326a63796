"""ODT to blocks."""

import re
from collections.abc import Iterator, Mapping
from urllib.parse import unquote
from xml.etree.ElementTree import Element

from glossary.errors import SourceError
from ingest.blocks import Document
from ingest.readers.equations import UnreadEquation, mathml_text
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
from ingest.readers.office.numbering import Count, Level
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
_LEFT_OUT = {
    "annotation": "comment.office",
    "hidden-text": "hidden-text",
    "placeholder": "hidden-text.placeholder",
}
_POINTS = {"pt": 1, "pc": 12, "in": 72, "cm": 72 / 2.54, "mm": 72 / 25.4}
_LENGTH = re.compile(rf"([0-9]*\.?[0-9]+)({'|'.join(_POINTS)})")
_MANIFEST = "META-INF/manifest.xml"


def read_odt(data: bytes, file: str, symbols: Mapping[str, str] | None = None) -> Document:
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
    flow = Flow(file, symbols)
    styles = Styles(common.iterfind("styles/*"), content.iterfind("automatic-styles/*"))
    blocks = _Reader(archive, flow, styles).blocks(body)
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
    def __init__(self, archive: Archive, flow: Flow, styles: Styles) -> None:
        self._archive = archive
        self._flow = flow
        self._styles = styles
        self._outline = Count()
        self._counts: dict[str, Count] = {}  # by a list's id, and by the style of the latest

    def blocks(self, parent: Element) -> list[Styled]:
        return [block for child in parent for block in self._block(child)]

    def _block(
        self, element: Element, depth: int = 0, marker: str = "", label: str = ""
    ) -> list[Styled]:
        tag = element.tag
        if tag in ("p", "h"):
            return self._paragraph(element, depth, marker, label)
        if tag == "list":
            return self._list(element, 1, "", None)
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

    def _paragraph(self, element: Element, depth: int, marker: str, label: str) -> list[Styled]:
        style = element.get("style-name", "")
        draft = self._flow.start(self._styles.name(style))
        draft.level = whole_number(self._styles.inherited(style, "default-outline-level"))
        if element.tag == "h":
            draft.level = whole_number(element.get("outline-level"), draft.level) or 1
        if not draft.level:
            draft.depth, draft.marker = depth, marker
        elif not depth and element.tag == "h" and element.get("is-list-header") != "true":
            levels = self._styles.heading_levels(style)
            label = self._label(self._outline, levels, draft.level - 1, element)
        draft.label = label
        self._inline(element, draft, self._styles.font("paragraph", style, self._styles.base))
        return self._flow.finish(draft)

    def _label(self, count: Count, levels: dict[int, Level], index: int, item: Element) -> str:
        if index not in levels:
            count.restart_below(levels, index)
            return ""
        self._flow.check_form(levels[index])
        restarts = "start-value" in item.attrib or item.get("restart-numbering") == "true"
        start = whole_number(item.get("start-value"), levels[index].start)
        return count.next(levels, index, start if restarts else None)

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
            elif tag in _LEFT_OUT:
                self._flow.leave_out(_LEFT_OUT[tag], _text(child), draft.line)
            elif tag in _SHAPES:
                self._shape(child, draft)
            elif tag not in ("ruby-text", "number"):
                self._inline(child, draft, font)
            draft.runs.append(_run(child.tail, font))

    def _shape(self, element: Element, draft: Draft) -> None:
        if (math := self._equation(element)) is not None:
            try:
                draft.runs.append(Run(mathml_text(math)))
            except UnreadEquation:
                self._flow.mark_unread(draft, "equation", " ".join(math.itertext()))
            return
        if any(child.tag in ("object", "object-ole") for child in element):
            self._flow.mark_unread(draft, "embedded object", element.findtext("title", ""))
        # A drawing comes first, and then a copy of it in pixels.
        if images := element.findall("image"):
            caption = element.findtext("title") or element.findtext("desc", "")
            member = unquote(images[-1].get("href", "")).removeprefix("./")
            points = max(_points(element.get(side, "")) for side in ("width", "height"))
            draft.runs.append(picture(caption, member, points))
        draft.after += boxed(self.blocks(element))

    def _equation(self, frame: Element) -> Element | None:
        for each in frame.iterfind("object"):
            name = unquote(each.get("href", "")).removeprefix("./").rstrip("/") + "/content.xml"
            root = _xml(self._archive, name) if name in self._archive.members else each
            return next(root.iter("math"), None)
        return None

    def _count(self, element: Element, style: str) -> Count:
        """A list starts afresh, unless it goes on from another."""
        continues = element.get("continue-numbering") == "true" or "continue-list" in element.attrib
        earlier = self._counts.get(element.get("continue-list", style), self._counts.get(style))
        count = earlier if continues and earlier else Count()
        self._counts[style] = self._counts[element.get("id", style)] = count
        return count

    def _list(self, element: Element, depth: int, style: str, count: Count | None) -> list[Styled]:
        style = element.get("style-name", style)
        if not style and (first := element.find("*/p")) is not None:
            style = self._styles.inherited(first.get("style-name", ""), "list-style-name")
        levels = self._styles.levels(style)
        if levels is self._styles.outline:
            count = self._outline
        count = count or self._count(element, style)
        blocks = []
        for item in element:
            marker = "-" if item.tag == "list-item" else ""
            label = ""
            if marker and any(child.tag in ("p", "h") for child in item):
                label = self._label(count, levels, depth - 1, item)
            for child in item:
                if child.tag == "list":
                    blocks += self._list(child, depth + 1, style, count)
                elif found := self._block(child, depth, marker, label):
                    blocks += found
                    marker = label = ""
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
