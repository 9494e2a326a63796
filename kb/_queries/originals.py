"""What the binder knows of the files that its books were read from."""

import hashlib
import json
from collections import defaultdict
from typing import Any, NamedTuple

from glossary.model.fixes import Fix
from glossary.model.ids import BookId
from kb._model.records import Book
from kb._queries.repository import Repository
from kb._storage.fixes_json import load_fixes


class Readable(NamedTuple):
    """What it takes to read a book again. `originals` are digests by file name."""

    id: BookId
    originals: dict[str, str]
    source: dict[str, Any]
    options: dict[str, str]
    fixes: tuple[Fix, ...]
    origin: str
    guessed_from: str | None


def readable_books(repo: Repository) -> list[Readable]:
    originals: dict[str, dict[str, str]] = defaultdict(dict)
    for book, file, digest in repo.rows("select book, file, digest from originals order by id"):
        originals[book][file] = digest
    query = "select id, source, options, fixes, origin, guessed_from from books order by rowid"
    return [
        Readable(
            BookId.parse(book),
            originals[book],
            json.loads(source),
            json.loads(given),
            load_fixes(fixes).made,
            *rest,
        )
        for book, source, given, fixes, *rest in repo.rows(query)
    ]


def book_version(repo: Repository, book: Book) -> str:
    digest = hashlib.sha256(ascii((book["id"], book["title"])).encode())
    query = "select title, text from passages where book = ? order by position"
    for title, text in repo.rows(query, [book["id"]]):
        digest.update(f"{title}\0{text}\0".encode())
    return digest.hexdigest()[:12]
