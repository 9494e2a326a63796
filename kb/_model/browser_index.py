"""Search's data for an export, which the scripts in a browser read."""

from typing import NamedTuple, TypedDict


class Ending(NamedTuple):
    """After `after` letters or more, a word's ending `written` is `stemmed` in its stem."""

    written: str
    stemmed: str
    after: int


class BrowserIndex(TypedDict):
    """`names` has each name's entries, the likeliest first.

    `stems` has each stem, how many entries have it, and its spellings with spaces between.
    `respellings` and `synonyms` lead from what may be typed to what the game says.
    """

    game: str
    names: list[tuple[str, list[int]]]
    stems: list[tuple[str, int, str]]
    endings: list[Ending]
    respellings: list[tuple[str, list[str]]]
    synonyms: list[tuple[str, list[str]]]
    stopwords: list[str]
    question_words: list[str]


class Standing(NamedTuple):
    """What search knows of an entry. `places` are the names under which `in:` finds it."""

    id: str
    local: bool
    listed: bool
    is_row: bool
    popularity: float
    aliases: list[str]
    places: list[str]
