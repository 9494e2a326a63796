"""What the binder knows of its books, for recognising one that is added again."""

import json
from collections import defaultdict
from collections.abc import Iterable
from functools import partial
from typing import NamedTuple

from glossary.entries.identity import Fingerprint, KnownBook, PassageText
from glossary.model.book import Book
from glossary.model.fixes import Keys, reading_keys
from glossary.model.ids import BookId
from glossary.text.names import name_key
from kb._queries.repository import Repository
from kb._storage.fixes_json import load_fixes

# A book with fewer passages may owe its only titles to the names of its files.
_FEWEST_TELLING_TITLES = 5
# Versions of one book share over half their text, so surely this share of their titles.
_SHARED_TITLES = 0.25


class StoredBook(NamedTuple):
    known: KnownBook
    guessed_from: str | None
    options: dict[str, str]


class GivenOptions(NamedTuple):
    id: BookId
    origin: str
    options: dict[str, str]
    fixes: Keys  # those that change how it is read


_PRINTED = "book = ? and kind != 'table-row'"


def given_options(repo: Repository) -> list[GivenOptions]:
    rows = repo.rows("select id, origin, options, fixes from books order by rowid")
    return [
        GivenOptions(
            BookId.parse(book), origin, json.loads(text), reading_keys(load_fixes(fixes).made)
        )
        for book, origin, text, fixes in rows
    ]


def similar_books(repo: Repository, books: Iterable[Book], sources: set[str]) -> list[StoredBook]:
    """Those that may be versions of some books. This spares comparing with a whole library."""
    books = list(books)
    origins, slugs = {book.origin for book in books}, {book.slug for book in books}
    titles = {name_key(passage.title) for book in books for passage in book.printed}
    counts = "select book, count(*) from passages where kind != 'table-row' group by book"
    sizes = dict(map(tuple, repo.rows(counts)))
    shared = repo.rows(
        "select p.book, count(distinct p.id) from json_each(?) j"
        " cross join names n on n.key = j.value cross join passages p on p.entry = n.entry"
        " group by p.book",
        [json.dumps(list(titles))],
    )
    alike = {book for book, count in shared if count >= _SHARED_TITLES * sizes[book]}
    former_ids: dict[str, set[BookId]] = defaultdict(set)
    for old, new in repo.rows("select old, new from moves join books on id = new"):
        former_ids[new].add(BookId.parse(old))
    return [
        StoredBook(
            KnownBook(
                id=BookId.parse(book),
                layer=layer,
                origin=origin,
                text=Fingerprint(partial(_texts, repo, book)),
                is_game_guessed=guessed_from is not None,
                former_ids=frozenset(former_ids[book]),
            ),
            guessed_from,
            json.loads(options),
        )
        for book, layer, origin, guessed_from, options in repo.rows(
            "select id, layer, origin, guessed_from, options from books order by rowid"
        )
        if book in alike
        or sizes.get(book, 0) < _FEWEST_TELLING_TITLES
        or origin in origins
        or guessed_from in sources
        or BookId.parse(book).slug in slugs
    ]


def _texts(repo: Repository, book: str) -> list[PassageText]:
    return list(
        map(tuple, repo.rows(f"select title, text, file from passages where {_PRINTED}", [book]))
    )
