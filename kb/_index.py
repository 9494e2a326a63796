"""What search needs stored: names as keys, text as stems, and the words behind the stems.

Each game has an FTS5 table of its own. Searching one game then costs the same however many others
the binder holds, and a game's ranking does not depend on them.
"""

import hashlib
import json
import re
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import chain
from typing import TYPE_CHECKING

from glossary._language import stemmer
from glossary._model import Entry
from glossary._names import bare_title, name_key, tokenizer

if TYPE_CHECKING:
    from glossary._build import Glossary

# Stands between the stems of two sentences, or of two names. FTS5 does not index it.
BREAK = " . "
_SENTENCE_END = re.compile(r"[.!?] |\n+|。")


def index_table(game: str) -> str:
    return f"search_{hashlib.sha256(game.encode()).hexdigest()[:12]}"


def book_token(book: str) -> str:
    """A book's id as one index word, so that a filter is part of the match."""
    return "x" + book.encode().hex()


def name_rows(ids: dict[Entry, int]) -> Iterator[tuple[str, int, bool]]:
    for entry, number in ids.items():
        titles = {name_key(entry.title), name_key(bare_title(entry.title))}
        for key in sorted(titles.union(map(name_key, entry.aliases))):
            yield key, number, key in titles


def write_index(
    conn: sqlite3.Connection,
    game: str,
    glossary: "Glossary",
    ids: dict[Entry, int],
    texts: dict[Entry, str],
) -> None:
    spellings: dict[str, set[str]] = defaultdict(set)
    frequencies: Counter[str] = Counter()

    def stemmed(parts: list[str], language: str) -> str:
        stem, find = stemmer(language), tokenizer("".join(parts)).findall
        words = list(map(find, parts))
        spellings[language].update(chain.from_iterable(words))
        return BREAK.join([" ".join(map(stem, each)) for each in words if each])

    def row(entry: Entry) -> tuple[int, str, str, str, str]:
        book_of = glossary.tree.book_of
        language = book_of[entry.passages[0]].language
        books = sorted({book_token(f"{game}:{book_of[each].slug}") for each in entry.passages})
        titles = dict.fromkeys(map(bare_title, [entry.title, *entry.aliases]))
        names = stemmed(list(titles), language)
        path = stemmed(entry.home.path[-3:], language)
        body = stemmed(_SENTENCE_END.split(texts[entry]), language)
        frequencies.update({*names.split(), *body.split()})
        return ids[entry], " ".join(books), names, path, body

    table = index_table(game)
    conn.execute(
        f"create virtual table {table} using fts5(books, names, path, body, tokenize='ascii')"
    )
    conn.executemany(
        f"insert into {table} (rowid, books, names, path, body) values (?, ?, ?, ?, ?)",
        map(row, ids),
    )
    words: dict[str, set[str]] = defaultdict(set)
    for language, found in spellings.items():
        for word in found:
            words[stemmer(language)(word)].add(word.lower())
    lexicon = {stem: [frequencies[stem], *sorted(words[stem])] for stem in sorted(words)}
    stored = json.dumps(lexicon, ensure_ascii=False, separators=(",", ":"))
    conn.execute("insert into lexicons (game, stems) values (?, ?)", [game, stored])
