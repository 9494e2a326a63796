"""One game's hits, as the steps of ranking hand them on."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from kb._search.index_cache import GameIndex
from kb._search.name_match import NameMatch
from kb._search.query_terms import Terms
from kb._search.ranking.first_stage import FirstStage
from kb._search.ranking.weights import Features


@dataclass(slots=True)
class GameHits:
    """Entries are known by their row ids."""

    index: GameIndex
    name_matches: list[NameMatch]
    terms: Terms
    first_stage: FirstStage
    # What the query's operators and filters allow, or None if it has none.
    allowed: set[int] | None
    # The entries to rerank, and then all other matches in the first stage's order.
    candidates: list[int]
    rest: Iterator[int]
    # Of the entries whose embeddings are nearest the query's. Empty if the game has none.
    similarities: dict[int, float]
    # Reranking fills these two.
    features: dict[int, Features] = field(default_factory=dict)
    scores: dict[int, float] = field(default_factory=dict)

    @property
    def match_kind(self) -> int:
        """That of the best name match, or 0."""
        return self.name_matches[0].kind if self.name_matches else 0
