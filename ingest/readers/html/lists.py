"""The markers that a browser would draw before the items of a list."""

import re
from collections.abc import Iterator

from glossary.text.list_markers import BULLET, numeral
from ingest.readers.html.dom import Element
from ingest.readers.html.styles import Styles

# Ten digits or more are no list number, and could be slow to convert.
_INTEGER = re.compile(r"\s*([+-]?\d{1,9})(?!\d)")
_KINDS = {"decimal": "1", "decimal-leading-zero": "1", "lower-roman": "i", "upper-roman": "I"}
_KINDS |= {"lower-alpha": "a", "lower-latin": "a", "upper-alpha": "A", "upper-latin": "A"}
_KINDS |= dict.fromkeys(("disc", "circle", "square"), BULLET)


def integer(value: str, default: int) -> int:
    found = _INTEGER.match(value)
    return int(found[1]) if found else default


def markers(element: Element, styles: Styles) -> Iterator[str]:
    """One for each `li`. A marker that is written out in its item is taken from there."""
    items = [child for child in element.elements if child.tag == "li"]
    step = -1 if "reversed" in element.attributes else 1
    number = integer(element.get("start"), 1 if step > 0 else len(items))
    usual = _kind(element, styles) or ("1" if element.tag == "ol" else BULLET)
    for item in items:
        number = integer(item.get("value"), number)
        kind = _kind(item, styles) or usual
        yield _take_written(item) or (BULLET if kind == BULLET else f"{numeral(number, kind)}.")
        number += step


def _kind(element: Element, styles: Styles) -> str:
    """A style outranks the `type` attribute."""
    declared = styles.declared(element)
    written = element.get("type").strip()
    words = f"{declared.get('list-style-type', '')} {declared.get('list-style', '')} {written}"
    named = next((_KINDS[word] for word in words.split() if word in _KINDS), "")
    return named or (written if written in _KINDS.values() else "")


def _take_written(item: Element) -> str:
    """As our own pages write a marker that HTML lacks."""
    first = item.children[0] if item.children else ""
    if item.get("type") == "none" and isinstance(first, Element) and first.get("class") == "marker":
        del item.children[0]
        return first.text
    return ""
