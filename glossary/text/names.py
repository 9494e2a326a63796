"""How names are compared, and how they become ids."""

import re
import unicodedata
from functools import lru_cache

from glossary.text.rule_numbers import RULE_NUMBER

MAX_SLUG = 80

_APOSTROPHES = "'’‘ʼ`´"
# Letters that have no decomposition, and apostrophes, which people leave out as often as not.
_PLAIN = {"æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "đ": "d", "ð": "d", "þ": "th", "ı": "i"}
_PLAIN |= dict.fromkeys(_APOSTROPHES + "\u00ad", "")
_NOT_PLAIN = re.compile(f"[{''.join(_PLAIN)}]")
# Only the accents of Latin, Greek and Cyrillic: in other scripts a combining mark is a vowel.
_ACCENT = re.compile("[\u0300-\u036f]")
_MARKS = "\u0300-\u036f\u0591-\u05bd\u064b-\u065f\u0900-\u0963\u0966-\u0e4e"
WORD = re.compile(rf"[^\W_]++(?:[{_MARKS}]++[^\W_]*+|['’ʼ][^\W_]++)*+")
# Chinese and Japanese have no spaces, so each of their characters counts as a word.
_UNSPACED = "\u3005\u3040-\u30fa\u30fc-\u30ff\u3400-\u9fff\uf900-\ufaff\uff66-\uff9f"
UNSPACED = re.compile(f"[{_UNSPACED}]")
# For layout, their punctuation counts too: it is as wide, and no space follows it at a line's end.
FULL_WIDTH = re.compile("[\u3001-\u30ff\u3400-\u9fff\uff01-\uff60]")
# A PDF may also draw a character with its radical, or with a half-width form.
CJK = re.compile("[\u2e80-\u9fff\uff00-\uffef]")
# For estimating a text's length in words, Thai counts too. Its single letters are not words.
UNSPACED_OR_THAI = re.compile(f"[\u0e00-\u0e7f{_UNSPACED}]")
_TOKEN = re.compile(rf"[{_UNSPACED}]|[^\W_{_UNSPACED}]+(?:['’ʼ][a-z]+)?")
# The same as WORD, and quicker, for text with no underscore, combining mark or unspaced script.
_PLAIN_WORD = re.compile(r"\w++(?:['’ʼ]\w++)*+")
# In these languages, "l’épée" is two words. An English "spell’s" in the same game stays one.
ELIDING = frozenset({"fr", "it"})
_ELIDED_OR_WORD = re.compile(
    rf"(?i:[cdjlmnst]|\w{{0,5}}qu|\w{{1,4}}ll|un|quest)['’ʼ](?=\w)(?!(?:[sdtm]|ll|re|ve)\b)"
    rf"|{WORD.pattern}"
)
_UNUSUAL = re.compile(f"[{_MARKS}{_UNSPACED}]")

# English plurals that no stemmer knows, and that any rulebook may use.
IRREGULAR_PLURALS = {
    "dice": "die",
    "feet": "foot",
    "men": "man",
    "teeth": "tooth",
    "children": "child",
} | {f"{stem}ves": f"{stem}f" for stem in ("el", "dwar", "wol", "thie", "sta", "hal")}

_NUMBERING = re.compile(rf"^(?:§\s*)?(?:\[?{RULE_NUMBER}\]?\.?|\d+[.:)])\s+")
_NUMBERED_LABEL = re.compile(r"^[^\W\d_]+ (?:\d+|[IVX]+)\s*[:.–—]\s+")
_TAG = re.compile(r"\s*(?:\[[^][]*\]|\([^()]*\))\s*$")


def fold_text(text: str) -> str:
    """Text without case, accents, ligatures or apostrophes."""
    if not text.isascii():
        text = unicodedata.normalize("NFKD", _NOT_PLAIN.sub(_plain, text))
        text = unicodedata.normalize("NFC", _ACCENT.sub("", text))
    return _NOT_PLAIN.sub(_plain, text.casefold())


def _plain(found: re.Match[str]) -> str:
    return _PLAIN[found[0]]


# For words and names, which recur.
fold = lru_cache(maxsize=1 << 16)(fold_text)


def words(text: str) -> list[str]:
    return list(map(fold, WORD.findall(text)))


def tokenizer(text: str, language: str = "") -> re.Pattern[str]:
    """What finds the units of a text that are linked and searched."""
    if language in ELIDING and not UNSPACED.search(text):
        return _ELIDED_OR_WORD
    if "_" not in text and (text.isascii() or not _UNUSUAL.search(text)):
        return _PLAIN_WORD
    return _TOKEN if UNSPACED.search(text) else WORD


@lru_cache(maxsize=1 << 14)
def name_key(name: str) -> str:
    """What two spellings of one name have in common. A name of symbols alone is its own key."""
    return " ".join(words(name)) or name.strip()


@lru_cache(maxsize=1 << 14)
def singular(word: str) -> str:
    """One form for a folded word and its regular plural. It need not be a real word."""
    if len(word) < 3 or word.endswith("ss") or word in IRREGULAR_PLURALS:
        return IRREGULAR_PLURALS.get(word, word)
    if word.endswith("ies") and len(word) > 4:
        return word[:-3] + "y"
    if word.endswith(("sses", "xes", "ches", "shes")) and len(word) > 4:
        return word[:-2]
    return word.removesuffix("s")


@lru_cache(maxsize=1 << 14)
def rule_key(title: str) -> str:
    """What the titles of one rule have in common: `Saving Throws`, `2.1 Saving throw`."""
    return " ".join(map(singular, name_key(bare_title(title)).split()))


@lru_cache(maxsize=1 << 14)
def slugify(name: str) -> str:
    """An id for a name. It keeps the letters of any script, and is empty if there are none."""
    lowered = unicodedata.normalize("NFKC", name).lower()
    slug = "-".join(re.sub("['’ʼ]", "", word) for word in WORD.findall(lowered))
    return slug[:MAX_SLUG].rstrip("-")


@lru_cache(maxsize=1 << 14)
def bare_title(title: str) -> str:
    """`Rage` for `Level 1: Rage`; likewise without a section number, a price or a tag."""
    bare = _NUMBERED_LABEL.sub("", _NUMBERING.sub("", title))
    bare = _TAG.sub("", bare).strip()
    return bare if WORD.search(bare) else title


def title_tag(title: str) -> str:
    """`Action` for `Attack [Action]`."""
    found = _TAG.search(title)
    return found[0].strip(" ()[]") if found else ""
