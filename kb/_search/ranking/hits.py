"""One game's hits, as the steps of ranking hand them on."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from kb._search.index_cache import GameIndex
from kb._search.name_match import NameMatch
from kb._search.query_terms import Terms
from kb._search.ranking.first_stage import FirstStage
from kb._search.ranking.weights import Features
from kb._search.thesaurus.evidence import Match


@dataclass(slots=True)
class GameHits:
    """Entries are known by their row ids. `text` is the query's words, with typos corrected."""

    index: GameIndex
    text: str
    name_matches: list[NameMatch]
    terms: Terms
    first_stage: FirstStage
    is_corrected: bool
    # What the query's operators and filters allow, or None if it has none.
    allowed: set[int] | None = None
    # The entries to rerank, and then all other matches with their first stage's scores.
    candidates: list[int] = field(default_factory=list)
    rest: Iterator[tuple[int, float]] = field(default_factory=lambda: iter(()))
    concepts: list[Match] = field(default_factory=list)
    # Of the entries whose embeddings are nearest the query's. Empty if the game has none.
    similarities: dict[int, float] = field(default_factory=dict)
    # Reranking fills these. `named` has the entries that match by name, each with that name.
    named: dict[int, str] = field(default_factory=dict)
    features: dict[int, Features] = field(default_factory=dict)
    scores: dict[int, float] = field(default_factory=dict)
    # Taken off all its scores when the games are merged.
    penalty: float = 0

    @property
    def match_kind(self) -> int:
        """That of the best name match, or 0."""
        return self.name_matches[0].kind if self.name_matches else 0
