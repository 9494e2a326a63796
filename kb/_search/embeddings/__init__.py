"""Search by embeddings, from the `meaning` extra. Its libraries load only when they are needed."""

from kb._search.embeddings.similarity import similarities

__all__ = ["similarities"]
