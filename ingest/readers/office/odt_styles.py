"""The styles of an ODT file. Tags and attributes have lost their namespaces."""

import re
from collections.abc import Iterable
from xml.etree.ElementTree import Element

from ingest.limits import MAX_NESTING
from ingest.readers.office.common import whole_number
from ingest.readers.office.numbering import Level
from ingest.readers.office.runs import Font, is_monospace
from ingest.readers.office.symbol_fonts import symbol_face

_SIZE = re.compile(r"(\d{1,4}(?:\.\d+)?)(pt|%)")
_ESCAPE = re.compile(r"_([2-7][0-9a-f])_")
_DEFAULT_SIZE = 12.0  # points, as in LibreOffice
_LEVELS = 10  # of a list
_SEMIBOLD = 600  # the lightest weight that looks bold


class Styles:
    """`named` are the styles that the author sees; `automatic` ones stand for direct formatting."""

    def __init__(self, named: Iterable[Element], automatic: Iterable[Element]) -> None:
        self._styles: dict[tuple[str, str], Element] = {}
        self._lists: dict[str, dict[int, Level]] = {}
        self.outline: dict[int, Level] = {}
        self._fonts: dict[tuple[str, str, Font], Font] = {}
        self._automatic = set(automatic := list(automatic))
        self.base = Font(size=_DEFAULT_SIZE)
        for each in (*named, *automatic):
            name = each.get("name", "")
            if each.tag == "style":
                self._styles[each.get("family", ""), name] = each
            elif each.tag == "list-style":
                self._lists[name] = _levels(each)
            elif each.tag == "outline-style":
                self.outline = self._lists[name] = _levels(each)
            elif each.tag == "default-style" and each.get("family") == "paragraph":
                self.base = _applied(each, self.base)

    def name(self, key: str) -> str:
        for style in self._ancestry("paragraph", key):
            if style not in self._automatic:
                key = style.get("name", "")
                break
        return _ESCAPE.sub(lambda found: chr(int(found[1], 16)), key)

    def inherited(self, key: str, attribute: str) -> str:
        values = (style.get(attribute) for style in self._ancestry("paragraph", key))
        return next((value for value in values if value is not None), "")

    def font(self, family: str, key: str, outer: Font) -> Font:
        if (family, key, outer) not in self._fonts:
            font = outer
            for style in reversed(self._ancestry(family, key)):
                font = _applied(style, font)
                if family == "text" and style not in self._automatic:
                    names = (each.get("font-name", "") for each in style)
                    font = font._replace(code=any(map(is_monospace, names)))
            self._fonts[family, key, outer] = font
        return self._fonts[family, key, outer]

    def levels(self, list_style: str) -> dict[int, Level]:
        """Those that are numbered."""
        return self._lists.get(list_style, {})

    def heading_levels(self, key: str) -> dict[int, Level]:
        """A heading's style may name another numbering than the outline's, or none."""
        names = (style.get("list-style-name") for style in self._ancestry("paragraph", key))
        name = next((name for name in names if name is not None), None)
        return self.outline if name is None or name == "Outline" else self.levels(name)

    def _ancestry(self, family: str, key: str) -> list[Element]:
        found: list[Element] = []
        while (style := self._styles.get((family, key))) is not None and len(found) < MAX_NESTING:
            found.append(style)
            key = style.get("parent-style-name", "")
        return found


def _levels(style: Element) -> dict[int, Level]:
    levels: dict[int, Level] = {}
    for each in style:
        depth = min(whole_number(each.get("level"), 1), _LEVELS)
        if form := each.get("num-format"):
            first = max(depth - whole_number(each.get("display-levels"), 1), 0)
            numbers = ".".join(
                f"%{at + 1}" for at in range(first, depth) if at in (*levels, depth - 1)
            )
            levels[depth - 1] = Level(
                form * 2 if form in "aA" and each.get("num-letter-sync") == "true" else form,
                each.get("num-prefix", "") + numbers + each.get("num-suffix", ""),
                whole_number(each.get("start-value"), 1),
            )
    return levels


def _applied(style: Element, font: Font) -> Font:
    found = style.find("text-properties")
    if found is None:
        return font
    if weight := found.get("font-weight"):
        font = font._replace(bold=weight == "bold" or whole_number(weight) >= _SEMIBOLD)
    if name := found.get("font-name") or found.get("font-family"):
        # A second declaration of a font gets a number after its name.
        font = font._replace(symbol_face=symbol_face(re.sub(r"(?<! )\d$", "", name.strip("'"))))
    if slant := found.get("font-style"):
        font = font._replace(italic=slant != "normal")
    if display := found.get("display"):
        font = font._replace(hidden=display == "none")
    if line := found.get("text-line-through-style"):
        font = font._replace(struck=line != "none")
    if position := found.get("text-position"):
        # A word, or the height as a percentage.
        is_low, is_level = position.startswith(("sub", "-")), position.startswith("0%")
        font = font._replace(script="sub" if is_low else "" if is_level else "sup")
    if size := _SIZE.fullmatch(found.get("font-size", "")):
        unit = (font.size or _DEFAULT_SIZE) / 100 if size[2] == "%" else 1
        font = font._replace(size=round(float(size[1]) * unit, 1))
    return font
