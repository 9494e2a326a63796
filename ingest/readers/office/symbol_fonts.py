"""Symbol fonts draw signs at the codes of letters, or at private codes that are 0xF000 higher."""

import re

_PRIVATE = 0xF000
_FACES = re.compile(r"symbol(?: ?mt)?|wingdings(?: [23])?|webdings|zapf ?dingbats", re.IGNORECASE)


def _codes(rows: dict[int, str]) -> dict[int, str]:
    return {first + at: sign for first, signs in rows.items() for at, sign in enumerate(signs)}


_SYMBOL = _codes(
    {
        0x20: " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_",
        0x61: "αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼",
        0xA0: "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…",
        0xBF: "↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑",
        0xF1: "⟩∫",
    }
)
# Those that word processors offer as bullets, or put in place of a typed `-->` or `:)`.
_WINGDINGS = _codes(
    {0x20: " ", 0x4A: "☺😐☹", 0x6C: "●", 0x6E: "■□", 0x71: "❑", 0x75: "◆❖", 0x9F: "•"}
    | {0xA7: "▪◻", 0xAB: "★", 0xD8: "➢", 0xDF: "←→↑↓", 0xE7: "←→↑↓", 0xEF: "⇦⇨⇧⇩⬄"}
    | {0xFB: "✗✓☒☑"}
)
_SIGNS = {"symbol": _SYMBOL, "symbolmt": _SYMBOL, "wingdings": _WINGDINGS}


def symbol_face(font_name: str) -> str:
    """The font's name if it is a symbol font."""
    return font_name if _FACES.fullmatch(font_name) else ""


def sign_of(character: str, face: str) -> str | None:
    """What the font shows for a character, if that is known."""
    code = ord(character)
    if character.isspace() or (code > 0xFF and not "\ue000" <= character <= "\uf8ff"):
        return character
    signs = _SIGNS.get(face.lower().replace(" ", ""), {})
    return signs.get(code - _PRIVATE if code > 0xFF else code)
