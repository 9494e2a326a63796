"""The books that a query's `game:` and `book:` filters allow."""

from collections import defaultdict

from glossary.errors import NotFound
from glossary.model.ids import BookId
from glossary.text.names import name_key
from kb._queries.repository import Repository
from kb._search.query_syntax import Filter


def allowed_books(repo: Repository, filters: list[Filter]) -> list[str]:
    """Filters of one kind are alternatives."""
    allowed = set(repo.books)
    wanted: dict[str, set[str]] = defaultdict(set)
    for kind, name, negated in filters:
        books = set((_books_of_game if kind == "game" else _books_named)(repo, name))
        if negated:
            allowed -= books
        else:
            wanted[kind] |= books
    return sorted(allowed.intersection(*wanted.values()))


def _books_of_game(repo: Repository, name: str) -> list[str]:
    """By its id or name, or by the start of one. A filter that fits no game finds nothing."""
    try:
        games = [repo.game(name)]
    except NotFound:
        games = [g for g in repo.games() if name_key(g["id"]).startswith(name_key(name))]
    if len(games) != 1:
        return []
    return [key for key, book in repo.books.items() if book["game"] == games[0]["id"]]


def _books_named(repo: Repository, name: str) -> list[str]:
    return [
        key
        for key, book in repo.books.items()
        if name_key(name) in map(name_key, (key, BookId.parse(key).slug, book["title"]))
    ]
