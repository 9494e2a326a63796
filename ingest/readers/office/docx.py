"""DOCX to blocks."""

import posixpath
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from xml.etree.ElementTree import Element

from ingest.blocks import Document
from ingest.readers.equations import UnreadEquation, omml_text
from ingest.readers.html import fragment_blocks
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
from ingest.readers.office.docx_styles import Numbering, Styles, paragraph_properties, value
from ingest.readers.office.runs import Font, Run, picture
from ingest.sources.archive import Archive
from ingest.sources.encoding import decode
from ingest.structure.headings_by_style import Styled

_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_CONTENTS_FIELD = re.compile(r"\s*(?:TOC|INDEX|TOA)\b", re.IGNORECASE)
_LINK_FIELD = re.compile(r'\s*(?:HYPERLINK\s+(\\l\s+)?"([^"]*)"|REF\s+(\S+))')
_SYMBOL_FIELD = re.compile(r'\s*SYMBOL\s+(\d{2,3})\b.*\\f\s*"([^"]+)"')
# Word works these out as it draws the page, and may save no result.
_COMPUTED_FIELD = re.compile(r"\s*(?:EQ|SYMBOL|LISTNUM|AUTONUM\w*|REF|SEQ)\b|\s*=")
_DELETED = ("del", "moveFrom")
_UNITS_PER_POINT = 12_700
_BODY_LEVEL = 9  # the outline level that Word gives to text that is no heading
# Real fields nest a few deep, and hold an address at most. These bound a damaged file's cost.
_MAX_OPEN_FIELDS = 20
_LONGEST_INSTRUCTION = 2000


def read_docx(data: bytes, file: str, symbols: Mapping[str, str] | None = None) -> Document:
    return _Reader(open_package(data, file, ".docx"), Flow(file, symbols)).read()


@dataclass(slots=True)
class _Field:
    """A field's result may run over many paragraphs."""

    instruction: str = ""
    has_result: bool = False


