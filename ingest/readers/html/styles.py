"""How text looks, from its tags, its `style` and the simple rules of a style sheet."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ingest.readers.html.dom import Element
from ingest.readers.superscripts import Script

_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)", re.DOTALL)
_SIMPLE_SELECTOR = re.compile(r"[\w-]*(?:[.#][\w-]+)?")
_PROPERTIES = frozenset(
    {"font-weight", "font-style", "font-size", "display", "visibility"}
    | {"vertical-align", "text-decoration", "text-decoration-line", "list-style", "list-style-type"}
)
_SCRIPTS: dict[str, Script] = {"super": "sup", "sub": "sub"}
_LENGTH = re.compile(r"(\d{1,4}(?:\.\d+)?|\.\d+)(px|pt|em|rem|%)")
# These sizes are those of browsers, in pixels.
_NORMAL_SIZE = 16.0
_LARGER = 1.2
_NORMAL_FONT_STEP = 3  # `<font size>` runs from 1 to 7, and `+1` counts from here
_PIXELS = {"px": 1.0, "pt": 4 / 3, "rem": _NORMAL_SIZE}
_NAMED_SIZES = {"x-small": 10, "small": 13, "medium": 16, "large": 18, "x-large": 24}
_NAMED_SIZES |= {"xx-large": 32, "xxx-large": 48}
_BY_TAG = {
    **{tag: {"font-weight": "bold"} for tag in ("b", "strong")},
    **{tag: {"font-style": "italic"} for tag in ("i", "em", "cite", "dfn", "var")},
    **{tag: {"text-decoration": "line-through"} for tag in ("del", "s", "strike")},
    "sup": {"vertical-align": "super"},
    "sub": {"vertical-align": "sub"},
    "big": {"font-size": "120%"},
}


class TextStyle(NamedTuple):
    bold: bool = False
    italic: bool = False
    code: bool = False
    link: str = ""
    size: float = _NORMAL_SIZE
    script: Script = ""
    struck: bool = False


class Styles:
    """Only rules for one tag, class or id are read: others need a browser's whole cascade."""

    def __init__(self, sheets: Iterable[str] = ()) -> None:
        self._rules: dict[str, dict[str, str]] = {}
        for sheet in sheets:
            for selectors, body in _rules(sheet):
                declared = _declarations(body)
                for selector in map(str.strip, selectors.split(",")):
                    if declared and _SIMPLE_SELECTOR.fullmatch(selector):
                        self._rules.setdefault(selector, {}).update(declared)

    def declared(self, element: Element) -> dict[str, str]:
        tag = element.tag
        # Sheets often reset a bare tag and restore it with a rule that is not read here.
        found = {**self._rules.get(tag, {}), **_BY_TAG.get(tag, {})}
        found.pop("display", None)
        found.pop("visibility", None)
        if not element.attributes:
            return found
        if tag == "font" and (size := re.fullmatch(r"([+-]?)\d", element.get("size"))):
            step = int(size[0]) + (_NORMAL_FONT_STEP if size[1] else 0)
            found["font-size"] = list(_NAMED_SIZES)[min(max(step, 1), len(_NAMED_SIZES)) - 1]
        names = [f".{name}" for name in element.get("class").split()] + [f"#{element.get('id')}"]
        for selector in (*names, *(tag + name for name in names)):
            found.update(self._rules.get(selector, ()))
        return found | _declarations(element.get("style"))

    def text_style(self, element: Element, outer: TextStyle) -> TextStyle:
        if element.tag in ("code", "kbd", "samp", "tt"):
            outer = outer._replace(code=True)
        if not (declared := self.declared(element)):
            return outer
        weight, slant = declared.get("font-weight"), declared.get("font-style")
        return outer._replace(
            bold=weight.startswith(("bold", "6", "7", "8", "9")) if weight else outer.bold,
            italic=slant in ("italic", "oblique") if slant else outer.italic,
            size=_size(declared.get("font-size", ""), outer.size),
            script=_SCRIPTS.get(declared.get("vertical-align", ""), outer.script),
            struck=outer.struck or any("line-through" in each for each in declared.values()),
        )

    def hides(self, element: Element) -> bool:
        declared = self.declared(element)
        return declared.get("display") == "none" or declared.get("visibility") == "hidden"


def _rules(sheet: str) -> Iterator[tuple[str, str]]:
    """Top-level rules only: those inside `@media` hold for some screens, or for print."""
    depth, selectors, before = 0, "", ""
    for piece in re.split(r"([{}])", _COMMENT.sub("", sheet)):
        if piece == "{":
            depth += 1
            selectors = before.rpartition(";")[2] if depth == 1 else ""
        elif piece == "}":
            if depth == 1 and selectors:
                yield selectors, before
            depth = max(depth - 1, 0)
        else:
            before = piece


def _declarations(body: str) -> dict[str, str]:
    found = {}
    for declaration in body.lower().replace("!important", "").split(";"):
        name, _, value = map(str.strip, declaration.partition(":"))
        if name in _PROPERTIES and value != "inherit":
            found[name] = value
        elif name == "font":
            for part in value.replace("/", " ").split():
                if _LENGTH.fullmatch(part):
                    found["font-size"] = part
                    break
                found["font-style" if part == "italic" else "font-weight"] = part
    return found


def _size(value: str, outer: float) -> float:
    if length := _LENGTH.fullmatch(value):
        unit = {**_PIXELS, "em": outer, "%": outer / 100}[length[2]]
        return round(float(length[1]) * unit, 1)
    return outer * _LARGER if value == "larger" else _NAMED_SIZES.get(value, outer)
