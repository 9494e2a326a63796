"""Japanese has two syllabaries, and people type a word in either.

They are folded as a search runs, not by `fold`, since stored keys and ids tell them apart.
"""

_TO_HIRAGANA = {code: code - (ord("ァ") - ord("ぁ")) for code in range(ord("ァ"), ord("ヶ") + 1)}
_TO_KATAKANA = {hiragana: katakana for katakana, hiragana in _TO_HIRAGANA.items()}


def fold_kana(text: str) -> str:
    return text if text.isascii() else text.translate(_TO_HIRAGANA)


def kana_spellings(text: str) -> tuple[str, ...]:
    """As typed, in hiragana and in katakana, each once."""
    return tuple(dict.fromkeys([text, fold_kana(text), text.translate(_TO_KATAKANA)]))
