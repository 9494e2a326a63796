"""Mends the words of a query that neither the game nor the thesaurus has."""

import re
from itertools import chain

from glossary.text.names import WORD, fold
from kb._search.index_cache import GameIndex, starting_with
from kb._search.name_match import allowed_typos
from kb._search.query_terms import completions, stems_of
from kb._search.thesaurus.matching import thesaurus

_MAX_TYPOS = 2
# A word this short is one edit from many others, so only two letters may have changed places.
_SHORT = range(3, 5)
_CANDIDATES = 8
# The last word is taken as unfinished, unless a correction is this many times as common.
_TYPO_ODDS = 20
# As in "0hp" or "level3". A letter on its own is part of a number, as in "2d6" or "x2".
_RUN_TOGETHER = re.compile(r"(\d+)([a-z]{2,})|([a-z]{2,})(\d+)")
_ORDINAL_ENDINGS = ("st", "nd", "rd", "th")


def corrected(index: GameIndex, text: str) -> str:
    words = [fold(word) for word in WORD.findall(text)]
    mended = {word: _mended(index, word, words) for word in words if word not in index.words}
    return WORD.sub(lambda found: mended.get(fold(found[0])) or found[0], text)


def _mended(index: GameIndex, word: str, words: list[str]) -> str | None:
    if word in index.stopwords or is_hobby_word(index, word) or stems_of(index, word):
        return None
    if joined := _RUN_TOGETHER.fullmatch(word):
        letters = joined[2] or joined[3]
        is_word = letters not in _ORDINAL_ENDINGS and stems_of(index, letters)
        return " ".join(filter(None, joined.groups())) if is_word else None
    if not word.isalpha():
        return None
    # A lone word is corrected only to something that will be found.
    hobby = thesaurus().frequencies if "en" in index.languages and len(words) > 1 else {}
    if len(word) in _SHORT:
        swaps = (word[:i] + word[i + 1] + word[i] + word[i + 2 :] for i in range(len(word) - 1))
        near = [(each, 1.0) for each in swaps if each in index.words or each in hobby]
    else:
        lists = [index.sorted_words, *([thesaurus().sorted_words] if hobby else [])]
        near = _near(word, lists)

    def commonness(each: str) -> float:
        in_game = index.frequency(index.words.get(each, "")) / index.size
        return in_game + (hobby.get(each, 0) / len(thesaurus().concepts) if hobby else 0)

    best = min(near, key=lambda each: (each[1], -commonness(each[0])))[0] if near else None
    if best and word == words[-1] and (begun := completions(index, word)):
        is_likelier = commonness(best) > _TYPO_ODDS * index.frequency(begun[0]) / index.size
        return best if is_likelier and not best.startswith(word) else None
    return best


def is_hobby_word(index: GameIndex, word: str) -> bool:
    """A real word, such as "chair", is no typo for the game's "chain"."""
    return "en" in index.languages and bool(thesaurus().spellings(word))


def _near(word: str, lists: list[list[str]]) -> list[tuple[str, float]]:
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    # A game has more words than names, so a word has to be a letter longer for each typo.
    most = min(allowed_typos(word[1:]), _MAX_TYPOS)
    alike = list(chain.from_iterable(starting_with(each, word[0]) for each in lists))
    found = process.extract(word, alike, scorer=OSA.distance, score_cutoff=most, limit=_CANDIDATES)
    return [(each, distance) for each, distance, _ in found]
