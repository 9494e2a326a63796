"""The JSON export, written an entry at a time so that memory does not grow with the binder."""

import json
from collections.abc import Iterator

from kb._model.records import Game
from kb._queries.catalog import Catalog

FORMAT = 1


def chunks(catalog: Catalog, games: list[Game]) -> Iterator[str]:
    ids = [game["id"] for game in games]
    books = [book for book in catalog.books.values() if book["game"] in ids]
    yield f'{{"format": {FORMAT},\n"games": {dump(games)},\n"books": {dump(books)},\n"entries": ['
    separator = "\n"
    for game in ids:
        for entry in catalog.entries(game):
            yield separator + dump(entry)
            separator = ",\n"
    yield "\n]}\n"


def dump(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