class _Reader:
    def __init__(self, archive: Archive, flow: Flow) -> None:
        self._archive = archive
        self._flow = flow
        package = dict(self._relations("").values())
        self._main = package.get("officeDocument", "word/document.xml")
        self._links = self._relations(self._main)
        self._parts = dict(self._links.values())
        self._styles = Styles(self._optional("styles"))
        self._numbering = Numbering(self._optional("numbering"))
        self._footnotes = {
            (f"{kind}Reference", note.get("id")): note
            for kind in ("footnote", "endnote")
            for note in self._optional(f"{kind}s")
        }
        self._fields: list[_Field] = []
        self._in_contents = False

    def read(self) -> Document:
        body = self._xml(self._main).find("body")
        if body is None:
            raise self._archive.damaged(": it is not a Word document")
        blocks = self._blocks(body)
        for kind, part in dict.fromkeys(self._links.values()):
            if kind in ("header", "footer") and part in self._archive.members:
                self._flow.leave_out("page-furniture", _text(self._xml(part)))
        for comment in self._optional("comments"):
            self._flow.leave_out("comment.office", _text(comment))
        return self._flow.document(blocks, self._meta())

    def _meta(self) -> dict[str, str]:
        name = "docProps/core.xml"
        core = self._xml(name) if name in self._archive.members else Element("")
        # The styles' language is that of the author's computer, and often not that of the text.
        keys = {"title": "title", "language": "language", "credit": "creator"}
        return {key: core.findtext(tag, "") for key, tag in keys.items()}

    def _xml(self, name: str) -> Element:
        """Without namespaces, in which alone Strict files differ from the usual kind."""
        root = self._archive.xml(name)
        for element in root.iter():
            element.tag = element.tag.rpartition("}")[2]
            if element.attrib:
                element.attrib = {key.rpartition("}")[2]: v for key, v in element.attrib.items()}
        return root

    def _optional(self, kind: str) -> Element:
        name = self._parts.get(kind, f"word/{kind}.xml")
        return self._xml(name) if name in self._archive.members else Element("")

    def _relations(self, part: str) -> dict[str, tuple[str, str]]:
        """By id, the kind of each thing that a part refers to, and its name or address."""
        folder, base = posixpath.split(part)
        name = posixpath.join(folder, "_rels", f"{base}.rels")
        found = {}
        for each in self._xml(name) if name in self._archive.members else ():
            kind, target = each.get("Type", "").rpartition("/")[2], each.get("Target", "")
            if kind != "hyperlink":
                target = posixpath.normpath(posixpath.join(folder, target)).lstrip("/")
            found[each.get("Id", "")] = kind, target
        return found

    def _blocks(self, parent: Element) -> list[Styled]:
        blocks: list[Styled] = []
        bookmarks: list[str] = []
        for child in _children(parent):
            if child.tag == "p":
                blocks += self._paragraph(child, bookmarks)
                bookmarks = []
            elif child.tag == "tbl":
                blocks += self._table(child)
            elif child.tag == "bookmarkStart":
                bookmarks.append(child.get("name", ""))
            elif child.tag in _DELETED:
                self._flow.leave_out("deleted-text", _text(child), self._flow.line)
            elif _is_placeholder(child):
                self._flow.leave_out("hidden-text.placeholder", _text(child), self._flow.line)
            elif child.tag == "altChunk":
                blocks += self._embedded(child)
            elif child.tag in ("oMath", "oMathPara"):
                paragraph = Element("p")
                paragraph.append(child)
                blocks += self._paragraph(paragraph, [])
            elif "Contents" in value(child, "sdtPr/docPartObj/docPartGallery"):
                for paragraph in child.iter("p"):
                    self._flow.leave_out(
                        "contents.office", _text(paragraph), self._flow.start("").line
                    )
            else:
                blocks += self._blocks(child)
        return blocks

    def _embedded(self, element: Element) -> list[Styled]:
        """A file that Word merges into the text on opening it."""
        draft, file = self._flow.start(""), self._archive.file
        name = self._links.get(element.get("id", ""), ("", ""))[1]
        if name in self._archive.members and name.lower().endswith((".htm", ".html", ".xhtml")):
            html = decode(self._archive.read(name), f"{file} ({name})").text
            blocks, notes = fragment_blocks(html, file, draft.line)
            self._flow.add_notes(notes)
            return [Styled(replace(block, line=draft.line, row_lines=())) for block in blocks]
        self._flow.mark_unread(draft, "embedded section", name)
        return self._flow.finish(draft)

    def _paragraph(self, element: Element, bookmarks: list[str]) -> list[Styled]:
        own = paragraph_properties(element)
        style = own.get("pStyle", self._styles.default)
        properties = self._styles.paragraph(style) | own
        draft = self._flow.start(self._styles.name(style))
        draft.bookmarks = bookmarks
        level = whole_number(properties.get("outlineLvl"), _BODY_LEVEL)
        draft.level = level + 1 if level < _BODY_LEVEL else 0
        if properties.get("numId", "0") != "0" and element.find("pPr/rPr/del") is None:
            index = self._numbering.index(properties["numId"], style, properties.get("ilvl"))
            numbered, draft.label = self._numbering.next(properties["numId"], index)
            if numbered:
                self._flow.check_form(numbered)
            if not draft.level:
                draft.depth, draft.marker = index + 1, "" if numbered else "-"
        self._in_contents = False
        self._inline(element, draft, style, "")
        return self._flow.finish(draft, in_contents=self._in_contents)

    def _inline(self, parent: Element, draft: Draft, style: str, link: str) -> None:
        for child in _children(parent):
            if child.tag == "r":
                self._run(child, draft, self._styles.font(style, child), link)
            elif child.tag == "bookmarkStart":
                draft.bookmarks.append(child.get("name", ""))
            elif child.tag in _DELETED:
                self._flow.leave_out("deleted-text", _text(child), draft.line)
            elif child.tag == "hyperlink":
                address = self._links.get(child.get("id", ""), ("", ""))[1]
                anchor = f"#{child.get('anchor')}" if child.get("anchor") else ""
                self._inline(child, draft, style, address + anchor)
            elif child.tag == "fldSimple":
                self._inline(child, draft, style, _field_link(child.get("instr", "")) or link)
                if not _text(child) and child.find("r/sym") is None:
                    self._field_without_result(child.get("instr", ""), draft, Font())
            elif _is_placeholder(child):
                self._flow.leave_out("hidden-text.placeholder", _text(child), draft.line)
            elif child.tag == "oMath":
                if parent.tag == "oMathPara":
                    draft.runs.append(Run("\n"))
                self._equation(child, draft, self._styles.font(style, child))
            elif child.tag != "pPr":
                self._inline(child, draft, style, link)

    def _equation(self, math: Element, draft: Draft, font: Font) -> None:
        try:
            draft.runs.append(Run(omml_text(math), font))
        except UnreadEquation:
            self._flow.mark_unread(draft, "equation", " ".join(map(_text, math.iter("t"))))

    def _field_without_result(self, instruction: str, draft: Draft, font: Font) -> None:
        if symbol := _SYMBOL_FIELD.match(instruction):
            draft.runs.append(Run(chr(int(symbol[1])), font._replace(symbol_face=symbol[2])))
        elif _COMPUTED_FIELD.match(instruction):
            self._flow.mark_unread(draft, "field", instruction)

    def _run(self, run: Element, draft: Draft, font: Font, link: str) -> None:
        for child in _children(run):
            tag = child.tag
            if tag == "t" or tag in _CHARACTERS:
                for field in self._fields[-_MAX_OPEN_FIELDS:]:
                    field.has_result = True
                    self._in_contents |= bool(_CONTENTS_FIELD.match(field.instruction))
                    link = _field_link(field.instruction) or link
                text = _CHARACTERS.get(tag, child.text or "")
                draft.runs.append(Run(text, font._replace(link=link) if link else font))
            elif tag == "sym" and re.fullmatch("[0-9A-CEF][0-9A-F]{3}", child.get("char", "")):
                sign = font._replace(symbol_face=child.get("font", "Symbol"))
                draft.runs.append(Run(chr(int(child.attrib["char"], 16)), sign))
                for field in self._fields[-1:]:
                    field.has_result = True
            elif tag in ("fldChar", "instrText"):
                self._field_part(child, draft, font)
            elif tag in ("drawing", "pict", "object"):
                self._drawing(child, draft)
            elif tag == "ruby":
                draft.runs += (Run(_text(base), font) for base in child.iterfind("rubyBase"))
            elif (note := self._footnotes.pop((tag, child.get("id")), None)) is not None:
                self._flow.add_footnote(draft, self._aside(note))

    def _field_part(self, part: Element, draft: Draft, font: Font) -> None:
        if part.get("fldCharType") == "begin":
            self._fields.append(_Field())
        elif part.get("fldCharType") == "end" and self._fields:
            if not (field := self._fields.pop()).has_result:
                self._field_without_result(field.instruction, draft, font)
        elif part.tag == "instrText" and self._fields:
            field = self._fields[-1]
            field.instruction = (field.instruction + (part.text or ""))[:_LONGEST_INSTRUCTION]

    def _drawing(self, element: Element, draft: Draft) -> None:
        boxes = list(_outermost(element, "txbxContent"))
        for box in boxes:
            draft.after += boxed(self._aside(box))
        if not boxes and any(each.tag in ("blip", "imagedata", "chart") for each in element.iter()):
            captions = (e.get(key) for key in ("descr", "alt", "title") for e in element.iter())
            sides = (e.get(side) for e in element.iter("extent") for side in ("cx", "cy"))
            points = max(map(whole_number, sides), default=0) / _UNITS_PER_POINT
            caption = next(filter(None, captions), "")
            draft.runs.append(picture(caption, self._member(element), points))
        elif (diagram := element.find(".//relIds")) is not None:
            name = self._links.get(diagram.get("dm", ""), ("", ""))[1]
            words = _text(self._xml(name)) if name in self._archive.members else ""
            self._flow.mark_unread(draft, "diagram", words)

    def _member(self, drawing: Element) -> str:
        """A picture that the text runs over is a background."""
        if drawing.find("anchor[@behindDoc='1']/wrapNone") is not None:
            return ""
        images = (each for each in drawing.iter() if each.tag in ("blip", "imagedata"))
        relation = next((each.get("embed") or each.get("id", "") for each in images), "")
        return self._links.get(relation, ("", ""))[1]

    def _aside(self, element: Element) -> list[Styled]:
        outer = self._fields, self._in_contents
        self._fields = []
        blocks = self._blocks(element)
        self._fields, self._in_contents = outer
        return blocks

    def _table(self, element: Element) -> list[Styled]:
        rows = []
        for row in _outermost(element, "tr"):
            if row.find("trPr/del") is not None:
                self._flow.leave_out("deleted-text", _text(row), self._flow.line)
                continue
            cells: list[Cell] = [[]] * min(whole_number(value(row, "trPr/gridBefore")), MAX_COLUMNS)
            for cell in _outermost(row, "tc"):
                span = whole_number(value(cell, "tcPr/gridSpan"), 1)
                cells += [self._blocks(cell)] + [[]] * min(span - 1, MAX_COLUMNS - len(cells))
            rows.append(cells)
        marked = element.find("tr/trPr/tblHeader") is not None
        return table(
            rows, header=marked or element.find("tr/trPr/cnfStyle[@firstRow='1']") is not None
        )


def _is_placeholder(element: Element) -> bool:
    shown = element.find("sdtPr/showingPlcHdr")
    return shown is not None and shown.get("val") not in ("0", "false")


def _field_link(instruction: str) -> str:
    if not (found := _LINK_FIELD.match(instruction)):
        return ""
    return f"#{found[3] or found[2]}" if found[1] or found[3] else found[2]


def _children(parent: Element) -> Iterator[Element]:
    """Word writes a text box twice, for new readers and for old. One is enough."""
    for child in parent:
        if child.tag != "AlternateContent":
            yield child
        elif len(child):
            yield from _children(child[0])


def _outermost(parent: Element, tag: str) -> Iterator[Element]:
    for child in _children(parent):
        if child.tag == tag:
            yield child
        else:
            yield from _outermost(child, tag)


def _text(element: Element) -> str:
    if element.tag in ("t", "delText"):
        return element.text or ""
    inner = "".join(map(_text, _children(element)))
    return f"{inner} " if element.tag in ("p", "tab", "br") else inner
