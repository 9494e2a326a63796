"""From files to passages. Private; the public API is `kb`."""

from typing import TYPE_CHECKING

from ingest.options import Options

if TYPE_CHECKING:
    from ingest.pipeline import read_source

__all__ = ["Options", "read_source"]


def __getattr__(name: str) -> object:
    """Commands that only search import `Options` too, and should not wait for the pipeline."""
    if name != "read_source":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from ingest.pipeline import read_source

    return read_source
