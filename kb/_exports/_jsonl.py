"""JSON Lines: an entry to a line. Each line names its books, so it stands alone."""

from collections.abc import Iterator

from kb._catalog import Catalog
from kb._exports._json import dump
from kb._types import Game


def chunks(catalog: Catalog, games: list[Game]) -> Iterator[str]:
    for game in games:
        for entry in catalog.entries(game["id"]):
            yield dump(entry) + "\n"
