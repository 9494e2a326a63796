"""Search by meaning, from the optional extra. Its libraries load only once there is work to do."""

from kb._search.embeddings.similarity import similarities

__all__ = ["similarities"]
