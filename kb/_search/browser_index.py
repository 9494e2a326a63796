"""What search knows about a game, as data for the exports' scripts, which have no stemmer."""

import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cache
from itertools import takewhile
from operator import eq

from glossary.text.language import stemmer
from glossary.text.names import name_key
from kb._model.browser_index import BrowserIndex, Ending, Standing
from kb._search import sql
from kb._search.field_filters import place_keys
from kb._search.index_cache import GameIndex, game_indexes
from kb._search.synonyms import QUESTION_WORDS, respellings, synonyms
from kb._search.thesaurus.data import synonym_groups
from kb._search.thesaurus.matching import thesaurus

# A change to the end of a single word is as likely an exception as a rule.
_MIN_WORDS_WITH_ENDING = 2
# Enough to order names as the exact figure does.
_POPULARITY_DIGITS = 5


def browser_index(conn: sqlite3.Connection, game: str) -> tuple[BrowserIndex, list[Standing]]:
    """The names give each entry as its place among the standings, which are in the books' order."""
    [index] = game_indexes(conn, game)
    spellings = defaultdict(list)
    for word, stem in sorted(index.words.items()):
        spellings[stem].append(word)
    is_english = "en" in index.languages
    known = [*index.words, *index.name_words]
    stemmed = {*index.words.items(), *(_english_stems() if is_english else ())}
    respelt = sorted({other for word in known for other in respellings(word)})
    phrases = sorted({phrase for group in synonym_groups() for phrase in group})
    data = BrowserIndex(
        game=game,
        names=[(key, [n - index.first for n in found]) for key, found in index.names.items()],
        stems=[(stem, index.frequency(stem), " ".join(found)) for stem, found in spellings.items()],
        endings=_endings(stemmed),
        respellings=_in_game(index, ((word, respellings(word)) for word in respelt)),
        synonyms=_in_game(index, ((phrase, synonyms(phrase)) for phrase in phrases)),
        stopwords=sorted(index.stopwords),
        question_words=sorted(QUESTION_WORDS) if is_english else [],
    )
    return data, [_standing(conn, index, *row) for row in sorted(sql.places(conn, game))]


def _standing(
    conn: sqlite3.Connection, index: GameIndex, number: int, ref: str, places: list[str]
) -> Standing:
    entry = index.entries[number]
    return Standing(
        id=ref,
        local=bool(entry.local),
        listed=bool(entry.listed),
        is_row=entry.kind == "table-row",
        popularity=round(entry.popularity, _POPULARITY_DIGITS),
        aliases=[a for a in sql.aliases(conn, number) if (name_key(a), number) in index.aliases],
        places=place_keys(places),
    )


def _in_game(
    index: GameIndex, table: Iterable[tuple[str, list[str]]]
) -> list[tuple[str, list[str]]]:
    """Without the wordings that could find nothing."""

    def is_used(phrase: str) -> bool:
        return all(word in index.name_words or index.stems(word) for word in phrase.split())

    return [(typed, kept) for typed, others in table if (kept := [*filter(is_used, others)])]


@cache
def _english_stems() -> list[tuple[str, str]]:
    """A short book has too few words to show the language's endings."""
    return [(word, stemmer("en")(word)) for word in thesaurus().sorted_words]


def _endings(stemmed: Iterable[tuple[str, str]]) -> list[Ending]:
    """What the stemmer does to the ends of the words that it has seen, the longest ending first."""
    kept: dict[tuple[str, str], Counter[int]] = defaultdict(Counter)
    for word, stem in stemmed:
        same = sum(takewhile(bool, map(eq, word, stem)))
        # Only a doubled letter is dropped: "running" is "run", but "earning" is not "ear".
        if 0 < same < len(word) - 2 and word[same - 1] == word[same]:
            same -= 1
        kept[word[same:], stem[same:]][same] += 1
    found = [
        Ending(*change, min(lengths))
        for change, lengths in kept.items()
        if lengths.total() >= _MIN_WORDS_WITH_ENDING
    ]
    return sorted(found, key=lambda each: (-len(each.written), each))
