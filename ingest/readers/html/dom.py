"""HTML to a tree whose elements know their source lines. Broken markup is mended as in browsers."""

import re
import unicodedata
from collections import Counter, deque
from collections.abc import Iterator
from dataclasses import dataclass, field

from selectolax.lexbor import LexborHTMLParser

from glossary.notes import Note, make_note
from ingest.limits import MAX_NESTING, too_deep

HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
LISTS = frozenset({"ul", "ol", "menu", "dir"})
BLOCKS = frozenset(
    {*HEADINGS, *LISTS, "address", "article", "aside", "blockquote", "body", "caption", "center"}
    | {"dd", "details", "dialog", "div", "dl", "dt", "fieldset", "figcaption", "figure", "footer"}
    | {"form", "header", "hgroup", "hr", "legend", "li", "main", "nav", "p", "pre", "section"}
    | {"summary", "table", "tbody", "td", "tfoot", "th", "thead", "tr"}
)
# What these hold is code or drawing, not words for a reader.
UNREAD = frozenset({"head", "script", "style", "template", "title", "annotation", "rp", "desc"})

_VOID = frozenset({"area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta"})
_SELF_ENDING = _VOID | {"a", "dd", "dt", "li", "option", "p", "source", "td", "th", "tr", "wbr"}
# Unclosed inline tags pile up in old pages, so only a far deeper pile is refused.
_MAX_OPEN_TAGS = MAX_NESTING * 50
# Unclosed inline tags pile up. Below this depth they are dropped, to leave room for blocks.
_DEEPEST_INLINE = MAX_NESTING * 0.7
_LINE = "data-source-line"
_TAG = re.compile(
    r"<!(?=--).*?(?:--!?>|\Z)|<(script|style|title|textarea)\b[^<>]*(?<!/)>.*?(?:</\1|\Z)"
    r"|<(/?)([a-z][^\s/<>]*+)([^<>]*+)>",
    re.DOTALL | re.IGNORECASE,
)
# Character references bring back what decoding took out.
_UNWANTED = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\u00ad\u200b\u2060\ufeff]")
_ODD_SPACE = re.compile("[\r\x0b\x0c\u00a0\u2000-\u200a\u2028\u2029\u202f\u205f]")


@dataclass(slots=True, eq=False)
class Element:
    tag: str
    attributes: dict[str, str] = field(default_factory=dict)
    line: int = 1
    children: list["Element | str"] = field(default_factory=list)

    def get(self, name: str) -> str:
        return self.attributes.get(name, "")

    @property
    def elements(self) -> list["Element"]:
        return [child for child in self.children if isinstance(child, Element)]

    def descendants(self) -> Iterator["Element"]:
        waiting = self.children[::-1]
        while waiting:
            if not isinstance(child := waiting.pop(), str):
                yield child
                waiting += child.children[::-1]

    def find(self, *tags: str) -> "Element | None":
        return next((each for each in self.descendants() if each.tag in tags), None)

    @property
    def raw_text(self) -> str:
        return "".join(map(_text_of, self.children))

    @property
    def text(self) -> str:
        return " ".join(self.raw_text.split())


def _text_of(node: Element | str) -> str:
    if isinstance(node, str):
        return node
    if node.tag in UNREAD:
        return ""
    return f"\n{node.raw_text}\n" if node.tag in BLOCKS or node.tag == "br" else node.raw_text


def clean(text: str) -> str:
    if text.isascii() and text.replace("\n", "").isprintable():
        return text
    return unicodedata.normalize("NFC", _ODD_SPACE.sub(" ", _UNWANTED.sub("", text)))


def with_unclosed_as_text(html: str, file: str, first_line: int = 1) -> tuple[str, list[Note]]:
    """A comment or script that is never closed would hide all the rest of the page."""
    notes = []
    # Only the last match can be unclosed, since it runs to the end.
    while last := deque(_TAG.finditer(html), maxlen=1):
        found = last[0]
        closers = (f"</{found[1].lower()}",) if found[1] else ("-->", "--!>")
        if found[3] or found[0].lower().endswith(closers):
            break
        at, opener = found.start(), f"<{found[1] or '!--'}"
        line = first_line + html.count("\n", 0, at)
        notes.append(make_note("unclosed", file, line, opener=opener))
        html = html[:at] + re.sub(f"(?i)<(?={opener[1:]})", "&lt;", html[at:])
    return html, notes


def parse(html: str, file: str, first_line: int = 1) -> Element:
    root = Element("", line=first_line)
    source = LexborHTMLParser(_with_lines(html, file, first_line)).root
    waiting = [(source, root, 0)] if source else []
    while waiting:
        node, parent, depth = waiting.pop()
        if following := node.next:
            waiting.append((following, parent, depth))
        tag = node.tag or "-"
        if tag == "-text":
            parent.children.append(clean(node.text_content or ""))
        elif tag[0].isalpha():
            if depth < _DEEPEST_INLINE or tag in BLOCKS | _VOID | UNREAD:
                attributes = {name: value or "" for name, value in node.attributes.items()}
                line = attributes.pop(_LINE, "")
                element = Element(tag, attributes, int(line) if line.isdecimal() else parent.line)
                parent.children.append(element)
                parent, depth = element, depth + 1
            if depth > MAX_NESTING:
                raise too_deep(file)
            if child := node.child:
                waiting.append((child, parent, depth))
    return root.elements[0] if root.elements else root


def _with_lines(html: str, file: str, line: int) -> str:
    """The parser keeps no positions, so each tag is given its line as an attribute.

    Depth is checked first, as the parser's time grows with its square.
    """
    position = 0
    open_tags: list[str] = []
    counts: Counter[str] = Counter()

    def numbered(found: re.Match[str]) -> str:
        nonlocal line, position
        if not found[3]:
            return found[0]
        tag, rest = found[3].lower(), found[4]
        if found[2]:
            while counts[tag]:
                counts[last := open_tags.pop()] -= 1
                if last == tag:
                    break
            return found[0]
        line += html.count("\n", position, found.start())
        position = found.start()
        start = f'<{tag} {_LINE}="{line}"{rest}>'
        if tag not in _VOID and (rest == "/" or rest.endswith(('"/', "'/", " /"))):
            # In XHTML this element is empty. As HTML it would swallow the rest of the page.
            return f"{start[:-2]}></{tag}>"
        if tag not in _SELF_ENDING:
            open_tags.append(tag)
            counts[tag] += 1
            if len(open_tags) > _MAX_OPEN_TAGS:
                raise too_deep(file)
        return start

    return _TAG.sub(numbered, html)
