"""MathML and Word's equations (OMML) as one line of text, such as `(level+3)/2` or `10²`.

Tags and attributes have lost their namespaces.
"""

import re
from xml.etree.ElementTree import Element

from ingest.readers.superscripts import Script, scripted

_SINGLE = re.compile(r"\d+(?:\.\d+)?|[^\W\d_⁰¹²³⁴-⁹₀-₉]+|.?")
_PAIRS = ("()", "[]", "{}", "⌊⌋", "⌈⌉")
_INNERMOST = re.compile(r"[(\[{⌊⌈][^()\[\]{}⌊⌋⌈⌉]*[)\]}⌋⌉]")
_NO_BAR = re.compile(r"0[a-z]*")
_ROOTS = {"": "√", "2": "√", "3": "∛", "4": "∜"}
_INVISIBLE = str.maketrans({"\u2061": " ", "\u2062": "×", "\u2063": ",", "\u2064": " "})
# These stand around a fraction, root or power until its neighbours are known.
_OPEN, _CLOSE = "\x02", "\x03"
_COMPOUND = re.compile(f"{_OPEN}([^{_OPEN}{_CLOSE}]*){_CLOSE}")
_MATHML_TOKENS = frozenset({"mi", "mn", "mo", "mtext", "ms"})
_MATHML_ROWS = frozenset({"math", "mrow", "mstyle", "mpadded", "mtd", "merror"})
_OMML_ROWS = frozenset(
    {"oMath", "r", "e", "num", "den", "sub", "sup", "deg", "lim", "fName", "box", "borderBox"}
    | {"ins", "moveTo", "sdt", "sdtContent", "hyperlink"}
)


class UnreadEquation(Exception):
    """It has a layout that a line of text cannot show."""


def mathml_text(math: Element) -> str:
    return " ".join(_settled(_mathml(math)).split())


def omml_text(math: Element) -> str:
    return " ".join(_settled(_omml(math)).split())


def _mathml(element: Element) -> str:
    tag = element.tag
    if tag in _MATHML_TOKENS:
        text = "".join(element.itertext())
        return (text if tag == "mtext" else text.strip()).translate(_INVISIBLE)
    if tag in ("mspace", "mphantom"):
        return " "
    if tag in ("semantics", "maction"):
        return "".join(map(_mathml, element[:1]))
    parts = [_mathml(child) for child in element]
    if tag in _MATHML_ROWS:
        return "".join(parts) if parts else element.text or ""
    return _mathml_layout(element, parts)


def _mathml_layout(element: Element, parts: list[str]) -> str:
    match tag := element.tag, parts:
        case "mfrac", [above, below] if not _NO_BAR.fullmatch(element.get("linethickness", "")):
            return _fraction(above, below)
        case "msqrt", _:
            return _root("".join(parts), "")
        case "mroot", [base, degree]:
            return _root(base, degree)
        case "msup", [base, above]:
            return _scripts(base, "", above)
        case "msub" | "munder", [base, below]:
            return _scripts(base, below, "")
        case "msubsup" | "munderover", [base, below, above]:
            return _scripts(base, below, above)
        case "mover", [base, above]:
            return _scripts(base, "", above)
        case "mfenced", _:
            inside = element.get("separators", ",").strip()[:1].join(map(_settled, parts))
            return element.get("open", "(") + inside + element.get("close", ")")
        case "mtable" | "mtr", _:
            return ("; " if tag == "mtable" else ", ").join(map(_settled, parts))
    raise UnreadEquation


def _omml(element: Element) -> str:
    tag = element.tag
    if tag == "t":
        return (element.text or "").translate(_INVISIBLE)
    if tag in _OMML_ROWS:
        return "".join(map(_omml, element))
    if tag in ("br", "tab"):
        return " "
    is_empty = tag != "sym" and not len(element)  # a bookmark, a proofing mark
    if is_empty or tag.endswith("Pr") or tag in ("del", "moveFrom"):
        return ""
    return _omml_layout(element)


