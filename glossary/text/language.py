"""Stems and function words, in the languages that Whoosh knows."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cache, lru_cache

from glossary.text.names import IRREGULAR_PLURALS, WORD, fold, tokenizer, words

LANGUAGES = ("da", "de", "en", "es", "fi", "fr", "hu", "it", "nl", "no", "pt", "ro", "ru", "sv")
_CODE = re.compile(r"([a-z]{2,3})(?:[-_]\w+)*")
_SCRIPTS = {"ja": "[\u3040-\u30ff]", "ko": "[\uac00-\ud7af]", "zh": "[\u4e00-\u9fff]"}
# A text is in a script if this share of its characters are: rules quote many Latin names.
_SCRIPT_SHARE = 1 / 10
# Prose has at least this many different function words, and they make this share of its words.
_FEWEST_FUNCTION_WORDS, _FUNCTION_WORD_SHARE = 4, 1 / 5
_ROUGH_ENDING = re.compile(r"(?<=\w{3})(?:ies|ing|es|ed|[esy])$")
# Words that agree this far are related in most European languages, whatever their endings.
_ROUGH_STEM_LENGTH = 6
_SMALL_WORDS = frozenset({"the", "and", "for", "you", "your", "with", "from", "this", "that"})


def language_code(stated: str) -> str | None:
    """`pt` for `pt-BR`."""
    found = _CODE.fullmatch(stated.strip().lower())
    return found and {"nb": "no", "nn": "no"}.get(found[1], found[1])


def detect_language(text: str) -> str | None:
    """By script, or by function words. None if the text is too short or too foreign to tell."""
    for language, letters in () if text.isascii() else _SCRIPTS.items():
        if len(re.findall(letters, text)) > _SCRIPT_SHARE * len(text):
            return language
    counts = Counter(map(fold, WORD.findall(text)))

    def share(language: str) -> float:
        return sum(counts[word] for word in function_words(language) & counts.keys())

    # English wins a tie, and any text too short to say otherwise.
    best = max(("en", *LANGUAGES), key=share)
    distinct = len(function_words(best) & counts.keys())
    is_clear = share(best) > _FUNCTION_WORD_SHARE * counts.total()
    return best if is_clear and distinct >= _FEWEST_FUNCTION_WORDS else None


@cache
def stemmer(language: str) -> Callable[[str], str]:
    """From a word as written to its folded stem. In other languages, to the folded word."""
    if language not in LANGUAGES:
        return fold
    from whoosh.lang.snowball import classes

    stem = classes[language]().stem
    irregular = IRREGULAR_PLURALS if language == "en" else {}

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


def rough_stems(text: str) -> Iterator[str]:
    """Stems of the content words, for use while a book is read and its language is unknown."""
    for word in words(text):
        if len(word) > 2 and word not in _SMALL_WORDS:
            yield _ROUGH_ENDING.sub("", word)[:_ROUGH_STEM_LENGTH]


@cache
def function_words(language: str) -> frozenset[str]:
    """Folded words such as "the" and "your", which say nothing of a text's subject."""
    from whoosh.lang.stopwords import stoplists

    return frozenset(map(fold, stoplists.get(language, ())))
