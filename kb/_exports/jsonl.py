"""JSON Lines: an entry to a line. Each line names its books, so it stands alone."""

from collections.abc import Iterator

from kb._exports.json import dump
from kb._model.records import Game
from kb._queries.catalog import Catalog


def chunks(catalog: Catalog, games: list[Game]) -> Iterator[str]:
    for game in games:
        for entry in catalog.entries(game["id"]):
            yield dump(entry) + "\n"