def _omml_layout(element: Element) -> str:
    def part(name: str) -> str:
        return "".join(map(_omml, element.iterfind(name)))

    match element.tag:
        case "f" if _setting(element, "type", "") != "noBar":
            return _fraction(part("num"), part("den"))
        case "rad":
            return _root(part("e"), part("deg"))
        case "sSup" | "sSub" | "sSubSup" | "limLow":
            return _scripts(part("e"), part("sub") + part("lim"), part("sup"))
        case "d":
            inside = _setting(element, "sepChr", "|").join(_each(element, "e"))
            return _setting(element, "begChr", "(") + inside + _setting(element, "endChr", ")")
        case "nary":
            sign = _settled(_scripts(_setting(element, "chr", "∫"), part("sub"), part("sup")))
            return f"{sign} {_grouped(part('e'))}"
        case "func":
            argument = _settled(part("e"))
            name = _settled(part("fName"))
            return name + (argument if _is_bracketed(argument) else f"({argument})")
        case "acc":
            return _grouped(part("e")) + _setting(element, "chr", "\u0302")
        case "eqArr" | "m":
            return "; ".join(_each(element, "e") + _each(element, "mr")).replace("&", "")
        case "mr":
            return ", ".join(_each(element, "e"))
    raise UnreadEquation


def _each(element: Element, name: str) -> list[str]:
    return [_settled(_omml(child)) for child in element.iterfind(name)]


def _setting(element: Element, name: str, default: str) -> str:
    found = element.find(f"{element.tag}Pr/{name}")
    return default if found is None else found.get("val", "")


def _settled(text: str) -> str:
    """Brackets a compound that would run into its neighbour: 2 and 1/2 are not 21/2."""

    def settle(found: re.Match[str]) -> str:
        before, after = text[: found.start()][-1:], text[found.end() :][:1]
        inside = found[1]
        is_fraction = "/" in _outside_brackets(inside)
        leads_on = after.isalnum() or after in ("(", "!", _OPEN)
        if before.isdigit() and re.fullmatch(r"\d+/\d+", inside) and not leads_on:
            return f" {inside}"  # a mixed number
        follows = before.isalnum() or before in (")", "/", "÷", _CLOSE)
        touches = leads_on or (is_fraction and follows)
        merges = before.isalnum() and inside[:1].isdigit()
        return f"({inside})" if touches or merges else inside

    return _COMPOUND.sub(settle, text)


def _outside_brackets(text: str) -> str:
    count = 1
    while count:
        text, count = _INNERMOST.subn("", text)
    return text


def _is_bracketed(text: str) -> bool:
    inside = _outside_brackets(text[1:-1])
    return text[:1] + text[-1:] in _PAIRS and not any(c in inside for c in "".join(_PAIRS))


def _grouped(text: str) -> str:
    text = _settled(text).strip()
    return text if _SINGLE.fullmatch(text) or _is_bracketed(text) else f"({text})"


def _fraction(above: str, below: str) -> str:
    return f"{_OPEN}{_grouped(above)}/{_grouped(below)}{_CLOSE}"


def _root(base: str, degree: str) -> str:
    if sign := _ROOTS.get(degree.strip()):
        return f"{_OPEN}{sign}{_grouped(base)}{_CLOSE}"
    return _scripts(base, "", _fraction("1", degree))


def _scripts(base: str, below: str, above: str) -> str:
    text = _grouped(base) + _script(below, "sub", "_") + _script(above, "sup", "^")
    is_open_ended = re.search(r"[_^]\w+$", text)
    return f"{_OPEN}{text}{_CLOSE}" if is_open_ended or text[:1].isdigit() else text


def _script(text: str, script: Script, sign: str) -> str:
    if not (text := text.strip()):
        return ""
    small = scripted(text, script)
    return small if small != text else sign + _grouped(text)
