"""What a search says beside its hits: why each was found, and what the games lack."""

import sqlite3

from glossary.text.names import name_key
from kb._model.records import FoundBy
from kb._search import sql
from kb._search.ranking import GameHits
from kb._search.ranking.weights import WEIGHTS
from kb._search.thesaurus.evidence import Match

# An entry is offered for a word that the game lacks only if it has nearly a concept's very title.
_MIN_TITLE_FIT = 0.5


def found_by(conn: sqlite3.Connection, hits: GameHits, number: int) -> FoundBy | None:
    """None if it was found by its title, or mostly by the query's own words."""
    if number in hits.named:
        key = hits.named[number]
        aliases = sql.aliases(conn, number) if (key, number) in hits.index.aliases else []
        name = next((alias for alias in aliases if name_key(alias) == key), None)
        return FoundBy(kind="alias", name=name) if name else None
    if not hits.concepts or not (features := hits.features.get(number)):
        return None
    place = number - hits.index.first
    if not hits.terms.unknown and all(postings[place] for postings in hits.first_stage.postings):
        return None
    weights = WEIGHTS.words_only
    by_concepts = (
        weights.concept_title * features.concept_title
        + weights.concept_text * features.concept_text
    )
    if by_concepts <= weights.bm25 * features.bm25 + weights.rare_name * features.rare_name:
        return None

    def part(match: Match) -> float:
        by_title, by_text = (
            match.fit.by_title.get(number, 0),
            match.fit.by_text[place] * match.fit.scale,
        )
        return match.weight * (weights.concept_title * by_title + weights.concept_text * by_text)

    return FoundBy(kind="concept", name=max(hits.concepts, key=part).name)


def missing_words(found: list[GameHits]) -> list[str]:
    """The query's keywords that none of the games has in any form."""
    if not found or any(each.name_matches for each in found):
        return []
    return [word for word in found[0].terms.unknown if all(word in g.terms.unknown for g in found)]


def related(found: list[GameHits]) -> list[int]:
    """What the games call the thing that was asked for in vain, the likeliest first."""
    scored = [
        (-fit, number)
        for hits in found
        for match in hits.concepts[:1]
        for number, fit in match.fit.by_title.items()
        if fit >= _MIN_TITLE_FIT and hits.index.entries[number].listed
    ]
    return [number for _, number in sorted(scored)]
