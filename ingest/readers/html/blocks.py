"""A tree of elements to blocks."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Literal, NamedTuple

from glossary.model.body import Content, Paragraph, Table
from glossary.model.pictures import picture_label
from glossary.model.rich_text import Rich, joined
from glossary.text.struck import TILDES
from ingest.blocks import Block, Heading, Term
from ingest.readers.html.dom import BLOCKS, HEADINGS, LISTS, UNREAD, Element
from ingest.readers.html.inline import Run, description, is_icon
from ingest.readers.html.lists import integer, markers
from ingest.readers.html.styles import Styles, TextStyle
from ingest.readers.html.tables import is_layout, table_blocks

_BOX = re.compile(r"(?:^|[\s_-])(?:admonition|callout|sidebar|infobox|boxed|note)(?:\s|$)")
_CAPTION = re.compile(r"(?:^|[\s_-])(?:caption|admonition-title|callout-title)(?:\s|$)")
_CAPTIONS = ("caption", "figcaption", "legend")
_CELL_GROUPS = ("table", "thead", "tbody", "tfoot", "tr")
_PICTURES = ("img", "svg")


class Found(NamedTuple):
    """A block, with the font size and class name that may show it to be a heading."""

    block: Block
    size: float | None = None
    style: str = ""


class _Place(NamedTuple):
    text_style: TextStyle = TextStyle()
    kind: Literal["text", "caption", "code"] = "text"
    depth: int = 0
    quoted: bool = False
    style: str = ""


class Walker:
    """`anchors` gives, for each id, the text of the block that a link to it would land on.

    `address` turns a link's `href` into the target to keep.
    """

    def __init__(self, styles: Styles, address: Callable[[str], str] = str) -> None:
        self.anchors: dict[str, str] = {}
        self._styles = styles
        self._address = address
        self._found: list[Found] = []
        self._run = Run()
        self._line = 1
        self._marker = ""
        self._ids: list[str] = []

    def read(self, element: Element, place: _Place | None = None) -> list[Found]:
        """The blocks inside an element."""
        place = place or _Place()
        outer, self._found, self._line = self._found, [], element.line
        place = place._replace(text_style=self._styles.text_style(element, place.text_style))
        self._children(element, place)
        self._flush(place)
        found, self._found = self._found, outer
        return found

    def _children(self, element: Element, place: _Place) -> None:
        amid_text = any(isinstance(child, str) and child.strip() for child in element.children)
        for child in element.children:
            if isinstance(child, str):
                self._run.add(child, place.text_style, self._line)
                self._line += child.count("\n")
            elif child.tag in _PICTURES:
                self._picture(child, place, amid_text)
            elif child.tag not in UNREAD:
                self._element(child, place)

    def _element(self, element: Element, place: _Place) -> None:
        self._line = max(self._line, element.line)
        is_block = element.tag in BLOCKS or element.get("role") == "heading"
        if is_block or (element.tag == "br" and self._run.after_break):
            self._flush(place)
        self._ids += filter(None, (element.get("id"), element.get("name")))
        if is_block:
            self._block(element, _inside(element, place))
        elif element.tag == "br":
            self._run.break_line()
        else:
            self._inline(element, place)

    def _inline(self, element: Element, place: _Place) -> None:
        text_style = self._styles.text_style(element, place.text_style)
        href = element.get("href").strip() if element.tag == "a" else ""
        if href and href != "#" and not href.lower().startswith(("javascript:", "data:")):
            text_style = text_style._replace(link=self._address(href))
        edge = "" if place.text_style.struck else _tildes(element, text_style)
        opening, closing = ("“", "”") if element.tag == "q" else (edge, edge)
        self._run.add(opening, text_style, self._line)
        self._children(element, place._replace(text_style=text_style))
        self._run.add(closing, text_style, self._line)

    def _block(self, element: Element, place: _Place) -> None:
        tag = element.tag
        if level := _heading_level(element):
            if title := " ".join(_without_pictures(self._rich(element)).split()):
                self._emit(Block(Heading(title, level), element.line))
        elif tag == "pre":
            self._paragraph(Rich(element.raw_text.strip("\n")), place._replace(kind="code"))
        elif tag == "table" and not is_layout(element):
            self._table(element, place)
        elif tag == "dl" and element.find("dt") and not place.depth:
            self._definitions(element, place)
        elif tag in LISTS:
            self._list(element, place._replace(depth=place.depth + 1))
        elif tag == "figure":
            self._figure(element, place)
        else:
            self._container(element, place)

    def _container(self, element: Element, place: _Place) -> None:
        text_style = self._styles.text_style(element, place.text_style)
        edge = _tildes(element, text_style)
        text_style = text_style._replace(bold=text_style.bold or element.tag == "summary")
        place = place._replace(text_style=text_style)
        self._run.add(edge, text_style, self._line)
        self._children(element, place)
        self._run.add(edge, text_style, self._line)
        self._flush(place)

    def _list(self, element: Element, place: _Place) -> None:
        waiting = markers(element, self._styles)
        place = place._replace(text_style=self._styles.text_style(element, place.text_style))
        for child in element.children:
            is_item = isinstance(child, Element) and child.tag == "li"
            if is_item:
                self._flush(place)
                self._marker = next(waiting)
            self._children(Element("", children=[child]), place)
            self._marker = "" if is_item else self._marker
        self._flush(place)

    def _table(self, element: Element, place: _Place) -> None:
        captions = [self._rich(each) for each in element.elements if each.tag == "caption"]
        struck = {
            cell
            for part in (element, *element.descendants())
            if part.tag in _CELL_GROUPS and self._styles.text_style(part, place.text_style).struck
            for cell in part.descendants()
        }
        title, blocks = table_blocks(element, lambda cell: self._cell(cell, cell in struck))
        self._line = element.line
        for caption in (*captions, title):
            self._paragraph(caption, place._replace(kind="caption"))
        for block in blocks:
            self._emit(block)

    def _cell(self, cell: Element, in_struck_row: bool) -> Rich:
        rich = self._rich(cell)
        is_struck = in_struck_row or self._styles.text_style(cell, TextStyle()).struck
        if is_struck and rich.text and TILDES not in rich.text:
            return joined([Rich(TILDES), rich, Rich(TILDES)])
        return rich

    def _definitions(self, element: Element, place: _Place) -> None:
        names: list[tuple[str, int]] = []
        found: list[Found] = []
        for part in _definition_parts(element):
            if part.tag == "dt":
                if found:
                    self._define(names, found)
                    names, found = [], []
                if name := " ".join(self._rich(part).text.split()).rstrip(":： "):
                    names.append((name, part.line))
            else:
                found += self.read(part, place)
        self._define(names, found)

    def _define(self, names: list[tuple[str, int]], found: list[Found]) -> None:
        content: list[Content] = []
        for each in found if names else ():
            if not isinstance(each.block.content, Paragraph | Table):
                break
            content.append(each.block.content)
        if names and found:
            aliases = tuple(name for name, _ in names[1:])
            self._emit(Block(Term(names[0][0], tuple(content), "run-in", aliases), names[0][1]))
        else:
            # Wikis write a small heading as a term with no definition.
            for name, self._line in names:
                self._run.add(name, TextStyle(bold=True), self._line)
                self._flush(_Place())
        self._found += found[len(content) :]

    def _figure(self, element: Element, place: _Place) -> None:
        captions = [each for each in element.elements if each.tag == "figcaption"]
        rest = Element("", children=[each for each in element.children if each not in captions[:1]])
        pictures = [each for each in rest.descendants() if each.tag in _PICTURES]
        if captions and not rest.text and pictures:
            for picture in pictures[:-1]:
                self._picture(picture, place, amid_text=False)
            label = picture_label(captions[0].text, description(pictures[-1]))
            self._run.add(label, place.text_style, element.line, self._source(pictures[-1]))
            self._flush(place)
        else:
            self._container(replace(element, children=[*captions[:1], *rest.children]), place)

    def _picture(self, element: Element, place: _Place, amid_text: bool) -> None:
        words = description(element)
        if not is_icon(element, amid_text):
            label = f" {picture_label(words)} "
            self._run.add(label, place.text_style, element.line, self._source(element))
        elif words:
            self._run.add(f"[{words}]", place.text_style, element.line)

    def _source(self, picture: Element) -> str:
        """An EPUB often wraps a picture in an SVG, to fit it to the page."""
        inner = picture.find("image") or picture
        names = ("src", "data-src", "href", "xlink:href")
        address = next(filter(None, map(inner.get, names)), "").strip()
        is_shown = address and picture.get("role") not in ("presentation", "none")
        return self._address(address) if is_shown and not address.startswith("data:") else ""

    def _rich(self, element: Element) -> Rich:
        """All that an element holds, as one piece of text."""
        if not element.elements and not self._styles.declared(element):
            return Rich(element.text)
        ids, self._ids = self._ids, []
        marker, self._marker = self._marker, ""
        rich = joined((_flat(each.block) for each in self.read(element)), "\n")
        self._ids, self._marker = ids + self._ids, marker
        return rich

    def _flush(self, place: _Place) -> None:
        run = self._run
        if run.line is not None:
            self._run = Run()
            self._paragraph(run.rich, place, run)

    def _paragraph(self, rich: Rich, place: _Place, run: Run | None = None) -> None:
        if rich.text.strip():
            paragraph = Paragraph(rich, place.kind, place.depth, self._marker, place.quoted)
            self._marker = ""
            block = Block(paragraph, run.line if run else self._line)
            self._emit(block, run.size if run else None, place.style)

    def _emit(self, block: Block, size: float | None = None, style: str = "") -> None:
        if self._ids:
            self.anchors.update(dict.fromkeys(self._ids, " ".join(block.text.split())))
            self._ids = []
        self._found.append(Found(block, size, style))


def _tildes(element: Element, text_style: TextStyle) -> str:
    """Without them, struck-out text would read as a rule in force. Inner blocks get their own."""
    return TILDES if text_style.struck and not element.find(*BLOCKS) and element.text else ""


def _inside(element: Element, place: _Place) -> _Place:
    names = element.get("class").lower()
    if element.tag in ("blockquote", "aside") or _BOX.search(names):
        place = place._replace(quoted=True)
    if element.tag in _CAPTIONS or _CAPTION.search(names):
        place = place._replace(kind="caption")
    return place._replace(style=element.get("class"))


def _heading_level(element: Element) -> int:
    if element.tag in HEADINGS:
        return int(element.tag[1])
    return max(integer(element.get("aria-level"), 2), 1) if element.get("role") == "heading" else 0


def _definition_parts(element: Element) -> Iterator[Element]:
    for child in element.children:
        if isinstance(child, Element) and child.tag == "div" and child.find("dt"):
            yield from _definition_parts(child)
        elif isinstance(child, Element) and child.tag in ("dt", "dd"):
            yield child
        else:
            yield Element("dd", line=element.line, children=[child])


def _flat(block: Block) -> Rich:
    content = block.content
    if isinstance(content, Paragraph):
        return (
            joined([Rich(content.shown_marker), content.rich], " ")
            if content.marker
            else content.rich
        )
    return Rich(block.text.replace("\t", " "))


def _without_pictures(rich: Rich) -> str:
    """A heading's words. One that is only a picture is named by the picture's description."""
    edges = [0, *(at for m in rich.marks if m.style == "picture" for at in m[:2]), len(rich.text)]
    text = "".join(rich.text[a:b] for a, b in zip(edges[::2], edges[1::2], strict=True))
    return text.strip() or re.sub(r"\[Picture:?|\]", "", rich.text)
