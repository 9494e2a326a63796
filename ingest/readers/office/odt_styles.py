"""The styles of an ODT file. Tags and attributes have lost their namespaces."""

import re
from collections.abc import Iterable
from xml.etree.ElementTree import Element

from ingest.limits import MAX_NESTING
from ingest.readers.office.common import whole_number
from ingest.readers.office.runs import Font, is_monospace

_SIZE = re.compile(r"(\d{1,4}(?:\.\d+)?)(pt|%)")
_ESCAPE = re.compile(r"_([2-7][0-9a-f])_")
_DEFAULT_SIZE = 12.0  # points, as in LibreOffice
_SEMIBOLD = 600  # the lightest weight that looks bold


class Styles:
    """`named` are the styles that the author sees; `automatic` ones stand for direct formatting."""

    def __init__(self, named: Iterable[Element], automatic: Iterable[Element]) -> None:
        self._styles: dict[tuple[str, str], Element] = {}
        self._lists: dict[tuple[str, int], Element] = {}
        self._fonts: dict[tuple[str, str, Font], Font] = {}
        self._automatic = set(automatic := list(automatic))
        self.base = Font(size=_DEFAULT_SIZE)
        for each in (*named, *automatic):
            name = each.get("name", "")
            if each.tag == "style":
                self._styles[each.get("family", ""), name] = each
            elif each.tag == "list-style":
                self._lists |= {(name, whole_number(level.get("level"))): level for level in each}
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

    def first_number(self, list_style: str, depth: int) -> int | None:
        """None if the list has bullets at that depth."""
        level = self._lists.get((list_style, depth))
        if level is None or not level.get("num-format"):
            return None
        return whole_number(level.get("start-value"), 1)

    def _ancestry(self, family: str, key: str) -> list[Element]:
        found: list[Element] = []
        while (style := self._styles.get((family, key))) is not None and len(found) < MAX_NESTING:
            found.append(style)
            key = style.get("parent-style-name", "")
        return found


def _applied(style: Element, font: Font) -> Font:
    found = style.find("text-properties")
    if found is None:
        return font
    if weight := found.get("font-weight"):
        font = font._replace(bold=weight == "bold" or whole_number(weight) >= _SEMIBOLD)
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
