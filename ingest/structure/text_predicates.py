"""What a piece of text looks like: a sentence, a title, a label."""

import re

from glossary.text.names import FULL_WIDTH, WORD, name_key
from glossary.text.sentences import CLOSERS, ends_sentence

# A title fits on one line of a page.
MAX_TITLE_LENGTH = 80
MAX_TITLE_WORDS = 10

# What a web page puts after a heading to link to it. A `#` needs its space, for the sake of `C#`.
PERMALINK = re.compile(r"(?: #| ?[¶🔗]| §| ?\[ ?edit(?: source)? ?\])$", re.IGNORECASE)
LABELLED = re.compile(r"(?P<label>[^\W\d_][^:：.。]{0,30}?)(?: ?: |： ?)(?P<value>\S.*)")

# These introduce a remark on the rule above; they name no rule of their own.
_REMARK_LABELS = frozenset(
    {"note", "notes", "example", "examples", "for example", "tip", "hint", "warning", "important"}
    | {"see", "see also"}
)
_DIGIT = re.compile(r"\d")
# Fewer words than this are a name or a value.
MIN_PHRASE_WORDS = 3
# A word in capitals is more likely an abbreviation than a title, up to this many letters.
MAX_ABBREVIATION_LENGTH = 4
# Title Case leaves small the words up to the length of `with`, and they are never nearly all.
_MAX_MINOR_WORD_LENGTH = 4
_MAX_MINOR_WORD_SHARE = 0.6


def leads_in(text: str) -> bool:
    """Whether the text announces what follows it."""
    return text.endswith((":", "："))


def is_sentence(text: str, min_words: int = MIN_PHRASE_WORDS) -> bool:
    if not ends_sentence(text):
        return False
    # Scripts that have their own full stop may have no spaces to count words by.
    return text.endswith(tuple("。！？")) or len(text.split(maxsplit=min_words)) >= min_words


def is_phrase(text: str) -> bool:
    """A definition without its full stop, as against a figure or a name."""
    return text[:1].isalpha() and word_count(text) >= MIN_PHRASE_WORDS and not is_title_case(text)


def word_count(text: str) -> int:
    """Where a script has no spaces, two or three characters make a word."""
    if text.isascii():
        return len(text.split())
    return len(text.split()) + len(FULL_WIDTH.findall(text)) * 2 // 5


def is_short(text: str) -> bool:
    return len(text) <= MAX_TITLE_LENGTH and word_count(text) <= MAX_TITLE_WORDS


def is_fragment(text: str) -> bool:
    """Short, and not punctuated as prose is: a heading, a menu item, an item without its bullet."""
    return is_short(text) and not text.rstrip(CLOSERS).endswith(tuple(".,;:。：，、；।"))


def is_remark_label(title: str) -> bool:
    return name_key(title) in _REMARK_LABELS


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
    are_minor = all(len(word) <= _MAX_MINOR_WORD_LENGTH for word in lower)
    return are_minor and len(lower) <= len(found) * _MAX_MINOR_WORD_SHARE
