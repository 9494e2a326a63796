"""Stems and function words, in the languages that Whoosh knows."""

from collections.abc import Callable
from functools import cache, lru_cache

from glossary._names import WORD, fold

LANGUAGES = ("da", "de", "en", "es", "fi", "fr", "hu", "it", "nl", "no", "pt", "ro", "ru", "sv")


@cache
def stemmer(language: str) -> Callable[[str], str]:
    """From a word as written to its folded stem. In other languages, to the folded word."""
    if language not in LANGUAGES:
        return fold
    from whoosh.lang.snowball import classes

    stem = classes[language]().stem

    @lru_cache(maxsize=1 << 16)
    def folded_stem(word: str) -> str:
        # Folded first, so that a query typed without accents gets the same stem.
        plain = fold(word)
        return str(stem(plain) or plain) if len(plain) > 2 else plain

    return folded_stem


def stems(text: str, language: str) -> list[str]:
    return list(map(stemmer(language), WORD.findall(text)))


@cache
def function_words(language: str) -> frozenset[str]:
    """Folded words such as "the" and "your", which say nothing of a text's subject."""
    from whoosh.lang.stopwords import stoplists

    return frozenset(map(fold, stoplists.get(language, ())))


def singular(word: str) -> str:
    """One form for a folded word and its regular plural. It need not be a real word."""
    if len(word) < 3 or word.endswith("ss"):
        return word
    if word.endswith("ies") and len(word) > 4:
        return word[:-3] + "y"
    if word.endswith(("sses", "xes", "ches", "shes")) and len(word) > 4:
        return word[:-2]
    return word.removesuffix("s")
