"""What a piece of text looks like: a sentence, a title, a label."""

import re

from glossary.text.names import WORD, name_key

MAX_TITLE_LENGTH = 80
MAX_TITLE_WORDS = 10

# What a web page puts after a heading to link to it. A `#` needs its space, for the sake of `C#`.
PERMALINK = re.compile(r"(?: #| ?[¶🔗]| §| ?\[ ?edit(?: source)? ?\])$", re.IGNORECASE)
LABELLED = re.compile(r"(?P<label>[^\W\d_][^:：.。]{0,30}?)(?: ?: |： ?)(?P<value>\S.*)")
# Chinese and Japanese, with their punctuation: no spaces, and two columns to a character.
UNSPACED = re.compile(r"[\u3001-\u30ff\u3400-\u9fff\uff01-\uff60]")

# These introduce a remark on the rule above; they name no rule of their own.
_ASIDES = frozenset(
    {"note", "notes", "example", "examples", "for example", "tip", "hint", "warning", "important"}
    | {"see", "see also"}
)
_DIGIT = re.compile(r"\d")
_STOPS = tuple(".!?…。！？।؟")
_CLOSERS = "\"'”’“»«)]）」』*_ "


def ends_sentence(text: str) -> bool:
    return text.rstrip(_CLOSERS).endswith(_STOPS)


def leads_in(text: str) -> bool:
    """Whether the text announces what follows it."""
    return text.endswith((":", "："))


def is_sentence(text: str, min_words: int = 3) -> bool:
    if not ends_sentence(text):
        return False
    # Scripts that have their own full stop may have no spaces to count words by.
    return text.endswith(tuple("。！？")) or len(text.split(maxsplit=min_words)) >= min_words


def is_phrase(text: str) -> bool:
    """A definition without its full stop, as against a figure or a name."""
    return text[:1].isalpha() and word_count(text) >= 3 and not is_title_case(text)


def word_count(text: str) -> int:
    """Where a script has no spaces, two or three characters make a word."""
    return len(text.split()) + len(UNSPACED.findall(text)) * 2 // 5


def is_short(text: str) -> bool:
    return len(text) <= MAX_TITLE_LENGTH and word_count(text) <= MAX_TITLE_WORDS


def is_fragment(text: str) -> bool:
    """Short, and not punctuated as prose is: a heading, a menu item, an item without its bullet."""
    return is_short(text) and not text.rstrip(_CLOSERS).endswith(tuple(".,;:。：，、；।"))


def is_aside(title: str) -> bool:
    return name_key(title) in _ASIDES


def _is_stat(text: str) -> bool:
    """`Range: 30 feet` or `Armour 12`, but not `Step 1: Roll` or `Magic: The Basics`."""
    labelled = LABELLED.fullmatch(text)
    if labelled:
        return not labelled["value"][0].isupper()
    return bool(re.search(r"\d ?[,;|/]|\dd\d|[+−=] ?\d", text))


def can_be_bold_title(text: str) -> bool:
    """Whether a line that is all in bold may name a rule, and is not a cry or a stat."""
    return is_fragment(text) and not (text.endswith("!") or _is_stat(text))


def opens_with_capital(text: str) -> bool:
    """True as well of a letter in a script that has no capitals."""
    first = text.lstrip("\"'“‘«»„¿¡「『【 ")[:1]
    return first.isalpha() and not first.islower()


def is_title_case(text: str) -> bool:
    """Every word has a capital, but for short ones inside, as in `Clinging to the Edge`."""
    # Dice and the like keep their small letters in any title.
    found = [word for word in WORD.findall(text) if word.isdigit() or not _DIGIT.search(word)]
    if not found or not opens_with_capital(text) or found[-1][0].islower():
        return False
    lower = [word for word in found if word[0].islower()]
    return all(len(word) <= 4 for word in lower) and len(lower) <= len(found) * 0.6
