"""The JSON export, written an entry at a time so that memory does not grow with the binder."""

import json
from collections.abc import Iterator

from kb._catalog import Catalog

FORMAT = 1


def json_chunks(catalog: Catalog, game: str | None = None) -> Iterator[str]:
    games = [catalog.game(game)] if game else catalog.games()
    ids = [each["id"] for each in games]
    books = [book for book in catalog.books.values() if book["game"] in ids]
    yield f'{{"format": {FORMAT},\n"games": {_dump(games)},\n"books": {_dump(books)},\n"entries": ['
    separator = "\n"
    for identifier in ids:
        for entry in catalog.entries(identifier):
            yield separator + _dump(entry)
            separator = ",\n"
    yield "\n]}\n"


def _dump(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
