"""The features that the reranker scores an entry by, and their fitted weights."""

from typing import NamedTuple


class Features(NamedTuple):
    """A share is of the query's terms, each counted by its inverse document frequency.

    The shares grow with the weight of the terms that the game has. So the concepts give way
    where the book's own words fit, and a game that knows one word of a query scores little.
    """

    bm25: float  # as a share of the most that it could be
    coverage: float  # the share found in its name, its ancestors' names or its text
    in_path: float  # the share in its ancestors' names
    rare_name: float  # how rare the words of its name are, if the query has them all
    bigrams: float  # the share of the query's neighbouring words that are neighbours there too
    name_and_path: float  # whether its name and its ancestors' spell out the query between them
    concept_title: float  # how like its name is to the titles of the query's concepts
    concept_parent: float  # the same for its parent's name
    concept_text: float  # how much of those concepts' vocabulary it has
    local: float  # whether it belongs to one owner, as a monster's attack does
    specific: float  # whether it is a spell, a creature or the like that the query does not name
    run_in: float  # whether it is a run-in
    table_row: float  # whether it is only a row of a table, which the query does not name
    similarity: float  # of its embeddings to the query's
    constant: float  # 1, which makes a score the log odds against there being no answer


class Weights(NamedTuple):
    """For a game without embeddings, and for one with them."""

    words_only: Features
    with_embeddings: Features


# Fitted by softmax regression on twelve games, which `make fit` repeats. `name_and_path` is set,
# not fitted, since questions seldom have it.
_TABLE = {
    "bm25":           (  4.0,   0.0),
    "coverage":       (  0.3,   1.7),
    "in_path":        (  1.5,   0.6),
    "rare_name":      (  3.2,   0.0),
    "bigrams":        (  2.0,   1.5),
    "name_and_path":  ( 10.0,  10.0),
    "concept_title":  (  3.6,   2.8),
    "concept_parent": (  1.9,   1.3),
    "concept_text":   ( 18.8,  17.8),
    "local":          ( -0.3,  -1.1),
    "specific":       ( -1.0,  -1.1),
    "run_in":         ( -1.2,  -1.8),
    "table_row":      ( -3.9,  -4.6),
    "similarity":     (  0.0,  13.2),
    "constant":       ( -3.8,  -5.5),
}  # fmt: skip
WEIGHTS = Weights(
    words_only=Features(**{name: row[0] for name, row in _TABLE.items()}),
    with_embeddings=Features(**{name: row[1] for name, row in _TABLE.items()}),
)
