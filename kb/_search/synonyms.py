"""Other ways in which people write the same thing: slang, spelling, numbers."""

import re

# Shorthand that the whole hobby uses. Nothing here belongs to one game.
_SLANG = {
    "hp": ("hit points", "health"),
    "xp": ("experience points", "experience"),
    "exp": ("experience points", "experience"),
    "ac": ("armor class",),
    "dm": ("game master", "gamemaster", "gm"),
    "gm": ("game master", "gamemaster"),
    "pc": ("player character",),
    "npc": ("nonplayer character",),
    "crit": ("critical hit", "critical success", "critical"),
    "fumble": ("critical failure",),
    "nat": ("natural",),
    "aoe": ("area of effect",),
    "aoo": ("opportunity attack", "attack of opportunity"),
    "dmg": ("damage",),
    "init": ("initiative",),
    "adv": ("advantage",),
    "disadv": ("disadvantage",),
    "str": ("strength",),
    "dex": ("dexterity",),
    "con": ("constitution",),
    "int": ("intelligence",),
    "wis": ("wisdom",),
    "cha": ("charisma",),
    "max": ("maximum",),
    "min": ("minimum",),
    "lvl": ("level",),
}
_NUMBERS = "zero one two three four five six seven eight nine ten".split()  # noqa: SIM905
_NUMERALS = {str(at): word for at, word in enumerate(_NUMBERS)}
_NUMERALS |= {word: digits for digits, word in _NUMERALS.items()}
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


def slang(word: str) -> tuple[str, ...]:
    return _SLANG.get(word) or _SLANG.get(word.removesuffix("s"), ())
