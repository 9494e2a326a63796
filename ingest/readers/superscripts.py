"""Superscripts and subscripts. As plain figures, a footnote mark would turn 1d6¹ into 1d61."""

import re
from typing import Literal

Script = Literal["", "sup", "sub"]

_PLAIN = "0123456789+-−"
_TABLES = {
    "sup": str.maketrans(_PLAIN, "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻"),
    "sub": str.maketrans(_PLAIN, "₀₁₂₃₄₅₆₇₈₉₊₋₋"),
}
# Letters ("1st") and bracketed marks ("[1]") read rightly on the line.
_FIGURES = re.compile(r"\s*[-+−]?[0-9][0-9, ]{0,12}\s*")


def scripted(text: str, script: Script) -> str:
    return text.translate(_TABLES[script]) if script and _FIGURES.fullmatch(text) else text
