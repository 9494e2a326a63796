"""Other ways in which people write the same thing: shorthand, spelling, numbers."""

import re
from collections import defaultdict
from functools import cache

from kb._search.thesaurus.data import synonym_groups

_NUMBERS = "zero one two three four five six seven eight nine ten".split()  # noqa: SIM905
_NUMERALS = {str(at): word for at, word in enumerate(_NUMBERS)}
_NUMERALS |= {word: digits for digits, word in _NUMERALS.items()}
_ORDINAL = re.compile(r"(\d+)(?:st|nd|rd|th)")
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth".split()  # noqa: SIM905
_BRITISH = (
    ("our", "or"), ("ence", "ense"), ("ise", "ize"), ("isi", "izi"), ("isat", "izat"),
    ("yse", "yze"), ("tre", "ter"), ("bre", "ber"), ("oeuvre", "euver"), ("grey", "gray"),
    ("lled", "led"), ("lling", "ling"), ("ller", "ler"), ("ogue", "og"),
)  # fmt: skip
_SPELLINGS = [*_BRITISH, *((american, british) for british, american in _BRITISH)]
# "Our" is no spelling of "or".
_MIN_RESPELT_LENGTH = 4
_ENDING = re.compile("|".join(old for old, _ in _SPELLINGS))

# Words that make a question of a subject, and say nothing of it.
QUESTION_WORDS = frozenset(
    "happen happens work works mean means need needs get gets got much many really actually still"  # noqa: SIM905
    " im ive dont doesnt cant wont isnt whats someone something anyone anything exactly would could"
    " rule rules way want try trying know tell".split()
)
# Stopwords that change what a rule says.
SIGNIFICANT_STOPWORDS = frozenset({"not", "may", "can", "no", "only"})


def respellings(word: str) -> list[str]:
    """The word as the other side of the Atlantic might spell it, or a number the other way."""
    if word in _NUMERALS:
        return [_NUMERALS[word]]
    if len(word) < _MIN_RESPELT_LENGTH or not _ENDING.search(word):
        return []
    cuts = ((word.rpartition(old), new) for old, new in _SPELLINGS if old in word)
    return [head + new + tail for (head, _, tail), new in cuts if len(head) > 1 or not tail]


def cardinal(word: str) -> str:
    """`3` for `3rd` or `third`. Any other word is left as it is."""
    if word in _ORDINALS:
        return str(_ORDINALS.index(word) + 1)
    return found[1] if (found := _ORDINAL.fullmatch(word)) else word


def synonyms(phrase: str) -> list[str]:
    """What the whole hobby takes to be the same as a folded word or phrase."""
    return _synonyms().get(phrase) or _synonyms().get(phrase.removesuffix("s"), [])


@cache
def _synonyms() -> dict[str, list[str]]:
    found: dict[str, list[str]] = defaultdict(list)
    for group in synonym_groups():
        for phrase in group:
            found[phrase] += (other for other in group if other != phrase)
    return dict(found)
