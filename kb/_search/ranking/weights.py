"""The features that the reranker scores an entry by, and their fitted weights."""

from typing import NamedTuple


class Features(NamedTuple):
    """A share is of the query's terms, each counted by its inverse document frequency."""

    bm25: float  # as a share of the most that it could be
    coverage: float  # the share found in its name, its ancestors' names or its text
    in_path: float  # the share in its ancestors' names
    in_opening: float  # the share in its name or first sentence
    whole_name: float  # the share in its name, scaled by how much of the name that spells out
    same_form: float  # the same, counting only words that are typed as the title has them
    name_and_path: float  # whether its name and its ancestors' spell out the query between them
    in_sentence: float  # the share in its best sentence
    bigrams: float  # the share of the query's neighbouring words that are neighbours there too
    prior: float  # how likely it is to be wanted, whatever the query
    similarity: float  # of its embeddings to the query's


class Weights(NamedTuple):
    """For a game without embeddings, and for one with them."""

    words_only: Features
    with_embeddings: Features


# Fitted by softmax regression, which `make fit` repeats: the first column on questions about four
# games and the second on seven. Embeddings already favour a name, so beside them words count for
# less. The first column's `name_and_path` is set, not fitted, since questions seldom have it.
# The first stage adds up the first column's first four weights and `prior`: keep those positive.
_TABLE = {
    "bm25":          ( 6.3,  0.9),
    "coverage":      ( 2.5,  2.7),
    "in_path":       ( 1.3,  0.5),
    "in_opening":    ( 0.9,  0.3),
    "whole_name":    ( 4.0,  1.1),
    "same_form":     ( 1.0, -2.8),
    "name_and_path": (13.0,  8.4),
    "in_sentence":   ( 1.5,  0.3),
    "bigrams":       ( 2.5,  3.4),
    "prior":         ( 0.8,  0.7),
    "similarity":    ( 0.0, 18.5),
}  # fmt: skip
WEIGHTS = Weights(
    words_only=Features(**{name: row[0] for name, row in _TABLE.items()}),
    with_embeddings=Features(**{name: row[1] for name, row in _TABLE.items()}),
)
