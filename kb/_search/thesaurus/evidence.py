"""What the thesaurus says of each entry of a game, for one query."""

import sqlite3
from typing import NamedTuple

from kb._search.index_cache import GameIndex
from kb._search.thesaurus.fits import Fit, fit_of
from kb._search.thesaurus.matching import thesaurus


class Match(NamedTuple):
    name: str
    weight: float
    fit: Fit


def matching_concepts(conn: sqlite3.Connection, index: GameIndex, words: list[str]) -> list[Match]:
    if "en" not in index.languages:
        return []
    return [
        Match(thesaurus().concepts[number].name, weight, fit_of(conn, index, number))
        for number, weight in thesaurus().matching(words)
    ]


def concept_scores(
    index: GameIndex, matches: list[Match], number: int
) -> tuple[float, float, float]:
    """How well its title, its parent's title and its text fit."""
    title = parent_title = text = 0.0
    parent, place = index.entries[number].parent or 0, number - index.first
    for _, weight, fit in matches:
        title += weight * fit.by_title.get(number, 0)
        parent_title += weight * fit.by_title.get(parent, 0)
        text += weight * fit.by_text[place] * fit.scale
    return title, parent_title, text


def rarity(index: GameIndex, stem: str) -> float:
    """Near 1 for "owlbear", and near 0 for a word that the game or the whole hobby often uses."""
    in_game = index.idf(stem) / index.idf("")
    if "en" not in index.languages:
        return in_game**2
    known = thesaurus()
    return (in_game * min(map(known.idf, index.spellings(stem))) / known.idf("")) ** 2
