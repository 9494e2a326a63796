"""The JSON export, written an entry at a time so that memory does not grow with the binder."""

import json
from collections.abc import Iterator

from kb._model.records import Game
from kb._service import Queries

FORMAT = 1


def chunks(queries: Queries, games: list[Game]) -> Iterator[str]:
    ids = [game["id"] for game in games]
    books = [book for book in queries.books() if book["game"] in ids]
    yield f'{{"format": {FORMAT},\n"games": {dump(games)},\n"books": {dump(books)},\n"entries": ['
    separator = "\n"
    for game in ids:
        for entry in queries.entries(game):
            yield separator + dump(entry)
            separator = ",\n"
    yield "\n]}\n"


def lines(queries: Queries, games: list[Game]) -> Iterator[str]:
    """JSON Lines: an entry to a line. Each line names its books, so it stands alone."""
    for game in games:
        for entry in queries.entries(game["id"]):
            yield dump(entry) + "\n"


def dump(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
