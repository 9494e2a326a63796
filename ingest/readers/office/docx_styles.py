"""The styles and the numbering of a DOCX file."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from ingest.limits import MAX_NESTING
from ingest.readers.office.common import whole_number
from ingest.readers.office.numbering import Count, Level
from ingest.readers.office.runs import Font, is_monospace
from ingest.readers.office.symbol_fonts import symbol_face
from ingest.readers.superscripts import Script

Properties = dict[str, str]

_OFF = ("0", "false", "off")
_LEVELS = 9  # of a list in Word
_DEFAULT_HALF_POINTS = 20  # the size of text that states none
_FORMS = {"decimal": "1", "decimalZero": "01", "ordinal": "1st", "none": "", "": "1"}
_FORMS |= {"lowerLetter": "aa", "upperLetter": "AA", "lowerRoman": "i", "upperRoman": "I"}
_SCRIPTS: dict[str, Script] = {"superscript": "sup", "subscript": "sub"}


def value(element: Element | None, path: str) -> str:
    found = None if element is None else element.find(path)
    return "" if found is None else found.get("val", "")


def run_properties(element: Element | None) -> Properties:
    found = None if element is None else element.find("rPr")
    if found is None:
        return {}
    return {child.tag: child.get("ascii") or child.get("val", "1") for child in found}


def paragraph_properties(element: Element) -> Properties:
    found = element.find("pPr")
    if found is None:
        return {}
    return {each.tag: each.get("val", "") for each in (*found, *found.iterfind("numPr/*"))}


class Styles:
    def __init__(self, root: Element) -> None:
        self._styles = {style.get("styleId", ""): style for style in root.iterfind("style")}
        self._defaults = run_properties(root.find("docDefaults/rPrDefault"))
        defaults = (
            key
            for key, style in self._styles.items()
            if style.get("type") == "paragraph" and style.get("default", "0") not in _OFF
        )
        self.default = next(defaults, "")
        self._resolved: dict[str, tuple[Properties, Properties]] = {}

    def name(self, key: str) -> str:
        """Built-in styles have English names, whatever the language of their ids."""
        return value(self._styles.get(key), "name") or key

    def paragraph(self, key: str) -> Properties:
        return self._resolve(key)[0]

    def font(self, paragraph_style: str, run: Element) -> Font:
        own = run_properties(run)
        character = self._resolve(own["rStyle"])[1] if "rStyle" in own else {}
        found = self._defaults | self._resolve(paragraph_style)[1] | character | own
        bold, italic, hidden = (found.get(key, "0") not in _OFF for key in ("b", "i", "vanish"))
        code = is_monospace((character | own).get("rFonts", "") if character else "")
        size = whole_number(found.get("sz"), _DEFAULT_HALF_POINTS) / 2
        script = _SCRIPTS.get(found.get("vertAlign", ""), "")
        struck = any(found.get(key, "0") not in _OFF for key in ("strike", "dstrike"))
        face = symbol_face(found.get("rFonts", ""))
        return Font(
            bold, italic, code, hidden, size, script=script, struck=struck, symbol_face=face
        )

    def _resolve(self, key: str) -> tuple[Properties, Properties]:
        if key not in self._resolved:
            paragraph: Properties = {}
            run: Properties = {}
            for ancestor in reversed(list(self._ancestry(key))):
                if heading := re.fullmatch(r"heading ?([1-9])", self.name(ancestor).lower()):
                    paragraph["outlineLvl"] = str(int(heading[1]) - 1)
                if (style := self._styles.get(ancestor)) is not None:
                    paragraph |= paragraph_properties(style)
                    run |= run_properties(style)
            self._resolved[key] = paragraph, run
        return self._resolved[key]

    def _ancestry(self, key: str) -> Iterator[str]:
        for _ in range(MAX_NESTING):
            yield key
            if not (key := value(self._styles.get(key), "basedOn")):
                return


class Numbering:
    """Counts list items as Word does: lists of one definition run on unless told to restart."""

    def __init__(self, root: Element) -> None:
        abstract = {each.get("abstractNumId", ""): each for each in root.iterfind("abstractNum")}
        linked = {value(each, "styleLink"): key for key, each in abstract.items()}
        definitions = {
            key: {whole_number(level.get("ilvl")): level for level in each.iterfind("lvl")}
            for key, each in abstract.items()
        }
        self._lists: dict[str, tuple[str, dict[int, Level]]] = {}
        self._style_levels: dict[tuple[str, str], int] = {}
        self._restarts: dict[tuple[str, int], int] = {}
        self._counts: dict[str, Count] = {}
        for each in root.iterfind("num"):
            key, definition = each.get("numId", ""), value(each, "abstractNumId")
            if link := value(abstract.get(definition), "numStyleLink"):
                definition = linked.get(link, definition)
            shared = definitions.get(definition, {})
            levels = {index: shared[index] for index in range(_LEVELS) if index in shared}
            for override in each.iterfind("lvlOverride"):
                index = whole_number(override.get("ilvl"))
                if (level := override.find("lvl")) is not None:
                    levels[index] = level
                if start := value(override, "startOverride"):
                    self._restarts[key, index] = whole_number(start)
            self._lists[key] = definition, {i: _level(level) for i, level in levels.items()}
            self._style_levels |= {(key, value(level, "pStyle")): i for i, level in levels.items()}

    def index(self, key: str, style: str, stated: str | None) -> int:
        """A style need not state its level, since the level names the style."""
        of_style = self._style_levels.get((key, style), 0) if style else 0
        return min(whole_number(stated, of_style), _LEVELS - 1)

    def next(self, key: str, index: int) -> tuple[Level | None, str]:
        """The next item's level and label. A bullet has neither."""
        definition, levels = self._lists.get(key, ("", {}))
        count = self._counts.setdefault(definition, Count())
        if index not in levels or levels[index].form == "bullet":
            count.restart_below(levels, index)
            return None, ""
        return levels[index], count.next(levels, index, self._restarts.pop((key, index), None))


def _level(level: Element) -> Level:
    form, restart = value(level, "numFmt"), value(level, "lvlRestart")
    pattern, legal = level.find("lvlText"), level.find("isLgl")
    return Level(
        _FORMS.get(form, form),
        f"%{whole_number(level.get('ilvl')) + 1}." if pattern is None else pattern.get("val", ""),
        whole_number(value(level, "start"), 1),
        whole_number(restart) if restart else None,
        legal is not None and legal.get("val") not in _OFF,
    )
