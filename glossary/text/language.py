"""Stems and function words, in the languages that Whoosh knows."""

import re
from collections import Counter
from collections.abc import Callable
from functools import cache, lru_cache

from glossary.text.names import WORD, fold, tokenizer

LANGUAGES = ("da", "de", "en", "es", "fi", "fr", "hu", "it", "nl", "no", "pt", "ro", "ru", "sv")
# English plurals that no stemmer knows, and that any rulebook may use.
_IRREGULAR = {
    "dice": "die",
    "feet": "foot",
    "men": "man",
    "teeth": "tooth",
    "children": "child",
} | {f"{stem}ves": f"{stem}f" for stem in ("el", "dwar", "wol", "thie", "sta", "hal")}
_CODE = re.compile(r"([a-z]{2,3})(?:[-_]\w+)*")
_SCRIPTS = {"ja": "[\u3040-\u30ff]", "ko": "[\uac00-\ud7af]", "zh": "[\u4e00-\u9fff]"}


def language_code(stated: str) -> str | None:
    """`pt` for `pt-BR`."""
    found = _CODE.fullmatch(stated.strip().lower())
    return found and {"nb": "no", "nn": "no"}.get(found[1], found[1])


def detect_language(text: str) -> str | None:
    """By script, or by function words. None if the text is too short or too foreign to tell."""
    for language, letters in () if text.isascii() else _SCRIPTS.items():
        if len(re.findall(letters, text)) > len(text) / 10:
            return language
    counts = Counter(map(fold, WORD.findall(text)))

    def share(language: str) -> float:
        return sum(counts[word] for word in function_words(language) & counts.keys())

    # English wins a tie, and any text too short to say otherwise.
    best = max(("en", *LANGUAGES), key=share)
    distinct = len(function_words(best) & counts.keys())
    return best if distinct >= 4 and share(best) > counts.total() / 5 else None


@cache
def stemmer(language: str) -> Callable[[str], str]:
    """From a word as written to its folded stem. In other languages, to the folded word."""
    if language not in LANGUAGES:
        return fold
    from whoosh.lang.snowball import classes

    stem = classes[language]().stem
    irregular = _IRREGULAR if language == "en" else {}

    @lru_cache(maxsize=1 << 16)
    def folded_stem(word: str) -> str:
        # Folded first, so that a query typed without accents gets the same stem.
        plain = fold(
            word[:-1] if word[-1] == "s" and word[-3:-1].isupper() and len(word) > 2 else word
        )
        plain = irregular.get(plain, plain)
        return str(stem(plain) or plain) if len(plain) > 2 else plain

    return folded_stem


class Stems(dict[str, str]):
    """Stems by word, each worked out when first asked for. Its keys are the words seen so far."""

    def __init__(self, language: str) -> None:
        super().__init__()
        self._stem = stemmer(language)

    def __missing__(self, word: str) -> str:
        stem = self[word] = self._stem(word)
        return stem


def stems(text: str, language: str) -> list[str]:
    return list(map(stemmer(language), tokenizer(text, language).findall(text)))


@cache
def function_words(language: str) -> frozenset[str]:
    """Folded words such as "the" and "your", which say nothing of a text's subject."""
    from whoosh.lang.stopwords import stoplists

    return frozenset(map(fold, stoplists.get(language, ())))


def singular(word: str) -> str:
    """One form for a folded word and its regular plural. It need not be a real word."""
    if len(word) < 3 or word.endswith("ss") or word in _IRREGULAR:
        return _IRREGULAR.get(word, word)
    if word.endswith("ies") and len(word) > 4:
        return word[:-3] + "y"
    if word.endswith(("sses", "xes", "ches", "shes")) and len(word) > 4:
        return word[:-2]
    return word.removesuffix("s")
